//! Finds the things that lie within a short reach of a position.

use crate::geo::{LatLon, MEAN_DEGREE_M};
use std::collections::HashMap;
use std::iter::successors;

/// Numbers things from 0 as they are added, and files them in squares twice the reach across.
pub struct Grid {
    cells_per_degree: f64,
    /// The latest thing in each square, and for each thing the one before it there.
    latest: HashMap<u64, u32>,
    earlier: Vec<Option<u32>>,
}

impl Grid {
    pub fn new(reach_m: f64) -> Self {
        let cells_per_degree = MEAN_DEGREE_M / (2.0 * reach_m);
        Self { cells_per_degree, latest: HashMap::new(), earlier: Vec::new() }
    }

    pub fn add(&mut self, position: LatLon) {
        let row = (position.lat * self.cells_per_degree).floor();
        let cell = key(row, self.column(row, position.lon).floor());
        self.earlier.push(self.latest.insert(cell, self.earlier.len() as u32));
    }

    /// Everything within reach, and some things beyond it.
    pub fn around(&self, position: LatLon) -> impl Iterator<Item = usize> {
        let south = (position.lat * self.cells_per_degree - 0.5).floor();
        let cells = [south, south + 1.0].map(|row| {
            let west = (self.column(row, position.lon) - 0.5).floor();
            [key(row, west), key(row, west + 1.0)]
        });
        let filed_in = |cell| {
            successors(self.latest.get(&cell).copied(), |thing| self.earlier[*thing as usize])
        };
        cells.into_iter().flatten().flat_map(filed_in).map(|thing| thing as usize)
    }

    fn column(&self, row: f64, lon: f64) -> f64 {
        lon * self.cells_per_degree * (row / self.cells_per_degree).to_radians().cos()
    }
}

fn key(row: f64, column: f64) -> u64 {
    u64::from(row as i32 as u32) << 32 | u64::from(column as i32 as u32)
}
