//! The place that a hill is called after.

use crate::geo::{Bounds, Circle, LatLon, distance};
use crate::places::{Gazetteer, PlaceKind, Town, nearest_town, town_at};

/// A pass or a summit this near the top is at the top.
pub const AT_THE_TOP_M: f64 = 400.0;
const ROUGHLY_AT_THE_TOP_M: f64 = 1200.0;
const FARTHEST_TOWN_M: f64 = 50_000.0;

/// A pass or a summit at the top, else the last town on the way up, else the town at the foot. The
/// town nearest to the top is often in another valley.
pub fn landmark(line: &[LatLon], gazetteer: &Gazetteer) -> Option<String> {
    let (foot, top) = (*line.first()?, *line.last()?);
    let places = gazetteer.reaching(Bounds::around(line.iter().copied())?);
    let is_at_the_top = |place: &&Town| {
        let reach_m = if place.is_roughly_placed() { ROUGHLY_AT_THE_TOP_M } else { AT_THE_TOP_M };
        distance(place.position, top) <= reach_m
    };
    let (towns, heights): (Vec<&Town>, Vec<&Town>) =
        places.iter().map(|place| &**place).partition(|place| place.kind == PlaceKind::Town);
    let metres_from_top = |place: &Town| distance(place.position, top) as u32;
    let height = heights.into_iter().filter(is_at_the_top);
    let height = height.min_by_key(|place| (place.kind, metres_from_top(place)));
    let last_step_in = |town: &Town| {
        let disc = Circle::new(town.position, town.radius_m());
        line.iter().rposition(|position| disc.contains(*position))
    };
    let on_the_way = || {
        let passed = towns.iter().filter_map(|town| Some((last_step_in(town)?, *town)));
        // Of a city and its suburb, the suburb says more.
        let last = passed.max_by_key(|(step, town)| (*step, u32::MAX - metres_from_top(town)));
        last.map(|(_, town)| town)
    };
    let name = height.or_else(on_the_way).or_else(|| town_at(foot)).map(|town| town.name.clone());
    name.or_else(|| Some(nearest_town(foot, FARTHEST_TOWN_M)?.name))
}
