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
    kind: &'static str,
    actual_s: Option<f64>,
    actual_stopped_s: Option<f64>,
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
    opens: Option<String>,
    closes: Option<String>,
    opens_s: Option<f64>,
    closes_s: Option<f64>,
    in_hand_s: Option<f64>,
    leave_by_s: Option<f64>,
    ahead_s: Option<f64>,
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
    if timetable.limits.is_some() {
        time_fields.extend(["opens", "closes", "in_hand_s"]);
    }
    if timetable.ridden.is_some() {
        time_fields.push("ahead_s");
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
    header.extend(
        timetable.ridden.iter().flat_map(|_| ["actual_s", "actual_stopped_s"].map(String::from)),
    );
    let figure = |figure: Option<f64>| figure.map(|it| it.to_string()).unwrap_or_default();
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(header)?;
    for row in rows(timetable) {
        let mut record = vec![spreadsheet_safe(row.name).into_owned(), row.way.to_owned()];
        record.extend([row.leg_m, row.total_m, row.rest_s].map(|figure| figure.to_string()));
        for time in row.times {
            record.extend([time.due, time.day.to_string()]);
            record.extend(time.dark.map(|dark| dark.to_string()));
            record.extend(time.earliest.into_iter().chain(time.latest));
            if timetable.limits.is_some() {
                record.extend([time.opens, time.closes].map(Option::unwrap_or_default));
                record.push(figure(time.in_hand_s));
            }
            record.extend(timetable.ridden.as_ref().map(|_| figure(time.ahead_s)));
        }
        if timetable.ridden.is_some() {
            record.extend([row.actual_s, row.actual_stopped_s].map(figure));
        }
        csv.write_record(record)?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

fn rows(timetable: &Timetable) -> Vec<WaypointJson<'_>> {
    let tenths = |seconds: f64| to_places(seconds, 1);
    let reached = |index: usize| timetable.ridden.as_ref()?.reached[index];
    let time = |schedule: &Schedule, due: &Due, index: usize| DueJson {
        due: due.clock(),
        day: due.day,
        elapsed_s: to_places(due.elapsed_s, 1),
        at: timetable.calendar.as_ref().map(|_| with_offset(due.at)),
        dark: due.is_dark(),
        earliest: due.range.map(|[earliest, _]| clock(earliest.at)),
        latest: due.range.map(|[_, latest]| clock(latest.at)),
        earliest_s: due.range.map(|[earliest, _]| to_places(earliest.elapsed_s, 1)),
        latest_s: due.range.map(|[_, latest]| to_places(latest.elapsed_s, 1)),
        opens: timetable.windows[index].map(|window| clock(schedule.after(window.opens_s))),
        closes: timetable.windows[index].map(|window| clock(schedule.after(window.closes_s))),
        opens_s: timetable.windows[index].map(|window| window.opens_s),
        closes_s: timetable.windows[index].map(|window| window.closes_s),
        in_hand_s: timetable.in_hand_s(schedule, index).map(tenths),
        leave_by_s: timetable.leave_by_s(schedule, index).map(tenths),
        ahead_s: timetable
            .actual_s(schedule, index)
            .map(|actual_s| tenths(due.elapsed_s - actual_s)),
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
            times: timetable.schedules.iter().map(|it| time(it, &it.due[index], index)).collect(),
            kind: waypoint.kind.word(),
            actual_s: reached(index).map(|reached| tenths(reached.elapsed_s)),
            actual_stopped_s: reached(index).map(|reached| tenths(reached.stopped_s)),
        },
    );
    rows.collect()
}
