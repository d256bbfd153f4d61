//! What `doctor --fix` mends.

use super::ledger::{Ledger, is_outdated};
use super::member::Member;
use super::pipeline::{ImportMode, bring_in};
use super::storage::Storage;
use crate::format::Reader;
use crate::library::catalog::Entry;
use crate::library::{Library, PendingRow, layout};
use crate::model::wording::counted;
use crate::sys::disk;
use crate::sys::monitor::Monitor;
use crate::upkeep;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;

/// Makes each GPX that is missing, damaged or from an older converter again from its original,
/// converts waiting files, and accepts edited ones.
pub fn repair(root: &Path, reader: &Reader, monitor: &dyn Monitor) -> Result<Library> {
    layout::require_root(root)?;
    let mut writer = upkeep::create(root, monitor)?;
    writer.label("doctor --fix");
    writer.verify()?;
    let members = needed_originals(writer.library());
    let report = bring_in(&mut writer, &members, reader, ImportMode::Repair)?;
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
    let is_renewable = |entry: &Entry, file: usize| {
        is_outdated(entry, &library.files()[file].summary) && original_of(library, entry).is_some()
    };
    let pairs = library.pairings().into_iter().filter_map(|pair| Some((pair.entry?, pair.file)));
    pairs.filter(|(entry, file)| is_renewable(&library.catalog()[*entry], *file)).count()
}

fn needed_originals(library: &Library) -> Vec<Member> {
    let mut ledger = Ledger::new(library, std::iter::empty());
    ledger.renew_outdated();
    let mut members = BTreeMap::new();
    for (index, entry) in ledger.entries().iter().enumerate() {
        if ledger.need(index).is_some()
            && let Some(original) = original_of(library, entry)
        {
            members.entry(original.name.clone()).or_insert(original);
        }
    }
    members.into_values().collect()
}

/// With the entry's best row, so that the GPX is named as the import named it.
fn original_of(library: &Library, entry: &Entry) -> Option<Member> {
    let name = entry.original.as_ref()?;
    let path = library.root().join(name);
    let is_an_original =
        disk::stays_inside(name.as_ref()) && Path::new(name).starts_with(layout::ORIGINALS);
    if !is_an_original || !path.is_file() {
        return None;
    }
    let mut member =
        Member::ride(name.clone(), path.to_string_lossy().into_owned(), Storage::File(path));
    member.rows.extend(entry.rows().first().cloned().map(PendingRow::new));
    Some(member)
}
