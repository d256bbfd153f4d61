//! The sums of some rides' figures.

use crate::library::Record;
use crate::query::roads::NewRoads;
use crate::report::rounded;
use serde::Serialize;

/// A figure that a ride lacks adds nothing.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Totals {
    pub count: usize,
    #[serde(serialize_with = "rounded")]
    pub distance_m: f64,
    #[serde(serialize_with = "rounded")]
    pub moving_s: f64,
    #[serde(serialize_with = "rounded")]
    pub elapsed_s: f64,
    #[serde(serialize_with = "rounded")]
    pub climb_m: f64,
    /// Road that no earlier ride in the whole history took.
    #[serde(serialize_with = "rounded")]
    pub new_road_m: f64,
    /// Moving time, or elapsed time for a ride that has only that, such as a turbo session.
    #[serde(skip)]
    pub active_s: f64,
}

impl Totals {
    pub fn of(rides: &[Record], roads: &NewRoads) -> Self {
        let mut totals = Self::default();
        rides.iter().for_each(|ride| totals.add(ride, roads));
        totals
    }

    pub fn add(&mut self, ride: &Record, roads: &NewRoads) {
        self.count += 1;
        self.distance_m += ride.distance_m().unwrap_or(0.0);
        self.moving_s += ride.moving_s().unwrap_or(0.0);
        self.elapsed_s += ride.elapsed_s().unwrap_or(0.0);
        self.climb_m += ride.climb_m().unwrap_or(0.0);
        self.new_road_m += roads.metres(ride).unwrap_or(0.0);
        self.active_s += ride.moving_s().or(ride.elapsed_s()).unwrap_or(0.0);
    }
}
