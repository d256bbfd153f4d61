//! New road: the parts of each ride that no earlier ride had covered. `docs/exploring.md` gives
//! the rules.

mod network;
mod steps;
mod survey;
#[cfg(test)]
mod tests;

use crate::library::{Feat, Library, Record, Topic};
use crate::sys::hash::{Hash, Hasher};
use crate::track::FIGURES_VERSION;
use anyhow::Result;
use network::Network;
use rayon::prelude::*;
use std::collections::HashMap;
use std::ops::Range;
use survey::NewRoad;

/// One answer for the whole history, because a ride's new road depends on every ride before it.
const NEW_ROADS: Topic<Vec<NewRoad>> = Topic::new("new roads", 2);
/// Rides decoded side by side.
const BATCH: usize = 16;

/// The new road of every outdoor bike ride in a library, by the hash of its file.
#[derive(Clone, Debug, Default)]
pub struct NewRoads(HashMap<Hash, NewRoad>);

impl NewRoads {
    /// It reads every track unless the history is as it was last time. Call it outside a
    /// snapshot of the store, so that the answer can be kept.
    pub fn of(library: &Library) -> Result<Self> {
        let mut rides = library.rides()?;
        rides.retain(is_on_roads);
        let (store, key) = (library.store(), history_key(&rides));
        let mut roads =
            store.sole_answer(&NEW_ROADS, key, || store.snapshot(|| survey_all(&rides)))?;
        // An export's distance can be a little under the track's, and a part must not exceed it.
        for (ride, road) in rides.iter().zip(&mut roads) {
            road.metres = road.metres.min(ride.distance_m().unwrap_or(f64::INFINITY));
        }
        Ok(Self(rides.iter().map(|ride| ride.file.summary.hash).zip(roads).collect()))
    }

    /// `None` for anything but an outdoor bike ride with a track that counts in the library.
    pub fn metres(&self, ride: &Record) -> Option<f64> {
        Some(self.0.get(&ride.file.summary.hash)?.metres)
    }

    /// Where the new road lies, in order, in the metres of [`crate::track::by_distance`].
    pub fn stretches(&self, ride: &Record) -> &[Range<f64>] {
        self.0.get(&ride.file.summary.hash).map_or(&[], |road| &road.stretches)
    }
}

fn is_on_roads(ride: &Record) -> bool {
    ride.is_outdoor_cycling()
        && ride.figures().track_distance_m.is_some()
        && ride.is_fit_for(Feat::Ground)
}

fn history_key(rides: &[Record]) -> Hash {
    let mut hasher = Hasher::default();
    hasher.update(&FIGURES_VERSION.to_le_bytes());
    for ride in rides {
        hasher.update(&ride.track_key().0.to_le_bytes());
    }
    hasher.finish()
}

/// `rides` are oldest first. One batch is decoded while the batch before it is surveyed.
fn survey_all(rides: &[Record]) -> Result<Vec<NewRoad>> {
    let (mut network, mut roads) = (Network::new(), Vec::new());
    let steps_of =
        |ride: &Record| Ok(steps::along(&ride.track().geometry()?.segments, &ride.unpedalled_m()));
    let mut waiting: Vec<Vec<steps::Step>> = Vec::new();
    for batch in rides.chunks(BATCH).chain([&[][..]]) {
        let ((), decoded) = rayon::join(
            || roads.extend(waiting.iter().map(|steps| NewRoad::survey(steps, &mut network))),
            || batch.par_iter().map(steps_of).collect::<Result<_>>(),
        );
        waiting = decoded?;
    }
    Ok(roads)
}
