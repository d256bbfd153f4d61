//! The tests that read `../shared`.

use crate::readings::{
    Expected, cycling_is_as_expected, differences, import_alone, number, rides_or_routes,
    start_utc, total,
};
use crate::support::{Home, read_tsv, shared};
use serde_json::Value;
use std::process::Command;

/// How the rides from one file fall short of its row, by the corpus's own rules.
fn shortfalls(row: &Expected, rides: &[Value]) -> Vec<String> {
    let (points, metres) = (total(rides, "points"), total(rides, "track_distance_m"));
    let expected_points = number(row, "points").unwrap_or(0.0);
    let expected_metres = number(row, "track_distance_m").filter(|_| rides.len() == 1);
    let slack = |expected: f64| expected * 0.001 + 1.0;
    let bounds_agree =
        ["west", "south", "east", "north"].into_iter().enumerate().all(|(index, side)| {
            let each = rides.iter().filter_map(|ride| ride["bounds"][index].as_f64());
            let got = each.reduce(if index < 2 { f64::min } else { f64::max });
            number(row, side)
                .is_none_or(|expected| got.is_some_and(|got| (got - expected).abs() < 2e-7))
        });
    let figures_agree = match row["kind"].as_str() {
        "not-activity" | "unreadable" => rides.is_empty(),
        "no-positions" => !rides.is_empty() && points == 0.0,
        "damaged" => points >= expected_points - 1.0,
        _ if number(row, "spikes") > Some(0.0) => {
            points >= expected_points * 0.9
                && expected_metres.is_none_or(|expected| metres <= expected + slack(expected))
        }
        _ => {
            points == expected_points
                && bounds_agree
                && expected_metres
                    .is_none_or(|expected| (metres - expected).abs() <= slack(expected))
        }
    };
    let start = rides.first().map(start_utc).unwrap_or_default();
    let start_agrees = row["start_utc"].is_empty() || row["start_utc"] == start;
    let fault = format!(
        "{}: {} rides, {points} points, {metres} m, from {start}, bounds agree: {bounds_agree}",
        row["file"],
        rides.len()
    );
    Vec::from_iter((!figures_agree || !start_agrees).then_some(fault))
}

