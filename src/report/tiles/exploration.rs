//! The tiles of a whole history, and the ride that first reached each.

use super::{Square, Tile, largest_cluster, largest_square, trace};
use crate::geo::{Bounds, LatLon};
use crate::library::{ChunkKind, Record, StoredTrack};
use crate::report::RideRef;
use crate::track::stretches;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// Rides traced side by side. Each batch skips the ground that earlier ones have covered.
const BATCH: usize = 32;

pub struct Exploration {
    pub visited: BTreeSet<Tile>,
    pub square: Option<Square>,
    pub cluster: BTreeSet<Tile>,
    /// The rides that added tiles, in order.
    pub discoveries: Vec<Discovery>,
}

pub struct Discovery {
    pub ride: RideRef,
    pub new_tiles: Vec<Tile>,
    /// Tiles visited by the end of this ride.
    pub total: usize,
}

impl Exploration {
    /// `rides` are oldest first.
    pub fn of(rides: &[Record]) -> Result<Self> {
        let (mut visited, mut discoveries) = (BTreeSet::new(), Vec::new());
        for batch in rides.chunks(BATCH) {
            let traced = batch.par_iter().map(|ride| maybe_new_tiles(ride.track(), &visited));
            for (ride, tiles) in batch.iter().zip(traced.collect::<Result<Vec<_>>>()?) {
                let new_tiles: Vec<Tile> =
                    tiles.into_iter().filter(|tile| visited.insert(*tile)).collect();
                if !new_tiles.is_empty() {
                    discoveries.push(Discovery {
                        ride: RideRef::of(ride),
                        new_tiles,
                        total: visited.len(),
                    });
                }
            }
        }
        let (square, cluster) = (largest_square(&visited), largest_cluster(&visited));
        Ok(Self { visited, square, cluster, discoveries })
    }
}

/// Every tile of the track that is not in `known`, and some that are.
fn maybe_new_tiles(track: StoredTrack, known: &BTreeSet<Tile>) -> Result<BTreeSet<Tile>> {
    let mut tiles = BTreeSet::new();
    for chunk in track.chunks().filter(|chunk| chunk.kind != ChunkKind::Waypoints) {
        let Bounds { west, south, east, north } = chunk.bounds;
        let first = Tile::containing(LatLon::new(north, west));
        let last = Tile::containing(LatLon::new(south, east));
        let mut covered =
            (first.x..=last.x).flat_map(|x| (first.y..=last.y).map(move |y| Tile { x, y }));
        // At exactly 180° E the numbering wraps, and the bounds say nothing.
        let is_bounded = east < 180.0;
        if is_bounded && first == last {
            tiles.insert(first);
        } else if !is_bounded || !covered.all(|tile| known.contains(&tile) || tiles.contains(&tile))
        {
            for stretch in stretches(&[track.points(&chunk)?]) {
                trace(stretch.iter().map(|point| point.position), &mut tiles);
            }
        }
    }
    Ok(tiles)
}
