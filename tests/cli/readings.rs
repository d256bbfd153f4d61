//! Files read as an independent table says that they should be.

use crate::support::{Home, fixture, read_tsv};
use serde_json::Value;
use std::collections::HashMap;

pub type Expected = HashMap<String, String>;

pub fn number(row: &Expected, column: &str) -> Option<f64> {
    row.get(column)?.parse().ok()
}

pub fn total(rides: &[Value], field: &str) -> f64 {
    rides.iter().filter_map(|ride| ride[field].as_f64()).sum()
}

pub fn start_utc(ride: &Value) -> String {
    let start =
        ride["start"].as_str().map(|start| chrono::DateTime::parse_from_rfc3339(start).unwrap());
    start.map_or("none".to_owned(), |start| start.to_utc().format("%FT%TZ").to_string())
}

/// Imports one source into a library of its own. Returns the summary and the rides.
pub fn import_alone(source: &str) -> (Home, Value, Vec<Value>) {
    let home = Home::new();
    let ran = home.run(["import", "--json", source]);
    let summary = ran.json();
    assert_eq!(
        ran.code,
        i32::from(summary["failed"] != serde_json::json!([])),
        "{source}: {}",
        ran.stderr
    );
    let rides = home.list("");
    std::fs::remove_dir_all(home.path("rides/.rides")).unwrap();
    assert_eq!(home.list(""), rides, "{source} reads differently when scanned afresh");
    (home, summary, rides)
}

/// The rides from an import, or its routes if it gave those instead.
pub fn rides_or_routes(home: &Home, summary: &Value, rides: Vec<Value>) -> Vec<Value> {
    if summary["routes"] == 0 {
        return rides;
    }
    for name in home.files("rides/routes") {
        home.write(format!("routes/{name}"), home.read(format!("rides/routes/{name}")));
    }
    home.list("--library routes")
}

/// The ways in which the rides differ from a row. An empty cell is not checked.
pub fn differences(
    row: &Expected,
    rides: &[Value],
    distance_column: &str,
    distance_field: &str,
) -> Vec<String> {
    let mut found = Vec::new();
    let figures = [
        ("points", "points", 0.0),
        (distance_column, distance_field, 0.1),
        ("climb_m", "climb_m", 0.11),
        ("elapsed_s", "elapsed_s", 0.5),
        ("distance_m", "distance_m", 0.1),
        ("moving_s", "moving_s", 0.5),
        ("heart_rate_bpm", "heart_rate_bpm", 0.5),
    ];
    for (column, field, tolerance) in figures {
        let got = total(rides, field);
        if number(row, column).is_some_and(|expected| (got - expected).abs() > tolerance) {
            found.push(format!("{field} is {got}, not {}", row[column]));
        }
    }
    let text = |field: &str| {
        rides.first().and_then(|ride| ride[field].as_str()).unwrap_or_default().to_owned()
    };
    let start = rides.first().map(start_utc).unwrap_or_default();
    for (column, got) in [
        ("rides", rides.len().to_string()),
        ("start_utc", start),
        ("start", text("start")),
        ("name", text("name")),
        ("sport", text("sport")),
        ("sub_sport", text("sub_sport")),
    ] {
        if row.get(column).is_some_and(|expected| !expected.is_empty() && *expected != got) {
            found.push(format!("{column} is {got:?}, not {:?}", row[column]));
        }
    }
    found
}

pub fn cycling_is_as_expected(row: &Expected, home: &Home) -> bool {
    row["cycling"].is_empty() || home.list("--sport cycling").is_empty() == (row["cycling"] == "no")
}

