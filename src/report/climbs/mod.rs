//! The hills in a history, and the rider's times up them. `docs/history.md` gives the rules.
//!
//! Each ride becomes a `trail` of even steps. All the rides over a road agree on its `slopes`,
//! and each ride's `rises` are found on those. We `choose` one course for each hill, and then
//! `follow` every ride to see whether it went up.

mod choose;
mod follow;
mod grid;
mod names;
mod rises;
mod slopes;
mod survey;
mod trail;

pub use names::named;

use super::{RideRef, has_true_times, hundredths};
use crate::geo::LatLon;
use crate::library::{Library, Record};
use crate::model::units::to_places;
use crate::track::Profile;
use anyhow::Result;
use follow::Passage;
use serde::Serialize;
use std::collections::HashSet;
use survey::Surveyed;
use trail::STEP_M;

/// Nobody rides up a long hill at 2,500 m an hour. A run-up is worth `RUN_UP_M` on a short one.
const FASTEST_CLIMB_M_PER_S: f64 = 0.7;
const RUN_UP_M: f64 = 20.0;

#[derive(Debug, Serialize)]
pub struct Hill {
    pub id: String,
    pub name: String,
    pub length_m: f64,
    pub gain_m: f64,
    /// Gain over length: 0.05 is 5%.
    pub gradient: f64,
    /// From `4` to `1`, then `HC`.
    pub category: Option<&'static str>,
    pub best_s: Option<f64>,
    pub foot: LatLon,
    pub top: LatLon,
    /// From the foot to the top, at even steps.
    #[serde(skip)]
    pub line: Vec<LatLon>,
    /// At each position of the line.
    #[serde(skip)]
    pub heights_m: Vec<f64>,
    /// Fastest first, and then those with no rank.
    #[serde(skip)]
    pub ascents: Vec<Ascent>,
}

#[derive(Debug, Serialize)]
pub struct Ascent {
    /// `None` if it has no time, or one too good to be true.
    pub rank: Option<usize>,
    pub elapsed_s: Option<f64>,
    #[serde(flatten)]
    pub ride: RideRef,
    /// The ride's track distance at the foot.
    pub along_m: f64,
    pub top_along_m: f64,
}

/// One hill of one ride.
#[derive(Debug, Serialize)]
pub struct RideClimb {
    pub id: String,
    pub name: String,
    pub length_m: f64,
    pub gain_m: f64,
    pub gradient: f64,
    pub category: Option<&'static str>,
    pub along_m: f64,
    pub elapsed_s: Option<f64>,
    pub rank: Option<usize>,
    /// How many times the hill has been ridden in all.
    pub ascents: usize,
}

/// The hills that `rides` went up, most ridden first, with the ascents of those rides alone.
///
/// The whole history decides where the hills are, so a hill is the same under any filter.
pub fn hills(library: &Library, rides: &[Record]) -> Result<Vec<Hill>> {
    let history = library.rides()?;
    let mut surveyed: Vec<&Record> =
        history.iter().filter(|ride| ride.is_outdoor_cycling() && is_surveyable(ride)).collect();
    let cycling: HashSet<&str> = surveyed.iter().map(|ride| &*ride.id).collect();
    surveyed.extend(rides.iter().filter(|ride| !cycling.contains(&*ride.id) && is_surveyable(ride)));
    let topic = if surveyed.len() > cycling.len() { survey::OF_MORE } else { survey::OF_CYCLING };
    let found = survey::survey(library.store(), &surveyed, &topic)?;

    let chosen: HashSet<&str> = rides.iter().map(|ride| &*ride.id).collect();
    let chosen = |ride: &&Record| chosen.contains(&*ride.id).then(|| RideRef::of(ride));
    let refs: Vec<Option<RideRef>> = surveyed.iter().map(chosen).collect();
    let labels = names::ids(&found).into_iter().zip(names::names(&found, &library.config().climbs));
    let hills = found.into_iter().zip(labels).map(|(hill, label)| Hill::of(hill, label, &refs));
    let mut hills: Vec<_> = hills.filter(|hill| !hill.ascents.is_empty()).collect();
    hills.sort_by(|a, b| b.ascents.len().cmp(&a.ascents.len()).then(b.gain_m.total_cmp(&a.gain_m)));
    Ok(hills)
}

