//! What one filter asks, before any name in it is looked up.

use super::condition::{Condition, PlaceCondition};
use super::roads::NewRoads;
use super::{Band, Direction, GroupKind, Locator, Period};
use anyhow::Result;
use chrono::Datelike;
use std::collections::HashSet;
use std::path::Path;

#[derive(Clone, Debug)]
pub enum Criterion {
    /// It names nothing, so it can be tested as it is.
    Plain(Condition),
    /// Its days may depend on today's date.
    Date(Period),
    /// A month and a day, or with `None` today's.
    Day(Option<(u32, u32)>),
    /// The name of a regular route or a trip.
    In(GroupKind, String),
    /// It depends on all the rides that came before.
    NewRoad(Band),
    /// Degrees, or a place.
    Beyond(Side, String),
    /// A place, with any radius after it.
    At(Relation, String),
    /// An area.
    Enters(String),
    /// A ride or a file.
    Like(String),
}

#[derive(Clone, Copy, Debug)]
pub enum Side {
    East,
    West,
    North,
    South,
}

#[derive(Clone, Copy, Debug)]
pub enum Relation {
    Near,
    Avoids,
    StartsNear,
    EndsNear,
}

impl Criterion {
    /// The text that stands for a place, if it has one.
    pub fn place(&self) -> Option<&str> {
        match self {
            Self::Beyond(_, place) | Self::At(_, place) => Some(place),
            _ => None,
        }
    }

    pub fn is_about_place(&self) -> bool {
        matches!(self, Self::Beyond(..) | Self::At(..) | Self::Enters(_) | Self::Like(_))
    }

    /// Whether it asks for nothing in particular, as when a script's variable is empty.
    pub fn restricts_nothing(&self, negated: bool) -> bool {
        let is_blank = |text: &String| text.trim().is_empty();
        match (self, negated) {
            (
                Self::Plain(Condition::Name(text) | Condition::Gear(text) | Condition::Text(text)),
                false,
            )
            | (Self::In(_, text), false) => is_blank(text),
            (Self::Plain(Condition::Within(_, band)), false) => band.is_unbounded(),
            (Self::Plain(Condition::Weekday(days)), false) => days.len() == 7,
            (Self::NewRoad(band), false) => band.is_unbounded(),
            (Self::Date(period), false) => period.is_unbounded(),
            (Self::Plain(Condition::Tag(tags)), true) => tags.iter().all(is_blank),
            (Self::Plain(Condition::Id(ids)), true) => ids.iter().all(is_blank),
            _ => false,
        }
    }

    /// Its value as a saved view must keep it, or `None` if it names nothing.
    pub fn pinned(&self, locator: &Locator) -> Result<Option<String>> {
        Ok(Some(match self {
            Self::Plain(_) | Self::Date(_) | Self::Day(_) | Self::NewRoad(_) | Self::In(..) => {
                return Ok(None);
            }
            Self::Beyond(_, place) | Self::At(_, place) => locator.pinned_place(place)?,
            Self::Enters(area) => locator.pinned_area(area)?,
            Self::Like(ride) => locator.pinned_route(ride)?,
        }))
    }

    /// Looks up its name. A relative path is within `folder`.
    pub fn resolve(
        &self,
        radius_m: Option<f64>,
        direction: Direction,
        folder: &Path,
        at: &Locator,
    ) -> Result<Condition> {
        Ok(Condition::Place(match self {
            Self::Plain(condition) => return Ok(condition.clone()),
            Self::Date(period) => {
                let days =
                    period.fixed_days().unwrap_or_else(|| period.days(at.home_zone().today()));
                return Ok(Condition::Date(days));
            }
            Self::Day(day) => {
                let today = at.home_zone().today();
                return Ok(Condition::Day(day.unwrap_or((today.month(), today.day()))));
            }
            Self::In(kind, name) => return at.rides_in(*kind, name).map(Condition::Id),
            Self::NewRoad(band) => {
                return Ok(Condition::NewRoad(at.with_library(NewRoads::of)?.into(), *band));
            }
            Self::Beyond(Side::East, text) => PlaceCondition::EastOf(at.longitude(text)?),
            Self::Beyond(Side::West, text) => PlaceCondition::WestOf(at.longitude(text)?),
            Self::Beyond(Side::North, text) => PlaceCondition::NorthOf(at.latitude(text)?),
            Self::Beyond(Side::South, text) => PlaceCondition::SouthOf(at.latitude(text)?),
            Self::At(relation, text) => {
                let circle = at.place(text)?.circle(radius_m);
                match relation {
                    Relation::Near => PlaceCondition::Near(circle),
                    Relation::Avoids => PlaceCondition::Avoids(circle),
                    Relation::StartsNear => PlaceCondition::StartsNear(circle),
                    Relation::EndsNear => PlaceCondition::EndsNear(circle),
                }
            }
            Self::Enters(text) => PlaceCondition::Enters(at.area(text, folder)?),
            Self::Like(text) => match at.route(text, folder, direction)? {
                Some(route) => PlaceCondition::Like(route),
                None => return Ok(Condition::Id(HashSet::new())),
            },
        }))
    }
}
