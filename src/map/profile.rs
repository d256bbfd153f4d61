//! A ride's elevation at even steps along it.

use crate::geo::Ruler;
use crate::model::ride::Point;

/// About one for every third pixel of the plot.
const SAMPLES: usize = 200;

/// Decimetres, from the first point to the last. Empty if the ride has no length or no elevation.
pub fn sample(stretches: &[&[Point]]) -> Vec<Option<i32>> {
    let mut ruler = Ruler::default();
    let mut total_m = 0.0;
    let mut legs = Vec::with_capacity(stretches.iter().map(|stretch| stretch.len()).sum());
    for leg in stretches.iter().flat_map(|stretch| stretch.windows(2)) {
        let from_m = total_m;
        total_m += ruler.distance(leg[0].position, leg[1].position);
        if total_m > from_m {
            legs.push((from_m..total_m, leg[0].elevation_m, leg[1].elevation_m));
        }
    }
    let at_step = |step: usize| {
        let along_m = total_m * (step as f64 / (SAMPLES - 1) as f64);
        let (span, from, to) = legs.get(legs.partition_point(|leg| leg.0.end < along_m))?;
        let (from, to) = (f64::from(from.or(*to)?), f64::from(to.or(*from)?));
        let fraction = (along_m - span.start) / (span.end - span.start);
        Some(((from + (to - from) * fraction) * 10.0).round() as i32)
    };
    let samples: Vec<_> = (0..SAMPLES).map(at_step).collect();
    if samples.iter().any(Option::is_some) { samples } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::LatLon;

    fn along_the_equator(points: &[(f64, Option<f32>)]) -> Vec<Point> {
        let point = |&(lon, elevation_m)| Point { elevation_m, ..Point::at(LatLon::new(0.0, lon)) };
        points.iter().map(point).collect()
    }

    #[test]
    fn steps_are_even_in_distance_and_skip_what_was_not_ridden() {
        // A steady slope of 199 m, with points unevenly spaced and a jump in the middle.
        let first =
            along_the_equator(&[(1.0, Some(0.0)), (1.0001, Some(10.0)), (1.001, Some(100.0))]);
        let second = along_the_equator(&[(5.0, Some(100.0)), (5.00099, Some(199.0))]);
        let expected: Vec<_> = (0..200).map(|metres| Some(metres * 10)).collect();
        assert_eq!(sample(&[&first, &second]), expected);
    }

    #[test]
    fn a_missing_elevation_is_missing_and_never_zero() {
        let partly = along_the_equator(&[(1.0, None), (1.001, None), (1.002, Some(80.0))]);
        let samples = sample(&[&partly]);
        assert_eq!((samples[0], samples[99], samples[100]), (None, None, Some(800)));
        assert_eq!(sample(&[&partly[..2]]), []);
        assert_eq!(sample(&[&partly[2..]]), []);
    }
}
