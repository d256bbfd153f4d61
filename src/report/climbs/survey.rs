//! All the hills that some rides went up. This is slow to work out, so the index keeps it.

use super::choose::{self, WayUp};
use super::follow::{Follower, Passage};
use super::slopes::Slopes;
use super::trail::Trail;
use crate::geo::LatLon;
use crate::library::{Record, Store, Topic};
use crate::places::nearest_town;
use crate::sys::hash::Hasher;
use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A short search comes first, because it is quicker.
const TOWN_REACHES_M: [f64; 2] = [5000.0, 50_000.0];

/// The survey of the outdoor cycling, and the latest that took in other activities too.
pub const OF_CYCLING: Topic<Vec<Surveyed>> = Topic::new("hills", 4);
pub const OF_MORE: Topic<Vec<Surveyed>> = Topic::new("hills of other sports", 4);

#[derive(Serialize, Deserialize)]
pub struct Surveyed {
    pub line: Vec<LatLon>,
    /// Above the foot, at each position of the line.
    pub heights: Vec<f32>,
    /// The nearest to the top.
    pub town: Option<String>,
    /// In the order of the rides. Never empty.
    pub passages: Vec<Passage>,
}

/// In the order first ridden.
pub fn survey(
    store: &Store,
    rides: &[&Record],
    topic: &Topic<Vec<Surveyed>>,
) -> Result<Vec<Surveyed>> {
    let mut hasher = Hasher::default();
    rides.iter().for_each(|ride| hasher.update(&ride.track_key().0.to_le_bytes()));
    store.sole_answer(topic, hasher.finish(), || {
        let trails = rides.par_iter().enumerate().map(|(index, ride)| Trail::all_of(ride, index));
        let trails: Vec<Vec<Trail>> = store.snapshot(|| trails.collect::<Result<_>>())?;
        Ok(hills_of(&trails.into_iter().flatten().collect::<Vec<_>>()))
    })
}

fn hills_of(trails: &[Trail]) -> Vec<Surveyed> {
    let courses = choose::hills(trails, &Slopes::agree(trails));
    if courses.is_empty() {
        return Vec::new();
    }
    let follower = Follower::new(&courses);
    let found: Vec<_> = trails.par_iter().flat_map_iter(|trail| follower.passages(trail)).collect();
    let mut passages = vec![Vec::new(); courses.len()];
    found.into_iter().for_each(|(hill, passage)| passages[hill].push(passage));
    let ridden = courses.into_par_iter().zip(passages).filter(|(_, passages)| !passages.is_empty());
    let survey = |(WayUp { line, heights }, passages)| {
        let top: LatLon = line[line.len() - 1];
        let town = TOWN_REACHES_M.into_iter().find_map(|reach_m| nearest_town(top, reach_m));
        Surveyed { line, heights, town: town.map(|town| town.name), passages }
    };
    let mut hills: Vec<Surveyed> = ridden.map(survey).collect();
    hills.sort_by_key(|hill| (hill.passages[0].ride, hill.passages[0].along_m.0 as u64));
    hills
}