fn check_fixtures(wanted: fn(&str) -> bool) {
    let mut rows = read_tsv(&fixture("expected.tsv"));
    rows.retain(|row| wanted(&row["file"]));
    assert!(!rows.is_empty());
    let mut faults = Vec::new();
    for row in rows {
        let source = fixture(&row["file"]);
        let (home, summary, rides) = import_alone(&source);
        let rides = rides_or_routes(&home, &summary, rides);
        let mut found = differences(&row, &rides, "track_distance_m", "track_distance_m");
        if !cycling_is_as_expected(&row, &home) {
            found.push(format!("--sport cycling does not say {}", row["cycling"]));
        }
        let warns = || {
            let ran = home.run(["convert", &source, "-o", "-"]);
            ran.stderr.contains(&source) && ran.stderr.contains("save it as UTF-8")
        };
        let has = |list: &str| summary[list] != serde_json::json!([]);
        let outcomes = [
            ("failed", has("failed")),
            ("damaged", has("damaged")),
            ("route", summary["routes"] == 1),
            ("skipped", summary["skipped"] == 1),
            ("undecodable", row["file"].contains("declared") && warns()),
        ];
        let outcome = outcomes.iter().find(|(_, is)| *is).map_or("sound", |(name, _)| name);
        if outcome != row["outcome"] {
            found.push(format!("it is {outcome}, not {}: {summary}", row["outcome"]));
        }
        let is_kept = home
            .tree("rides/originals")
            .into_values()
            .any(|bytes| bytes == std::fs::read(&source).unwrap());
        let is_no_ride =
            ["is empty", "not GPX, FIT or TCX"].iter().any(|it| summary.to_string().contains(it));
        if matches!(outcome, "failed" | "damaged") && !is_kept && !is_no_ride {
            found.push("the original is not kept".to_owned());
        }
        for ride in rides.iter().filter(|ride| ride["original"].is_string()) {
            if let Err(error) = gpx::read(home.read(ride["path"].as_str().unwrap()).as_bytes()) {
                found.push(format!("the gpx crate refuses what we wrote: {error}"));
            }
        }
        faults.extend(found.into_iter().map(|fault| format!("{}: {fault}", row["file"])));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_habit_of_gpx_writers() {
    check_fixtures(|file| file.starts_with("gpx/"));
}

#[test]
fn every_habit_of_tcx_writers() {
    check_fixtures(|file| file.starts_with("tcx/"));
}

#[test]
fn every_habit_of_fit_writers() {
    check_fixtures(|file| file.starts_with("fit/"));
}

#[test]
#[ignore = "needs gpsbabel"]
fn logger_dumps() {
    check_fixtures(|file| file.starts_with("bin/"));
}

#[test]
fn the_fixture_export_agrees_with_its_table() {
    let home = Home::with_export();
    let (rides, rows) = (home.list(""), read_tsv(&fixture("strava-export.tsv")));
    assert_eq!(rides.len(), rows.len());
    for row in rows {
        let ride = rides.iter().find(|ride| ride["strava_id"] == row["strava_id"]).unwrap();
        assert_eq!(
            differences(&row, std::slice::from_ref(ride), "distance_m", "distance_m"),
            [""; 0],
            "{ride}"
        );
        if let Some(metres) = number(&row, "track_distance_m") {
            assert!(
                (ride["track_distance_m"].as_f64().unwrap_or(0.0) - metres).abs() <= metres * 1e-4,
                "{ride}"
            );
        }
        for (index, side) in ["west", "south", "east", "north"].into_iter().enumerate() {
            let got = ride["bounds"][index].as_f64();
            assert!(
                (got.unwrap_or(0.0) - number(&row, side).unwrap_or(0.0)).abs() < 2e-7,
                "{ride}"
            );
        }
        assert_eq!(ride["gear"].as_str().unwrap_or_default(), row["gear"]);
        assert_eq!(ride["commute"].to_string(), row["commute"]);
    }
    for gpx in home.tree("rides/gpx").values() {
        gpx::read(&gpx[..]).unwrap();
    }
}

#[test]
fn times_that_cannot_be_read_are_warned_of() {
    let home = Home::new();
    let test = |file| home.run(["east-of", "-2", &fixture(file)]).expect(0);
    test("gpx/time-unreadable.gpx")
        .says("time-unreadable.gpx: 12 times cannot be read, such as \"Sat 9 May, 09:15:00Z\"");
    assert_eq!(test("gpx/empty-ele-and-time.gpx").stderr, "");
}

#[test]
fn sensors_survive_conversion() {
    // The fixtures' point i has heart rate 120 + i, cadence 80 + i, 15 + i degrees and 200 + i watts.
    let home = Home::new();
    let damaged = home.write(
        "cut.gpx",
        std::fs::read_to_string(fixture("gpx/sensors.gpx")).unwrap().replace("</gpx>", ""),
    );
    for (file, has_temperature) in [
        (fixture("fit/sensors.fit"), true),
        (fixture("tcx/sensors.tcx"), false),
        (damaged.display().to_string(), true),
    ] {
        let gpx = home.run(["convert", &file, "-o", "-"]).expect(0).stdout;
        let points: Vec<&str> = gpx.split("<trkpt").skip(1).collect();
        assert!(points.len() > 5);
        for (index, point) in points.iter().enumerate() {
            let holds = |tag: &str, first: usize| {
                point.contains(&format!("<{tag}>{}</{tag}>", first + index))
            };
            assert!(
                holds("gpxtpx:hr", 120)
                    && holds("gpxtpx:cad", 80)
                    && holds("gpxpx:PowerInWatts", 200),
                "{file}: {point}"
            );
            assert_eq!(holds("gpxtpx:atemp", 15), has_temperature, "{file}: {point}");
        }
    }
}

#[test]
fn laps_and_readings_with_no_position_survive_conversion() {
    let home = Home::new();
    let convert = |file| home.run(["convert", &fixture(file), "-o", "-"]).expect(0);
    let last = r#"time="2020-05-09T09:17:45Z" ele="135" hr="131" cad="91" temp="26" power="211""#;
    assert_eq!(convert("fit/turbo.fit").prints(last).stdout.matches("<rides:sample ").count(), 12);
    // The second lap is the last 75 s of the ride.
    let lap = "09:16:30Z</rides:startTime><rides:timerTime>75</rides:timerTime>";
    for file in ["fit/new-lap-is-no-break.fit", "tcx/new-lap-is-no-break.tcx"] {
        assert_eq!(convert(file).prints(lap).stdout.matches("<rides:lap>").count(), 2);
    }
}
