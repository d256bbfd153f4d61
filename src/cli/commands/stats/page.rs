//! The statistics laid out for people.

use crate::cli::output::bold;
use crate::cli::table::{Align, Table};
use crate::model::units::{Units, hours_and_minutes};
use crate::model::wording::counted;
use crate::query::Key;
use crate::report::stats::{
    Best, Eddington, Group, Records, SpanOfDays, Stats, Target, Totals, YearsToDate,
};
use crate::report::wording::{day, speed, stopwatch, total};
use std::cmp::Ordering;

const BAR_CELLS: f64 = 16.0;

/// How much is shown. Each has all that the one before it has.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Extent {
    Table,
    Records,
    Everything,
}

pub fn render(stats: &Stats, extent: Extent, units: Units) -> String {
    let (has_rides, is_whole) = (stats.total.count > 0, extent == Extent::Everything);
    let table = if stats.by == Key::Regular { regular_routes } else { groups };
    let sections = [
        has_rides.then(|| table(stats, units)),
        (!stats.apart.is_empty()).then(|| apart(&stats.apart, units)),
        (!has_rides).then(|| "None is outdoor cycling: --sport chooses what counts.\n".to_owned()),
        years_to_date(&stats.years_to_date, units).filter(|_| is_whole),
        records(&stats.records, units).filter(|_| extent >= Extent::Records),
        stats.records.day.as_ref().filter(|_| is_whole).map(|_| eddington(&stats.eddington, units)),
        stats.target.as_ref().map(|it| target(it, units)),
    ];
    sections.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// A bar is drawn for each row's distance, on a scale that `longest_m` fills.
struct TotalsTable {
    table: Table,
    units: Units,
    longest_m: f64,
    shows_new_road: bool,
}

impl TotalsTable {
    fn new<'a>(heading: &str, barred: impl Iterator<Item = &'a Totals>, units: Units) -> Self {
        let barred: Vec<_> = barred.collect();
        let shows_new_road = barred.iter().any(|totals| totals.new_road_m > 0.0);
        let figures = ["count", "distance", "time", "speed", "climb"].into_iter();
        let figures = figures.chain(shows_new_road.then_some("new road"));
        let figures = figures.map(|name| (name, Align::Right));
        let columns =
            [(heading, Align::Text)].into_iter().chain(figures).chain([("", Align::Left)]);
        let longest_m = barred.iter().map(|totals| totals.distance_m).fold(0.0, f64::max);
        Self { table: Table::new(columns), units, longest_m, shows_new_road }
    }

    fn row(&mut self, label: &str, totals: &Totals, is_barred: bool) {
        if totals.count == 0 {
            return self.table.row([label, "0"]);
        }
        let mut cells = vec![
            label.to_owned(),
            totals.count.to_string(),
            total(self.units.distance_unit(), totals.distance_m),
            hours_and_minutes(totals.active_s),
            totals.speed_m_per_s.map(|value| speed(self.units, value)).unwrap_or_default(),
            total(self.units.height_unit(), totals.climb_m),
        ];
        if self.shows_new_road {
            cells.push(total(self.units.distance_unit(), totals.new_road_m));
        }
        if is_barred {
            cells.push(bar(totals.distance_m / self.longest_m));
        }
        self.table.row(cells);
    }
}

