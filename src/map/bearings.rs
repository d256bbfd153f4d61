//! Town names and borders, by which to find one's way with no street map.

use super::Sketch;
use super::frame::{cell_of, cells_of};
use crate::geo::{Bounds, LatLon};
use crate::places::{self, Town};
use std::collections::BTreeSet;

/// Each is a least population and a cell size in degrees. A town that large is named if a ride
/// enters its cell or one beside it, so villages are named along the way and cities from afar.
const TIERS: [(u32, f64); 3] = [(0, 0.1), (10_000, 1.0), (250_000, 8.0)];
const MOST_TOWNS: usize = 30_000;
const BORDER_CELL_DEGREES: f64 = 2.0;

/// The cells that rides enter, and those beside them.
struct Surroundings {
    degrees: f64,
    cells: BTreeSet<(i32, i32)>,
}

impl Surroundings {
    fn of(sketches: &[&Sketch], degrees: f64) -> Self {
        let entered: BTreeSet<_> =
            sketches.iter().flat_map(|sketch| cells_of(sketch, degrees)).collect();
        let around = |(x, y)| {
            (-1..=1).flat_map(move |east| (-1..=1).map(move |north| (x + east, y + north)))
        };
        Self { degrees, cells: entered.into_iter().flat_map(around).collect() }
    }

    fn contains(&self, position: LatLon) -> bool {
        self.cells.contains(&cell_of(position, self.degrees))
    }

    fn boxes(&self) -> impl Iterator<Item = Bounds> {
        let corner = |x: i32, y: i32| {
            Bounds::at(LatLon::new(f64::from(y) * self.degrees, f64::from(x) * self.degrees))
        };
        self.cells.iter().map(move |&(x, y)| corner(x, y).union(corner(x + 1, y + 1)))
    }
}

/// Largest first.
pub fn towns(sketches: &[&Sketch]) -> Vec<Town> {
    let mut towns = Vec::new();
    let mut next_tier = u32::MAX;
    for (least, degrees) in TIERS.into_iter().rev() {
        let near = Surroundings::of(sketches, degrees);
        let within =
            near.boxes().reduce(Bounds::union).map(|bounds| places::towns_within(&bounds, least));
        let wanted = |town: &Town| town.population < next_tier && near.contains(town.position);
        towns.extend(within.into_iter().flatten().filter(wanted));
        next_tier = least;
    }
    towns.truncate(MOST_TOWNS);
    towns
}

/// The borders of the counties round about.
pub fn borders(sketches: &[&Sketch]) -> Vec<Vec<LatLon>> {
    let near = Surroundings::of(sketches, BORDER_CELL_DEGREES);
    near.boxes().flat_map(|bounds| places::borders_within(&bounds)).collect()
}
