//! The timetable as people read it.

use crate::model::units::{Units, hours_and_minutes, to_places};
use crate::timetable::schedule::{Due, Schedule, Timetable, clock};
use crate::timetable::sun::Daylight;

/// Names come first, then `figures` columns of numbers, then a column for each schedule.
pub struct Grid {
    pub headings: Vec<String>,
    pub figures: usize,
    pub rows: Vec<Vec<String>>,
}

pub fn to_grid(timetable: &Timetable, units: Units) -> Grid {
    let unit = units.distance_unit();
    let has_rests = timetable.has_rests();
    let mut headings = vec![
        "Waypoint".to_owned(),
        format!("Leg {}", unit.symbol),
        format!("Total {}", unit.symbol),
    ];
    headings.extend(has_rests.then(|| "Rest".to_owned()));
    let figures = headings.len() - 1;
    headings.extend(timetable.schedules.iter().map(|schedule| heading(schedule, units)));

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
    Grid { headings, figures, rows: rows.collect() }
}

/// `16 km/h`. The first row gives the start.
fn heading(schedule: &Schedule, units: Units) -> String {
    let speed = schedule.speed_kmh * 1000.0 / units.distance_unit().metres;
    format!("{} {}", to_places(speed, 2), units.speed_symbol())
}

/// `09:44`, `01:15 +1d` or `01:15 +1d dark`
fn due(due: &Due) -> String {
    let dark = if due.is_dark() == Some(true) { " dark" } else { "" };
    format!("{}{dark}", clock_and_day(due))
}

fn clock_and_day(due: &Due) -> String {
    match due.day {
        0 => due.clock(),
        day => format!("{} +{day}d", due.clock()),
    }
}

/// Lines to go under the table: each day's sunrise and sunset.
pub fn notes(timetable: &Timetable) -> Vec<String> {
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
    let mut notes: Vec<String> = timetable.days.iter().map(line).collect();
    if timetable.clocks_change() {
        notes.push("The clocks change during this ride, and the times follow them.".to_owned());
    }
    notes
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
