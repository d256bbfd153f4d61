//! The ride that first reached each tile.

use super::{Tile, Zoom};
use crate::library::{ChunkKind, Library, Record, StoredTrack};
use crate::track::stretches;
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
            let traced = batch.par_iter().map(|ride| unknown_tiles(ride.track(), zoom, &visited));
            for mut tiles in traced.collect::<Result<Vec<_>>>()? {
                tiles.retain(|tile| visited.insert(*tile));
                firsts.push(tiles);
            }
        }
        Ok(firsts)
    })
}

/// The tiles of the track that are not in `known`. It decodes only the chunks that may have some.
fn unknown_tiles(track: StoredTrack, zoom: Zoom, known: &HashSet<Tile>) -> Result<Vec<Tile>> {
    let mut tiles = BTreeSet::new();
    for chunk in track.chunks().filter(|chunk| chunk.kind != ChunkKind::Waypoints) {
        let mut covered = zoom.tiles_over(chunk.bounds);
        if covered.all(|tile| known.contains(&tile) || tiles.contains(&tile)) {
            continue;
        }
        for stretch in stretches(&[track.points(&chunk)?]) {
            zoom.trace(stretch.iter().map(|point| point.position), &mut tiles);
        }
    }
    Ok(tiles.into_iter().filter(|tile| !known.contains(tile)).collect())
}
