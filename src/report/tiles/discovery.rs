//! The ride that first reached each tile.

use super::{Tile, Zoom};
use crate::library::{ChunkKind, Feat, Library, Record};
use crate::model::ride::Point;
use crate::track::{pedalled, stretches};
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashSet};

/// Rides traced side by side. Each batch skips the ground that earlier ones have covered.
const BATCH: usize = 32;

/// For each ride, the tiles that no ride before it in `rides` had touched.
pub fn first_visits(library: &Library, rides: &[Record], zoom: Zoom) -> Result<Vec<Vec<Tile>>> {
    let (mut visited, mut firsts) = (HashSet::new(), Vec::new());
    library.store().snapshot(|| {
        for batch in rides.chunks(BATCH) {
            let traced = batch.par_iter().map(|ride| unknown_tiles(ride, zoom, &visited));
            for mut tiles in traced.collect::<Result<Vec<_>>>()? {
                tiles.retain(|tile| visited.insert(*tile));
                firsts.push(tiles);
            }
        }
        Ok(firsts)
    })
}

/// The tiles of the ride that are not in `known`. It decodes only the chunks that may have some.
fn unknown_tiles(ride: &Record, zoom: Zoom, known: &HashSet<Tile>) -> Result<Vec<Tile>> {
    let (track, unpedalled, mut tiles) = (ride.track(), ride.unpedalled(), BTreeSet::new());
    let trace = |segments: &[Vec<Point>], tiles: &mut BTreeSet<Tile>| {
        for stretch in stretches(segments) {
            zoom.trace(stretch.iter().map(|point| point.position), tiles);
        }
    };
    if !ride.is_fit_for(Feat::Ground) {
        return Ok(Vec::new());
    }
    if !unpedalled.is_empty() {
        trace(&pedalled(&track.geometry()?.segments, &unpedalled), &mut tiles);
    }
    for chunk in
        track.chunks().filter(|it| it.kind != ChunkKind::Waypoints && unpedalled.is_empty())
    {
        if !zoom.tiles_over(chunk.bounds).all(|tile| known.contains(&tile) || tiles.contains(&tile))
        {
            trace(&[track.points(&chunk)?], &mut tiles);
        }
    }
    Ok(tiles.into_iter().filter(|tile| !known.contains(tile)).collect())
}
