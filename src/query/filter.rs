//! The conditions that select rides. They are given positions, never names.

use super::route::RouteMatcher;
use super::{Band, Figure, Period, area};
use crate::geo::{Bounds, Circle, LatLon};
use crate::library::{Library, Record};
use crate::model::sport::Sport;
use crate::places::Shape;
use anyhow::Result;
use rayon::prelude::*;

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
    fn holds(&self, ride: &Record) -> Result<bool> {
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

/// Conditions that must all hold.
#[derive(Clone, Debug, Default)]
pub struct Filter(Vec<Condition>);

impl Filter {
    pub fn new(mut conditions: Vec<Condition>) -> Self {
        // Those that may decode points go last, to be asked of the fewest rides.
        conditions.sort_by_key(|condition| matches!(condition, Condition::Place(_)));
        Self(conditions)
    }

    pub fn asks_about_place(&self) -> bool {
        self.0.iter().any(|condition| matches!(condition, Condition::Place(_)))
    }

    pub fn asks_only_about_place(&self) -> bool {
        self.0.iter().all(|condition| matches!(condition, Condition::Place(_)))
    }

    /// Whether no ride that lies within `extent` can match, whatever else is true of it.
    pub fn rules_out(&self, extent: &Bounds) -> bool {
        self.places_to_visit().any(|circle| !circle.may_touch(extent))
    }

    fn places_to_visit(&self) -> impl Iterator<Item = &Circle> {
        use PlaceCondition::{EndsNear, Near, StartsNear};
        self.0.iter().filter_map(|condition| match condition {
            Condition::Place(Near(circle) | StartsNear(circle) | EndsNear(circle)) => Some(circle),
            _ => None,
        })
    }

    /// A place that is far from all this riding, but among it with its two numbers swapped.
    pub fn swapped_place(&self, riding: impl Iterator<Item = Bounds> + Clone) -> Option<LatLon> {
        let is_near = |place, metres| {
            riding.clone().any(|bounds| Circle::new(place, metres).may_touch(&bounds))
        };
        self.places_to_visit().find_map(|circle| {
            let swapped = LatLon::new(circle.centre.lon, circle.centre.lat);
            (swapped.is_on_globe()
                && is_near(swapped, 20_000.0)
                && !is_near(circle.centre, 500_000.0))
            .then_some(swapped)
        })
    }

    pub fn asks_about_sport(&self) -> bool {
        self.0.iter().any(|condition| matches!(condition, Condition::Sport(_)))
    }

    /// Whether the ride's positions may be used: a virtual ride's only if `--sport` chose it.
    pub fn trusts_positions_of(&self, ride: &Record) -> bool {
        self.asks_about_sport() || !ride.is_virtual()
    }

    /// Whether every condition holds, taking the ride's positions as real.
    pub fn holds(&self, ride: &Record) -> Result<bool> {
        self.0.iter().try_fold(true, |all, condition| Ok(all && condition.holds(ride)?))
    }

    /// Whether a ride in a library is selected.
    pub fn matches(&self, ride: &Record) -> Result<bool> {
        Ok((!self.asks_about_place() || self.trusts_positions_of(ride)) && self.holds(ride)?)
    }

    pub fn narrow<'a>(&self, library: &Library, rides: Vec<Record<'a>>) -> Result<Vec<Record<'a>>> {
        let keep = |ride| self.matches(&ride).map(|matches| matches.then_some(ride)).transpose();
        // Starting threads costs more than any question that decodes no points.
        let is_slow = self.0.iter().any(|condition| {
            use PlaceCondition::{Avoids, Enters, Like, Near};
            matches!(condition, Condition::Place(Near(_) | Avoids(_) | Enters(_) | Like(_)))
        });
        library.store().snapshot(|| match is_slow {
            true => rides.into_par_iter().filter_map(keep).collect(),
            false => rides.into_iter().filter_map(keep).collect(),
        })
    }
}
