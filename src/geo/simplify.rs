//! Fewer points for the same line, by Douglas and Peucker's method.
//!
//! Both functions give the indices of the points to keep, in order, so that callers keep their
//! own times and elevations with them.

use crate::geo::{LatLon, MEAN_DEGREE_M};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The method is quadratic on a zigzag, so a long line is taken this many legs at a time.
const WINDOW: usize = 1024;

/// The points to keep so that none of the others is more than `tolerance_m` from the line.
pub fn by_tolerance<T>(
    line: &[T],
    tolerance_m: f64,
    position: impl Fn(&T) -> LatLon,
) -> Vec<usize> {
    let Some(end) = line.len().checked_sub(1) else {
        return Vec::new();
    };
    let mut kept = vec![0];
    let mut spans: Vec<_> =
        (0..end).step_by(WINDOW).rev().map(|first| (first, end.min(first + WINDOW))).collect();
    while let Some((first, last)) = spans.pop() {
        match farthest(line, first, last, &position) {
            Some((index, off_m)) if off_m > tolerance_m => {
                spans.extend([(index, last), (first, index)])
            }
            _ => kept.push(last),
        }
    }
    kept
}

/// Cuts the lines down to the points of [`to_count`].
pub fn keep_at_most<T: Copy>(
    lines: &mut [Vec<T>],
    max_points: usize,
    position: impl Fn(&T) -> LatLon,
) {
    let kept = to_count(lines, max_points, position);
    for (line, kept) in lines.iter_mut().zip(kept) {
        *line = kept.into_iter().map(|index| line[index]).collect();
    }
}

/// For each line, the points to keep so that there are at most `max_points` in all, and they are
/// those that matter most to the shape. A line keeps both its ends, or is left out whole (those
/// with the fewest points first) if there is no room for them.
pub fn to_count<T>(
    lines: &[impl AsRef<[T]>],
    max_points: usize,
    position: impl Fn(&T) -> LatLon,
) -> Vec<Vec<usize>> {
    let mut kept = vec![Vec::new(); lines.len()];
    let mut room = max_points;
    let mut splits = BinaryHeap::new();
    let split = |line: usize, first, last| {
        let (index, off_m) = farthest(lines[line].as_ref(), first, last, &position)?;
        // Floats that are not negative sort as their bits do.
        Some((off_m.to_bits(), line, first, index, last))
    };

    let mut longest_first: Vec<_> =
        lines.iter().map(|line| line.as_ref().len()).enumerate().collect();
    longest_first.sort_by_key(|&(_, len)| Reverse(len));
    for (line, len) in longest_first {
        let ends = len.min(2);
        if (1..=room).contains(&ends) {
            room -= ends;
            kept[line].extend([0, len - 1].into_iter().take(ends));
            splits.extend(split(line, 0, len - 1));
        }
    }
    for _ in 0..room {
        let Some((_, line, first, index, last)) = splits.pop() else {
            break;
        };
        kept[line].push(index);
        splits.extend(split(line, first, index));
        splits.extend(split(line, index, last));
    }
    for indices in &mut kept {
        indices.sort_unstable();
    }
    kept
}

/// The point between `first` and `last` that is farthest from the leg joining them, and how far
/// in metres. The leg ends where they do, so the turn of an out-and-back ride is far from it.
fn farthest<T>(
    line: &[T],
    first: usize,
    last: usize,
    position: &impl Fn(&T) -> LatLon,
) -> Option<(usize, f64)> {
    if last <= first + 1 {
        return None;
    }
    let origin = position(&line[first]);
    let shrink = origin.lat.to_radians().cos();
    let offset = |point: &T| {
        let at = position(point);
        (crate::geo::wrap_longitude(at.lon - origin.lon) * shrink, at.lat - origin.lat)
    };
    let (leg_x, leg_y) = offset(&line[last]);
    let per_length_squared = 1.0 / (leg_x * leg_x + leg_y * leg_y).max(f64::MIN_POSITIVE);

    // Starting from the middle halves a span whose points all lie on the leg.
    let mut best = (first.midpoint(last), 0.0);
    for (index, point) in (first + 1..).zip(&line[first + 1..last]) {
        let (x, y) = offset(point);
        let along = ((x * leg_x + y * leg_y) * per_length_squared).clamp(0.0, 1.0);
        let off_squared = (x - along * leg_x).powi(2) + (y - along * leg_y).powi(2);
        if off_squared > best.1 {
            best = (index, off_squared);
        }
    }
    Some((best.0, best.1.sqrt() * MEAN_DEGREE_M))
}

