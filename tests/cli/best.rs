//! `rides best`, on made-up rides whose speeds are known.

use crate::support::{Home, JUNE_15, gpx, staged_line};
use serde_json::{Value, json};

/// A ride north with a point every 20 s, from so many points at each speed in metres a second.
fn add(home: &Home, day: i64, parts: &[(usize, f64)]) {
    let points = staged_line((50.0, day as f64), 20.0, parts.iter().copied());
    let ride = gpx(&format!("Day {day}"), JUNE_15 + day * 86_400, 20, &points);
    home.write(format!("rides/{day}.gpx"), ride);
}

/// The name, distance, time and place of each row.
fn bests(home: &Home, flags: &str) -> Value {
    let row = |row: &Value| {
        let whole = |field: &str| row[field].as_f64().unwrap().round() as i64;
        json!([row["name"], whole("distance_m"), whole("elapsed_s"), whole("along_m")])
    };
    home.rides(&format!("best --json {flags}")).json().as_array().unwrap().iter().map(row).collect()
}

fn history() -> Home {
    let home = Home::new();
    // 5 km slowly, 10 km fast, a stop of 10 minutes, and 25 km slowly.
    add(&home, 0, &[(50, 5.0), (50, 10.0), (30, 0.0), (250, 5.0)]);
    // 12 km, and then 4 km slowly.
    add(&home, 1, &[(75, 8.0), (50, 4.0)]);
    home
}

#[test]
fn each_usual_distance_has_its_ride_and_place_and_stops_count() {
    let home = history();
    let expected = json!([["Day 0", 10_000, 1000, 5000], ["Day 0", 40_000, 7600, 0]]);
    assert_eq!(bests(&home, ""), expected);
    home.rides("best").expect(0).prints("10 km  0:16:40  36.0 km/h").prints("2:06:40");

    add(&home, 2, &[(700, 12.0)]);
    let again = bests(&home, "");
    assert_eq!(
        (&again[0][0], &again[3][1], &again[3][2]),
        (&json!("Day 2"), &json!(160_934), &json!(13_411))
    );
    home.rides("best").prints("100 mi");
    assert_eq!(bests(&home, "--date 2019-06-15"), expected);
}

#[test]
fn one_distance_or_time_ranks_the_rides() {
    let home = history();
    let ranking = bests(&home, "--over 12km");
    assert_eq!((&ranking[0][2], &ranking[1]), (&json!(1400), &json!(["Day 1", 12_000, 1500, 0])));
    let ranking = bests(&home, "--over 30min");
    assert_eq!((&ranking[0][1], &ranking[1][1]), (&json!(14_000), &json!(13_200)));
    assert_eq!(bests(&home, "--over 30min --limit 1").as_array().unwrap().len(), 1);
    home.rides("best --over 75km").expect(1).says("no ride has 75km");
    for wrong in ["0", "fast", "1h75km"] {
        home.run(["best", "--over", wrong]).expect(2).says("--over");
    }
}

#[test]
fn a_gap_a_lift_or_a_drive_is_never_part_of_a_best() {
    for (day, middle) in [(1, 200.0), (150, 22.0)].into_iter().enumerate() {
        let home = Home::new();
        add(&home, day as i64, &[(60, 5.0), middle, (110, 5.0)]);
        let found = bests(&home, "");
        assert_eq!((found.as_array().unwrap().len(), &found[0][2]), (1, &json!(2000)));
        home.rides("best --over 12km").expect(1);
    }
    let home = Home::new();
    let sparse = crate::support::line((50.0, 0.0), 0.0, 2000.0, 20);
    home.write("rides/gaps.gpx", gpx("Gaps", JUNE_15, 300, &sparse));
    home.rides("best").expect(1);
}
