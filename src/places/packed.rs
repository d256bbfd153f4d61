//! Reads the files under data/, whose layout is in data/README.md.
//!
//! They are part of the program and the tests read every block, so a fault here is a bug and
//! not bad input.

use crate::geo::{Bounds, LatLon};
use crate::sys::varint;
use flate2::bufread::DeflateDecoder;
use std::io::Read;

/// A table of offsets, then blocks that are deflated one by one.
pub struct Packed {
    pub bytes: &'static [u8],
    /// How many steps of a stored coordinate make a degree.
    pub per_degree: f64,
}

impl Packed {
    pub fn block(&self, number: usize) -> Block {
        let offset = |i: usize| u32::from_le_bytes(self.bytes.as_chunks().0[i]) as usize;
        let deflated = &self.bytes[offset(number)..offset(number + 1)];
        let mut bytes = Vec::with_capacity(deflated.len() * 3);
        DeflateDecoder::new(deflated).read_to_end(&mut bytes).expect("built-in data inflates");
        Block { bytes, at: 0, per_degree: self.per_degree }
    }
}

/// An inflated block, read from front to back.
pub struct Block {
    bytes: Vec<u8>,
    at: usize,
    per_degree: f64,
}

impl Block {
    pub fn is_finished(&self) -> bool {
        self.at == self.bytes.len()
    }

    pub fn number(&mut self) -> usize {
        let mut rest = &self.bytes[self.at..];
        let number = varint::take(&mut rest);
        self.at = self.bytes.len() - rest.len();
        number as usize
    }

    fn signed(&mut self) -> i64 {
        varint::unzigzag(self.number() as u64)
    }

    /// Numbers that are each stored as the difference from the one before.
    pub fn run(&mut self, count: usize) -> Vec<i64> {
        let mut total = 0;
        let next = |_| {
            total += self.signed();
            total
        };
        (0..count).map(next).collect()
    }

    /// A count, a run of latitudes and a run of longitudes.
    pub fn positions(&mut self) -> Vec<LatLon> {
        let count = self.number();
        let (lats, lons) = (self.run(count), self.run(count));
        let position = |(lat, lon): (i64, i64)| LatLon {
            lat: lat as f64 / self.per_degree,
            lon: lon as f64 / self.per_degree,
        };
        lats.into_iter().zip(lons).map(position).collect()
    }

    /// The rest of the block, as boxes.
    pub fn boxes(mut self) -> Vec<Bounds> {
        let mut boxes = Vec::new();
        while !self.is_finished() {
            let [west, south, east, north] =
                [(); 4].map(|()| self.signed() as f64 / self.per_degree);
            boxes.push(Bounds { west, south, east, north });
        }
        boxes
    }

    /// The rest of the block, as text.
    pub fn text(mut self) -> String {
        String::from_utf8(self.bytes.split_off(self.at)).expect("built-in text is UTF-8")
    }
}
