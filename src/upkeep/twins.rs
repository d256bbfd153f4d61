//! The rider's word on which recordings are one ride.

use crate::library::catalog::{Entry, TwinChoice};
use crate::library::{Library, Record, Writer};
use anyhow::{Result, ensure};
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// Makes a recording count, or sets it apart. With no `choice`, it forgets what the rider said.
pub fn choose(writer: &mut Writer, wanted: &Path, choice: Option<TwinChoice>) -> Result<()> {
    writer.catalogue_files();
    let ride = writer.library().find_ride(wanted)?;
    let (id, group) = (ride.id.to_string(), group_of(&ride, writer.library())?);
    let cut: Vec<&Entry> = group.iter().filter_map(|other| other.entry).collect();
    let parts = writer
        .library()
        .catalog()
        .iter()
        .filter(|it| cut.iter().any(|own| own.shares_a_recording_with(it)));
    let group = group.iter().map(|other| other.id.to_string()).chain(parts.map(|it| it.id.clone()));
    let group: HashSet<String> = group.collect();
    ensure!(
        group.len() > 1 || choice.is_none(),
        "ride {id} has only one recording: `rides dupes` lists those with two"
    );
    writer.label(match choice {
        Some(TwinChoice::Preferred) => format!("count recording {id}"),
        Some(TwinChoice::Separate) => format!("count recording {id} as a ride of its own"),
        None => format!("forget the choice about recording {id}"),
    });
    let leaves_its_group = choice != Some(TwinChoice::Preferred);
    for entry in writer.entries().iter_mut().filter(|entry| group.contains(&entry.id)) {
        let is_named = entry.id == id;
        entry.edit(|edits| {
            edits.recording = if is_named { choice } else { None };
            if leaves_its_group && (is_named || edits.same_as.as_ref() == Some(&id)) {
                edits.same_as = None;
            }
        });
    }
    Ok(())
}

/// Makes two recordings one ride, whatever their clocks and tracks say.
pub fn call_the_same(writer: &mut Writer, first: &Path, second: &Path) -> Result<()> {
    writer.catalogue_files();
    let library = writer.library();
    let (first, second) = (library.find_ride(first)?, library.find_ride(second)?);
    ensure!(first.id != second.id, "--same needs two rides, and both of these are {}", first.id);
    let is_linked = |ride: &Record| ride.entry.and_then(Entry::same_as).is_some();
    // An entry holds one link, and each group has an entry that holds none.
    let group = group_of(&second, library)?;
    let are_one_already = group.iter().any(|ride| ride.id == first.id);
    let free = group.iter().filter(|ride| !is_linked(ride));
    let holder = free.max_by_key(|ride| ride.id == second.id).unwrap_or(&second).id.to_string();
    let (first, second) = (first.id.to_string(), second.id.to_string());
    writer.label(format!("count {first} and {second} as one ride"));
    for entry in writer.entries() {
        if entry.id == first || entry.id == second {
            entry.edit(|edits| {
                edits.recording.take_if(|way| *way == TwinChoice::Separate);
            });
        }
        if entry.id == holder && !are_one_already {
            entry.edit(|edits| edits.same_as = Some(first.clone()));
        }
    }
    Ok(())
}

/// Every recording of this ride.
fn group_of<'a>(ride: &Record, library: &'a Library) -> Result<Vec<Record<'a>>> {
    let mut recordings = library.recordings()?;
    let counted = recordings.iter().filter(|other| other.id == ride.ride_id());
    let twins: Vec<&str> =
        counted.flat_map(Record::twin_entries).map(|it| it.id.as_str()).collect();
    recordings.retain(|other| other.ride_id() == ride.ride_id() || twins.contains(&&*other.id));
    Ok(recordings)
}

/// Those of `rides` that were recorded more than once, each with its other recordings.
pub fn with_their_twins<'a>(
    rides: Vec<Record<'a>>,
    library: &'a Library,
) -> Result<Vec<(Record<'a>, Vec<Record<'a>>)>> {
    let (mut twins, mut counting) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
    for recording in library.recordings()? {
        match recording.counted_as.clone() {
            Some(id) => twins.entry(id).or_default().push(recording),
            None => drop(counting.insert(recording.id.clone(), recording)),
        }
    }
    let group = |ride: Record<'a>| {
        let id = ride.counted_as.unwrap_or(ride.id);
        Some((counting.remove(&id)?, twins.remove(&id)?))
    };
    Ok(rides.into_iter().filter_map(group).collect())
}
