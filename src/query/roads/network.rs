//! The roads ridden so far, each held once, and how far a step lies from them.

use super::steps::{STEP_M, Step};
use crate::geo::{MEAN_DEGREE_M, from_e7, to_e7, wrap_longitude};

/// A step this close beside a known road is on it.
const ON_ROAD_M: f64 = 25.0;
/// GPS seldom drifts farther than this from where it put the same road before.
const DRIFT_M: f64 = 45.0;
/// How far ahead of a piece or behind it a step is still beside it. Pieces overlap, so that they
/// leave no gaps on the outside of a bend.
const ABREAST_M: f64 = 0.8 * STEP_M;
/// Roads that meet at more than 50 degrees cross. This is the cosine.
const SAME_WAY: f64 = 0.64;
/// No piece that matters to a step is farther from it.
const REACH_M: f64 = 50.0;
const CELL_M: f64 = 2.0 * REACH_M;
/// Ends a chain of pieces.
const NONE: u32 = u32::MAX;

/// Where a step lies, against the known roads that run its way or the opposite way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lie {
    OnRoad,
    WithinDrift,
    Away,
}

/// A step of new road, packed small because a history has millions.
struct PackedStep {
    lat_e7: i32,
    lon_e7: i32,
    /// The unit vector, times 127.
    heading: (i8, i8),
    /// The piece that was added to the same bucket before it.
    older: u32,
}

/// Pieces are chained in buckets by the cell of a grid that they lie in. Cells may share a bucket,
/// which costs only time, so the cells themselves are not stored.
pub struct Network {
    pieces: Vec<PackedStep>,
    /// The newest piece of each.
    buckets: Vec<u32>,
    /// The piece that the last step was on. The next step is usually on its neighbour.
    last_found: usize,
}

impl Network {
    /// An empty network, sized for a history of so many metres.
    pub fn for_about(ridden_m: f64) -> Self {
        let buckets = ((ridden_m / STEP_M) as usize).clamp(1 << 10, 1 << 22).next_power_of_two();
        Self { pieces: Vec::new(), buckets: vec![NONE; buckets], last_found: 0 }
    }

    pub fn add(&mut self, step: &Step) {
        let (lat_e7, lon_e7) = (to_e7(step.middle.lat), to_e7(step.middle.lon));
        let bucket = self.bucket_at(lat_e7, lon_e7);
        let older = std::mem::replace(&mut self.buckets[bucket], self.pieces.len() as u32);
        let heading = ((step.heading.0 * 127.0) as i8, (step.heading.1 * 127.0) as i8);
        self.pieces.push(PackedStep { lat_e7, lon_e7, heading, older });
    }

    /// Takes back the last `count` steps that were added.
    pub fn take_back(&mut self, count: usize) {
        for piece in self.pieces.split_off(self.pieces.len() - count).iter().rev() {
            let bucket = self.bucket_at(piece.lat_e7, piece.lon_e7);
            self.buckets[bucket] = piece.older;
        }
    }

    /// It leaves out the last `ignored` steps that were added.
    pub fn lie_of(&mut self, step: &Step, ignored: usize) -> Lie {
        let known = &self.pieces[..self.pieces.len() - ignored];
        let east_m_per_degree = MEAN_DEGREE_M * step.middle.lat.to_radians().cos();
        let lie_against = |index: usize| {
            known.get(index).map_or(Lie::Away, |piece| piece.lie_of(step, east_m_per_degree))
        };
        let mut neighbours = self.last_found.saturating_sub(2)..=self.last_found + 2;
        if let Some(index) = neighbours.find(|index| lie_against(*index) == Lie::OnRoad) {
            self.last_found = index;
            return Lie::OnRoad;
        }
        let mut nearest = Lie::Away;
        for bucket in self.buckets_around(step) {
            let mut index = self.buckets[bucket];
            while index != NONE {
                nearest = nearest.min(lie_against(index as usize));
                if nearest == Lie::OnRoad {
                    self.last_found = index as usize;
                    return nearest;
                }
                index = self.pieces[index as usize].older;
            }
        }
        nearest
    }

    /// The buckets of the four cells that hold everywhere within [`REACH_M`].
    fn buckets_around(&self, step: &Step) -> [usize; 4] {
        let south = (rows_north(step.middle.lat) - 0.5).floor();
        let [a, b] = [south, south + 1.0].map(|row| {
            let west = (columns_east(row, step.middle.lon) - 0.5).floor();
            [self.bucket(row, west), self.bucket(row, west + 1.0)]
        });
        [a[0], a[1], b[0], b[1]]
    }

    fn bucket_at(&self, lat_e7: i32, lon_e7: i32) -> usize {
        let row = rows_north(from_e7(lat_e7)).floor();
        self.bucket(row, columns_east(row, from_e7(lon_e7)).floor())
    }

    /// Rows are scattered by Fibonacci hashing, and the cells of a row stay side by side in memory.
    fn bucket(&self, row: f64, column: f64) -> usize {
        let row_start = (row as i64 as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        row_start.wrapping_add(column as i64 as u64) as usize & (self.buckets.len() - 1)
    }
}

fn rows_north(lat: f64) -> f64 {
    lat * (MEAN_DEGREE_M / CELL_M)
}

fn columns_east(row: f64, lon: f64) -> f64 {
    let lat = row * (CELL_M / MEAN_DEGREE_M);
    lon * lat.to_radians().cos() * (MEAN_DEGREE_M / CELL_M)
}

impl PackedStep {
    fn lie_of(&self, step: &Step, east_m_per_degree: f64) -> Lie {
        let east = wrap_longitude(step.middle.lon - from_e7(self.lon_e7)) * east_m_per_degree;
        let north = (step.middle.lat - from_e7(self.lat_e7)) * MEAN_DEGREE_M;
        let (x, y) = (f64::from(self.heading.0) / 127.0, f64::from(self.heading.1) / 127.0);
        let (ahead_m, beside_m) = ((east * x + north * y).abs(), (east * y - north * x).abs());
        let alignment = (step.heading.0 * x + step.heading.1 * y).abs();
        if ahead_m > ABREAST_M || beside_m > DRIFT_M || alignment < SAME_WAY {
            Lie::Away
        } else if beside_m > ON_ROAD_M {
            Lie::WithinDrift
        } else {
            Lie::OnRoad
        }
    }
}
