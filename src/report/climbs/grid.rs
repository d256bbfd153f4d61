//! Finds the things that lie within a short reach of a position.

use crate::geo::{LatLon, MEAN_DEGREE_M};
use crate::sys::quick_map::QuickMap;
use std::iter::successors;

/// Added to rows and columns, so that none is negative and a cast rounds them down.
const MIDDLE: f64 = 1e9;

/// Numbers things from 0 as they are added, and files them in squares twice the reach across.
pub struct Grid {
    cells_per_degree: f64,
    /// The latest thing in each square, and for each thing the one before it there.
    latest: QuickMap<(u32, u32), u32>,
    earlier: Vec<Option<u32>>,
}

impl Grid {
    pub fn new(reach_m: f64) -> Self {
        let cells_per_degree = MEAN_DEGREE_M / (2.0 * reach_m);
        Self { cells_per_degree, latest: QuickMap::default(), earlier: Vec::new() }
    }

    pub fn add(&mut self, position: LatLon) {
        let row = self.row(position.lat) as u32;
        let cell = (row, self.column(row, position.lon) as u32);
        self.earlier.push(self.latest.insert(cell, self.earlier.len() as u32));
    }

    /// Everything within reach, and some things beyond it.
    pub fn around(&self, position: LatLon) -> impl Iterator<Item = usize> {
        let south = (self.row(position.lat) - 0.5) as u32;
        let [[a, b], [c, d]] = [south, south + 1].map(|row| {
            let west = (self.column(row, position.lon) - 0.5) as u32;
            [west, west + 1].map(|column| self.latest.get(&(row, column)).copied())
        });
        let filed_with = |latest| successors(latest, |thing| self.earlier[*thing as usize]);
        [a, b, c, d].into_iter().flat_map(filed_with).map(|thing| thing as usize)
    }

    fn row(&self, lat: f64) -> f64 {
        MIDDLE + lat * self.cells_per_degree
    }

    fn column(&self, row: u32, lon: f64) -> f64 {
        // Bhaskara's approximation of the cosine is near enough to keep the cells square.
        let squared = ((f64::from(row) - MIDDLE) / self.cells_per_degree).powi(2);
        MIDDLE + lon * self.cells_per_degree * (32_400.0 - 4.0 * squared) / (32_400.0 + squared)
    }
}
