//! One stretch that was not pedalled: what lies within it, and the track without it.

use crate::model::ride::Point;
use crate::model::time::Timestamp;
use crate::track::ridden_legs;
use crate::track::timeline::{Timeline, Totals};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Where two kinds meet in one journey, the later in this list names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum StretchKind {
    Lifted,
    /// By road or by rail.
    Driven,
    Flown,
    /// Cut off by the rider on a website. The track alone never shows this.
    Cropped,
    /// Counted in another ride, which the track alone cannot show either.
    Repeated,
}

/// The legs from one point of a track to a later one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    pub kind: StretchKind,
    /// The track distance at its first and last points.
    pub along_m: Range<f64>,
    /// The times of those points.
    pub times: Option<Range<Timestamp>>,
    pub within: Totals,
}

impl Stretch {
    /// The part of a cleaned track between two times, both included. `None` if no leg lies there.
    pub fn during(
        kind: StretchKind,
        times: Range<Timestamp>,
        segments: &[Vec<Point>],
    ) -> Option<Self> {
        Self::on(&Timeline::new(segments, &ridden_legs(segments)), kind, times)
    }

    pub(super) fn on(
        timeline: &Timeline,
        kind: StretchKind,
        times: Range<Timestamp>,
    ) -> Option<Self> {
        let ends = timeline.during(&times)?;
        let (from, to) = (&timeline.moments[ends.first], &timeline.moments[ends.last]);
        let (along_m, times) = (from.along_m..to.along_m, Some(from.time?..to.time?));
        Some(Self { kind, along_m, times, within: timeline.totals(ends) })
    }
}

/// A cleaned track without the legs of these stretches, which leave breaks. They are found by their
/// times, or else by distance, and may overlap.
pub fn pedalled(segments: &[Vec<Point>], stretches: &[Stretch]) -> Vec<Vec<Point>> {
    if stretches.is_empty() {
        return segments.to_vec();
    }
    let legs = ridden_legs(segments);
    let timeline = Timeline::new(segments, &legs);
    // For each point, whether the leg to it is cut. One more stands for the leg after the last.
    let mut is_cut = vec![false; legs.len() + 1];
    for stretch in stretches {
        let by_time = stretch.times.as_ref().and_then(|times| timeline.during(times));
        if let Some(ends) = by_time.or_else(|| timeline.along(&stretch.along_m)) {
            is_cut[ends.first + 1..=ends.last].fill(true);
        }
    }
    let (mut kept, mut index) = (Vec::new(), 0);
    for segment in segments {
        let mut cuts = is_cut[index + 1..].iter();
        for part in segment.chunk_by(|_, _| cuts.next() == Some(&false)) {
            // A point that the cut leaves alone is part of no leg that was ridden.
            if part.len() > 1 || !(is_cut[index] || is_cut[index + 1]) {
                kept.push(part.to_vec());
            }
            index += part.len();
        }
    }
    kept
}
