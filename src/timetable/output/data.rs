//! The timetable as CSV and JSON, in metres and seconds.

use crate::model::time::with_offset;
use crate::model::units::to_places;
use crate::sys::escape::spreadsheet_safe;
use crate::timetable::habits::Habits;
use crate::timetable::schedule::{Due, Schedule, Timetable, clock};
use crate::timetable::sun::Daylight;
use anyhow::Result;
use chrono::NaiveDate;
use serde::Serialize;

#[derive(Serialize)]
struct TimetableJson<'a> {
    name: &'a str,
    distance_m: f64,
    date: Option<NaiveDate>,
    timezone: Option<&'static str>,
    sun: Vec<SunJson>,
    schedules: Vec<ScheduleJson>,
    waypoints: Vec<WaypointJson<'a>>,
    pace: &'static str,
    learned_from: Option<HabitsJson>,
}

#[derive(Serialize)]
struct HabitsJson {
    rides: usize,
    rides_with_heights: usize,
    distance_m: f64,
    longest_m: f64,
    first: NaiveDate,
    last: NaiveDate,
    level_kmh: f64,
    stopped_s_per_hour: f64,
}

#[derive(Serialize)]
struct SunJson {
    date: NaiveDate,
    sunrise: Option<String>,
    sunset: Option<String>,
}

#[derive(Serialize)]
struct ScheduleJson {
    start: String,
    speed_kmh: f64,
    elapsed_s: f64,
    moving_s: f64,
}

#[derive(Serialize)]
struct WaypointJson<'a> {
    name: &'a str,
    way: &'static str,
    leg_m: f64,
    total_m: f64,
    rest_s: f64,
    lat: Option<f64>,
    lon: Option<f64>,
    /// One for each schedule.
    times: Vec<DueJson>,
}

#[derive(Serialize)]
struct DueJson {
    due: String,
    day: i64,
    elapsed_s: f64,
    at: Option<String>,
    dark: Option<bool>,
    earliest: Option<String>,
    latest: Option<String>,
    earliest_s: Option<f64>,
    latest_s: Option<f64>,
}

pub fn to_json(timetable: &Timetable) -> impl Serialize {
    let sun = |day: &Daylight| SunJson {
        date: day.date,
        sunrise: day.sunrise().map(clock),
        sunset: day.sunset().map(clock),
    };
    let summary = |schedule: &Schedule| ScheduleJson {
        start: schedule.start().clock(),
        speed_kmh: to_places(schedule.speed_kmh, 6),
        elapsed_s: to_places(schedule.finish().elapsed_s, 1),
        moving_s: to_places(schedule.moving_s, 1),
    };
    let learned = |habits: &Habits| HabitsJson {
        rides: habits.evidence.rides,
        rides_with_heights: habits.evidence.rides_with_heights,
        distance_m: to_places(habits.evidence.distance_m, 1),
        longest_m: to_places(habits.evidence.longest_m, 1),
        first: habits.evidence.first,
        last: habits.evidence.last,
        level_kmh: to_places(habits.speed_kmh(0.0), 2),
        stopped_s_per_hour: to_places(habits.stopping * 3600.0, 1),
    };
    let waypoints = rows(timetable);
    TimetableJson {
        name: &timetable.title,
        distance_m: waypoints.last().map_or(0.0, |finish| finish.total_m),
        date: timetable.calendar.as_ref().map(|calendar| calendar.date),
        timezone: timetable.calendar.as_ref().map(|calendar| calendar.zone.name()),
        sun: timetable.days.iter().map(sun).collect(),
        schedules: timetable.schedules.iter().map(summary).collect(),
        waypoints,
        pace: timetable.pace.name(),
        learned_from: timetable.pace.habits().map(learned),
    }
}

pub fn to_csv(timetable: &Timetable) -> Result<String> {
    let mut time_fields = vec!["due", "day"];
    if timetable.calendar.is_some() {
        time_fields.push("dark");
    }
    if timetable.pace.habits().is_some() {
        time_fields.extend(["earliest", "latest"]);
    }
    let mut header = ["name", "way", "leg_m", "total_m", "rest_s"].map(String::from).to_vec();
    for schedule in &timetable.schedules {
        let suffix = match timetable.schedules.len() {
            1 => String::new(),
            _ if !timetable.pace.has_chosen_speed() => {
                schedule.start().at.format("_%H%M").to_string()
            }
            _ => format!(
                "_{}_{}kmh",
                schedule.start().at.format("%H%M"),
                to_places(schedule.speed_kmh, 6)
            ),
        };
        header.extend(time_fields.iter().map(|field| format!("{field}{suffix}")));
    }
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(header)?;
    for row in rows(timetable) {
        let mut record = vec![spreadsheet_safe(row.name).into_owned(), row.way.to_owned()];
        record.extend([row.leg_m, row.total_m, row.rest_s].map(|figure| figure.to_string()));
        for time in row.times {
            record.extend([time.due, time.day.to_string()]);
            record.extend(time.dark.map(|dark| dark.to_string()));
            record.extend(time.earliest.into_iter().chain(time.latest));
        }
        csv.write_record(record)?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

fn rows(timetable: &Timetable) -> Vec<WaypointJson<'_>> {
    let time = |due: &Due| DueJson {
        due: due.clock(),
        day: due.day,
        elapsed_s: to_places(due.elapsed_s, 1),
        at: timetable.calendar.as_ref().map(|_| with_offset(due.at)),
        dark: due.is_dark(),
        earliest: due.range.map(|[earliest, _]| clock(earliest.at)),
        latest: due.range.map(|[_, latest]| clock(latest.at)),
        earliest_s: due.range.map(|[earliest, _]| to_places(earliest.elapsed_s, 1)),
        latest_s: due.range.map(|[_, latest]| to_places(latest.elapsed_s, 1)),
    };
    let course = &timetable.course;
    let rows = course.waypoints.iter().zip(course.totals_m()).enumerate().map(
        |(index, (waypoint, total_m))| WaypointJson {
            name: &waypoint.name,
            way: if course.is_on_the_way_back(index) { "back" } else { "out" },
            leg_m: to_places(waypoint.leg_m, 1),
            total_m: to_places(total_m, 1),
            rest_s: to_places(waypoint.rest_s, 1),
            lat: waypoint.position.map(|position| to_places(position.lat, 7)),
            lon: waypoint.position.map(|position| to_places(position.lon, 7)),
            times: timetable.schedules.iter().map(|schedule| time(&schedule.due[index])).collect(),
        },
    );
    rows.collect()
}
