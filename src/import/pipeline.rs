//! Running an import's stages on a library.

use super::commit::Committer;
use super::member::Member;
use super::prepare::{Prepared, Preparer};
use super::report::Report;
use super::staging::Staging;
use crate::format::Reader;
use crate::library::{Library, Topic, Writer, layout};
use crate::model::wording::counted;
use crate::sys::disk;
use crate::sys::hash::Hash;
use crate::sys::jobs::in_batches;
use crate::sys::monitor::{Monitor, Silent};
use crate::upkeep;
use anyhow::{Result, ensure};
use std::path::Path;

/// The source that a member with this fingerprint turned out to be.
const SOURCE_OF_FINGERPRINT: Topic<Hash> = Topic::new("source of fingerprint", 1);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ImportMode {
    Import,
    DryRun,
    /// An import that also replaces each GPX that an older converter made.
    Repair,
}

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
        require_the_disk(writer.library(), members, reader, monitor)?;
        return Ok((bring_in(&mut writer, members, reader, ImportMode::DryRun)?, Ok(())));
    }
    let mut writer = upkeep::create(root, monitor)?;
    require_the_disk(writer.library(), members, reader, monitor)?;
    writer.label(format!("import {}", name_of_sources(members)));
    if !root.join(layout::CONFIG).exists() || !root.join(layout::GPX).exists() {
        upkeep::views::add_defaults(&mut writer)?;
        // The settings mark the folder as a library before any file arrives in it.
        let entries = writer.library().catalog().to_vec();
        writer.checkpoint(&entries)?;
        disk::create_folder(&root.join(layout::GPX))?;
    }
    let report = bring_in(&mut writer, members, reader, ImportMode::Import)?;
    Ok((report, writer.commit_despite_views()?.1))
}

/// A ride written under the mount point of an unplugged disk would be hidden when the disk came
/// back, and until then would pass for the whole library. So when every ride has gone, the only
/// import allowed is one that brings back at least half.
fn require_the_disk(
    library: &Library,
    members: &[Member],
    reader: &Reader,
    monitor: &dyn Monitor,
) -> Result<()> {
    if !library.may_lack_its_disk() {
        return Ok(());
    }
    let mut rehearsal = upkeep::rehearse(library.root(), &Silent)?;
    let report = bring_in(&mut rehearsal, members, reader, ImportMode::DryRun)?;
    let missing = library.entries_without_files(&library.pairings()).count();
    ensure!(
        report.added == 0 || report.brought_back * 2 >= missing,
        "nothing was imported, because {} has lost its {} and this would bring back {}: plug in \
         its disk, or if they were deleted, run `rides doctor --fix` or import their exports together",
        monitor.shown(&library.root().join(layout::GPX)).display(),
        counted(missing, "ride"),
        report.brought_back
    );
    Ok(())
}

/// For the journal: the file, zip or folder that holds all the members.
fn name_of_sources(members: &[Member]) -> String {
    let mut shared = Path::new(members.first().map_or("", |member| &member.label));
    for member in members {
        while !Path::new(&member.label).starts_with(shared) {
            shared = shared.parent().unwrap_or(Path::new(""));
        }
    }
    match shared.file_name() {
        Some(name) => name.to_string_lossy().into_owned(),
        None => counted(members.len(), "file"),
    }
}

/// Imports `members`, and tries again the files that earlier imports could not convert.
/// A dry run does all the same work, in the system's temporary folder, and moves nothing.
pub(super) fn bring_in(
    writer: &mut Writer,
    members: &[Member],
    reader: &Reader,
    mode: ImportMode,
) -> Result<Report> {
    let dry_run = mode == ImportMode::DryRun;
    let library = writer.library();
    let staging = if dry_run { Staging::temporary() } else { Staging::in_library(library.root()) }?;
    let mut reader = reader.clone();
    staging.folder().clone_into(&mut reader.gpsbabel.scratch);

    let fingerprints = library.store().answers(&SOURCE_OF_FINGERPRINT);
    let mut committer = Committer::new(writer, members, (!dry_run).then(|| staging.folder()))?;
    if mode == ImportMode::Repair {
        committer.renew_outdated();
    }
    let known = committer.known_sources();
    let preparer = Preparer { reader: &reader, staging: &staging, known, fingerprints };
    let files: Vec<&Member> = members.iter().filter(|member| member.has_file()).collect();
    run("importing", &files, &preparer, &mut committer)?;
    let earlier_failures = committer.failures_not_met();
    run("trying earlier failures", &Vec::from_iter(&earlier_failures), &preparer, &mut committer)?;
    // The rows with no file go last, when every file that they may describe is in, and the files
    // have shown where the rider lives.
    if files.len() < members.len() {
        let home = committer.settle_home_zone()?;
        let rows: Vec<Member> = members.iter().filter_map(|member| member.row_in(home)).collect();
        run("adding rides with no file", &Vec::from_iter(&rows), &preparer, &mut committer)?;
    }
    if !dry_run {
        committer.save()?;
    }
    Ok(committer.into_report())
}

fn run(
    task: &str,
    members: &[&Member],
    preparer: &Preparer,
    committer: &mut Committer,
) -> Result<()> {
    if members.is_empty() {
        return Ok(());
    }
    let mut learned = Vec::new();
    in_batches(
        task,
        committer.writer().monitor(),
        members,
        |member| Ok((*member, preparer.prepare(member)?)),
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
        committer.writer().library().store().keep_answers(&SOURCE_OF_FINGERPRINT, learned);
    }
    Ok(())
}
