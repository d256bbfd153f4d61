//! The parts of a track over which a time can be trusted.

use super::spikes::SPIKE_M_PER_S;
use super::{GAP_M, Leg, WAITING_M};
use crate::geo::{LatLon, Ruler};
use crate::model::ride::Point;
use crate::model::time::Timestamp;
use std::ops::Range;

/// A shorter leg may seem to have any speed, since times are often whole seconds.
const LEAST_LEAP_M: f64 = 60.0;
/// A longer stop is a night's rest, and what follows it is another effort.
pub const LONGEST_STOP_S: f64 = 6.0 * 3600.0;

/// A point, and how far into the ride it comes.
#[derive(Clone, Copy)]
pub struct Milestone<'a> {
    pub point: &'a Point,
    /// The track distance.
    pub along_m: f64,
    /// The same, less the leaps that a receiver makes when it finds its position again.
    pub earned_m: f64,
}

/// Cuts a track at every gap, lift, step back in time and stop of over six hours, and leaves out the
/// `unpedalled` stretches. A shorter pause does not cut it, if the ride goes on from near the same place.
pub fn unbroken<'a>(
    segments: &'a [Vec<Point>],
    unpedalled: &[Range<f64>],
) -> Vec<Vec<Milestone<'a>>> {
    let points: usize = segments.iter().map(Vec::len).sum();
    let (mut parts, mut part) = (Vec::new(), Vec::<Milestone>::with_capacity(points));
    let (mut ruler, mut along_m, mut leapt_m) = (Ruler::default(), 0.0, 0.0);
    let (mut previous, mut latest) = (None::<&Point>, None);
    let mut stay = Stay::default();
    let mut unpedalled = unpedalled.iter().peekable();
    for segment in segments {
        for (index, point) in segment.iter().enumerate() {
            let mut goes_on = point.time.is_none() || point.time >= latest;
            goes_on &= !stay.is_too_long_at(point, &mut ruler);
            latest = point.time.or(latest);
            match previous.replace(point) {
                Some(from) if index == 0 => {
                    goes_on &= ruler.distance(from.position, point.position) <= GAP_M;
                }
                Some(from) => {
                    let leg = Leg::between(&mut ruler, from, point);
                    let metres = leg.ridden_m().unwrap_or(0.0);
                    along_m += metres;
                    leapt_m += if is_leap(from, point, metres) { metres } else { 0.0 };
                    goes_on &= leg.is_straight();
                }
                None => {}
            }
            while unpedalled.next_if(|stretch| stretch.end <= along_m).is_some() {
                goes_on = false;
            }
            if !goes_on && !part.is_empty() {
                parts.push(std::mem::take(&mut part));
            }
            if unpedalled.peek().is_none_or(|stretch| along_m <= stretch.start) {
                part.push(Milestone { point, along_m, earned_m: along_m - leapt_m });
            }
        }
    }
    parts.push(part);
    parts.retain(|part| part.len() > 1);
    parts
}

/// Where the rider last was, and since when. The device may be off there, or recording.
#[derive(Default)]
struct Stay(Option<(LatLon, Timestamp)>);

impl Stay {
    fn is_too_long_at(&mut self, point: &Point, ruler: &mut Ruler) -> bool {
        let Some(time) = point.time else { return false };
        let (place, since) = *self.0.get_or_insert((point.position, time));
        let is_too_long = time.seconds_since(since) > LONGEST_STOP_S;
        // A fix wanders further in a night indoors than in a wait at the roadside.
        if is_too_long || ruler.distance(place, point.position) > 2.0 * WAITING_M {
            self.0 = Some((point.position, time));
        }
        is_too_long
    }
}

fn is_leap(from: &Point, to: &Point, metres: f64) -> bool {
    metres > LEAST_LEAP_M
        && from.time.zip(to.time).is_some_and(|(a, b)| metres > b.seconds_since(a) * SPIKE_M_PER_S)
}
