//! The squares of the web map at zoom 14, and those that a line touches.

use crate::geo::{Bounds, LatLon};
use std::collections::BTreeSet;
use std::f64::consts::PI;

pub const ZOOM: u32 = 14;
/// Tiles along each side of the world.
const SIDE: u32 = 1 << ZOOM;

/// A tile, numbered east from 180° W and south from 85° N as OpenStreetMap numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile {
    pub x: u32,
    pub y: u32,
}

impl Tile {
    pub fn containing(position: LatLon) -> Self {
        let (x, y) = project(position);
        Self::wrapped(x.floor() as i64, y.floor() as i64)
    }

    fn wrapped(x: i64, y: i64) -> Self {
        Self { x: x.rem_euclid(SIDE.into()) as u32, y: y as u32 }
    }

    pub fn bounds(self) -> Bounds {
        let lon = |x: u32| f64::from(x) / f64::from(SIDE) * 360.0 - 180.0;
        let lat = |y: u32| (PI * (1.0 - 2.0 * f64::from(y) / f64::from(SIDE))).sinh().atan();
        Bounds {
            west: lon(self.x),
            south: lat(self.y + 1).to_degrees(),
            east: lon(self.x + 1),
            north: lat(self.y).to_degrees(),
        }
    }

    /// The tile so many to the east and south, if the map goes that far.
    pub fn step(self, east: i32, south: i32) -> Option<Self> {
        Some(Self { x: self.x.checked_add_signed(east)?, y: self.y.checked_add_signed(south)? })
    }
}

/// Web Mercator, in tiles. The polar caps, which it cannot show, fall in its outermost rows.
fn project(position: LatLon) -> (f64, f64) {
    let side = f64::from(SIDE);
    let y = (1.0 - position.lat.to_radians().tan().asinh() / PI) / 2.0 * side;
    ((position.lon + 180.0) / 360.0 * side, y.clamp(0.0, side - 0.5))
}

/// Adds every tile that a line touches, even by a corner between two points.
pub fn trace(line: impl IntoIterator<Item = LatLon>, tiles: &mut BTreeSet<Tile>) {
    let mut last: Option<(LatLon, Bounds)> = None;
    for position in line {
        // Most points are in the tile of the one before, and need no trigonometry.
        if let Some((previous, tile)) = &mut last
            && (tile.west..tile.east).contains(&position.lon)
            && (tile.south..tile.north).contains(&position.lat)
        {
            *previous = position;
            continue;
        }
        if let Some((previous, _)) = last {
            trace_leg(previous, position, tiles);
        }
        let tile = Tile::containing(position);
        tiles.insert(tile);
        last = Some((position, tile.bounds()));
    }
}

/// Walks from tile to tile, over whichever edge the leg reaches first (Amanatides and Woo).
fn trace_leg(from: LatLon, to: LatLon, tiles: &mut BTreeSet<Tile>) {
    let ((x0, y0), (mut x1, y1)) = (project(from), project(to));
    x1 -= ((x1 - x0) / f64::from(SIDE)).round() * f64::from(SIDE);
    let (mut x, mut y) = (x0.floor() as i64, y0.floor() as i64);
    let (last_x, last_y) = (x1.floor() as i64, y1.floor() as i64);
    let next_edge = |cell: i64, last: i64, start: f64, end: f64| {
        if cell == last {
            return f64::INFINITY;
        }
        ((cell + i64::from(last > cell)) as f64 - start) / (end - start)
    };
    while (x, y) != (last_x, last_y) {
        if next_edge(x, last_x, x0, x1) < next_edge(y, last_y, y0, y1) {
            x += (last_x - x).signum();
        } else {
            y += (last_y - y).signum();
        }
        tiles.insert(Tile::wrapped(x, y));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn traced(line: &[LatLon]) -> BTreeSet<Tile> {
        let mut tiles = BTreeSet::new();
        trace(line.iter().copied(), &mut tiles);
        tiles
    }

    #[test]
    fn numbers_and_bounds_are_openstreetmaps() {
        // From the Python package mercantile.
        let tile = Tile::containing(LatLon::new(52.7871, -0.1514));
        assert_eq!(tile, Tile { x: 8185, y: 5353 });
        assert_eq!(Tile::containing(LatLon::new(-33.9, 18.4)), Tile { x: 9029, y: 9833 });
        assert!((tile.bounds().west - -0.153_808_593_75).abs() < 1e-9);
        assert!((tile.bounds().north - 52.789_475_581_398_87).abs() < 1e-9);
    }

    #[test]
    fn a_leg_touches_the_tiles_that_close_samples_of_it_do() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut clipped_corners = 0;
        for _ in 0..200 {
            let a = LatLon::new(70.0 + random.f64(), random.f64());
            let b = LatLon::new(
                a.lat + (random.f64() - 0.5) / 90.0,
                a.lon + (random.f64() - 0.5) / 30.0,
            );
            let samples = (0..=2000).map(|i| Tile::containing(a.towards(b, f64::from(i) / 2000.0)));
            let tiles = traced(&[a, b]);
            assert_eq!(tiles, samples.collect(), "{a} to {b}");
            clipped_corners += usize::from(tiles.len() > 2);
        }
        assert!(clipped_corners > 10);
    }

    #[test]
    fn the_180th_meridian_is_crossed_the_short_way() {
        let tiles = traced(&[LatLon::new(-16.8, 179.999), LatLon::new(-16.8, -179.999)]);
        assert_eq!(tiles.iter().map(|tile| tile.x).collect::<Vec<_>>(), [0, SIDE - 1]);
    }

    #[test]
    fn the_poles_are_in_the_outermost_rows() {
        assert_eq!(Tile::containing(LatLon::new(90.0, 180.0)), Tile { x: 0, y: 0 });
        assert_eq!(Tile::containing(LatLon::new(-90.0, 0.0)).y, SIDE - 1);
    }
}
