//! Running an import's stages on a library.

use super::commit::Committer;
use super::member::Member;
use super::prepare::{Prepared, Preparer};
use super::report::Report;
use super::staging::Staging;
use crate::format::Reader;
use crate::library::{Topic, Writer, layout};
use crate::sys::disk;
use crate::sys::hash::Hash;
use crate::sys::jobs::in_batches;
use crate::sys::monitor::Monitor;
use crate::upkeep;
use anyhow::Result;
use std::path::Path;

/// The source that a member with this fingerprint turned out to be.
const SOURCE_OF_FINGERPRINT: Topic<Hash> = Topic::new("source of fingerprint", 1);

/// Imports `members` into the library at `root`, which is made if need be. The rides are in even
/// if a view cannot be refreshed, so that error is given beside the report.
pub fn import(
    root: &Path,
    members: &[Member],
    reader: &Reader,
    dry_run: bool,
    monitor: &dyn Monitor,
) -> Result<(Report, Result<()>)> {
    let is_library = root.join(layout::CONFIG).exists();
    // With nothing to read there is no reason to make a library.
    if dry_run || (!is_library && !members.iter().any(Member::may_be_a_ride)) {
        let mut writer = if root.exists() {
            upkeep::rehearse(root, monitor)?
        } else {
            Writer::rehearse_new(root, monitor)?
        };
        return Ok((bring_in(&mut writer, members, reader, true)?, Ok(())));
    }
    let mut writer = upkeep::create(root, monitor)?;
    if !root.join(layout::CONFIG).exists() || !root.join(layout::GPX).exists() {
        upkeep::views::add_defaults(&mut writer)?;
        // The settings mark the folder as a library before any file arrives in it.
        let entries = writer.library().catalog().to_vec();
        writer.checkpoint(&entries)?;
        disk::create_folder(&root.join(layout::GPX))?;
    }
    let report = bring_in(&mut writer, members, reader, false)?;
    Ok((report, writer.commit_despite_views()?.1))
}

/// Imports `members`, and tries again the files that earlier imports could not convert.
/// A dry run does all the same work, in the system's temporary folder, and moves nothing.
pub(super) fn bring_in(
    writer: &mut Writer,
    members: &[Member],
    reader: &Reader,
    dry_run: bool,
) -> Result<Report> {
    let library = writer.library();
    let staging = if dry_run { Staging::temporary() } else { Staging::in_library(library.root()) }?;
    let mut reader = reader.clone();
    staging.folder().clone_into(&mut reader.gpsbabel.scratch);

    let fingerprints = library.store().answers(&SOURCE_OF_FINGERPRINT);
    let mut committer = Committer::new(writer, members, (!dry_run).then(|| staging.folder()))?;
    let known = committer.known_sources();
    let preparer = Preparer { reader: &reader, staging: &staging, known, fingerprints };
    run("importing", members, &preparer, &mut committer)?;
    let earlier_failures = committer.failures_not_met();
    run("trying earlier failures", &earlier_failures, &preparer, &mut committer)?;
    Ok(committer.into_report())
}

fn run(
    task: &str,
    members: &[Member],
    preparer: &Preparer,
    committer: &mut Committer,
) -> Result<()> {
    let mut learned = Vec::new();
    in_batches(
        task,
        committer.writer().monitor(),
        members,
        |member| Ok((member, preparer.prepare(member)?)),
        |batch| {
            let batch: Vec<(&Member, Prepared)> = batch.into_iter().collect::<Result<_>>()?;
            for (member, prepared) in &batch {
                if let (Some(fingerprint), Some(source)) = (member.fingerprint, prepared.source())
                    && preparer.fingerprints.get(&fingerprint) != Some(&source)
                {
                    learned.push((fingerprint, source));
                }
            }
            committer.commit(batch)
        },
    )?;
    if !committer.is_dry_run() {
        committer.save()?;
        committer.writer().library().store().keep_answers(&SOURCE_OF_FINGERPRINT, learned);
    }
    Ok(())
}