/// A ride's hills in the order ridden, each ranked among all the outdoor cycling up it.
pub fn climbs_of(library: &Library, ride: &Record) -> Result<Vec<RideClimb>> {
    if !ride.is_outdoor_cycling() || !is_surveyable(ride) {
        return Ok(Vec::new());
    }
    let mut cycling = library.rides()?;
    cycling.retain(Record::is_outdoor_cycling);
    let id = ride.counted_as.as_ref().unwrap_or(&ride.id);
    let mut climbs = Vec::new();
    for hill in hills(library, &cycling)? {
        let own = hill.ascents.iter().filter(|ascent| ascent.ride.id == **id);
        climbs.extend(own.map(|ascent| RideClimb {
            id: hill.id.clone(),
            name: hill.name.clone(),
            length_m: hill.length_m,
            gain_m: hill.gain_m,
            gradient: hill.gradient,
            category: hill.category,
            along_m: ascent.along_m,
            elapsed_s: ascent.elapsed_s,
            rank: ascent.rank,
            ascents: hill.ascents.len(),
        }));
    }
    climbs.sort_by(|a, b| a.along_m.total_cmp(&b.along_m));
    Ok(climbs)
}

fn is_surveyable(ride: &Record) -> bool {
    ride.figures().track_distance_m > Some(0.0) && has_true_times(ride)
}

impl Hill {
    /// `rides` has each surveyed ride whose ascents are wanted.
    fn of(hill: Surveyed, (id, name): (String, String), rides: &[Option<RideRef>]) -> Self {
        let Surveyed { line, heights, passages, .. } = hill;
        let length_m = (line.len() - 1) as f64 * STEP_M;
        let gain_m = to_places(heights[heights.len() - 1].into(), 1);
        let mut feet: Vec<f32> = passages.iter().filter_map(|up| up.foot_height_m).collect();
        feet.sort_by(f32::total_cmp);
        let foot_m = feet.get(feet.len() / 2).copied().unwrap_or(0.0);
        let ascents = ranked(&passages, rides, gain_m);
        Self {
            id,
            name,
            length_m,
            gain_m,
            gradient: to_places(gain_m / length_m, 4),
            category: rises::category(gain_m),
            best_s: ascents.iter().find(|up| up.rank.is_some()).and_then(|best| best.elapsed_s),
            foot: line[0],
            top: line[line.len() - 1],
            heights_m: heights.iter().map(|up| to_places((foot_m + up).into(), 1)).collect(),
            line,
            ascents,
        }
    }

    /// The metres from the foot, and the height, at each position of the line.
    pub fn heights_along(&self) -> impl Iterator<Item = (f64, f64)> {
        self.heights_m.iter().enumerate().map(|(step, height)| (step as f64 * STEP_M, *height))
    }

    pub fn profile(&self) -> Option<Profile> {
        Profile::from_heights(self.heights_along().collect(), self.length_m)
    }
}

fn ranked(passages: &[Passage], rides: &[Option<RideRef>], gain_m: f64) -> Vec<Ascent> {
    let ascent = |passage: &Passage| {
        Some(Ascent {
            ride: rides.get(passage.ride as usize)?.clone()?,
            rank: None,
            elapsed_s: passage.elapsed_s.map(|seconds| to_places(seconds, 1)),
            along_m: hundredths(passage.along_m.0),
            top_along_m: hundredths(passage.along_m.1),
        })
    };
    let least_s = (gain_m - RUN_UP_M) / FASTEST_CLIMB_M_PER_S;
    let ascents = passages.iter().filter_map(ascent);
    let (mut ranked, rest): (Vec<_>, Vec<_>) = ascents.partition(|up| up.elapsed_s > Some(least_s));
    ranked.sort_by(|a, b| a.elapsed_s.unwrap_or(0.0).total_cmp(&b.elapsed_s.unwrap_or(0.0)));
    ranked.iter_mut().zip(1..).for_each(|(ascent, rank)| ascent.rank = Some(rank));
    ranked.extend(rest);
    ranked
}
