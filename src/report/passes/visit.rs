//! The stretches of one ride that come near a place.

use crate::geo::{Circle, LatLon, Ruler};
use crate::library::{ChunkKind, StoredTrack};
use crate::model::ride::Point;
use crate::model::time::Timestamp;
use crate::track::{GAP_M, ridden_metres};
use anyhow::Result;
use std::ops::Range;

/// A visit ends this far outside the circle, or a quarter of its radius if that is more, so that
/// a GPS wandering over the edge does not make one visit many.
const LEAVING_MARGIN_M: f64 = 50.0;
/// Taking longer than `WAIT_S` to go this far is waiting.
const WAIT_M: f64 = 25.0;
const WAIT_S: f64 = 60.0;

/// A point of the ride, recorded or between two that were.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub position: LatLon,
    pub time: Option<Timestamp>,
    /// Track distance from the start.
    pub along_m: f64,
    /// Distance from the place, on a plane.
    off_m: f64,
}

#[derive(Debug)]
pub struct Visit {
    pub closest: Moment,
    /// The true distance of that moment from the place.
    pub closest_m: f64,
    /// When the rider stood still within the circle.
    pub waits: Vec<Range<Timestamp>>,
}

/// In the order ridden. Only the chunks near the place are decoded.
pub fn visits(track: StoredTrack, place: &Circle) -> Result<Vec<Visit>> {
    let margin_m = LEAVING_MARGIN_M.max(place.radius_m / 4.0);
    let vicinity = Circle::new(place.centre, place.radius_m + margin_m);
    let plane = Ruler::at(place.centre.lat);
    let mut watch = Watch { place, vicinity, plane, moments: Vec::new(), visits: Vec::new() };
    for chunk in track.chunks().filter(|chunk| chunk.kind != ChunkKind::Waypoints) {
        if vicinity.may_touch(&chunk.bounds) {
            watch.follow(&track.points(&chunk)?, chunk.along_m);
        } else {
            watch.end_visit();
        }
    }
    watch.end_visit();
    Ok(watch.visits)
}

struct Watch<'a> {
    place: &'a Circle,
    vicinity: Circle,
    /// Finds the closest moment cheaply. Only that one is then measured on the ellipsoid.
    plane: Ruler,
    /// The moments of the present visit, in order.
    moments: Vec<Moment>,
    visits: Vec<Visit>,
}

impl Watch<'_> {
    fn follow(&mut self, points: &[Point], mut along_m: f64) {
        let mut ruler = self.plane;
        let mut previous: Option<(&Point, f64)> = None;
        for point in points {
            let off_m = self.on_plane(self.place.centre, point.position);
            if let Some((from, from_off_m)) = previous.replace((point, off_m))
                && let Some(leg_m) = ridden_metres(&mut ruler, from, point)
            {
                // A leg comes closer than its ends only if it makes an acute angle at both.
                let is_abreast = (off_m * off_m - from_off_m * from_off_m).abs() < leg_m * leg_m;
                if is_abreast && leg_m <= GAP_M {
                    self.note_leg(from, point, along_m, leg_m);
                }
                along_m += leg_m;
            }
            if off_m <= self.vicinity.radius_m {
                self.moments.push(Moment {
                    position: point.position,
                    time: point.time,
                    along_m,
                    off_m,
                });
            } else {
                self.end_visit();
            }
        }
    }

    fn on_plane(&self, a: LatLon, b: LatLon) -> f64 {
        let (east, north) = self.plane.offset(a, b);
        (east * east + north * north).sqrt()
    }

    fn note_leg(&mut self, from: &Point, to: &Point, along_m: f64, leg_m: f64) {
        let (fraction, _) = self.place.closest_approach(from.position, to.position);
        let time = from.time.zip(to.time).map(|(from, to)| {
            Timestamp::from_millis(from.millis() + (to.seconds_since(from) * fraction * 1e3) as i64)
        });
        let position = from.position.towards(to.position, fraction);
        let (along_m, off_m) =
            (along_m + leg_m * fraction, self.on_plane(self.place.centre, position));
        self.moments.push(Moment { position, time, along_m, off_m });
    }

    fn end_visit(&mut self) {
        let Some(&closest) = self.moments.iter().min_by(|a, b| a.off_m.total_cmp(&b.off_m)) else {
            return;
        };
        let closest_m = self.place.distance_to(closest.position);
        if closest_m <= self.place.radius_m {
            self.visits.push(Visit { closest, closest_m, waits: self.waits() });
        }
        self.moments.clear();
    }

    fn waits(&self) -> Vec<Range<Timestamp>> {
        let (mut waits, mut rest) = (Vec::new(), &self.moments[..]);
        while let [first, _, ..] = rest {
            let away_m = |moment: &Moment| self.on_plane(first.position, moment.position);
            let stayed = rest.iter().take_while(|moment| away_m(moment) <= WAIT_M).count();
            // A device that was paused leaves one long, slow leg and no points.
            rest = &rest[stayed.max(2) - 1..];
            if let Some((from, until)) = first.time.zip(rest[0].time)
                && until.seconds_since(from) > WAIT_S * (away_m(&rest[0]) / WAIT_M).max(1.0)
                && first.off_m <= self.place.radius_m
            {
                waits.push(from..until);
            }
        }
        waits
    }
}
