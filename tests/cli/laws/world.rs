//! A few true outings drawn at random, and the sources that tell of each.

use super::outing::{DAY, HOUR, JANUARY_9, Outing, utc};
use super::rider::start_of;
use super::sources::{Row, Source, TCX, Tcx, gpx_of};
use fastrand::Rng;
use serde_json::Value;
use std::collections::BTreeSet;

/// The share by which a service's distance may differ from the truth.
pub const ROW_ERROR: f64 = 0.02;
/// A service's start may be this many seconds from the truth, and its length likewise.
const ROW_SLACK_S: i64 = 30;
const STOCK_NAMES: [&str; 3] = ["Morning Ride", "Lunch Ride", "Afternoon Ride"];

type Export = fn(&Row) -> Source;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// It recorded the whole outing.
    Computer,
    Watch,
    /// The computer's track with fewer points, and its clock out by whole hours.
    ShiftedCopy,
    /// A service's row with no track.
    Row,
}

/// One source, and which outing it tells of.
pub struct Account {
    pub outing: usize,
    pub kind: Kind,
    pub source: Source,
}

pub struct World {
    /// In order: a ride out and the ride home, a ride on another day, and one that has only rows.
    pub outings: [Outing; 4],
    pub accounts: Vec<Account>,
    /// What each account says, for the story.
    pub description: String,
}

impl World {
    pub fn draw(random: &mut Rng) -> Self {
        let mut outing = |start: i64, from| Outing {
            start: start + random.i64(10..40) * 60,
            minutes: random.i64(50..=80),
            from,
            bearing: random.f64() * 360.0,
            metres_a_minute: f64::from(random.u32(300..500)),
        };
        let out = outing(JANUARY_9, (52.6, -1.4));
        let home = outing(out.end(), out.position_at(out.end()));
        let [alone, unrecorded] = [2, 4].map(|days| outing(JANUARY_9 + days * DAY, out.from));
        let outings = [out, home, alone, unrecorded];
        let mut world = Self { outings, accounts: Vec::new(), description: String::new() };
        for (number, outing) in outings.iter().enumerate() {
            let (start, minutes, metres) = (utc(outing.start), outing.minutes, outing.metres());
            world.description += &format!("outing {number}: {start}, {minutes} min, {metres} m\n");
            if number < 3 {
                world.draw_recordings(number, random);
            }
            world.draw_rows(number, if number < 3 { 0.4 } else { 0.8 }, random);
        }
        world
    }

    fn add(&mut self, outing: usize, kind: Kind, source: Source, detail: &str) {
        self.description += &format!("  {} {detail}\n", source.path);
        self.accounts.push(Account { outing, kind, source });
    }

    fn draw_recordings(&mut self, number: usize, random: &mut Rng) {
        let outing = self.outings[number];
        let missed = random.i64(outing.minutes / 8..=outing.minutes * 2 / 5);
        let (from, to) = match random.u8(..5) {
            0 => (0, outing.minutes),
            1 | 2 => (missed, outing.minutes),
            _ => (0, outing.minutes - missed),
        };
        let file =
            |device, extension, text| Source::file(&format!("{device}-{number}.{extension}"), text);
        let computer = match random.bool() {
            true => file("computer", "gpx", gpx_of(&outing, &name("Computer", number, random), 30)),
            false => file("computer", "tcx", TCX.of(&outing)),
        };
        self.add(number, Kind::Computer, computer, "");
        let (worn, richer) = (outing.part(from, to), Tcx { has_heart_rate: true, ..TCX });
        let watch = match random.u8(..5) {
            0 | 1 => Some(file("richer-watch", "tcx", richer.of(&worn))),
            2 | 3 => Some(file("watch", "gpx", gpx_of(&worn, &name("Watch", number, random), 60))),
            _ => None,
        };
        if let Some(watch) = watch {
            self.add(number, Kind::Watch, watch, &format!("from minute {from} to {to}"));
        }
        // On a day of two outings, a copy of one could fall on the other.
        if number == 2 && random.u8(..3) > 0 {
            let hours = random.choice([-5, -2, 1, 3]).unwrap();
            let copy = file("copy", "gpx", gpx_of(&outing.later_by(hours * HOUR), "", 60));
            self.add(number, Kind::ShiftedCopy, copy, &format!("{hours} h out"));
        }
    }

    fn draw_rows(&mut self, number: usize, chance: f64, random: &mut Rng) {
        let services: [(&str, Export); 4] = [
            ("Strava", Row::on_strava),
            ("Garmin", Row::on_garmin),
            ("Runkeeper", Row::on_runkeeper),
            ("Apple", Row::on_apple_health),
        ];
        for (service, export) in services {
            let mut row = Row::of(&self.outings[number], &name(service, number, random));
            row.id = number as i64;
            row.start += random.i64(-ROW_SLACK_S..=ROW_SLACK_S);
            row.seconds += random.i64(-ROW_SLACK_S..=ROW_SLACK_S);
            row.metres = (row.metres * (1.0 + ROW_ERROR * (2.0 * random.f64() - 1.0))).round();
            if random.f64() < chance {
                self.add(number, Kind::Row, export(&row), &format!("{row:?}"));
            }
        }
    }

    /// Every account, shuffled and dealt into batches of one to four.
    pub fn batches(&self, random: &mut Rng) -> Vec<Vec<&Account>> {
        let (mut left, mut batches) = (Vec::from_iter(&self.accounts), Vec::new());
        random.shuffle(&mut left);
        while !left.is_empty() {
            batches.push(left.split_off(left.len().saturating_sub(random.usize(1..=4))));
        }
        batches
    }

    /// The outing that a listed ride starts within, or else nearest to.
    pub fn outing_of(&self, ride: &Value) -> usize {
        let start = start_of(ride);
        let apart = |outing: &Outing| (outing.start - start).max(start - outing.end());
        (0..self.outings.len()).min_by_key(|number| apart(&self.outings[*number])).unwrap()
    }

    /// An import may find that two rides are one, but it gives no ride another id.
    #[track_caller]
    pub fn assert_ids_are_kept(&self, before: &[Value], after: &[Value]) {
        for outing in 0..self.outings.len() {
            let [old, new] = [before, after].map(|rides| {
                let own = rides.iter().filter(|ride| self.outing_of(ride) == outing);
                BTreeSet::from_iter(own.map(|ride| ride["id"].as_str().unwrap()))
            });
            let kept = old.intersection(&new).count();
            assert_eq!(kept, old.len().min(new.len()), "the ids {old:?} became {new:?}");
        }
    }
}

fn name(author: &str, outing: usize, random: &mut Rng) -> String {
    match STOCK_NAMES.get(random.usize(..3 * STOCK_NAMES.len())) {
        Some(stock) => (*stock).to_owned(),
        None => format!("Lanes {outing} by {author}"),
    }
}

pub fn sources<'a>(accounts: &[&'a Account]) -> Vec<&'a Source> {
    accounts.iter().map(|account| &account.source).collect()
}
