//! What the page is told. `web/src/data.js` describes the same types for its script.

use super::palette::{DARK, LIGHT, Rgb};
use super::{Facts, MapRide, bearings, html, sketches};
use crate::geo::{Bounds, LatLon};
use crate::model::units::Units;
use crate::places;
use crate::report::tiles::{self, Tile};
use anyhow::Result;
use geo_types::Coord;
use serde::Serialize;
use std::collections::BTreeSet;
use std::io::Write;

const OPENFREEMAP: Themed<&str> = Themed {
    light: "https://tiles.openfreemap.org/styles/positron",
    dark: "https://tiles.openfreemap.org/styles/dark",
};
const RAMP_STEPS: usize = 64;

pub struct PageSettings<'a> {
    pub opening: Bounds,
    pub units: Units,
    /// The address of a MapLibre style to use in place of OpenFreeMap's.
    pub street_style: Option<&'a str>,
    /// What `rides find` needs to select the same rides.
    pub find_args: &'a [String],
}

#[derive(Serialize)]
struct PageData<'a> {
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

pub fn write(rides: &[MapRide], settings: &PageSettings, out: impl Write) -> Result<()> {
    let sketches = sketches(rides);
    let Bounds { west, south, east, north } = settings.opening;
    let label = |town: places::Town| {
        (town.name, town.position.lon as f32, town.position.lat as f32, town.population)
    };
    let data = PageData {
        rides: rides.iter().map(pack).collect::<Result<_>>()?,
        miles: settings.units == Units::Imperial,
        opening: [west, south, east, north],
        find_args: settings.find_args,
        ramps: Themed { light: LIGHT.ramp(RAMP_STEPS), dark: DARK.ramp(RAMP_STEPS) },
        street_styles: match settings.street_style {
            Some(own) => Themed { light: own, dark: own },
            None => OPENFREEMAP,
        },
        towns: bearings::towns(&sketches).into_iter().map(label).collect(),
        borders: encode_all(&bearings::borders(&sketches))?,
        credit: places::CREDIT,
        explorer: explorer(rides),
        maplibre_licence: html::MAPLIBRE_LICENCE,
    };
    html::write(&data, out)
}

fn pack(MapRide { facts, sketch }: &MapRide) -> Result<PackedRide<'_>> {
    Ok(PackedRide {
        facts,
        lines: encode_all(&sketch.lines)?,
        waypoints: sketch.waypoints.chunks(1).map(encode).collect::<Result<_>>()?,
        profile_dm: &sketch.profile_dm,
    })
}

/// Google's encoded polyline, to about a metre. A lone point is written twice, to make it a line.
fn encode(line: &[LatLon]) -> Result<String> {
    let positions = line.iter().cycle().take(line.len().max(2));
    Ok(polyline::encode_coordinates(positions.map(|at| Coord { x: at.lon, y: at.lat }), 5)?)
}

fn encode_all(lines: &[Vec<LatLon>]) -> Result<Vec<String>> {
    lines.iter().map(|line| encode(line)).collect()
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
