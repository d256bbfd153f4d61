//! Running an import's stages on a library.

use super::commit::Committer;
use super::member::{Member, Role};
use super::prepare::{Prepared, Preparer};
use super::repair::needed_originals;
use super::report::{Failure, Report};
use crate::format::Reader;
use crate::library::catalog::Entry;
use crate::library::{Library, Staging, Topic, Writer, layout};
use crate::model::wording::counted;
use crate::query::Selection;
use crate::sys::disk;
use crate::sys::hash::Hash;
use crate::sys::jobs::in_batches;
use crate::sys::monitor::{Monitor, Silent};
use crate::upkeep;
use crate::upkeep::edit::{Changes, edit};
use anyhow::{Result, ensure};
use std::path::Path;
use std::sync::Arc;

/// The source that a member with this fingerprint turned out to be.
const SOURCE_OF_FINGERPRINT: Topic<Hash> = Topic::new("source of fingerprint", 1);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ImportMode {
    Import,
    DryRun,
    /// An import from the library's own originals and conflicted copies.
    Repair,
}

#[derive(Default)]
pub struct Options {
    pub reader: Reader,
    pub dry_run: bool,
    pub leaves_photos_out: bool,
    /// What to set on the new rides.
    pub changes: Changes,
    /// What `rides log` is to call it, if not an import of its sources.
    pub label: Option<String>,
}

pub struct Imported {
    pub report: Report,
    /// With the new rides in it, even after a dry run.
    pub library: Library,
    /// The rides are in even if a view cannot be refreshed.
    pub views: Result<()>,
}

/// Imports `members` into the library at `root`, which is made if need be.
pub fn import(
    root: &Path,
    mut members: Vec<Member>,
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<Imported> {
    let is_left_out = |it: &mut Member| options.leaves_photos_out && it.role == Role::Photo;
    let photos_left_out = members.extract_if(.., is_left_out).count();
    let (mut writer, mode) = begin(root, &members, options, monitor)?;
    let report = bring_in(&mut writer, &members, &options.reader, mode)?;
    if options.changes != Changes::default() && !report.ids.is_empty() {
        let named = Some(report.ids.iter().map(Into::into).collect());
        edit(&mut writer, &Selection { named, ..Selection::default() }, &options.changes)?;
        writer.label(label(&members, options));
    }
    let report = Report { photos_left_out, ..report };
    let (library, views) = match mode {
        ImportMode::DryRun => (writer.into_rehearsed(), Ok(())),
        _ => writer.commit_despite_views()?,
    };
    Ok(Imported { report, library, views })
}

fn label(members: &[Member], options: &Options) -> String {
    options.label.clone().unwrap_or_else(|| format!("import {}", name_of_sources(members)))
}

fn begin<'a>(
    root: &Path,
    members: &[Member],
    options: &Options,
    monitor: &'a dyn Monitor,
) -> Result<(Writer<'a>, ImportMode)> {
    let Options { reader, dry_run, .. } = options;
    let is_library = root.join(layout::CONFIG).exists();
    // With nothing to read there is no reason to make a library.
    if *dry_run
        || (!is_library && !members.iter().any(|it| it.library.is_some() || it.may_be_a_ride()))
    {
        let writer = if root.exists() {
            Writer::rehearse(root, monitor)
                .inspect(|it| it.library().warn_of_unreadable(monitor))?
        } else {
            Writer::rehearse_new(root, monitor)?
        };
        require_the_disk(writer.library(), members, reader, monitor)?;
        return Ok((writer, ImportMode::DryRun));
    }
    let mut writer = upkeep::create(root, monitor)?;
    require_the_disk(writer.library(), members, reader, monitor)?;
    writer.label(label(members, options));
    if !root.join(layout::CONFIG).exists() || !root.join(layout::GPX).exists() {
        upkeep::views::add_defaults(&mut writer)?;
        // The settings mark the folder as a library before any file arrives in it.
        writer.checkpoint()?;
        disk::create_folder(&root.join(layout::GPX))?;
    }
    Ok((writer, ImportMode::Import))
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
    let mut rehearsal = Writer::rehearse(library.root(), &Silent)?;
    let report = bring_in(&mut rehearsal, members, reader, ImportMode::DryRun)?;
    let missing = library.missing_entries().count();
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
    let (root, monitor) = (writer.library().root().to_owned(), writer.monitor());
    let staging = writer.staging()?;
    let mut reader = reader.clone();
    staging.folder().clone_into(&mut reader.gpsbabel.scratch);
    let mut committer = Committer::new(writer, mode == ImportMode::Repair)?;

    let (of_libraries, mut files): (Vec<_>, Vec<_>) =
        members.iter().filter(|member| member.has_file()).partition(|it| it.library.is_some());
    let library_of = |member: &Member| member.library.as_ref().map(Arc::as_ptr);
    for members in of_libraries.chunk_by(|a, b| library_of(a) == library_of(b)) {
        files.extend(merge(members, &mut committer, &staging, monitor)?);
    }
    let mut originals = Vec::new();
    if mode == ImportMode::Repair {
        for copy in committer.library().conflicted_catalogs().to_vec() {
            committer.merge(&Library::open_other(&root, copy, monitor)?, &staging)?;
        }
        originals = needed_originals(committer.library());
    }
    files.extend(&originals);

    let fingerprints = committer.library().store().answers(&SOURCE_OF_FINGERPRINT);
    let known = committer.known_sources();
    let preparer = Preparer { reader: &reader, staging: &staging, known, fingerprints };
    let mut learned = run("importing", &files, &preparer, &mut committer, monitor)?;
    let failures = committer.failures_not_met()?;
    learned.extend(run(
        "trying earlier failures",
        &Vec::from_iter(&failures),
        &preparer,
        &mut committer,
        monitor,
    )?);
    committer.add_rows(members)?;
    let photos = Vec::from_iter(members.iter().filter(|member| member.role == Role::Photo));
    committer.add_photos(&photos, &staging, mode != ImportMode::DryRun)?;
    if mode != ImportMode::DryRun {
        committer.library().store().keep_answers(&SOURCE_OF_FINGERPRINT, learned);
    }
    committer.finish()
}