fn bar(share: f64) -> String {
    let eighths = (share * BAR_CELLS * 8.0).ceil() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

fn groups(stats: &Stats, units: Units) -> String {
    let heading = format!("{:?}", stats.by).to_lowercase();
    let keyless = if stats.by.is_period() { "undated" } else { "(none)" };
    // Most rides are on no trip, and their bar would dwarf the others.
    let is_barred = |key: &Option<String>| key.is_some() || stats.by != Key::Trip;
    let barred = stats.groups.iter().filter(|group| is_barred(&group.key));
    let mut rows = TotalsTable::new(&heading, barred.map(|group| &group.totals), units);
    for Group { key, totals, .. } in &stats.groups {
        rows.row(key.as_deref().unwrap_or(keyless), totals, is_barred(key));
    }
    if stats.groups.len() > 1 {
        rows.row("total", &stats.total, false);
    }
    let mut text = rows.table.render();
    if rows.shows_new_road {
        let distinct = total(units.distance_unit(), stats.distinct_road_m);
        text += &format!("You have ridden {distinct} of distinct road in all.\n");
    }
    let Totals { count, distance_m, .. } = stats.in_doubt;
    if count > 0 {
        let (rides, distance) = (counted(count, "ride"), total(units.distance_unit(), distance_m));
        text += &format!("In doubt: {rides} and {distance} of these. `rides doctor` says why.\n");
    }
    text
}

fn regular_routes(stats: &Stats, units: Units) -> String {
    let figures = ["count", "usual distance", "best", "usual", "speed"];
    let figures = figures.map(|heading| (heading, Align::Right));
    let mut table = Table::new([("regular route", Align::Text)].into_iter().chain(figures));
    let mut others = 0;
    for Group { key, totals, times } in &stats.groups {
        let Some((name, times)) = key.as_ref().zip(times.as_ref()) else {
            others = totals.count;
            continue;
        };
        let cells = [
            Some(name.clone()),
            Some(totals.count.to_string()),
            times.usual_distance_m.map(|metres| units.distance(metres)),
            times.best_s.map(stopwatch),
            times.usual_s.map(stopwatch),
            totals.speed_m_per_s.map(|value| speed(units, value)),
        ];
        table.row(cells.map(Option::unwrap_or_default));
    }
    match (others, stats.total.count - others) {
        (_, 0) => "None is on a regular route, which takes three rides.\n".to_owned(),
        (0, _) => table.render(),
        _ => table.render() + &format!("On no regular route: {}.\n", counted(others, "ride")),
    }
}

fn target(target: &Target, units: Units) -> String {
    let Target { date, distance_m, ridden_m, ahead_m, left_m, days_left, per_week_m } = *target;
    let far = |metres| total(units.distance_unit(), metres);
    let side = if ahead_m < 0.0 { "behind" } else { "ahead" };
    let outlook = match per_week_m {
        _ if left_m == 0.0 => "You have reached it.".to_owned(),
        None => format!("The year ended {} short.", far(left_m)),
        Some(_) if days_left < 7 => {
            format!("{} to go in {}.", far(left_m), counted(days_left as usize, "day"))
        }
        Some(metres) => format!("{} to go: {} a week.", far(left_m), far(metres)),
    };
    let heading = bold(&format!("Target: {} in {}", far(distance_m), date.format("%Y")));
    let day = date.format("%-d %b");
    format!("{heading}\n{} by {day} is {} {side}. {outlook}\n", far(ridden_m), far(ahead_m))
}

fn apart(sports: &[Group], units: Units) -> String {
    let mut rows = TotalsTable::new("not counted", [].into_iter(), units);
    for Group { key, totals, .. } in sports {
        rows.row(key.as_deref().unwrap_or_default(), totals, false);
    }
    rows.table.render()
}

fn years_to_date(race: &YearsToDate, units: Units) -> Option<String> {
    if race.years.len() < 2 || race.years.iter().all(|year| year.totals.count == 0) {
        return None;
    }
    let heading = race.date.format("to %-d %b").to_string();
    let mut rows = TotalsTable::new(&heading, race.years.iter().map(|year| &year.totals), units);
    for year in &race.years {
        rows.row(&year.year.to_string(), &year.totals, true);
    }
    let verdict = race.lead().map(|(rival, lead_m)| {
        let (year, margin) = (race.date.format("%Y"), total(units.distance_unit(), lead_m));
        match lead_m.total_cmp(&0.0) {
            Ordering::Greater => {
                format!("{year} is {margin} ahead of {rival}, your previous best to this date.\n")
            }
            Ordering::Equal => format!("{year} is level with {rival}, your best to this date.\n"),
            Ordering::Less => {
                format!("{year} is {margin} behind {rival}, your best to this date.\n")
            }
        }
    });
    Some(rows.table.render() + &verdict.unwrap_or_default())
}

fn records(records: &Records, units: Units) -> Option<String> {
    let ride = |label: &str, best: &Option<Best>, figure: &dyn Fn(f64) -> String| {
        let Best { value, ride } = best.as_ref()?;
        Some([label.to_owned(), figure(*value), day(ride.start), ride.caption.to_string()])
    };
    let period =
        |label: &str, span: Option<&SpanOfDays>, figure: &dyn Fn(&SpanOfDays) -> String| {
            let SpanOfDays { first_day, last_day, .. } = span?;
            let until = if last_day > first_day { format!("to {last_day}") } else { String::new() };
            Some([label.to_owned(), figure(span?), first_day.format("%a %F").to_string(), until])
        };
    let distance = |span: &SpanOfDays| units.distance(span.distance_m);
    let streak = records.streak.as_ref().filter(|streak| streak.days_ridden > 1);
    let rows = [
        ride("farthest", &records.distance_m, &|metres| units.distance(metres)),
        ride("most climb", &records.climb_m, &|metres| total(units.height_unit(), metres)),
        ride("longest moving", &records.moving_s, &hours_and_minutes),
        ride("fastest", &records.speed_m_per_s, &|value| speed(units, value)),
        period("biggest day", records.day.as_ref(), &distance),
        period("biggest week", records.week.as_ref(), &distance),
        period("biggest month", records.month.as_ref(), &distance),
        period("longest streak", streak, &|span| counted(span.days_ridden, "day")),
    ];
    let why = "A greater figure sets no record unless its own timed track bears it out.\n";
    let why = records.passes_over_a_ride.then_some(why);
    if rows.iter().all(Option::is_none) {
        return why.map(str::to_owned);
    }
    let mut table = Table::new([
        ("records", Align::Left),
        ("", Align::Right),
        ("", Align::Left),
        ("", Align::Text),
    ]);
    rows.into_iter().flatten().for_each(|row| table.row(row));
    Some(table.render() + why.unwrap_or_default())
}

fn eddington(eddington: &Eddington, units: Units) -> String {
    let mut standings = [(&eddington.km, "km"), (&eddington.mi, "mi")];
    if units.is_miles() {
        standings.reverse();
    }
    let lines = standings.map(|(standing, unit)| {
        let (number, days) = (standing.number, counted(standing.days_to_next, "more day"));
        format!("{number} in {unit}; {0} needs {days} of at least {0} {unit}\n", number + 1)
    });
    format!("{}\n{}", bold("Eddington number"), lines.concat())
}
