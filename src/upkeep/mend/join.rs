//! Making one ride of several.

use super::{Mended, RideSummary, RideToMend, span};
use crate::library::{Library, Writer};
use crate::model::ride::Ride;
use crate::model::sport::Sport;
use crate::track::as_ridden;
use anyhow::{Result, ensure};
use std::collections::HashSet;
use std::path::PathBuf;

/// One device may be started a little before the other is stopped.
const MOST_OVERLAP_S: f64 = 60.0;

/// Joins rides in the order ridden, or as named if some have no times. The first keeps its id, and
/// the rest go to the trash.
pub fn join(writer: &mut Writer, wanted: &[PathBuf]) -> Result<Mended> {
    writer.settle();
    let (mut parts, mut seen) = (Vec::new(), HashSet::new());
    for name in wanted {
        let mut part = RideToMend::find(name, writer.library())?;
        part.ride.segments = as_ridden(part.ride.segments);
        if seen.insert(part.summary.id.clone()) {
            parts.push(part);
        }
    }
    ensure!(parts.len() > 1, "it takes two different rides to join");
    if parts.iter().all(|part| span(&part.ride).is_some()) {
        parts.sort_by_key(|part| span(&part.ride));
    }
    parts.windows(2).try_for_each(|pair| check_follows(&pair[0], &pair[1]))?;

    let mut joined = Ride::joined(parts.iter().map(|part| part.ride.clone()).collect());
    joined.name = parts.iter().find_map(|part| part.ride.name.clone());
    joined.description = parts.iter().find_map(|part| part.ride.description.clone());
    joined.sport = parts.iter().find_map(|part| part.ride.sport.clone());

    let ids: Vec<String> = parts.iter().map(|part| part.summary.id.clone()).collect();
    // A ride made between the parts must not be taken for a recording of the whole.
    parts[0].is_separate |= spans_another_ride(&joined, &ids, writer.library())?;
    parts[0].replace(&joined, writer)?;
    for part in &parts[1..] {
        part.tie_twins_to(&ids[0], writer);
    }
    for entry in writer.entries().iter_mut().filter(|entry| entry.id == ids[0]) {
        entry.edit(|edits| parts.iter().for_each(|part| part.pass_on(edits)));
    }
    writer.remove_rides(&ids[1..])?;
    writer.label(format!("join {}", ids.join(", ")));
    let after = RideSummary::of_ids(&ids[..1], writer.library())?;
    Ok(Mended { before: parts.into_iter().map(|part| part.summary).collect(), after })
}

fn spans_another_ride(joined: &Ride, ids: &[String], library: &Library) -> Result<bool> {
    let Some((start, end)) = span(joined) else { return Ok(false) };
    let mut others =
        library.rides()?.into_iter().filter(|ride| !ids.contains(&ride.id.to_string()));
    Ok(others.any(|ride| ride.start().is_some_and(|time| (start..end).contains(&time))))
}

fn check_follows(earlier: &RideToMend, later: &RideToMend) -> Result<()> {
    let (a, b) = (&earlier.summary.id, &later.summary.id);
    let is_virtual = |part: &RideToMend| part.ride.sport.as_ref().is_some_and(Sport::is_virtual);
    ensure!(
        is_virtual(earlier) == is_virtual(later),
        "one of {a} and {b} is virtual and the other is not, so they cannot be one ride"
    );
    if let Some(((_, end), (start, _))) = span(&earlier.ride).zip(span(&later.ride)) {
        ensure!(
            end.seconds_since(start) <= MOST_OVERLAP_S,
            "{b} starts before {a} ends: trim one first or, if they record one ride, run `rides dupes --same {a} {b}`"
        );
    }
    Ok(())
}
