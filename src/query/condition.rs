//! What one filter asks of a ride. A condition is given positions, never names.

use super::route::RouteMatcher;
use super::{Band, Period, area};
use crate::geo::Circle;
use crate::library::Record;
use crate::model::sport::Sport;
use crate::places::Shape;
use anyhow::Result;

/// A figure that a band can hold.
#[derive(Clone, Copy, Debug)]
pub enum Figure {
    Distance,
    Climb,
    Elapsed,
    Moving,
}

impl Figure {
    /// In metres or seconds.
    pub fn of(self, ride: &Record) -> Option<f64> {
        match self {
            Self::Distance => ride.distance_m(),
            Self::Climb => ride.climb_m(),
            Self::Elapsed => ride.elapsed_s(),
            Self::Moving => ride.moving_s(),
        }
    }
}

/// One of the names in a list of sports.
#[derive(Clone, Debug, PartialEq)]
pub enum SportChoice {
    /// Every kind of outdoor riding.
    Cycling,
    Named(Sport),
}

#[derive(Clone, Debug)]
pub enum Condition {
    /// In metres or seconds.
    Within(Figure, Band),
    Date(Period),
    Sport(Vec<SportChoice>),
    /// These three hold lower-case text.
    Tag(Vec<String>),
    Name(String),
    Gear(String),
    Commute(bool),
    Place(PlaceCondition),
}

#[derive(Clone, Debug)]
pub enum PlaceCondition {
    EastOf(f64),
    WestOf(f64),
    NorthOf(f64),
    SouthOf(f64),
    StartsNear(Circle),
    EndsNear(Circle),
    Near(Circle),
    Avoids(Circle),
    Enters(Vec<Shape>),
    Like(RouteMatcher),
}

impl Condition {
    /// Whether answering may take the ride's points, and not only its figures.
    pub fn reads_points(&self) -> bool {
        use PlaceCondition::{Avoids, Enters, Like, Near};
        matches!(self, Self::Place(Near(_) | Avoids(_) | Enters(_) | Like(_)))
    }

    /// The circle that a ride must touch for this to hold.
    pub fn circle_to_visit(&self) -> Option<&Circle> {
        use PlaceCondition::{EndsNear, Near, StartsNear};
        match self {
            Self::Place(Near(circle) | StartsNear(circle) | EndsNear(circle)) => Some(circle),
            _ => None,
        }
    }

    /// This takes the ride's positions as real, even if it is virtual.
    pub fn holds(&self, ride: &Record) -> Result<bool> {
        let has = |field: Option<&str>, text: &str| {
            field.is_some_and(|field| field.to_lowercase().contains(text))
        };
        Ok(match self {
            Self::Within(figure, band) => figure.of(ride).is_some_and(|value| band.contains(value)),
            Self::Date(period) => ride.local_day().is_some_and(|day| period.contains(day)),
            Self::Sport(choices) => choices.iter().any(|choice| match choice {
                SportChoice::Cycling => ride.is_outdoor_cycling(),
                SportChoice::Named(sport) => ride.sports().contains(sport),
            }),
            Self::Tag(tags) => ride.tags().iter().any(|tag| tags.contains(&tag.to_lowercase())),
            Self::Name(text) => has(ride.name(), text),
            Self::Gear(text) => has(ride.gear(), text),
            Self::Commute(wanted) => ride.commute().unwrap_or(false) == *wanted,
            Self::Place(condition) => condition.holds(ride)?,
        })
    }
}

impl PlaceCondition {
    fn holds(&self, ride: &Record) -> Result<bool> {
        let Some((bounds, (first, last))) = ride.figures().bounds.zip(ride.figures().ends) else {
            return Ok(false);
        };
        Ok(match self {
            Self::EastOf(lon) => bounds.east > *lon,
            Self::WestOf(lon) => bounds.west < *lon,
            Self::NorthOf(lat) => bounds.north > *lat,
            Self::SouthOf(lat) => bounds.south < *lat,
            Self::StartsNear(circle) => circle.contains(first),
            Self::EndsNear(circle) => circle.contains(last),
            Self::Near(circle) => ride.track().passes_within(circle)?,
            Self::Avoids(circle) => !ride.track().passes_within(circle)?,
            Self::Enters(shapes) => area::enters(ride, shapes)?,
            Self::Like(route) => route.is_followed_by(ride)?,
        })
    }
}
