//! Telling from times and figures alone that two accounts are of the same activity.
//!
//! Two recordings are compared by their tracks, in `library::twins`. This serves where one of
//! the two has no track: a summary in an export, or a session on a turbo.

use crate::library::Summary;
use crate::library::catalog::ExportRow;
use crate::model::ride::DeviceFigures;
use crate::model::sport::Sport;
use crate::model::time::{DAY_S, Timestamp};
use std::ops::RangeInclusive;

/// Two devices are started this far apart.
const SAME_START_S: f64 = 120.0;
/// A false start is shorter than this share of the ride that follows it.
const FALSE_START_SHARE: f64 = 0.25;
/// The share of the longer that two accounts of the same stretch of time have in common.
const SAME_TIME_SHARE: f64 = 0.8;
/// A service that copies a device's distance rounds it by less than this.
const COPIED_DISTANCE_M: f64 = 0.5;

/// When an activity took place, and the little else that every account of it gives.
#[derive(Clone, Copy, Debug)]
pub struct Outing {
    pub start: Timestamp,
    pub length_s: Option<f64>,
    pub distance_m: Option<f64>,
    /// `None` if no sport is named.
    pub is_on_a_bike: Option<bool>,
}

impl Outing {
    pub fn of_row(row: &ExportRow) -> Option<Self> {
        Some(Self {
            start: row.start?,
            length_s: row.elapsed_s.or(row.moving_s),
            distance_m: row.distance_m,
            is_on_a_bike: row.sport.as_ref().map(is_on_a_bike),
        })
    }

    pub fn of_recording(gpx: &Summary, device: &DeviceFigures) -> Option<Self> {
        Some(Self {
            start: gpx.figures.start.filter(|start| !start.is_from_unset_clock())?,
            length_s: gpx.figures.elapsed_s.or(device.elapsed_s),
            distance_m: device.distance_m,
            is_on_a_bike: gpx.sport.as_ref().map(is_on_a_bike),
        })
    }

    /// With the sport that its row names, if it has one that does.
    pub fn with_sport_of(self, row: Option<&ExportRow>) -> Self {
        let listed = row.and_then(|row| row.sport.as_ref()).map(is_on_a_bike);
        Self { is_on_a_bike: listed.or(self.is_on_a_bike), ..self }
    }

    /// The starts that another account of this outing can have.
    pub fn nearby_starts(&self) -> RangeInclusive<Timestamp> {
        let moved = |days: i64| Timestamp::from_millis(self.start.millis() + days * DAY_S * 1000);
        moved(-1)..=moved(1)
    }

    /// How badly two accounts of the same outing agree, in seconds. `None` for different outings.
    pub fn disagreement(&self, other: &Self) -> Option<u64> {
        if self.is_on_a_bike.zip(other.is_on_a_bike).is_some_and(|(a, b)| a != b) {
            return None;
        }
        let apart_s = self.start.seconds_since(other.start).abs();
        let Some((a, b)) = self.length_s.zip(other.length_s) else {
            return (apart_s <= SAME_START_S).then_some(apart_s as u64);
        };
        let start_together = apart_s <= SAME_START_S && a.min(b) >= a.max(b) * FALSE_START_SHARE;
        // A device can be started hours before it has a position.
        let is_a_copy = apart_s <= a.max(b) && self.has_the_distance_of(other);
        let is_same = start_together || is_a_copy || self.covers_the_time_of(other);
        is_same.then_some((apart_s + (a - b).abs()) as u64)
    }

    /// True if neither of the two runs on much beyond the other.
    pub fn covers_the_time_of(&self, other: &Self) -> bool {
        let Some((a, b)) = self.length_s.zip(other.length_s) else { return false };
        let later_s = other.start.seconds_since(self.start);
        let shared_s = a.min(later_s + b) - later_s.max(0.0);
        shared_s > 0.0 && shared_s >= a.max(b) * SAME_TIME_SHARE
    }

    fn has_the_distance_of(&self, other: &Self) -> bool {
        let both = self.distance_m.zip(other.distance_m);
        both.is_some_and(|(a, b)| a > 0.0 && (a - b).abs() <= COPIED_DISTANCE_M)
    }
}

fn is_on_a_bike(sport: &Sport) -> bool {
    sport.is_cycling() || *sport == Sport::made_virtual(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outing(start_min: i64, length_min: f64) -> Outing {
        Outing {
            start: Timestamp::from_seconds(1_560_587_520 + start_min * 60),
            length_s: Some(length_min * 60.0),
            distance_m: None,
            is_on_a_bike: Some(true),
        }
    }

    fn is_same(a: Outing, b: Outing) -> bool {
        assert_eq!(a.disagreement(&b), b.disagreement(&a));
        a.disagreement(&b).is_some()
    }

    #[test]
    fn accounts_that_start_together_or_cover_the_same_time_are_one_outing() {
        assert!(is_same(outing(0, 180.0), outing(1, 100.0)));
        assert!(is_same(outing(0, 180.0), outing(10, 175.0)));
    }

    #[test]
    fn a_false_start_the_ride_home_and_a_run_are_other_outings() {
        assert!(!is_same(outing(0, 0.5), outing(1, 100.0)));
        assert!(!is_same(outing(0, 30.0), outing(31, 30.0)));
        assert!(!is_same(outing(0, 30.0), Outing { is_on_a_bike: Some(false), ..outing(0, 30.0) }));
    }

    #[test]
    fn a_late_first_fix_is_known_by_its_distance_but_the_next_commute_is_not() {
        let far = |outing| Outing { distance_m: Some(20_431.2), ..outing };
        assert!(is_same(far(outing(0, 460.0)), far(outing(400, 60.0))));
        assert!(!is_same(far(outing(0, 60.0)), far(outing(540, 60.0))));
    }
}
