//! A ride's line with distances along it, and the places where it passes somewhere.

use crate::geo::{Bounds, Circle, LatLon};
use crate::model::ride::Point;
use crate::track::by_distance;

/// Between two passes the rider goes at least this much further away from the place.
const LEAVING_M: f64 = 200.0;
/// A pass may be this much further off than the closest one, whatever the reach.
const OTHER_SIDE_OF_THE_ROAD_M: f64 = 100.0;
const HALF_THE_GLOBE_M: f64 = 20_100_000.0;

/// Each point with its track distance from the start. A break between segments adds nothing.
pub struct Line(Vec<(LatLon, f64)>);

#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub along_m: f64,
    pub off_m: f64,
    /// On the line, where a bike computer expects a waypoint.
    pub position: LatLon,
}

impl Line {
    /// `None` if the segments have no length.
    pub fn new(segments: &[Vec<Point>]) -> Option<Self> {
        let points =
            by_distance(segments).into_iter().map(|(point, along_m)| (point.position, along_m));
        Some(Self(points.collect()))
            .filter(|line| line.0.last().is_some_and(|finish| finish.1 > 0.0))
    }

    pub fn points(&self) -> &[(LatLon, f64)] {
        &self.0
    }

    pub fn start(&self) -> Pass {
        Pass { along_m: 0.0, off_m: 0.0, position: self.0[0].0 }
    }

    pub fn finish(&self) -> Pass {
        let (position, along_m) = self.0[self.0.len() - 1];
        Pass { along_m, off_m: 0.0, position }
    }

    /// The spot that lies a distance along the line.
    pub fn at(&self, along_m: f64) -> Pass {
        let next = self.0.partition_point(|point| point.1 <= along_m).max(1);
        let Some(&(to, to_m)) = self.0.get(next) else {
            return self.finish();
        };
        let (from, from_m) = self.0[next - 1];
        Pass {
            along_m,
            off_m: 0.0,
            position: from.towards(to, (along_m - from_m) / (to_m - from_m)),
        }
    }

    /// Metres from a place to the nearest part of the line.
    pub fn distance_to(&self, place: LatLon) -> f64 {
        let everywhere = Circle::new(place, HALF_THE_GLOBE_M);
        self.approaches(&everywhere).map(|pass| pass.off_m).fold(f64::INFINITY, f64::min)
    }

    /// Every separate approach to within the place's radius. If none comes so near, the closest
    /// and any about as close, provided that they are within `limit_m`.
    pub fn passes(&self, place: &Circle, limit_m: f64) -> Vec<Pass> {
        let limit_m = limit_m.max(place.radius_m);
        let surroundings = Circle::new(place.centre, 2.0 * limit_m + LEAVING_M);
        let mut passes: Vec<Pass> = Vec::new();
        let mut furthest_since_m = 0.0_f64;
        for next in self.approaches(&surroundings) {
            match passes.last_mut() {
                _ if next.off_m > limit_m => {
                    furthest_since_m = furthest_since_m.max(next.off_m);
                    continue;
                }
                Some(last) if !has_left(last.off_m.max(next.off_m), furthest_since_m) => {
                    if next.off_m >= last.off_m {
                        furthest_since_m = furthest_since_m.max(next.off_m);
                        continue;
                    }
                    *last = next;
                }
                _ => passes.push(next),
            }
            furthest_since_m = next.off_m;
        }
        let closest_m = passes.iter().map(|pass| pass.off_m).fold(f64::INFINITY, f64::min);
        passes
            .retain(|pass| pass.off_m <= place.radius_m.max(closest_m + OTHER_SIDE_OF_THE_ROAD_M));
        passes
    }

    /// Each point, and between them each leg's closest approach to the centre. A route's long
    /// straight legs count all along, because their length does. Beyond the circle, nothing is
    /// measured and everything is infinitely far.
    fn approaches(&self, around: &Circle) -> impl Iterator<Item = Pass> {
        let point = |(position, along_m)| {
            let is_near = around.may_touch(&Bounds::at(position));
            let off_m = if is_near { around.distance_to(position) } else { f64::INFINITY };
            Pass { along_m, off_m, position }
        };
        let legs = self.0.windows(2).flat_map(move |leg| {
            let ((from, from_m), (to, to_m)) = (leg[0], leg[1]);
            let between = (to_m > from_m && around.touches_leg(from, to)).then(|| {
                let (fraction, off_m) = around.closest_approach(from, to);
                let along_m = from_m + (to_m - from_m) * fraction;
                Pass { along_m, off_m, position: from.towards(to, fraction) }
            });
            between.into_iter().chain([point(leg[1])])
        });
        [point(self.0[0])].into_iter().chain(legs)
    }
}

/// A distant place needs a wider swing, or every bend in the road would be another pass.
fn has_left(off_m: f64, furthest_m: f64) -> bool {
    furthest_m > off_m + off_m.max(LEAVING_M)
}
