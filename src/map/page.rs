//! What the page is told. `web/src/data.js` describes the same types for its script.

use super::palette::{DARK, LIGHT, Rgb};
use super::{Facts, MapRide, bearings, html, polyline, sketches};
use crate::geo::Bounds;
use crate::model::units::Units;
use crate::places;
use crate::report::tiles::{self, Tile};
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeSet;
use std::io::Write;

const OPENFREEMAP: Themed<&str> = Themed {
    light: "https://tiles.openfreemap.org/styles/positron",
    dark: "https://tiles.openfreemap.org/styles/dark",
};
const RAMP_STEPS: usize = 64;

pub struct Page<'a> {
    pub opening: Bounds,
    pub units: Units,
    /// The address of a MapLibre style to use in place of OpenFreeMap's.
    pub street_style: Option<&'a str>,
    /// What `rides find` needs to select the same rides.
    pub find_args: &'a [String],
}

#[derive(Serialize)]
struct Data<'a> {
    rides: Vec<PackedRide<'a>>,
    miles: bool,
    opening: [f64; 4],
    find_args: &'a [String],
    ramps: Themed<Vec<Rgb>>,
    street_styles: Themed<&'a str>,
    towns: Vec<(String, f32, f32, u32)>,
    borders: Vec<String>,
    credit: &'a str,
    explorer: Explorer,
    maplibre_licence: &'a str,
}

#[derive(Serialize)]
struct Themed<T> {
    light: T,
    dark: T,
}

#[derive(Serialize)]
struct PackedRide<'a> {
    #[serde(flatten)]
    facts: &'a Facts,
    lines: Vec<String>,
    waypoints: Vec<String>,
    profile_dm: &'a [Option<i32>],
}

#[derive(Serialize)]
struct Explorer {
    visited: Vec<[u32; 2]>,
    cluster: Vec<[u32; 2]>,
    square: Option<[u32; 3]>,
}

impl Page<'_> {
    pub fn write(&self, rides: &[MapRide], out: impl Write) -> Result<()> {
        let sketches = sketches(rides);
        let Bounds { west, south, east, north } = self.opening;
        let label = |town: places::Town| {
            (town.name, town.position.lon as f32, town.position.lat as f32, town.population)
        };
        let data = Data {
            rides: rides.iter().map(pack).collect(),
            miles: self.units == Units::Imperial,
            opening: [west, south, east, north],
            find_args: self.find_args,
            ramps: Themed { light: LIGHT.ramp(RAMP_STEPS), dark: DARK.ramp(RAMP_STEPS) },
            street_styles: self
                .street_style
                .map_or(OPENFREEMAP, |own| Themed { light: own, dark: own }),
            towns: bearings::towns(&sketches).into_iter().map(label).collect(),
            borders: bearings::borders(&sketches)
                .iter()
                .map(|line| polyline::encode(line))
                .collect(),
            credit: places::CREDIT,
            explorer: explorer(rides),
            maplibre_licence: html::MAPLIBRE_LICENCE,
        };
        html::write(&data, out)
    }
}

fn pack(MapRide { facts, sketch }: &MapRide) -> PackedRide<'_> {
    PackedRide {
        facts,
        lines: sketch.lines.iter().map(|line| polyline::encode(line)).collect(),
        waypoints: sketch.waypoints.chunks(1).map(polyline::encode).collect(),
        profile_dm: &sketch.profile_dm,
    }
}

fn explorer(rides: &[MapRide]) -> Explorer {
    let visited: BTreeSet<Tile> =
        rides.iter().flat_map(|ride| &ride.sketch.tiles).copied().collect();
    let numbers = |tiles: &BTreeSet<Tile>| tiles.iter().map(|tile| [tile.x, tile.y]).collect();
    let square = tiles::largest_square(&visited);
    Explorer {
        visited: numbers(&visited),
        cluster: numbers(&tiles::largest_cluster(&visited)),
        square: square.map(|square| [square.north_west.x, square.north_west.y, square.size]),
    }
}
