//! Everywhere within a distance of a place.

use super::ruler::SHORTEST_DEGREE_M;
use super::{Bounds, LatLon, Ruler, wrap_longitude};

/// A box that holds everywhere within so many metres of `bounds`.
pub fn widened(Bounds { west, south, east, north }: Bounds, metres: f64) -> Bounds {
    let lat = metres / SHORTEST_DEGREE_M;
    let lon = lat / (south.abs().max(north.abs()) + lat).min(89.9).to_radians().cos();
    let wraps = west - lon < -180.0 || east + lon > 180.0;
    let (west, east) = if wraps { (-180.0, 180.0) } else { (west - lon, east + lon) };
    Bounds { west, south: south - lat, east, north: north + lat }
}

#[derive(Clone, Copy, Debug)]
pub struct Circle {
    pub centre: LatLon,
    pub radius_m: f64,
    ruler: Ruler,
    /// Half the height and width, in degrees, of a box that holds the circle.
    reach: LatLon,
}

impl Circle {
    pub fn new(centre: LatLon, radius_m: f64) -> Self {
        // The spare centimetres cover the rounding of stored bounds.
        let lat = (radius_m + 0.05) / SHORTEST_DEGREE_M;
        let poleward = (centre.lat.abs() + lat).min(90.0);
        let lon = (lat / poleward.to_radians().cos()).min(360.0);
        Self { centre, radius_m, ruler: Ruler::at(centre.lat), reach: LatLon { lat, lon } }
    }

    pub fn contains(&self, position: LatLon) -> bool {
        self.may_touch(&Bounds::at(position)) && self.distance_to(position) <= self.radius_m
    }

    /// False only if nothing within `bounds`, nor a leg between two such positions, is inside.
    pub fn may_touch(&self, bounds: &Bounds) -> bool {
        let half_width = (bounds.east - bounds.west) / 2.0;
        let across = wrap_longitude(bounds.west + half_width - self.centre.lon).abs();
        bounds.south <= self.centre.lat + self.reach.lat
            && bounds.north >= self.centre.lat - self.reach.lat
            && (across <= half_width + self.reach.lon || bounds.may_cross_antimeridian())
    }

    /// Whether any of a short leg is inside.
    pub fn touches_leg(&self, a: LatLon, b: LatLon) -> bool {
        self.may_touch(&Bounds::at(a).union(Bounds::at(b)))
            && self.closest_approach(a, b).1 <= self.radius_m
    }

    /// The fraction of a short leg at which it comes closest to the centre, and the metres left.
    pub fn closest_approach(&self, a: LatLon, b: LatLon) -> (f64, f64) {
        let (ax, ay) = self.ruler.offset(self.centre, a);
        let (dx, dy) = self.ruler.offset(a, b);
        let length_squared = dx * dx + dy * dy;
        let fraction = if length_squared > 0.0 {
            (-(ax * dx + ay * dy) / length_squared).clamp(0.0, 1.0)
        } else {
            0.0
        };
        (fraction, self.distance_to(a.towards(b, fraction)))
    }

    /// Metres from the centre.
    pub fn distance_to(&self, position: LatLon) -> f64 {
        let mut ruler = self.ruler;
        ruler.distance(self.centre, position)
    }
}
