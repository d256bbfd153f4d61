//! Removing rides. Nothing is deleted: the GPX moves to `trash/`, and the catalog remembers.

use super::name_rides;
use crate::format::Content;
use crate::library::catalog::Entry;
use crate::library::{Library, Moved, Record, Writer, catalog_path, layout, naming};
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
    writer.catalogue_files();
    let library = writer.library();
    // A ride whose file is missing or unreadable can still be named, and so let go.
    let (mut selection, mut departed) = (selection.clone(), Vec::new());
    if let Some(named) = &mut selection.named {
        departed = take_departed(library, named);
    }
    let chosen = selection.choose(library, writer.monitor())?.rides;
    let doomed = with_their_twins(&chosen, library)?;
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
    let twins = twins_of_rides_that_stay(library, &ids)?;
    writer.label(format!("remove {label}"));
    let moves = writer.remove_rides(&ids)?;
    for entry in writer.entries().iter_mut().filter(|entry| twins.contains(&entry.id)) {
        entry.removed_as_twin = true;
    }
    Ok(Removal { moves, gone_already })
}

/// Keeps a ride's file as a planned route, and removes the ride.
pub fn into_routes(writer: &mut Writer, id: &str) -> Result<()> {
    let ride = writer.library().find_ride(id.as_ref())?;
    let name = naming::name_part([
        ride.name(),
        ride.file.found.path.file_stem().and_then(|it| it.to_str()),
    ]) + ".gpx";
    let (path, hash) = (ride.readable_path(), ride.file.summary.hash);
    let copy = writer.staging()?.write(|out| Ok(Content::load(&path)?.copy_to(out)?))?;
    writer.keep(layout::ROUTES, copy, &name, hash);
    writer.remove_rides(&[id]).map(drop)
}

/// The chosen recordings and those that they stand for. A recording of a whole ride stays for as
/// long as any part of its split does.
fn with_their_twins<'a>(chosen: &[Record], library: &'a Library) -> Result<Vec<Record<'a>>> {
    let mut ids: HashSet<&str> = chosen.iter().map(|ride| &*ride.id).collect();
    let mut recordings = library.recordings()?;
    let staying = recordings.iter().filter(|it| it.counted_as.is_none() && !ids.contains(&*it.id));
    let parts: Vec<&Entry> =
        staying.filter_map(|it| it.entry).filter(|it| !it.cut_from.is_empty()).collect();
    for ride in chosen {
        if !ride.entry.is_some_and(|own| parts.iter().any(|part| part.shares_a_recording_with(own)))
        {
            ids.extend(ride.twin_entries().map(|twin| twin.id.as_str()));
        }
    }
    recordings.retain(|recording| ids.contains(&*recording.id));
    Ok(recordings)
}

/// Those of `doomed` whose removal is not that of their ride.
fn twins_of_rides_that_stay(library: &Library, doomed: &[String]) -> Result<HashSet<String>> {
    let doomed: HashSet<&str> = doomed.iter().map(String::as_str).collect();
    let mut rides = library.rides()?;
    rides.retain(|ride| !doomed.contains(&*ride.id));
    let twins = rides.iter().flat_map(Record::twin_entries).map(|twin| twin.id.clone());
    Ok(twins.filter(|id| doomed.contains(id.as_str())).collect())
}

/// Takes out of `named` each id or last path of a ride that has no readable file among the rides,
/// and returns their entries.
pub(super) fn take_departed<'a>(library: &'a Library, named: &mut Vec<PathBuf>) -> Vec<&'a Entry> {
    let entries = library.catalog().iter().zip(library.file_of_each_entry());
    let (here, gone): (Vec<_>, Vec<_>) = entries.partition(|(_, file)| file.is_some());
    let mut by_name: HashMap<&str, &Entry> = HashMap::new();
    for (entry, _) in gone.into_iter().filter(|(entry, _)| !entry.path.is_empty()) {
        by_name.extend([(entry.id.as_str(), entry), (entry.path.as_str(), entry)]);
    }
    // Another ride may have taken the path since.
    for (entry, _) in here {
        by_name.remove(entry.path.as_str());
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
