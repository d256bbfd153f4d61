//! `rides passes`. Unless a test says otherwise, its track is laid out by Karney's geodesic, with
//! the answers built in.

use crate::support::{Home, JUNE_15, gpx, line, travel};
use serde_json::Value;

const START: (f64, f64) = (52.6, -1.4);

fn at((lat, lon): (f64, f64)) -> String {
    format!("{lat},{lon}")
}

/// A library of rides on successive days, each with a point every `step_s`.
fn library(rides: &[(i64, &[(f64, f64)])]) -> Home {
    let home = Home::new();
    for (&(step_s, points), day) in rides.iter().zip(0..) {
        let ride = gpx(&format!("Day {day}"), JUNE_15 + day * 86_400, step_s, points);
        home.write(format!("rides/{day}.gpx"), ride);
    }
    home
}

fn out_and_back(out: &[(f64, f64)]) -> Vec<(f64, f64)> {
    out.iter().chain(out.iter().rev().skip(1)).copied().collect()
}

#[track_caller]
fn assert_column(rows: &Value, field: &str, expected: &[f64], tolerance: f64) {
    let found: Vec<f64> =
        rows.as_array().unwrap().iter().map(|row| row[field].as_f64().unwrap()).collect();
    let agrees = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(agrees && found.len() == expected.len(), "{field}: {found:?}, not {expected:?}");
}

#[test]
fn out_and_back_is_two_passes_wherever_it_is_ridden() {
    for start in [START, (70.0, 25.0), (-33.9, 18.4), (-16.8, 179.9995)] {
        // 5 m/s, in legs of 500 m. The place is 60 m east of the middle of the third.
        let home = library(&[(100, &out_and_back(&line(start, 0.0, 500.0, 6)))]);
        let place = at(travel(travel(start, 0.0, 1250.0), 90.0, 60.0));
        let passes = home.rides(&format!("passes {place} --json")).expect(0).json();
        assert_column(&passes, "closest_m", &[60.0, 60.0], 0.05);
        assert_column(&passes, "along_m", &[1250.0, 4750.0], 0.1);
        assert_column(&passes, "after_s", &[250.0, 950.0], 0.1);
        let none = home.rides(&format!("passes {place} --radius 59m --json")).expect(1);
        assert_eq!(none.stdout, "[]\n");
    }
}

#[test]
fn the_fixture_ride_passes_pode_hole_as_proj_and_shapely_find() {
    let home = Home::with_export();
    let passes = home.rides("passes 52.782,-0.203 --date 2019 --json").expect(0).json();
    assert_column(&passes, "closest_m", &[3.15, 2.23], 0.02);
    assert!((passes[0]["along_m"].as_f64().unwrap() - 107_533.75).abs() < 10.0);
    assert_eq!(passes[0]["time"], "2019-06-15T12:41:38+01:00");
    assert_eq!(passes[1]["time"], "2019-06-15T13:31:42+01:00");
    home.rides("passes 52.782,-0.203 --limit 1")
        .prints("Sun 2020-06-21")
        .prints("3 passes within 100 m of 52.782,-0.203, on 2 rides.");

    // 15.9 km at about 26 km/h. The timer was stopped for half an hour in Spalding.
    let efforts = home.rides("passes Bourne --to Spalding --json").expect(0).json();
    assert_column(&efforts, "elapsed_s", &[2200.0], 100.0);

    let watopia = "passes -11.635,166.954";
    home.rides(watopia).expect(1).says("no ride went within 100 m");
    home.rides(&format!("{watopia} --sport virtual-ride")).expect(0).prints("Watopia hills");
}

#[test]
fn a_gps_wandering_over_the_edge_of_the_circle_makes_one_pass() {
    let wander = [90.0, 110.0].repeat(400);
    let metres = [500.0].iter().chain(&wander).chain(&[500.0]);
    let points: Vec<_> = metres.map(|metres| travel(START, 0.0, *metres)).collect();
    let passes = library(&[(60, &points)]).rides(&format!("passes {} --json", at(START))).json();
    assert_column(&passes, "closest_m", &[90.0], 0.05);
}

