//! The timetable as people read it.

use crate::model::units::{Units, hours_and_minutes, to_places};
use crate::model::wording::counted;
use crate::timetable::Pace;
use crate::timetable::habits::Habits;
use crate::timetable::schedule::{Due, Schedule, Timetable, clock};
use crate::timetable::sun::Daylight;

/// Names come first, then `figures` columns of numbers, then a column for each schedule.
pub struct Cells {
    pub headings: Vec<String>,
    pub figures: usize,
    pub rows: Vec<Vec<String>>,
}

pub fn to_grid(timetable: &Timetable, units: Units) -> Cells {
    let unit = units.distance_unit();
    let has_rests = timetable.has_rests();
    let mut headings = vec![
        "Waypoint".to_owned(),
        format!("Leg {}", unit.symbol),
        format!("Total {}", unit.symbol),
    ];
    headings.extend(has_rests.then(|| "Rest".to_owned()));
    let figures = headings.len() - 1;
    headings.extend(
        timetable.schedules.iter().map(|schedule| heading(schedule, &timetable.pace, units)),
    );

    let distance = |metres: f64| format!("{:.2}", metres / unit.metres);
    let course = &timetable.course;
    let rows = course.waypoints.iter().zip(course.totals_m()).enumerate().map(
        |(index, (waypoint, total_m))| {
            let leg = if index == 0 { String::new() } else { distance(waypoint.leg_m) };
            let mut row = vec![waypoint.name.clone(), leg, distance(total_m)];
            if has_rests {
                row.push(if waypoint.rest_s > 0.0 {
                    hours_and_minutes(waypoint.rest_s)
                } else {
                    String::new()
                });
            }
            row.extend(timetable.schedules.iter().map(|schedule| due(&schedule.due[index])));
            row
        },
    );
    Cells { headings, figures, rows: rows.collect() }
}

/// `16 km/h`. The first row gives the start.
fn heading(schedule: &Schedule, pace: &Pace, units: Units) -> String {
    match pace {
        Pace::Even | Pace::Hills => speed(schedule.speed_kmh, 2, units),
        Pace::Ridden { .. } => speed(schedule.speed_kmh, 1, units),
        Pace::Mine(_) => speed(schedule.speed_kmh, 1, units) + " (likely)",
    }
}

fn speed(kmh: f64, places: i32, units: Units) -> String {
    let speed = kmh * 1000.0 / units.distance_unit().metres;
    format!("{} {}", to_places(speed, places), units.speed_symbol())
}

/// `09:44`, `09:44 (09:31-10:05)` or `01:15 +1d dark`
fn due(due: &Due) -> String {
    let range = match due.range {
        Some([earliest, latest]) if due.elapsed_s > 0.0 => {
            format!(" ({}-{})", clock(earliest.at), clock(latest.at))
        }
        _ => String::new(),
    };
    let dark = if due.is_dark() == Some(true) { " dark" } else { "" };
    format!("{}{range}{dark}", clock_and_day(due))
}

fn clock_and_day(due: &Due) -> String {
    match due.day {
        0 => due.clock(),
        day => format!("{} +{day}d", due.clock()),
    }
}

/// Lines to go under the table.
pub fn notes(timetable: &Timetable, units: Units) -> Vec<String> {
    let mut notes = [pace_notes(timetable, units), sun_notes(timetable)].concat();
    if timetable.clocks_change() {
        notes.push("The clocks change during this ride, and the times follow them.".to_owned());
    }
    notes
}

/// Where the times come from, unless it is one even speed.
pub fn pace_notes(timetable: &Timetable, units: Units) -> Vec<String> {
    let schedule = &timetable.schedules[0];
    let stopped_s = schedule.moving_s / timetable.pace.moving_share() - schedule.moving_s;
    let (moving, stopped) = (hours_and_minutes(schedule.moving_s), hours_and_minutes(stopped_s));
    let rests = if timetable.has_rests() { ", and the rests on top" } else { "" };
    match &timetable.pace {
        Pace::Even => Vec::new(),
        Pace::Hills => vec!["The speed is overall: slower uphill, and faster down.".to_owned()],
        Pace::Ridden { .. } => {
            vec![format!("As ridden: {moving} moving and {stopped} stopped{rests}.")]
        }
        Pace::Mine(habits) => vec![
            format!("Learned from {}.", evidence(habits, units)),
            speeds_by_gradient(habits, units),
            format!("Expect {moving} moving, with {stopped} of stops spread along the way{rests}."),
            "About four rides in five arrive within the likely range.".to_owned(),
        ],
    }
}

/// The rides that the pace was learned from: `50 rides (2310.4 km) from 2024-05-03 to 2025-12-21`.
pub fn learned_from(timetable: &Timetable, units: Units) -> Option<String> {
    Some(evidence(timetable.pace.habits()?, units))
}

fn evidence(Habits { evidence, .. }: &Habits, units: Units) -> String {
    let (rides, distance) = (counted(evidence.rides, "ride"), units.distance(evidence.distance_m));
    format!("{rides} ({distance}) from {} to {}", evidence.first, evidence.last)
}

fn speeds_by_gradient(habits: &Habits, units: Units) -> String {
    let [level, up, down] =
        [0.0, 0.05, -0.05].map(|gradient| speed(habits.speed_kmh(gradient), 1, units));
    if habits.evidence.rides_with_heights == 0 {
        return format!("You ride at {level}.");
    }
    format!("You ride at {level} on the level, {up} up a 5% hill and {down} down it.")
}

/// Each day's sunrise and sunset.
pub fn sun_notes(timetable: &Timetable) -> Vec<String> {
    let Some(calendar) = &timetable.calendar else {
        return Vec::new();
    };
    let line = |day: &Daylight| {
        format!(
            "{} at {}: {} ({})",
            day.date.format("%a %-d %b %Y"),
            calendar.place_name,
            sun(day),
            calendar.zone
        )
    };
    timetable.days.iter().map(line).collect()
}

fn sun(day: &Daylight) -> String {
    match (day.sunrise().map(clock), day.sunset().map(clock)) {
        (Some(rise), Some(set)) => format!("sunrise {rise}, sunset {set}"),
        (Some(rise), None) => format!("sunrise {rise}, no sunset"),
        (None, Some(set)) => format!("no sunrise, sunset {set}"),
        (None, None) if day.light_at_midnight => "the sun does not set".to_owned(),
        (None, None) => "the sun does not rise".to_owned(),
    }
}