#[test]
#[ignore = "needs ../shared and gpsbabel"]
fn every_file_reads_as_expected() {
    let rows = read_tsv(&shared("corpus/expected.tsv"));
    let mut faults = Vec::new();
    for row in &rows {
        let (home, summary, rides) = import_alone(&shared(&format!("corpus/{}", row["file"])));
        let rides = rides_or_routes(&home, &summary, rides);
        faults.extend(shortfalls(row, &rides));
        let count = |list: &str| summary[list].as_array().unwrap().len();
        let outcome = (count("failed") == 1, count("damaged") == 1, summary["skipped"] == 1);
        if outcome
            != (
                row["kind"] == "unreadable",
                row["kind"] == "damaged",
                row["kind"] == "not-activity",
            )
        {
            faults.push(format!("{} is {}: {summary}", row["file"], row["kind"]));
        }
    }
    assert!(rows.len() > 100 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs ../shared"]
fn real_exports_give_a_ride_for_every_row() {
    let expected = read_tsv(&shared("corpus/expected.tsv"));
    for export in ["phone-2018", "polar-2022", "watch-2025"] {
        let folder = shared(&format!("corpus/exports/{export}"));
        let (_home, summary, rides) = import_alone(&folder);
        assert_eq!(summary["failed"], serde_json::json!([]));
        let mut table = csv::Reader::from_path(format!("{folder}/activities.csv")).unwrap();
        let column = table
            .headers()
            .unwrap()
            .iter()
            .position(|name| name.eq_ignore_ascii_case("filename"))
            .unwrap();
        let rows: Vec<_> = table.records().map(Result::unwrap).collect();
        assert_eq!(rides.len(), rows.len(), "{export}");
        for row in rows {
            let ride = rides.iter().find(|ride| ride["strava_id"] == row[0]).unwrap();
            assert_eq!(ride["name"], row[2]);
            let metres: f64 = row.get(column + 5).unwrap_or(&row[6]).parse().unwrap();
            assert!((ride["distance_m"].as_f64().unwrap() - metres).abs() < 0.01, "{ride}");
            match expected
                .iter()
                .find(|file| file["file"] == format!("exports/{export}/{}", &row[column]))
            {
                Some(file) => assert_eq!(shortfalls(file, std::slice::from_ref(ride)), [""; 0]),
                None => assert!(ride["points"] == 0 && ride["start"].is_string(), "{ride}"),
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn faults_reported_in_other_tools() {
    let rows = read_tsv(&shared("cases/expected.tsv"));
    assert!(!rows.is_empty());
    for mut row in rows {
        if row["file"] == "windows-1252-declared-utf8.gpx" {
            // Text that does not decode is not guessed at.
            row.insert("name".to_owned(), row["name"].replace('é', "�"));
        }
        let (_home, _, rides) = import_alone(&shared(&format!("cases/{}", row["file"])));
        assert_eq!(
            differences(&row, &rides, "distance_m", "distance_m"),
            [""; 0],
            "{}",
            row["file"]
        );
    }
}

#[test]
#[ignore = "needs ../shared and gpsbabel"]
fn faults_reported_by_riders() {
    let rows = read_tsv(&shared("reported/expected.tsv"));
    let mut faults = Vec::new();
    for row in &rows {
        let (home, _, rides) = import_alone(&shared(&format!("reported/{}", row["file"])));
        let first = rides.first().unwrap_or(&Value::Null);
        let near = |column, got: &Value, slack: f64| {
            let Some(expected) = number(row, column) else { return true };
            got.as_f64().is_some_and(|got| (got - expected).abs() <= slack)
        };
        let figures = [
            ("distance_m", 3.0),
            ("climb_m", 2.0),
            ("elapsed_s", 10.0),
            ("moving_s", 10.0),
            ("heart_rate_bpm", 0.5),
        ];
        let holds = near("rides", &rides.len().into(), 0.0)
            && first["start"].as_str().unwrap_or_default().starts_with(&row["start"])
            && figures.iter().all(|(field, slack)| near(field, &first[field], *slack))
            && near("east", &first["bounds"][2], 1e-6)
            && cycling_is_as_expected(row, &home);
        if !holds {
            faults.push(format!("{}: {} rides, {first}", row["file"], rides.len()));
        }
    }
    assert!(rows.len() > 20 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs ../shared, and Python with numpy, pyproj and fastcrc"]
fn a_synthetic_export_agrees_with_its_truth() {
    let home = Home::new();
    let count = std::env::var("RIDES_TEST_EXPORT_SIZE").unwrap_or("30".to_owned());
    assert!(
        Command::new("python3")
            .arg(shared("tools/make_export.py"))
            .arg(home.path(""))
            .arg(count)
            .status()
            .unwrap()
            .success()
    );
    home.rides("import export.zip").expect(0);
    let (rides, truth) = (home.list(""), read_tsv(home.path("truth.tsv").to_str().unwrap()));
    assert_eq!(rides.len(), truth.len());
    for (ride, row) in rides.iter().zip(&truth) {
        let off =
            |got: &Value, column| (got.as_f64().unwrap() - number(row, column).unwrap()).abs();
        assert_eq!(
            (start_utc(ride), ride["points"].to_string()),
            (row["start"].clone(), row["points"].clone())
        );
        assert!(off(&ride["distance_m"], "distance_m") < 0.01, "{ride}");
        assert!(
            off(&ride["track_distance_m"], "track_distance_m")
                < number(row, "track_distance_m").unwrap() * 1e-4,
            "{ride}"
        );
        for (index, column) in ["min_lon", "min_lat", "max_lon", "max_lat"].into_iter().enumerate()
        {
            assert!(off(&ride["bounds"][index], column) < 1.5e-7, "{ride}");
        }
    }
    #[cfg(unix)]
    crate::views::assert_each_ride_is_linked_once(&home);
}
