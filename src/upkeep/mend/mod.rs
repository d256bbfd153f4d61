//! Trimming, splitting and joining rides. Each writes a new GPX, and the writer keeps the old one.

mod auto;
mod cut;
mod join;
mod split;
mod spot;
mod trim;

pub use auto::{AutoCut, vehicle_of};
pub use join::join;
pub use split::{Splitting, split, split_outings};
pub use trim::{Trimming, trim};

use crate::geo::zone::Zone;
use crate::library::catalog::{Edits, Entry, Footprint};
use crate::library::remake::as_gpx;
use crate::library::{Library, Record, Writer};
use crate::model::ride::Ride;
use crate::model::sport::Sport;
use crate::model::time::Timestamp;
use crate::query::title;
use crate::track::Stretch;
use anyhow::{Result, bail, ensure};
use chrono::DateTime;
use std::path::Path;

/// The rides that a change took, and those that it gave.
pub struct Mended {
    pub before: Vec<RideSummary>,
    pub after: Vec<RideSummary>,
}

/// What the rider is shown of a ride that is being mended.
#[derive(Clone)]
pub struct RideSummary {
    pub id: String,
    pub title: String,
    pub sport: Sport,
    pub start: Option<DateTime<Zone>>,
    pub distance_m: Option<f64>,
    pub moving_s: Option<f64>,
    pub elapsed_s: Option<f64>,
    pub climb_m: Option<f64>,
}

impl RideSummary {
    pub fn of(ride: &Record) -> Self {
        Self {
            id: ride.id.to_string(),
            title: title(ride).into_owned(),
            sport: ride.counted_sport(),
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
pub struct RideToMend {
    summary: RideSummary,
    /// With the name, sport and times that the library knows it by.
    ride: Ride,
    /// The rider's edits that hold for any piece of it.
    edits: Edits,
    /// The whole recordings that it is, or was cut from.
    wholes: Vec<Footprint>,
    zone: Zone,
    /// Those that were not pedalled, on the clock of `ride`.
    stretches: Vec<Stretch>,
    /// Whether an export's and a device's figures are still those of its track.
    has_its_figures: bool,
    /// Whether its file holds the track more than once.
    repeats: bool,
}

impl RideToMend {
    fn find(wanted: &Path, library: &Library) -> Result<Self> {
        Self::of(&library.find_ride(wanted)?)
    }

    pub fn of(record: &Record) -> Result<Self> {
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
        let mut wholes = record.entry.map(|entry| entry.cut_from.clone()).unwrap_or_default();
        if wholes.is_empty() {
            wholes.push(record.footprint()?);
        }
        let mut stretches = record.unpedalled().into_owned();
        // The new GPX takes a start that was set, and another recording may have either clock.
        if let Some((set, recorded)) =
            record.start().zip(record.figures().start).filter(|(a, b)| a != b)
        {
            let moved = wholes.iter().map(|whole| whole.moved_by(set.millis() - recorded.millis()));
            wholes.extend(moved.collect::<Vec<_>>());
            let moved = |time: Timestamp| time.plus_seconds(set.seconds_since(recorded));
            for times in stretches.iter_mut().filter_map(|stretch| stretch.times.as_mut()) {
                *times = moved(times.start)..moved(times.end);
            }
        }
        let edits = || record.entries().filter_map(|entry| entry.edits.as_deref());
        let edits = Edits {
            name: edits().find_map(|edits| edits.name.clone()),
            sport: edits().find_map(|edits| edits.sport.clone()),
            gear: edits().find_map(|edits| edits.gear.clone()),
            tags: record.tags().into_iter().map(str::to_owned).collect(),
            recording: record.entry.and_then(Entry::twin_choice),
            ..Edits::default()
        };
        let (summary, repeats) = (RideSummary::of(record), record.figures().repeats);
        let has_its_figures =
            !record.stated_figures_are_stale() && (record.keeps_figures() || !record.is_mended());
        let zone = record.zone();
        Ok(Self { summary, ride, edits, wholes, zone, stretches, has_its_figures, repeats })
    }

    /// Gives it a new track.
    fn replace(&self, ride: &Ride, keeps_figures: bool, writer: &mut Writer) -> Result<()> {
        self.note_cut(writer.replace_ride(&self.summary.id, as_gpx(ride)?)?, keeps_figures);
        Ok(())
    }

    /// Unless it `keeps_figures`, those of the new track take the place of any that were known.
    pub fn note_cut(&self, entry: &mut Entry, keeps_figures: bool) {
        entry.keeps_figures = keeps_figures;
        entry.edit(|edits| {
            (edits.start, edits.accepted) = (None, false);
            if !keeps_figures {
                (edits.distance_m, edits.moving_s, edits.climb_m) = (None, None, None);
            }
        });
        self.pass_on(entry);
    }

    /// Notes that an entry's GPX was made from this ride.
    fn pass_on(&self, entry: &mut Entry) {
        entry.mended = true;
        entry.add_cut_from(&self.wholes);
        let Edits { name, sport, gear, tags, .. } = self.edits.clone();
        entry.edit(|edits| {
            edits.name = edits.name.take().or(name);
            edits.sport = edits.sport.take().or(sport);
            edits.gear = edits.gear.take().or(gear);
            edits.add_tags(tags);
        });
    }
}

/// The first and last times of its track.
fn span(ride: &Ride) -> Option<(Timestamp, Timestamp)> {
    let mut times = ride.segments.iter().flatten().filter_map(|point| point.time);
    let first = times.next()?;
    Some((first, times.next_back().unwrap_or(first)))
}