/// Merges the library whose files these are. Returns those that are left to be tried as any file
/// would be: what cannot be read, and the originals that no ride came from.
fn merge<'a>(
    members: &[&'a Member],
    committer: &mut Committer,
    staging: &Staging,
    monitor: &dyn Monitor,
) -> Result<Vec<&'a Member>> {
    let Some(source) = &members[0].library else { return Ok(Vec::new()) };
    let path_of = |member: &'a Member| Path::new(source.path_of(member));
    let is_original = |member| path_of(member).parent() == Some(layout::ORIGINALS.as_ref());
    let mut left = members.to_vec();
    let opened = Library::open_other(&source.unpacked(members, staging)?, layout::CATALOG, monitor);
    let mut fail = |file: String, cause: String| {
        committer.report().failed.push(Failure { file, cause, kept: None, failed_before: false });
    };
    match opened {
        Ok(other) => {
            left.retain(|member| {
                let is_its_original = |it: &Entry| {
                    it.failure.is_none() && it.original_path() == Some(path_of(member))
                };
                other.unreadable_around(path_of(member)).is_some()
                    || (is_original(member) && !other.catalog().iter().any(is_its_original))
            });
            for file in other
                .unreadable()
                .iter()
                .filter(|it| !members.iter().any(|member| path_of(member) == it.path))
            {
                fail(format!("{}/{}", source.label, file.path.display()), file.cause.clone());
            }
            if !other.may_lack_its_disk() {
                committer.merge(&other, staging)?;
            }
        }
        Err(error) => {
            fail(source.label.clone(), format!("its names and tags are left behind: {error:#}"));
            left.retain(|member| {
                member.role == Role::Ride && !layout::is_set_aside(path_of(member))
            });
        }
    }
    Ok(left)
}

/// Returns the source that each new fingerprint turned out to be.
fn run(
    task: &str,
    members: &[&Member],
    preparer: &Preparer,
    committer: &mut Committer,
    monitor: &dyn Monitor,
) -> Result<Vec<(Hash, Hash)>> {
    let mut learned = Vec::new();
    if members.is_empty() {
        return Ok(learned);
    }
    let prepare = |member: &&'_ Member| preparer.prepare(member);
    let mut next = members.iter().copied();
    in_batches(task, monitor, members, prepare, |batch| {
        let batch =
            batch.into_iter().zip(&mut next).map(|(prepared, member)| Ok((member, prepared?)));
        let batch: Vec<(&Member, Prepared)> = batch.collect::<Result<_>>()?;
        for (member, prepared) in &batch {
            let pair = member.fingerprint.zip(prepared.source());
            learned
                .extend(pair.filter(|(it, source)| preparer.fingerprints.get(it) != Some(source)));
        }
        committer.commit(batch)
    })?;
    Ok(learned)
}