#[cfg(test)]
mod tests {
    use super::*;
    use geographiclib_rs::{Geodesic, InverseGeodesic};

    fn line(points: &[(f64, f64)]) -> Vec<LatLon> {
        points.iter().map(|&(lat, lon)| LatLon { lat, lon }).collect()
    }

    #[test]
    fn short_lines_are_kept_whole() {
        let points = line(&[(52.0, -1.0), (52.0, -1.0)]);
        for len in 0..=2 {
            assert_eq!(by_tolerance(&points[..len], 5.0, |&at| at), Vec::from_iter(0..len));
        }
    }

    #[test]
    fn the_tolerance_is_in_metres_at_any_latitude() {
        // A degree of longitude at 60 degrees is 55.8 km, so the bend is 5.6 m.
        let points = line(&[(60.0, 10.0), (60.001, 10.0001), (60.002, 10.0)]);
        assert_eq!(by_tolerance(&points, 5.0, |&at| at), [0, 1, 2]);
        assert_eq!(by_tolerance(&points, 6.0, |&at| at), [0, 2]);
    }

    #[test]
    fn the_turn_of_an_out_and_back_ride_is_kept() {
        let points = line(&[(52.0, 0.0), (52.01, 0.0), (52.02, 0.0), (52.01, 0.0), (52.0, 0.0)]);
        assert_eq!(by_tolerance(&points, 5.0, |&at| at), [0, 2, 4]);
    }

    #[test]
    fn a_straight_road_over_the_180th_meridian_is_straight() {
        let points = line(&[(-16.8, 179.998), (-16.801, 179.999), (-16.803, -179.999)]);
        assert_eq!(by_tolerance(&points, 1.0, |&at| at), [0, 2]);
    }

    #[test]
    fn no_point_of_a_random_walk_is_left_beyond_the_tolerance() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut at = LatLon { lat: 57.0, lon: -4.0 };
        let mut step = |_| {
            at.lat += (random.f64() - 0.3) * 4e-5;
            at.lon += (random.f64() - 0.5) * 8e-5;
            at
        };
        let points: Vec<_> = (0..2500).map(&mut step).collect();
        let kept = by_tolerance(&points, 4.0, |&at| at);
        assert!(kept.len() < points.len() / 5);
        assert_eq!((kept[0], kept[kept.len() - 1]), (0, 2499));

        // The height of a triangle whose sides are measured by GeographicLib.
        let earth = Geodesic::wgs84();
        let side = |a: LatLon, b: LatLon| -> f64 { earth.inverse(a.lat, a.lon, b.lat, b.lon) };
        for leg in kept.windows(2) {
            let (from, to) = (points[leg[0]], points[leg[1]]);
            for &point in &points[leg[0] + 1..leg[1]] {
                let (a, b, base) = (side(from, point), side(to, point), side(from, to));
                let foot = (a * a - b * b + base * base) / (2.0 * base);
                let beside = (0.0..=base).contains(&foot);
                let off_m = if beside { (a * a - foot * foot).max(0.0).sqrt() } else { a.min(b) };
                assert!(off_m < 4.03, "{off_m} m");
            }
        }
    }

    #[test]
    fn a_count_is_spent_on_the_biggest_bends_of_any_line() {
        let slight = line(&[(52.0, 0.0), (52.01, 0.0001), (52.02, 0.0)]);
        let sharp = line(&[(53.0, 0.0), (53.005, 0.005), (53.01, 0.01), (53.02, 0.0)]);
        let lines = [slight, Vec::new(), sharp];
        let keep = |count| to_count(&lines, count, |&at| at);
        assert_eq!(keep(3), [vec![], vec![], vec![0, 2, 3]]);
        assert_eq!(keep(5), [vec![0, 2], vec![], vec![0, 2, 3]]);
        assert_eq!(keep(6), [vec![0, 1, 2], vec![], vec![0, 2, 3]]);
        assert_eq!(keep(usize::MAX), [vec![0, 1, 2], vec![], vec![0, 1, 2, 3]]);
    }
}
