//! Times from clocks that start unset, jump or run backwards.

use crate::model::ride::Point;
use crate::model::time::DAY_S;

/// No pause is this long, so such a step is a corrupt time.
const LONGEST_PAUSE_S: f64 = 366.0 * DAY_S as f64;

/// Drops the times from before the device had set its clock, if it ever did.
pub fn forget_unset_times(segments: &mut [Vec<Point>]) {
    let mut times = segments.iter().flatten().filter_map(|point| point.time);
    if times.any(|time| !time.is_from_unset_clock()) {
        for point in segments.iter_mut().flatten() {
            point.time.take_if(|time| time.is_from_unset_clock());
        }
    }
}

/// From the first time to the latest.
pub fn elapsed_seconds<'a>(points: impl Iterator<Item = &'a Point>) -> Option<f64> {
    let mut times = points.filter_map(|point| point.time);
    let start = times.next()?;
    let latest = times.fold(start, |latest, time| {
        if time > latest && time.seconds_since(latest) < LONGEST_PAUSE_S { time } else { latest }
    });
    Some(latest.seconds_since(start))
}
