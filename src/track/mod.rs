//! What a ride's figures are. `docs/figures.md` gives the rules in words.

mod climb;
mod clock;
mod leg;
mod passes;
mod profile;
mod runs;
mod sensors;
mod spikes;

pub use leg::{GAP_M, Leg, by_distance, stretches};
pub use passes::{PassFinder, Visit, comes_within};
pub use profile::Profile;
pub use runs::{Runs, in_runs};

use crate::geo::{Bounds, LatLon, Ruler};
use crate::model::ride::{Point, Ride};
use crate::model::time::Timestamp;
use climb::Climb;
use leg::seconds_between;
pub use sensors::{Readings, Spread};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const MOVING_M_PER_S: f64 = 0.5;

/// The points of a ride that count.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// The track's segments or, with no track, the routes. None is empty.
    pub segments: Vec<Vec<Point>>,
    pub waypoints: Vec<Point>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub start: Option<Timestamp>,
    pub elapsed_s: Option<f64>,
    pub moving_s: Option<f64>,
    pub track_distance_m: Option<f64>,
    pub climb_m: Option<f64>,
    pub points: usize,
    /// Of track points, route points and waypoints.
    pub bounds: Option<Bounds>,
    /// The first and last positions.
    pub ends: Option<(LatLon, LatLon)>,
    /// The bits of [`crate::model::ride::Sensors::present`], over all points.
    pub sensors: u8,
    /// The average over time, as are `power_w` and `cadence_rpm`.
    pub heart_rate_bpm: Option<f64>,
    pub power_w: Option<f64>,
    pub cadence_rpm: Option<f64>,
    /// The position that lies farthest from the first.
    pub farthest: Option<LatLon>,
    pub lowest_m: Option<f64>,
    pub highest_m: Option<f64>,
    /// True if the file held its track more than once. The figures count it once.
    pub repeats: bool,
    pub wait_at_start_s: f64,
    pub wait_at_end_s: f64,
    /// True if the altimeter was too noisy to trust, so that the climb is a rough estimate.
    pub noisy_heights: bool,
    /// The stretches, in metres along the track, kept up at a car's speed with no descent to
    /// explain it.
    pub driven: Vec<Range<f64>>,
}

/// Sets aside the points that do not count, and measures the rest.
pub fn measure(ride: Ride) -> (Track, Figures) {
    let (mut segments, mut routes) = (with_fixes_only(ride.segments), with_fixes_only(ride.routes));
    if segments.is_empty() {
        segments = std::mem::take(&mut routes);
    }
    clock::forget_unset_times(&mut segments);
    spikes::remove(&mut segments);
    let waypoints = ride.waypoints.into_iter().map(|waypoint| waypoint.point);
    let waypoints = waypoints.filter(|point| point.position.is_fix()).collect();
    let geometry = Track { segments, waypoints };

    let mut figures = geometry.figures();
    let route_bounds = Bounds::around(routes.iter().flatten().map(|point| point.position));
    figures.bounds = figures.bounds.into_iter().chain(route_bounds).reduce(Bounds::union);
    if figures.points == 0 {
        figures.start = ride.time;
    }
    (geometry, figures)
}

fn with_fixes_only(mut lines: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
    lines.retain_mut(|line| {
        line.retain(|point| point.position.is_fix());
        !line.is_empty()
    });
    lines
}

impl Track {
    pub fn points(&self) -> impl DoubleEndedIterator<Item = &Point> + Clone {
        self.segments.iter().flatten()
    }

    pub fn readings(&self) -> Readings {
        Readings::of(self.points().map(|point| (point.time, point.sensors)))
    }

    /// Compared on a plane at the first position, which keeps the order at a ride's distances.
    fn farthest(&self) -> Option<LatLon> {
        let first = self.points().next()?.position;
        let ruler = Ruler::at(first.lat);
        let mut farthest = (first, 0.0);
        for point in self.points() {
            let (east, north) = ruler.offset(first, point.position);
            let squared = east * east + north * north;
            if squared > farthest.1 {
                farthest = (point.position, squared);
            }
        }
        Some(farthest.0)
    }

    fn figures(&self) -> Figures {
        let counted = if self.segments.is_empty() {
            std::slice::from_ref(&self.waypoints)
        } else {
            &self.segments[..]
        };
        let mut positions = counted.iter().flatten().map(|point| point.position);
        let ends = positions.next().map(|first| (first, positions.next_back().unwrap_or(first)));
        let everywhere = self.points().chain(&self.waypoints).map(|point| point.position);
        let start = counted.iter().flatten().find_map(|point| point.time);
        let (legs, elapsed_s) = (self.sum_legs(), clock::elapsed_seconds(self.points()));
        let readings = self.readings();
        let heights = || self.points().filter_map(|point| point.elevation_m);
        Figures {
            start,
            elapsed_s,
            moving_s: elapsed_s.map(|_| legs.moving_s),
            track_distance_m: ends.map(|_| legs.metres),
            climb_m: legs.climb.total(),
            points: counted.iter().map(Vec::len).sum(),
            bounds: Bounds::around(everywhere),
            ends,
            sensors: self.points().fold(0, |bits, point| bits | point.sensors.present()),
            heart_rate_bpm: readings.heart_rate_bpm.map(|spread| spread.average),
            power_w: readings.power_w.map(|spread| spread.average),
            cadence_rpm: readings.cadence_rpm.map(|spread| spread.average),
            farthest: self.farthest(),
            lowest_m: heights().reduce(f32::min).map(f64::from),
            highest_m: heights().reduce(f32::max).map(f64::from),
            ..Figures::default()
        }
    }

    fn sum_legs(&self) -> LegSums {
        let mut sums = LegSums::default();
        let mut ruler = Ruler::default();
        for segment in &self.segments {
            // The last timed point and the metres since, so that untimed points lose no time.
            let mut timed: Option<(&Point, f64)> = None;
            let mut previous = None;
            for point in segment {
                match previous
                    .and_then(|previous| Leg::between(&mut ruler, previous, point).ridden_m())
                {
                    Some(metres) => {
                        sums.metres += metres;
                        timed = timed.map(|(from, since)| (from, since + metres));
                    }
                    None => {
                        sums.climb.interrupt();
                        timed = None;
                    }
                }
                sums.climb.add(point.elevation_m);
                if let Some((from, metres)) = timed
                    && let Some(seconds) = seconds_between(from, point)
                    && metres > seconds * MOVING_M_PER_S
                {
                    sums.moving_s += seconds;
                }
                if point.time > timed.and_then(|(from, _)| from.time) {
                    timed = Some((point, 0.0));
                }
                previous = Some(point);
            }
        }
        sums
    }
}

#[derive(Default)]
struct LegSums {
    metres: f64,
    moving_s: f64,
    climb: Climb,
}