#[test]
fn a_gap_in_the_recording_passes_nothing() {
    let home = library(&[(600, &line(START, 0.0, 3000.0, 1))]);
    home.rides(&format!("passes {}", at(travel(START, 0.0, 1500.0)))).expect(1);
}

#[test]
fn the_rides_with_passes_are_those_that_find_selects() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut wander = || -> Vec<_> {
        let step =
            |here: &_| Some(travel(*here, random.f64() * 360.0, 1200.0 * random.f64().powi(4)));
        std::iter::successors(Some(START), step).take(600).collect()
    };
    let home = library(&[(200, &wander()), (200, &wander()), (200, &wander())]);
    let mut matches = 0;
    for _ in 0..12 {
        let place = at(travel(START, random.f64() * 360.0, random.f64() * 3000.0)) + "@200m";
        let passes = home.rides(&format!("passes {place} --json")).json();
        let mut ids: Vec<&Value> =
            passes.as_array().unwrap().iter().map(|pass| &pass["id"]).collect();
        ids.dedup();
        let found = home.list(&format!("--near {place}"));
        assert_eq!(ids, found.iter().map(|ride| &ride["id"]).collect::<Vec<_>>(), "{place}");
        matches += found.len();
    }
    assert!((5..31).contains(&matches), "{matches}");
}

#[test]
fn times_between_two_places_go_one_way_and_come_fastest_first() {
    let road = line(START, 45.0, 100.0, 30);
    let backwards: Vec<_> = road.iter().rev().copied().collect();
    let home = library(&[(20, &out_and_back(&road)), (5, &backwards), (10, &road)]);
    let (from, to) = (at(travel(START, 45.0, 550.0)), at(travel(START, 45.0, 2550.0)));
    let efforts = home.rides(&format!("passes {from} --to {to} --json")).expect(0).json();
    assert_column(&efforts, "elapsed_s", &[200.0, 400.0], 0.1);
    assert_column(&efforts, "distance_m", &[2000.0, 2000.0], 0.1);
    assert_eq!(efforts[0]["time"], "2019-06-17T09:32:55+01:00");
    home.write("rides/rides.toml", "format = 1\nunits = \"imperial\"\n");
    home.rides(&format!("passes {from} --to {to}")).prints("1  0:03:20    1.2 mi  22.4 mph");
}

#[test]
fn a_wait_at_the_start_is_not_part_of_the_time() {
    // Ten minutes beside the start, closest to it at first, then 990 m in 100 s.
    let mut points = vec![START];
    points.extend([travel(START, 0.0, 10.0); 60]);
    points.extend(&line(START, 0.0, 100.0, 12)[1..]);
    let command = format!("passes {} --to {} --json", at(START), at(travel(START, 0.0, 1000.0)));
    assert_column(&library(&[(10, &points)]).rides(&command).json(), "elapsed_s", &[100.0], 0.1);
}

#[test]
fn a_stop_counts_on_the_way_and_not_in_the_town_at_the_end() {
    // 5 km in 500 s, with stops of five minutes at 2 km and ten minutes at 4.5 km.
    let road = line(START, 0.0, 100.0, 60);
    let points =
        [&road[..20], &[road[20]; 30], &road[20..45], &[road[45]; 60], &road[45..]].concat();
    let home = library(&[(10, &points)]);
    for (radius, seconds) in [("100m", 1400.0), ("1km", 800.0), ("5km", 500.0)] {
        let command =
            format!("passes {} --to {} --radius {radius} --json", at(START), at(road[50]));
        assert_column(&home.rides(&command).json(), "elapsed_s", &[seconds], 0.1);
    }
}

#[test]
fn from_a_place_to_itself_is_laps() {
    let mut points = out_and_back(&line(START, 0.0, 100.0, 10));
    points.extend(&out_and_back(&line(START, 0.0, 100.0, 5))[1..]);
    let laps =
        library(&[(10, &points)]).rides(&format!("passes {0} --to {0} --json", at(START))).json();
    assert_column(&laps, "elapsed_s", &[100.0, 200.0], 0.1);
}

#[test]
fn a_bad_place_is_an_error() {
    let home = library(&[(10, &[START])]);
    home.rides("passes 95,0").expect(2).says("off the globe");
    home.rides("passes 52,0 --to Zzyzzqx").expect(2).says("--to").says("Zzyzzqx");
}
