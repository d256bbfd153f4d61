//! Where the rider lived at each time of life, by where their rides start.

use crate::geo::{Circle, LatLon};
use chrono::{Datelike, NaiveDate};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// Starts this close to an earlier one are from the same place.
const SAME_PLACE_M: f64 = 20_000.0;
/// A week's homes are judged from so many weeks on each side of it.
const WEEKS_AROUND: i32 = 26;
/// Any place besides the first is a home too if rides start there in this many weeks, and in a
/// third as many as at the first. So both homes count around a move, and a fortnight's hotel does not.
const FEWEST_WEEKS: usize = 5;

/// The homes in each week that has a ride, the chief one first.
pub struct Homes(BTreeMap<i32, Vec<LatLon>>);

fn week_of(day: NaiveDate) -> i32 {
    (day.num_days_from_ce() - 1).div_euclid(7)
}

impl Homes {
    pub fn of(starts: impl Iterator<Item = (NaiveDate, LatLon)>) -> Self {
        let mut places: Vec<Circle> = Vec::new();
        let mut days: BTreeMap<(i32, usize), BTreeSet<NaiveDate>> = BTreeMap::new();
        for (day, start) in starts {
            let place =
                places.iter().position(|place| place.contains(start)).unwrap_or_else(|| {
                    places.push(Circle::new(start, SAME_PLACE_M));
                    places.len() - 1
                });
            days.entry((week_of(day), place)).or_default().insert(day);
        }
        let homes_in = |week: i32| {
            let mut uses: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
            let around = (week - WEEKS_AROUND, 0)..(week + WEEKS_AROUND + 1, 0);
            for ((_, place), days) in days.range(around) {
                let (week_count, day_count) = uses.entry(*place).or_default();
                (*week_count, *day_count) = (*week_count + 1, *day_count + days.len());
            }
            let mut uses = Vec::from_iter(uses);
            uses.sort_by_key(|(_, counts)| Reverse(*counts));
            let fewest = FEWEST_WEEKS.max(uses[0].1.0 / 3);
            let homes = 1 + uses[1..].iter().filter(|(_, (weeks, _))| *weeks >= fewest).count();
            (week, uses[..homes].iter().map(|(place, _)| places[*place].centre).collect())
        };
        let weeks: BTreeSet<i32> = days.keys().map(|(week, _)| *week).collect();
        Self(weeks.into_iter().map(homes_in).collect())
    }

    pub fn on(&self, day: NaiveDate) -> &[LatLon] {
        self.0.get(&week_of(day)).map_or(&[], Vec::as_slice)
    }
}
