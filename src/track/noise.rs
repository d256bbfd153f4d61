//! Judges an altimeter's noise, and smooths the heights of a noisy one.
//!
//! A road gains little height in bumps shorter than 100 m, and a failing altimeter gains most of
//! its height in them. So the noise is the climb that light smoothing takes away, per kilometre.

use super::climb;
use crate::model::ride::Point;
use std::ops::Range;

/// Heights are compared and smoothed at even steps of this length.
const STEP_M: f64 = 20.0;
const LIGHT_WINDOW_M: f64 = 100.0;
/// Good barometers lose up to about 6 m in each kilometre.
const NOISY_M_PER_KM: f64 = 8.0;
/// Steep, broken ground loses more, but it is a small share of its climb.
const NOISY_SHARE: f64 = 0.25;
const LEAST_NOISE_M: f64 = 30.0;
/// With fewer heights than this, or sparser ones, noise cannot be told from hills.
const FEWEST_HEIGHTS: usize = 100;
const SPARSEST_M: f64 = 100.0;
/// The window grows with the noise: this many metres for each metre of noise in a kilometre.
const WINDOW_PER_NOISE: f64 = 25.0;
const WINDOW_M: Range<f64> = 300.0..700.0;
/// Heights are smoothed across a break, unless the track resumes farther away than this.
const RESUMES_NEARBY_M: f64 = 200.0;

/// Smooths the heights if they are noisy, and returns whether they were. `legs` has the metres
/// ridden to each point, and `climb_m` is the climb as recorded.
pub fn smooth_if_noisy(segments: &mut [Vec<Point>], legs: &[Option<f64>], climb_m: f64) -> bool {
    let length_m: f64 = legs.iter().flatten().sum();
    let least_noise_m = LEAST_NOISE_M.max(NOISY_M_PER_KM * length_m / 1000.0);
    if climb_m < least_noise_m {
        return false;
    }
    let mut pieces = pieces(segments, legs);
    let heights: usize = pieces.iter().map(Vec::len).sum();
    if heights < FEWEST_HEIGHTS || length_m > heights as f64 * SPARSEST_M {
        return false;
    }
    let grids: Vec<_> = pieces.iter().map(|piece| at_even_steps(piece)).collect();
    let kept_m: f64 = grids.iter().map(|grid| climb::over(&smoothed(grid, LIGHT_WINDOW_M))).sum();
    let noise_m = climb_m - kept_m;
    if noise_m < least_noise_m.max(climb_m * NOISY_SHARE) {
        return false;
    }
    let noise_m_per_km = noise_m * 1000.0 / length_m;
    let window_m = (noise_m_per_km * WINDOW_PER_NOISE).clamp(WINDOW_M.start, WINDOW_M.end);
    for (piece, grid) in pieces.iter_mut().zip(grids) {
        let (grid, start_m) = (smoothed(&grid, window_m), piece[0].along_m);
        for height in piece {
            let steps = (height.along_m - start_m) / STEP_M;
            let at = |index: usize| grid[index.min(grid.len() - 1)];
            let (from, to) = (at(steps as usize), at(steps as usize + 1));
            *height.metres = ((from + (to - from) * steps.fract()) * 100.0).round() as f32 / 100.0;
        }
    }
    true
}

struct Height<'a> {
    along_m: f64,
    metres: &'a mut f32,
}

/// The heights, cut wherever the rider got somewhere else without riding. No piece is empty.
fn pieces<'a>(segments: &'a mut [Vec<Point>], legs: &[Option<f64>]) -> Vec<Vec<Height<'a>>> {
    let (mut pieces, mut piece) = (Vec::new(), Vec::with_capacity(legs.len()));
    let (mut along_m, mut previous) = (0.0, None);
    for (point, leg) in segments.iter_mut().flatten().zip(legs) {
        let from = previous.replace(point.position);
        along_m += leg.unwrap_or(0.0);
        if leg.is_none()
            && from.is_some_and(|from| crate::geo::distance(from, point.position) > RESUMES_NEARBY_M)
        {
            pieces.push(std::mem::take(&mut piece));
        }
        piece.extend(point.elevation_m.as_mut().map(|metres| Height { along_m, metres }));
    }
    pieces.push(piece);
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

fn at_even_steps(heights: &[Height]) -> Vec<f64> {
    let mut grid = vec![f64::from(*heights[0].metres)];
    let mut next_m = heights[0].along_m + STEP_M;
    for (a, b) in heights.iter().zip(&heights[1..]) {
        while next_m <= b.along_m {
            let fraction = (next_m - a.along_m) / (b.along_m - a.along_m);
            grid.push(f64::from(*a.metres) + f64::from(*b.metres - *a.metres) * fraction);
            next_m += STEP_M;
        }
    }
    grid
}

/// A moving average taken twice, which leaves no ripple of its own.
fn smoothed(grid: &[f64], window_m: f64) -> Vec<f64> {
    let reach = (window_m / STEP_M / 2.0) as usize;
    moving_average(&moving_average(grid, reach), reach)
}

fn moving_average(values: &[f64], reach: usize) -> Vec<f64> {
    let mut sums = Vec::with_capacity(values.len() + 1);
    let mut sum = 0.0;
    sums.push(sum);
    sums.extend(values.iter().map(|value| {
        sum += value;
        sum
    }));
    let average = |index: usize| {
        let (from, to) = (index.saturating_sub(reach), values.len().min(index + reach + 1));
        (sums[to] - sums[from]) / (to - from) as f64
    };
    (0..values.len()).map(average).collect()
}
