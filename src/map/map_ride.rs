//! All that a map knows of a ride. Whatever `--hide` keeps back is left out here.

use super::Sketch;
use crate::library::{Library, Record};
use crate::model::ride::Ride;
use crate::model::time::with_offset;
use crate::model::units::to_places;
use crate::share::Hidden;
use crate::track::{Figures, Track, measure};
use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

pub struct MapRide {
    pub facts: Facts,
    pub sketch: Sketch,
}

/// What is said of a ride, under the names that `rides list` uses.
#[derive(Default, Serialize)]
pub struct Facts {
    id: String,
    path: Option<String>,
    name: Option<String>,
    sport: Option<String>,
    start: Option<String>,
    distance_m: f64,
    moving_s: Option<i64>,
    elapsed_s: Option<i64>,
    climb_m: Option<f64>,
    gear: Option<String>,
    tags: Vec<String>,
}

/// The rides that have something to show, in their order.
pub fn gather(library: &Library, rides: &[Record], hidden: &Hidden) -> Result<Vec<MapRide>> {
    let sketch = |ride: &Record| {
        let geometry = ride.track().geometry()?;
        if hidden.is_empty() {
            return Ok(MapRide { facts: Facts::in_full(ride), sketch: Sketch::of(&geometry) });
        }
        let (geometry, figures) = visible_part(geometry, hidden);
        Ok(MapRide { facts: Facts::to_share(ride, &figures), sketch: Sketch::of(&geometry) })
    };
    let sketched: Result<Vec<_>> =
        library.store().snapshot(|| rides.par_iter().map(sketch).collect());
    Ok(sketched?.into_iter().filter(|ride| ride.sketch.positions().next().is_some()).collect())
}

pub fn sketches(rides: &[MapRide]) -> Vec<&Sketch> {
    rides.iter().map(|ride| &ride.sketch).collect()
}

/// Simplifying and rounding then move a line by under 4 m, which the circles' margin covers.
fn visible_part(geometry: Track, hidden: &Hidden) -> (Track, Figures) {
    let Track { segments, mut waypoints } = geometry;
    waypoints.retain(|point| !hidden.covers(point.position));
    let stretches = segments.iter().flat_map(|line| hidden.visible(line, |point| point.position));
    let segments: Vec<_> = stretches.map(<[_]>::to_vec).collect();
    let (_, figures) = measure(Ride { segments: segments.clone(), ..Ride::default() });
    (Track { segments, waypoints }, figures)
}

impl Facts {
    fn in_full(ride: &Record) -> Self {
        Self {
            path: Some(ride.path().to_string_lossy().into_owned()),
            start: ride.local_start().map(with_offset),
            distance_m: ride.distance_m().map_or(0.0, hundredths),
            moving_s: ride.moving_s().map(whole),
            elapsed_s: ride.elapsed_s().map(whole),
            climb_m: ride.climb_m().map(hundredths),
            gear: ride.gear().map(str::to_owned),
            tags: ride.tags().into_iter().map(str::to_owned).collect(),
            ..Self::to_share(ride, &Figures::default())
        }
    }

    /// The figures are those of the visible part: the whole ride's, less the line that is shown,
    /// would be the way to the door.
    fn to_share(ride: &Record, visible: &Figures) -> Self {
        Self {
            id: ride.id.to_string(),
            name: ride.name().map(str::to_owned),
            sport: ride.sport().map(ToString::to_string),
            start: ride.local_day().map(|day| day.to_string()),
            distance_m: visible.track_distance_m.map_or(0.0, hundredths),
            moving_s: visible.moving_s.map(whole),
            climb_m: visible.climb_m.map(hundredths),
            ..Self::default()
        }
    }
}

fn hundredths(metres: f64) -> f64 {
    to_places(metres, 2)
}

fn whole(seconds: f64) -> i64 {
    seconds.round() as i64
}
