//! A ride laid out by distance.

use crate::model::ride::Point;

/// Elevation against distance.
pub struct Profile {
    /// Metres along and metres up. Never empty.
    heights: Vec<(f64, f64)>,
    pub length_m: f64,
    pub lowest_m: f64,
    pub highest_m: f64,
}

impl Profile {
    /// `None` if no point has an elevation.
    pub fn of(points: &[(&Point, f64)]) -> Option<Self> {
        let height = |(point, along_m): &(&Point, f64)| Some((*along_m, point.elevation_m?.into()));
        let heights: Vec<(f64, f64)> = points.iter().filter_map(height).collect();
        let elevations = || heights.iter().map(|(_, elevation)| *elevation);
        let (lowest_m, highest_m) =
            (elevations().reduce(f64::min)?, elevations().reduce(f64::max)?);
        Some(Self { heights, length_m: points.last()?.1, lowest_m, highest_m })
    }

    /// The greatest elevation in each of `count` equal stretches, so that no summit is missed.
    /// A stretch that the altimeter did not reach has none.
    pub fn summits(&self, count: usize) -> Vec<Option<f64>> {
        let stretch_m = self.length_m / count as f64;
        let summit = |index: usize| {
            let (from, to) = (index as f64 * stretch_m, (index + 1) as f64 * stretch_m);
            let within = &self.heights[self.first_from(from)..self.first_from(to)];
            let recorded = within.iter().map(|(_, elevation)| *elevation);
            recorded.chain(self.at(from)).chain(self.at(to)).reduce(f64::max)
        };
        (0..count).map(summit).collect()
    }

    fn first_from(&self, along_m: f64) -> usize {
        self.heights.partition_point(|(at, _)| *at < along_m)
    }

    fn at(&self, along_m: f64) -> Option<f64> {
        let next = self.first_from(along_m);
        let (a, b) = (self.heights[next.checked_sub(1)?], self.heights.get(next)?);
        Some(a.1 + (b.1 - a.1) * (along_m - a.0) / (b.0 - a.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(heights: &[(f64, Option<f32>)]) -> Option<Profile> {
        let point =
            |(_, elevation_m): &(f64, _)| Point { elevation_m: *elevation_m, ..Point::default() };
        let points: Vec<Point> = heights.iter().map(point).collect();
        Profile::of(&points.iter().zip(heights.iter().map(|height| height.0)).collect::<Vec<_>>())
    }

    #[test]
    fn a_narrow_summit_is_kept_and_sparse_points_are_joined() {
        let hill = [(0.0, Some(0.0)), (10.0, Some(90.0)), (20.0, None), (400.0, Some(12.0))];
        assert_eq!(profile(&hill).unwrap().summits(4), [90.0, 72.0, 52.0, 32.0].map(Some));
    }

    #[test]
    fn missing_elevation_is_not_sea_level() {
        assert!(profile(&[(0.0, None), (10.0, None)]).is_none());
        let late = profile(&[(0.0, None), (150.0, Some(7.0)), (200.0, Some(5.0))]).unwrap();
        assert_eq!((late.lowest_m, late.summits(2)), (5.0, vec![None, Some(7.0)]));
    }
}
