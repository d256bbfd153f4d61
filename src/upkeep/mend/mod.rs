//! Trimming, splitting and joining rides. Each writes a new GPX, and the writer keeps the old one.

mod auto;
mod cut;
mod join;
mod split;
mod spot;
mod trim;

pub use join::join;
pub use split::{Splitting, split};
pub use trim::{Trimming, trim};

use crate::format::write_gpx;
use crate::geo::zone::Zone;
use crate::library::catalog::{Edits, Entry, GearEdit, TwinChoice};
use crate::library::{Library, Record, Writer};
use crate::model::ride::Ride;
use crate::model::sport::Sport;
use crate::model::time::Timestamp;
use crate::query::title;
use anyhow::{Result, bail, ensure};
use chrono::DateTime;
use std::collections::HashSet;
use std::path::Path;

/// The rides that a change took, and those that it gave.
pub struct Mended {
    pub before: Vec<RideSummary>,
    pub after: Vec<RideSummary>,
}

/// What the rider is shown of a ride that is being mended.
pub struct RideSummary {
    pub id: String,
    pub title: String,
    pub start: Option<DateTime<Zone>>,
    pub distance_m: Option<f64>,
    pub moving_s: Option<f64>,
    pub elapsed_s: Option<f64>,
    pub climb_m: Option<f64>,
}

impl RideSummary {
    fn of(ride: &Record) -> Self {
        Self {
            id: ride.id.to_string(),
            title: title(ride).into_owned(),
            start: ride.local_start(),
            distance_m: ride.distance_m(),
            moving_s: ride.moving_s(),
            elapsed_s: ride.elapsed_s(),
            climb_m: ride.climb_m(),
        }
    }

    fn of_ids(ids: &[String], library: &Library) -> Result<Vec<Self>> {
        let ids: Vec<_> = ids.iter().map(Into::into).collect();
        Ok(library.find_rides(&ids)?.iter().map(Self::of).collect())
    }
}

/// A ride that is about to be mended, held apart from the library so that the library can change.
struct RideToMend {
    summary: RideSummary,
    /// With the name, sport and times that the library knows it by.
    ride: Ride,
    gear: Option<String>,
    tags: Vec<String>,
    commute: Option<bool>,
    zone: Zone,
    /// Whether its file holds the track more than once.
    repeats: bool,
    /// The ids of its other recordings.
    twins: Vec<String>,
    /// Whether it is held apart from a recording that would otherwise be its twin.
    is_separate: bool,
}

impl RideToMend {
    fn find(wanted: &Path, library: &Library) -> Result<Self> {
        let record = library.find_ride(wanted)?;
        let id = &record.id;
        if let Some(counted) = &record.counted_as {
            bail!(
                "{id} is a second recording of ride {counted}: mend that, or first run `rides dupes --keep {id}`"
            );
        }
        let mut ride = record.whole_ride()?;
        ensure!(
            ride.segments.iter().flatten().any(|point| point.position.is_fix()),
            "ride {id} has no track to mend: `rides edit` sets its figures"
        );
        if record.is_virtual() {
            ride.sport = Some(Sport::made_virtual(record.sport()));
        }
        ride.sub_sport = record.sub_sport().cloned();
        Ok(Self {
            summary: RideSummary::of(&record),
            ride,
            gear: record.gear().map(str::to_owned),
            tags: record.tags().into_iter().map(str::to_owned).collect(),
            commute: record.commute(),
            zone: record.zone(),
            repeats: record.figures().repeats,
            twins: record.entries().skip(1).map(|entry| entry.id.clone()).collect(),
            is_separate: record.entry.and_then(Entry::twin_choice) == Some(TwinChoice::Separate),
        })
    }

    /// Gives it a new track, whose figures and times then take the place of any that were set.
    fn replace(&self, ride: &Ride, writer: &mut Writer) -> Result<()> {
        let id = &self.summary.id;
        writer.replace_ride(id, as_gpx(ride)?)?.edit(forget_figures);
        self.tie_twins_to(id, writer);
        Ok(())
    }

    /// Its other recordings no longer follow the new track, and must not come back as rides.
    fn tie_twins_to(&self, id: &str, writer: &mut Writer) {
        let twins: HashSet<&String> = self.twins.iter().collect();
        for entry in writer.entries().iter_mut().filter(|entry| twins.contains(&entry.id)) {
            entry.edit(|edits| {
                forget_figures(edits);
                edits.same_as = Some(id.to_owned());
                edits.recording.take_if(|choice| *choice == TwinChoice::Preferred);
            });
        }
    }

    /// What a GPX cannot hold: the gear, the tags, and being a ride of its own.
    fn pass_on(&self, edits: &mut Edits) {
        if self.is_separate {
            edits.recording = Some(TwinChoice::Separate);
        }
        if edits.gear.is_none() {
            edits.gear = self.gear.clone().map(GearEdit::Named);
        }
        edits.add_tags(self.tags.iter().cloned());
    }
}

fn forget_figures(edits: &mut Edits) {
    (edits.distance_m, edits.moving_s, edits.climb_m, edits.start) = (None, None, None, None);
}

fn as_gpx(ride: &Ride) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_gpx(ride, &mut bytes)?;
    Ok(bytes)
}

/// The first and last times of its track.
fn span(ride: &Ride) -> Option<(Timestamp, Timestamp)> {
    let mut times = ride.segments.iter().flatten().filter_map(|point| point.time);
    let first = times.next()?;
    Some((first, times.next_back().unwrap_or(first)))
}
