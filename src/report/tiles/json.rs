//! The answers of `tiles --json`.

use super::{Exploration, Missing, Zoom, middle};
use crate::geo::{Bounds, from_e7, to_e7};
use crate::query::locate::rounded;
use crate::report::{RideRef, hundredths};
use serde::Serialize;
use serde_json::{Value, json};

impl Exploration<'_> {
    pub fn summary(&self) -> Value {
        let square = self.square.map(|square| {
            let (size, corner) = (square.size, square.north_west);
            json!({ "size": size, "x": corner.x, "y": corner.y, "bounds": edges(square.bounds()) })
        });
        let rides = self.discoveries.iter().map(|discovery| {
            let mut ride = json!(RideRef::of(&discovery.ride));
            ride["new_tiles"] = discovery.new_tiles.len().into();
            ride["total_tiles"] = discovery.total.into();
            ride["new_ever"] = self.count_new_ever(&discovery.new_tiles).into();
            ride
        });
        json!({
            "zoom": self.zoom,
            "visited": self.visited.len(),
            "largest_square": square,
            "largest_cluster": { "size": self.cluster.len() },
            "rides": rides.collect::<Value>(),
            "new_ever": self.count_new_ever(&self.visited),
        })
    }
}

#[derive(Serialize)]
struct MissingSummary {
    zoom: Zoom,
    radius_m: f64,
    visited: usize,
    missing: usize,
    tiles: Vec<MissingTile>,
}

#[derive(Serialize)]
struct MissingTile {
    x: u32,
    y: u32,
    lat: f64,
    lon: f64,
    distance_m: f64,
}

impl Missing {
    pub fn summary(&self) -> impl Serialize {
        let tiles = self.tiles.iter().map(|(tile, metres)| {
            let at = rounded(middle(tile.bounds()));
            let distance_m = hundredths(*metres);
            MissingTile { x: tile.x, y: tile.y, lat: at.lat, lon: at.lon, distance_m }
        });
        MissingSummary {
            zoom: self.zoom,
            radius_m: self.area.radius_m,
            visited: self.in_area - self.tiles.len(),
            missing: self.tiles.len(),
            tiles: tiles.collect(),
        }
    }
}

/// West, south, east and north, to a centimetre.
pub(super) fn edges(bounds: Bounds) -> [f64; 4] {
    [bounds.west, bounds.south, bounds.east, bounds.north].map(|degrees| from_e7(to_e7(degrees)))
}
