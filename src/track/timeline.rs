//! A track's points in one list, so that a part can be found by time or distance, and measured.

use super::climb;
use super::moving::MovingClock;
use crate::model::ride::Point;
use crate::model::time::Timestamp;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A track from the index may measure this much more or less, since its positions are rounded.
const ROUNDING_M: f64 = 0.5;

/// What part of a track measures. A figure that the track cannot give is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub distance_m: f64,
    pub moving_s: f64,
    pub climb_m: f64,
}

impl Totals {
    pub fn less(self, part: Self) -> Self {
        Self {
            distance_m: (self.distance_m - part.distance_m).max(0.0),
            moving_s: (self.moving_s - part.moving_s).max(0.0),
            climb_m: (self.climb_m - part.climb_m).max(0.0),
        }
    }
}

pub struct Timeline<'a> {
    pub moments: Vec<Moment<'a>>,
    legs: &'a [Option<f64>],
}

pub struct Moment<'a> {
    point: &'a Point,
    /// The latest time so far, which never runs backwards.
    pub time: Option<Timestamp>,
    /// The track distance.
    pub along_m: f64,
}

/// The indices of the first and last moments of a part. They are never the same.
#[derive(Clone, Copy)]
pub struct Ends {
    pub first: usize,
    pub last: usize,
}

impl<'a> Timeline<'a> {
    /// `legs` has the metres ridden to each point.
    pub fn new(segments: &'a [Vec<Point>], legs: &'a [Option<f64>]) -> Self {
        let (mut time, mut along_m) = (None, 0.0);
        let moment = |(point, ridden_m): (&'a Point, &Option<f64>)| {
            (time, along_m) = (time.max(point.time), along_m + ridden_m.unwrap_or(0.0));
            Moment { point, time, along_m }
        };
        Self { moments: segments.iter().flatten().zip(legs).map(moment).collect(), legs }
    }

    /// Both times are included. `None` if no leg lies between them.
    pub fn during(&self, times: &Range<Timestamp>) -> Option<Ends> {
        self.between(|at| at.time < Some(times.start), |at| at.time <= Some(times.end))
    }

    /// The same between two track distances.
    pub fn along(&self, metres: &Range<f64>) -> Option<Ends> {
        let (from_m, to_m) = (metres.start - ROUNDING_M, metres.end + ROUNDING_M);
        self.between(|at| at.along_m < from_m, |at| at.along_m <= to_m)
    }

    fn between(
        &self,
        is_before: impl Fn(&Moment) -> bool,
        is_not_after: impl Fn(&Moment) -> bool,
    ) -> Option<Ends> {
        let first = self.moments.partition_point(is_before);
        let last = self.moments.partition_point(is_not_after).checked_sub(1)?;
        (first < last).then_some(Ends { first, last })
    }

    pub fn totals(&self, Ends { first, last }: Ends) -> Totals {
        let points: Vec<Point> = self.moments[first..=last].iter().map(|at| *at.point).collect();
        let (legs, mut moving) = (&self.legs[first..=last], MovingClock::default());
        points.iter().zip(legs).for_each(|(point, ridden_m)| moving.advance(point, *ridden_m));
        Totals {
            distance_m: self.moments[last].along_m - self.moments[first].along_m,
            moving_s: moving.seconds,
            climb_m: climb::total(&[points], legs).unwrap_or(0.0),
        }
    }
}
