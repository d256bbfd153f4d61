//! Stretches that were too fast for too long to have been ridden.

use super::each_step;
use crate::model::ride::Point;
use crate::model::time::Timestamp;
use std::ops::Range;

/// Speed is taken over at least this long, which evens out single fixes.
const STEP_MS: i64 = 10_000;
/// A fast stretch lasts while the speed stays above this.
const FAST_M_PER_S: f64 = 45.0 / 3.6;
/// A sprint is over sooner.
const SHORTEST_S: f64 = 90.0;
/// The average that takes an engine, unless the road falls by `DESCENT`.
pub const CAR_M_PER_S: f64 = 60.0 / 3.6;
const DESCENT: f64 = 0.02;
/// The average that takes an engine where no heights say whether the road falls, unless the
/// stretch outlasts most descents.
const LONG_DESCENT_S: f64 = 300.0;
const CAR_ON_ANY_ROAD_M_PER_S: f64 = 80.0 / 3.6;
/// No descent is kept up at this average.
const CAR_ON_ANY_SLOPE_M_PER_S: f64 = 100.0 / 3.6;
/// Fast stretches this close are one drive, with junctions between them.
const SAME_DRIVE_M: f64 = 3000.0;

struct Mark {
    time: Timestamp,
    along_m: f64,
    height_m: Option<f32>,
}

/// In metres along the track. `legs` has the metres ridden to each point.
pub fn find(segments: &[Vec<Point>], legs: &[Option<f64>]) -> Vec<Range<f64>> {
    let (mut marks, mut along_m, mut due) = (Vec::with_capacity(legs.len() / 4), 0.0, i64::MIN);
    each_step(segments, legs, |point, ridden_m| {
        along_m += ridden_m.unwrap_or(0.0);
        if let Some(time) = point.time.filter(|time| time.millis() >= due) {
            marks.push(Mark { time, along_m, height_m: point.elevation_m });
            due = time.millis() + STEP_MS;
        }
    });
    let mut drives: Vec<Range<f64>> = Vec::new();
    for stretch in marks.chunk_by(|a, b| speed(a, b) > FAST_M_PER_S) {
        let (first, last) = (&stretch[0], &stretch[stretch.len() - 1]);
        if !is_driven(first, last) {
            continue;
        }
        match drives.last_mut() {
            Some(drive) if first.along_m - drive.end < SAME_DRIVE_M => drive.end = last.along_m,
            _ => drives.push(first.along_m..last.along_m),
        }
    }
    drives
}

fn speed(from: &Mark, to: &Mark) -> f64 {
    (to.along_m - from.along_m) / to.time.seconds_since(from.time)
}

fn is_driven(from: &Mark, to: &Mark) -> bool {
    let seconds = to.time.seconds_since(from.time);
    if seconds < SHORTEST_S {
        return false;
    }
    let limit = match from.height_m.zip(to.height_m) {
        None if seconds < LONG_DESCENT_S => CAR_ON_ANY_ROAD_M_PER_S,
        Some((top, foot)) if f64::from(top - foot) > (to.along_m - from.along_m) * DESCENT => {
            CAR_ON_ANY_SLOPE_M_PER_S
        }
        _ => CAR_M_PER_S,
    };
    speed(from, to) > limit
}
