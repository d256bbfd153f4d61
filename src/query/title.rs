//! What to call a ride: its name, or else where it went.

use crate::geo::{LatLon, distance};
use crate::library::Record;
use crate::places::town_at;
use chrono::{Month, Weekday};
use std::borrow::Cow;

/// A ride has come back if it ends within this share of its greatest distance from the start.
const BACK_SHARE: f64 = 0.1;
/// A one-way ride has gone out of its way if it was this many times as far off as where it ended.
const DETOUR_TIMES: f64 = 1.5;
/// The words that devices put in a timestamp, besides months and weekdays.
const TIMESTAMP_WORDS: &[&str] = &[
    "t", "z", "utc", "gmt", "am", "pm", "at", "day", "tag", "track", "current", "active", "log",
    "activity", "gpx", "fit", "tcx",
];

/// The ride's name. One with no name, or with only a timestamp for one, is called after where it
/// went: "Ibstock to Spalding and back". If that is not known, it is called after its sport.
pub fn title<'a>(ride: &Record<'a>) -> Cow<'a, str> {
    match given_name(ride) {
        Some(name) => name.into(),
        None => Journey::of(ride).and_then(Journey::in_words).unwrap_or_else(|| sport(ride)).into(),
    }
}

/// The ride's name, unless it is only a timestamp.
pub fn given_name<'a>(ride: &Record<'a>) -> Option<&'a str> {
    ride.name().filter(|name| !is_timestamp(name))
}

pub fn start_town(ride: &Record) -> Option<&'static str> {
    town_name(Journey::of(ride)?.start)
}

/// The town at the point that is farthest from the start.
pub fn farthest_town(ride: &Record) -> Option<&'static str> {
    town_name(Journey::of(ride)?.farthest)
}

fn town_name(position: LatLon) -> Option<&'static str> {
    town_at(position).map(|town| town.name.as_str())
}

/// `Virtual ride` for `virtual-ride`.
fn sport(ride: &Record) -> String {
    let words = ride.counted_sport().as_str().replace('-', " ").replace("e bike", "e-bike");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

struct Journey {
    start: LatLon,
    farthest: LatLon,
    end: LatLon,
}

impl Journey {
    /// `None` if the ride has no real positions.
    fn of(ride: &Record) -> Option<Self> {
        let (start, end) = ride.figures().ends.filter(|_| !ride.is_virtual())?;
        Some(Self { start, farthest: ride.figures().farthest.unwrap_or(start), end })
    }

    fn in_words(self) -> Option<String> {
        let (out_m, apart_m) =
            (distance(self.start, self.farthest), distance(self.start, self.end));
        let [start, farthest, end] = [self.start, self.farthest, self.end].map(town_name);
        let turn = farthest.filter(|_| farthest != start);
        if apart_m <= out_m * BACK_SHARE || (start.is_some() && start == end) {
            return match (start, turn) {
                (Some(start), Some(turn)) => Some(format!("{start} to {turn} and back")),
                (Some(start), None) if farthest.is_none() => Some(format!("From {start} and back")),
                (Some(start), None) => Some(format!("Around {start}")),
                (None, Some(turn)) => Some(format!("To {turn} and back")),
                (None, None) => None,
            };
        }
        let ends = match (start, end) {
            (Some(start), Some(end)) => format!("{start} to {end}"),
            (Some(start), None) => format!("From {start}"),
            (None, Some(end)) => format!("To {end}"),
            (None, None) => return None,
        };
        match turn {
            Some(turn) if farthest != end && out_m > apart_m * DETOUR_TIMES => {
                Some(format!("{ends} via {turn}"))
            }
            _ => Some(ends),
        }
    }
}

/// Whether a name says no more than when the ride was, as the names that devices give do.
fn is_timestamp(name: &str) -> bool {
    let numbers = || name.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
    let digits: usize = numbers().map(str::len).sum();
    if digits < 5 {
        return false;
    }
    let is_year =
        |number: &str| number.len() >= 4 && (number.starts_with("19") || number.starts_with("20"));
    let is_short_date = numbers().count() >= 3 && numbers().all(|number| number.len() <= 2);
    let mut words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_date = digits >= 10 || numbers().any(is_year) || is_short_date;
    is_date && words.all(|word| is_timestamp_word(word, name))
}

fn is_timestamp_word(word: &str, name: &str) -> bool {
    // Garmin shortens the month in the rider's own language: `02-MRT-12 19:53:30`.
    let is_foreign_month =
        word.chars().count() == 3 && name.contains(':') && name.contains(&format!("-{word}-"));
    is_foreign_month
        || word.parse::<Month>().is_ok()
        || word.parse::<Weekday>().is_ok()
        || TIMESTAMP_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    // As GeoNames has them.
    const BOURNE: LatLon = LatLon::new(52.7667, -0.3833);
    const SPALDING: LatLon = LatLon::new(52.7871, -0.1514);
    const BOSTON: LatLon = LatLon::new(52.9763, -0.0266);
    const NORTH_SEA: LatLon = LatLon::new(55.0, 3.0);

    #[test]
    fn a_journey_is_called_after_its_towns() {
        let edge_of_spalding = LatLon::new(52.79, -0.14);
        for ([start, farthest, end], words) in [
            ([BOURNE, SPALDING, BOURNE], Some("Bourne to Spalding and back")),
            ([BOURNE, BOSTON, BOSTON], Some("Bourne to Boston")),
            ([BOURNE, BOSTON, SPALDING], Some("Bourne to Spalding via Boston")),
            ([SPALDING, edge_of_spalding, edge_of_spalding], Some("Around Spalding")),
            ([BOSTON, NORTH_SEA, NORTH_SEA], Some("From Boston")),
            ([NORTH_SEA, BOSTON, NORTH_SEA], Some("To Boston and back")),
            ([BOSTON, NORTH_SEA, BOSTON], Some("From Boston and back")),
            ([NORTH_SEA; 3], None),
        ] {
            assert_eq!(Journey { start, farthest, end }.in_words().as_deref(), words);
        }
    }

    #[test]
    fn a_timestamp_is_not_a_name() {
        for name in [
            "2013-07-06T14:59:00Z",
            "2019-05-01 06:31:11 Day",
            "2014-05-06_132925",
            "20190615",
            "04/24/22",
            "02-MRT-12 19:53:30",
            "Sat 15 June 2019, 8:32 am",
            "Current Track: 15 JUN 2019 08:32",
            "1560587520",
        ] {
            assert!(is_timestamp(name), "{name}");
        }
        for name in [
            "PBP 2019-08-18",
            "200",
            "2019",
            "Day 12",
            "200/300/400",
            "May 2019",
            "2019年6月の富士山",
        ] {
            assert!(!is_timestamp(name), "{name}");
        }
    }
}
