//! What `doctor --fix` mends.

use super::commit::holdings::{Holdings, is_outdated};
use super::member::Member;
use super::pipeline::{ImportMode, bring_in};
use crate::format::Reader;
use crate::library::{Library, layout};
use crate::model::wording::counted;
use crate::sys::monitor::Monitor;
use crate::upkeep;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;

/// Makes each GPX that is missing, damaged or from an older converter again from its original,
/// merges conflicted copies of the catalog, converts waiting files, and accepts edited ones.
pub fn repair(root: &Path, reader: &Reader, monitor: &dyn Monitor) -> Result<Library> {
    layout::require_root(root)?;
    let mut writer = upkeep::create(root, monitor)?;
    writer.label("doctor --fix");
    writer.verify()?;
    let copies = writer.library().conflicted_catalogs().to_vec();
    let report = bring_in(&mut writer, &[], reader, ImportMode::Repair)?;
    for copy in copies {
        writer.discard(&copy);
        monitor.note(&format!("merged {}, which is now in {}/", copy.display(), layout::TRASH));
    }
    if report.added > 0 {
        monitor.note(&format!("made {} from originals", counted(report.added, "ride")));
    }
    if report.renewed > 0 {
        let (rides, trash) = (counted(report.renewed, "ride"), layout::TRASH);
        monitor.note(&format!("converted {rides} again; the older conversions are in {trash}/"));
    }
    // A view that cannot be mended is among the doctor's findings.
    Ok(writer.commit_despite_views()?.0)
}

/// How many rides [`repair`] would convert again, because an older version converted them.
pub fn outdated_conversions(library: &Library) -> usize {
    let entries = library.catalog().iter().zip(library.file_of_each_entry());
    let outdated =
        entries.filter(|(entry, file)| file.is_some_and(|it| is_outdated(entry, &it.summary)));
    outdated.filter(|(entry, _)| library.has_original_of(entry)).count()
}

pub(super) fn needed_originals(library: &Library) -> Vec<Member> {
    let (holdings, mut members) = (Holdings::of(library, true), BTreeMap::new());
    for (index, entry) in library.catalog().iter().enumerate() {
        if entry.failure.is_none()
            && holdings.need(library, index).is_some()
            && let Some(original) = Member::original_of(entry, library)
        {
            members.entry(original.name.clone()).or_insert(original);
        }
    }
    members.into_values().collect()
}
