//! Removing rides. Nothing is deleted: the GPX moves to `trash/`, and the catalog remembers.

use super::name_rides;
use crate::library::catalog::Entry;
use crate::library::{Library, Moved, Record, Writer, catalog_path};
use crate::model::wording::counted;
use crate::query::Selection;
use crate::sys::disk;
use anyhow::Result;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

#[derive(Default)]
pub struct Removal {
    pub moves: Vec<Moved>,
    /// The ids of named rides whose files had gone already.
    pub gone_already: Vec<String>,
}

pub fn remove(writer: &mut Writer, selection: &Selection) -> Result<Removal> {
    writer.settle();
    let library = writer.library();
    // A ride whose file is missing or unreadable can still be named, and so let go.
    let (mut selection, mut departed) = (selection.clone(), Vec::new());
    if let Some(named) = &mut selection.named {
        departed = take_departed(library, named);
    }
    let doomed = selection.choose_with_twins(library, writer.monitor())?;
    if doomed.is_empty() && departed.is_empty() {
        return Ok(Removal::default());
    }
    let label = match &departed[..] {
        [] => name_rides(&doomed),
        [only] if doomed.is_empty() => only.id.clone(),
        _ => counted(doomed.len() + departed.len(), "recording"),
    };
    let departed_ids = departed.iter().map(|entry| entry.id.clone());
    let ids: Vec<String> =
        doomed.iter().map(|ride| ride.id.to_string()).chain(departed_ids).collect();
    let has_no_file = |entry: &&Entry| {
        entry.removed.is_some() || !disk::is_taken(&library.root().join(&entry.path))
    };
    let gone_already =
        departed.into_iter().filter(has_no_file).map(|entry| entry.id.clone()).collect();
    let heirs = heirs(library, &ids.iter().map(String::as_str).collect())?;

    for entry in writer.entries() {
        if let Some(heir) = heirs.get(&entry.id) {
            entry.edit(|edits| edits.same_as = Some(heir.clone()));
        }
    }
    writer.label(format!("remove {label}"));
    Ok(Removal { moves: writer.remove_rides(&ids)?, gone_already })
}

/// For each doomed recording of a ride that stays, the id of the recording that inherits from it.
fn heirs(library: &Library, doomed: &HashSet<&str>) -> Result<HashMap<String, String>> {
    let mut heirs = HashMap::new();
    let is_doomed = |entry: &Entry| doomed.contains(entry.id.as_str());
    for heir in library.rides()?.iter().filter(|ride| !doomed.contains(ride.id.as_ref())) {
        if heir.entries().any(is_doomed) {
            // One that was removed earlier may have named the recording that now goes.
            let leaving =
                twin_entries(heir).filter(|twin| is_doomed(twin) || twin.removed.is_some());
            heirs.extend(leaving.map(|twin| (twin.id.clone(), heir.id.to_string())));
        }
    }
    Ok(heirs)
}

fn twin_entries<'a>(ride: &Record<'a>) -> impl Iterator<Item = &'a Entry> {
    ride.entries().filter(|entry| entry.id != ride.id)
}

/// Takes out of `named` each id or last path of a ride that has no readable file among the rides,
/// and returns their entries.
pub(super) fn take_departed<'a>(library: &'a Library, named: &mut Vec<PathBuf>) -> Vec<&'a Entry> {
    let catalog = library.catalog();
    let with_files: HashSet<usize> =
        library.pairings().iter().filter_map(|pairing| pairing.entry).collect();
    let mut by_name: HashMap<&str, &Entry> = HashMap::new();
    for (_, entry) in catalog.iter().enumerate().filter(|(index, _)| !with_files.contains(index)) {
        by_name.extend([(entry.id.as_str(), entry), (entry.path.as_str(), entry)]);
    }
    // Another ride may have taken the path since.
    for index in with_files {
        by_name.remove(catalog[index].path.as_str());
    }
    if by_name.is_empty() {
        return Vec::new();
    }
    let find = |name: &PathBuf| {
        let by_id = by_name.get(name.to_string_lossy().to_lowercase().as_str());
        if let Some(entry) = by_id.filter(|entry| name.as_os_str().eq_ignore_ascii_case(&entry.id))
        {
            return Some(*entry);
        }
        let resolved = disk::resolve(name).ok()?;
        by_name.get(catalog_path(resolved.strip_prefix(library.root()).ok()?).as_str()).copied()
    };
    let (mut departed, mut seen) = (Vec::new(), HashSet::new());
    named.retain(|name| {
        let Some(entry) = find(name) else { return true };
        if seen.insert(&entry.id) {
            departed.push(entry);
        }
        false
    });
    departed
}
