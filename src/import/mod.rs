//! Bringing rides in: gather the members, prepare them in parallel, commit them in batches.

mod archive;
mod commit;
pub mod convert;
mod decode;
mod gather;
mod ledger;
mod member;
mod placement;
mod prepare;
mod repair;
mod report;
mod sources;
mod staging;
mod strava;

use crate::format::Reader;
use crate::library::{Writer, layout};
use crate::sys::disk;
use crate::sys::jobs::in_batches;
use crate::sys::monitor::Monitor;
use crate::upkeep;
use anyhow::Result;
use commit::Committer;
pub use gather::gather;
pub use member::Member;
use prepare::{Prepared, Preparer};
pub use repair::repair;
pub use report::Report;
pub use sources::Sources;
use staging::Staging;
use std::path::Path;

/// Imports `members` into the library at `root`, which is made if need be. The rides are in even
/// if a view cannot be refreshed, so that error is given beside the report.
pub fn import(
    root: &Path,
    members: &[Member],
    reader: &Reader,
    dry_run: bool,
    monitor: &dyn Monitor,
) -> Result<(Report, Result<()>)> {
    if dry_run {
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
fn bring_in(
    writer: &mut Writer,
    members: &[Member],
    reader: &Reader,
    dry_run: bool,
) -> Result<Report> {
    let (library, monitor) = (writer.library(), writer.monitor());
    let root = library.root().to_owned();
    let staging = if dry_run { Staging::temporary() } else { Staging::in_library(&root) }?;
    let mut reader = reader.clone();
    staging.folder().clone_into(&mut reader.gpsbabel.scratch);

    let fingerprints = library.store().memos();
    let mut committer = Committer::new(writer, members, (!dry_run).then(|| staging.folder()))?;
    let preparer = Preparer {
        reader: &reader,
        staging: &staging,
        known: committer.ledger.known_sources(),
        fingerprints,
    };
    run("importing", members, &preparer, &mut committer, monitor)?;

    let waiting = committer.unconverted.iter().filter(|file| !committer.met.contains(&file.source));
    let waiting: Vec<Member> = waiting.map(|file| Member::waiting(file, &root)).collect();
    run("trying earlier failures", &waiting, &preparer, &mut committer, monitor)?;
    Ok(committer.report)
}

fn run(
    task: &str,
    members: &[Member],
    preparer: &Preparer,
    committer: &mut Committer,
    monitor: &dyn Monitor,
) -> Result<()> {
    let mut learned = Vec::new();
    in_batches(
        task,
        monitor,
        members,
        |member| Ok((member, preparer.prepare(member)?)),
        |batch| {
            let batch: Vec<(&Member, Prepared)> = batch.into_iter().collect::<Result<_>>()?;
            for (member, prepared) in &batch {
                let (Prepared::Known(source) | Prepared::Read(prepare::Converted { source, .. })) =
                    prepared
                else {
                    continue;
                };
                let is_new =
                    |fingerprint: &_| preparer.fingerprints.get(fingerprint) != Some(source);
                learned.extend(
                    member.fingerprint.filter(is_new).map(|fingerprint| (fingerprint, *source)),
                );
            }
            committer.commit(batch)
        },
    )?;
    if !committer.is_dry_run() {
        committer.save()?;
        committer.writer.library().store().remember(&learned);
    }
    Ok(())
}
