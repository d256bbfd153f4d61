//! Towns for a timetable: as waypoints along a line, and to tell where a list of legs lies.

use super::Course;
use super::line::{CourseLine, Spot};
use crate::geo::distance;
use crate::places::{Town, nearest_town, towns_named};
use std::cmp::Reverse;

/// An end of the ride takes the name of a town this near.
const AT_TOWN_M: f64 = 1500.0;
/// How far a waypoint may lie from the centre of the town that it is named after.
const TOWN_SLACK_M: f64 = 5000.0;
/// Enough waypoints to tell one Boston from another.
const NAMES_TO_LOOK_UP: usize = 20;

/// The ends' towns, then the largest that keep their distance from each other and from `taken`.
pub fn spaced_along(line: &CourseLine, taken: &[(String, Spot)]) -> Vec<(String, Spot)> {
    let ends = [line.start(), line.finish()];
    let spacing_m = (line.finish().along_m / 20.0).clamp(2000.0, 15_000.0);
    let is_near = |a: &Spot, b: &Spot| (a.along_m - b.along_m).abs() < spacing_m;
    let mut chosen: Vec<(String, Spot)> = ends
        .iter()
        .filter(|end| !taken.iter().any(|(_, pass)| (pass.along_m - end.along_m).abs() < AT_TOWN_M))
        .filter_map(|end| Some((nearest_town(end.position, AT_TOWN_M)?.name, *end)))
        .collect();

    let mut passed = line.towns();
    passed.sort_by_key(|visit| (Reverse(visit.town.population), visit.town.label()));
    for visits in passed.chunk_by(|a, b| a.town == b.town) {
        let name = &visits[0].town.name;
        let listed = || taken.iter().chain(&chosen);
        let mut passes: Vec<Spot> = visits.iter().map(|visit| line.at(visit.along_m)).collect();
        passes.retain(|pass| !listed().any(|(other, at)| other == name && is_near(at, pass)));
        let has_room =
            |pass: &Spot| !listed().map(|row| &row.1).chain(&ends).any(|at| is_near(at, pass));
        let crowds = |pass: &Spot| {
            listed().any(|row| (row.1.along_m - pass.along_m).abs() < spacing_m / 4.0)
        };
        // A town is listed every time that it is passed, or not at all.
        if passes.iter().any(has_room) && !passes.iter().any(crowds) {
            chosen.extend(passes.into_iter().map(|pass| (name.clone(), pass)));
        }
    }
    chosen
}

/// The first waypoint that is a known town. Names repeat round the world, so it is the town that
/// has most of the others within riding distance, and at least one.
pub fn town_of_list(course: &Course) -> Option<Town> {
    let waypoints = course.waypoints.iter().zip(course.totals_m()).take(NAMES_TO_LOOK_UP);
    let candidates: Vec<(Vec<Town>, f64)> =
        waypoints.map(|(waypoint, total_m)| (towns_named(&waypoint.name), total_m)).collect();
    let neighbours = |town: &Town, total_m: f64| {
        let in_reach = |(others, other_m): &&(Vec<Town>, f64)| {
            let reach_m = (total_m - other_m).abs() + TOWN_SLACK_M;
            others.iter().any(|other| {
                other.name != town.name && distance(town.position, other.position) <= reach_m
            })
        };
        candidates.iter().filter(in_reach).count()
    };
    let scored = candidates
        .iter()
        .flat_map(|(towns, total_m)| towns.iter().map(|town| (neighbours(town, *total_m), town)));
    let (count, town) = scored.min_by_key(|&(count, _)| Reverse(count))?;
    (count > 0).then(|| town.clone())
}
