//! The one answer to whether the way from a point to the next was ridden.

use crate::geo::Ruler;
use crate::model::ride::Point;

/// A longer leg is a gap in the recording.
pub const GAP_M: f64 = 1000.0;
/// A gap crossed faster than 60 km/h was not ridden.
const LIFT_M_PER_S: f64 = 60.0 / 3.6;

/// The way from one point of a segment to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leg {
    /// So many metres, ridden along the line between the points.
    Straight(f64),
    /// At least so many metres, ridden by a way that was not recorded. Only its ends are known.
    Gap(f64),
    /// A train or a lift, which adds no distance.
    Carried,
}

impl Leg {
    #[inline(always)]
    pub fn between(ruler: &mut Ruler, a: &Point, b: &Point) -> Self {
        let metres = ruler.distance(a.position, b.position);
        if metres <= GAP_M {
            return Self::Straight(metres);
        }
        if seconds_between(a, b).is_some_and(|seconds| metres > seconds * LIFT_M_PER_S) {
            return Self::Carried;
        }
        Self::Gap(metres)
    }

    /// The metres that it adds to the track distance. `None` if it was not ridden.
    pub fn ridden_m(self) -> Option<f64> {
        match self {
            Self::Straight(metres) | Self::Gap(metres) => Some(metres),
            Self::Carried => None,
        }
    }

    /// True if the rider was all along the line, so that it passes places and can be drawn.
    pub fn is_straight(self) -> bool {
        matches!(self, Self::Straight(_))
    }
}

/// The time that a leg took, if the clock ran forwards over it.
pub fn seconds_between(a: &Point, b: &Point) -> Option<f64> {
    Some(b.time?.seconds_since(a.time?)).filter(|seconds| *seconds > 0.0)
}

/// The segments cut wherever a leg is not straight: the lines that a map can draw.
pub fn stretches(segments: &[Vec<Point>]) -> Vec<&[Point]> {
    let (mut ruler, mut stretches) = (Ruler::default(), Vec::new());
    for segment in segments {
        stretches.extend(segment.chunk_by(|a, b| Leg::between(&mut ruler, a, b).is_straight()));
    }
    stretches
}

/// Each point with the track distance at which it comes.
pub fn by_distance(segments: &[impl AsRef<[Point]>]) -> Vec<(&Point, f64)> {
    let (mut ruler, mut along_m) = (Ruler::default(), 0.0);
    let mut points = Vec::with_capacity(segments.iter().map(|line| line.as_ref().len()).sum());
    for segment in segments.iter().map(AsRef::as_ref) {
        points.extend(segment.first().map(|first| (first, along_m)));
        for leg in segment.windows(2) {
            along_m += Leg::between(&mut ruler, &leg[0], &leg[1]).ridden_m().unwrap_or(0.0);
            points.push((&leg[1], along_m));
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::LatLon;
    use crate::model::time::Timestamp;

    #[test]
    fn a_long_leg_is_a_gap_unless_it_is_too_fast_to_ride() {
        // A hundredth of a degree along the equator is 1,113.2 m.
        let at = |lon, seconds: Option<i64>| Point {
            time: seconds.map(Timestamp::from_seconds),
            ..Point::at(LatLon::new(0.0, lon))
        };
        let to = |lon, seconds| {
            Leg::between(&mut Ruler::default(), &at(1.0, Some(0)), &at(lon, seconds))
        };
        assert!(to(1.008, Some(1)).is_straight());
        assert!(matches!(to(1.01, Some(67)), Leg::Gap(metres) if (metres - 1113.2).abs() < 0.1));
        assert!(matches!(to(1.01, None), Leg::Gap(_)));
        assert_eq!(to(1.01, Some(66)), Leg::Carried);
    }
}
