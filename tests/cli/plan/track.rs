//! Plans measured along a line. Its points are laid out with GeographicLib, so the distances are known.

use super::plan;
use crate::support::{Home, JUNE_15, fixture, gpx, line, travel};
use serde_json::Value;

const START: (f64, f64) = (52.0, -1.0);

/// `off_m` east of the spot that lies `along_m` north of the start.
fn beside(along_m: f64, off_m: f64) -> (f64, f64) {
    travel(travel(START, 0.0, along_m), 90.0, off_m)
}

/// 20 km north and back, with a point every 400 m.
fn out_and_back(waypoints: &[(&str, (f64, f64))]) -> Home {
    let mut points = line(START, 0.0, 400.0, 50);
    points.extend(points.clone().into_iter().rev().skip(1));
    let waypoint = |(name, (lat, lon)): &(&str, (f64, f64))| {
        format!("<wpt lat=\"{lat}\" lon=\"{lon}\"><name>{name}</name></wpt>")
    };
    let waypoints: String = waypoints.iter().map(waypoint).collect();
    let home = Home::new();
    home.write(
        "ride.gpx",
        gpx("North", JUNE_15, 60, &points).replace("<trk>", &(waypoints + "<trk>")),
    );
    home
}

/// Each waypoint's name and its kilometres from the start.
fn totals(home: &Home, flags: &str) -> Vec<String> {
    let plan = plan(home, &format!("{flags} --json")).expect(0).json();
    let row = |row: &Value| {
        format!("{} {:.2}", row["name"].as_str().unwrap(), row["total_m"].as_f64().unwrap() / 1e3)
    };
    plan["waypoints"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn own_waypoints_appear_each_time_that_they_are_passed() {
    let home = out_and_back(&[
        ("Turn", beside(20_000.0, 0.0)),
        ("Cafe", beside(5_100.0, 60.0)),
        ("Door", START),
        ("Airport", beside(9_000.0, 30_000.0)),
    ]);
    assert_eq!(
        totals(&home, "ride.gpx"),
        ["Door 0.00", "Cafe 5.10", "Turn 20.00", "Cafe 34.90", "Door 40.00"]
    );
    plan(&home, "ride.gpx --start 06:00 --speed 20 --stop Cafe=15m@back")
        .says("left out, as far off the route: Airport")
        .prints("34.90  0:15  07:44\n")
        .prints("40.00        08:15\n");
}

#[test]
fn a_via_is_measured_at_its_closest_approach_or_refused() {
    let home = out_and_back(&[]);
    let via = |off_m| {
        let (lat, lon) = beside(12_300.0, off_m);
        format!("ride.gpx --via Mill={lat},{lon}")
    };
    let expected = ["Start 0.00", "Mill 12.30", "Mill 27.70", "Finish 40.00"];
    assert_eq!(totals(&home, &via(1500.0)), expected);
    plan(&home, &via(3000.0)).expect(2).says("'Mill' is 3.0 km off the route");
    assert_eq!(totals(&home, &(via(3000.0) + "@4km")), expected);
    plan(&home, "ride.gpx --via Paris").expect(2).says("km off the route");
}

#[test]
fn a_route_names_its_points_and_has_long_legs() {
    let point = |(name, km): (&str, f64)| {
        let (lat, lon) = beside(km * 1000.0, 0.0);
        format!("<rtept lat=\"{lat}\" lon=\"{lon}\"><name>{name}</name></rtept>")
    };
    let points = [("A", 0.0), ("", 7.0), ("B", 30.0), ("C", 42.0)].map(point).concat();
    let home = Home::new();
    home.write("route.gpx", format!("<gpx version=\"1.1\"><rte>{points}</rte></gpx>"));
    let (lat, lon) = beside(18_000.0, 20.0);
    assert_eq!(
        totals(&home, &format!("route.gpx --via Tea={lat},{lon}")),
        ["A 0.00", "Tea 18.00", "B 30.00", "C 42.00"]
    );
}

#[test]
fn a_ride_in_the_library_gets_the_towns_on_its_way() {
    let home = Home::with_export();
    let plan = plan(&home, "2019-06-15 --json").expect(0).json();
    let rows = plan["waypoints"].as_array().unwrap();
    let names: Vec<&str> = rows.iter().map(|row| row["name"].as_str().unwrap()).collect();
    assert!(names.contains(&"Bourne") && (8..25).contains(&names.len()), "{names:?}");
    assert!(rows[1..].iter().all(|row| (1e3..40e3).contains(&row["leg_m"].as_f64().unwrap())));
    let truth = crate::support::read_tsv(&fixture("strava-export.tsv"));
    let truth = truth.iter().find(|row| row["name"] == plan["name"]).unwrap();
    let expected_m: f64 = truth["track_distance_m"].parse().unwrap();
    assert!((plan["distance_m"].as_f64().unwrap() - expected_m).abs() < 20.0);

    let by_name = totals(&home, "2019-06-15 --via Bourne");
    assert!(by_name[1].starts_with("Bourne "), "{by_name:?}");
    super::plan(&home, "last -o rides/gpx/plan.gpx").expect(2).says("would count as a ride");
}

#[test]
fn an_imported_route_is_found_by_its_name_and_is_never_overwritten() {
    let home = Home::with_export();
    let route = gpx("St. Ives 20", JUNE_15, 60, &line(START, 0.0, 400.0, 50));
    home.write("rides/routes/coast.gpx", route);
    for name in ["st._ives_20", "Ives", "coast", "coast.gpx"] {
        assert_eq!(totals(&home, name).last().unwrap().split(' ').next_back(), Some("20.00"));
    }
    plan(&home, "coast.csv").expect(2).says("cannot read coast.csv");
    plan(&home, "coast --pace ridden").expect(2).says("no recorded times");
    plan(&home, "coast -o rides/routes/coast.gpx")
        .expect(2)
        .says("one of the files of the library");
}

#[test]
fn towns_can_replace_the_files_own_waypoints() {
    // From Bourne to Spalding and back, as GeoNames places them.
    let (bourne, spalding) = ((52.7667, -0.3833), (52.7871, -0.1514));
    let ride = gpx("Fens", JUNE_15, 3600, &[bourne, spalding, bourne]);
    let home = Home::new();
    let waypoint = "<wpt lat=\"52.7769\" lon=\"-0.2674\"><name>Pump</name></wpt><trk>";
    home.write("ride.gpx", ride.replace("<trk>", waypoint));
    let names =
        |flags| totals(&home, flags).concat().replace(|c: char| c.is_ascii_digit() || c == '.', "");
    assert_eq!(names("ride.gpx"), "Start Pump Pump Finish ");
    assert_eq!(names("ride.gpx --towns"), "Bourne Spalding Bourne ");
}

#[test]
fn the_gpx_has_the_waypoints_on_the_line_and_no_old_times() {
    let home = Home::new();
    home.write("ride.gpx", gpx("North", JUNE_15, 60, &line(START, 0.0, 400.0, 50)));
    let (lat, lon) = beside(5000.0, 300.0);
    plan(&home, &format!("ride.gpx --via Tea&cake={lat},{lon} --back -o plan.gpx")).expect(0);
    let written = gpx::read(home.read("plan.gpx").as_bytes()).unwrap();
    let names: Vec<_> = written.waypoints.iter().flat_map(|waypoint| &waypoint.name).collect();
    assert_eq!(names, ["Start", "Tea&cake", "Finish", "Tea&cake", "Start"]);
    assert_eq!(written.waypoints[1].point().x(), START.1);
    let points = &written.tracks[0].segments[0].points;
    assert_eq!((points.len(), points[0].point()), (101, points[100].point()));
    assert!(points.iter().all(|point| point.time.is_none()));
    assert!(written.waypoints.iter().all(|waypoint| waypoint.time.is_some()));
}

#[test]
fn every_format_gives_the_same_length_and_a_file_with_no_line_is_refused() {
    let home = Home::new();
    let run = |name| home.run(["plan", &fixture(name), "--json"]);
    let length = |name| run(name).expect(0).json()["distance_m"].as_f64().unwrap();
    for name in ["fit/clean.fit", "tcx/gzipped.tcx.gz", "gpx/utf-16.gpx", "gpx/spike.gpx"] {
        assert!((length(name) - length("gpx/clean.gpx")).abs() < 1.0, "{name}");
    }
    run("gpx/waypoints-only.gpx").expect(2).says("no track or route");
}
