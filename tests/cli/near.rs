//! `near`, `east-of` and `test`. Places are set out with Karney's geodesic, not with our code.

use crate::support::{Home, JUNE_15, fixture, gpx, line, short_ride, travel};

fn near(home: &Home, (lat, lon): (f64, f64), flags: &str) -> i32 {
    let ran = home.rides(&format!("near {lat:.9} {lon:.9} ride.gpx {flags}"));
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("", ""));
    ran.code
}

#[test]
fn right_at_99_and_101_metres_anywhere() {
    let home = Home::new();
    for start in
        [(52.6747, -1.4355), (70.0, 25.0), (-33.9, 18.4), (-16.8, 179.998), (65.0, -179.9995)]
    {
        for bearing in [0.0, 90.0, 230.0] {
            // The place is beside the middle of a 500 m leg, so over 100 m from both its ends.
            home.write("ride.gpx", gpx("Leg", JUNE_15, 60, &line(start, bearing, 500.0, 1)));
            let beside = |metres| {
                near(&home, travel(travel(start, bearing, 250.0), bearing + 90.0, metres), "")
            };
            let behind = |metres| near(&home, travel(start, bearing + 180.0, metres), "");
            assert_eq!(
                [beside(99.0), beside(101.0), behind(99.0), behind(101.0)],
                [0, 1, 0, 1],
                "{start:?} {bearing}"
            );
        }
    }
}

#[test]
fn a_large_radius_is_as_exact() {
    let home = Home::new();
    home.write("ride.gpx", gpx("Dot", JUNE_15, 60, &[(70.0, 179.0)]));
    let at = |metres| near(&home, travel((70.0, 179.0), 60.0, metres), "--radius 200km");
    assert_eq!([at(199_999.0), at(200_001.0)], [0, 1]);
}

#[test]
fn only_the_ends_of_a_gap_count_and_waypoints_are_points() {
    let (home, start) = (Home::new(), (52.0, -1.0));
    home.write("ride.gpx", gpx("Gap", JUNE_15, 600, &line(start, 0.0, 1200.0, 1)));
    assert_eq!(
        [near(&home, travel(start, 0.0, 600.0), ""), near(&home, travel(start, 0.0, 1150.0), "")],
        [1, 0]
    );
    let broken = gpx("Break", JUNE_15, 600, &line(start, 0.0, 600.0, 1)).replacen(
        "</trkpt>",
        "</trkpt></trkseg><trkseg>",
        1,
    );
    home.write(
        "ride.gpx",
        broken.replace("<trk>", "<wpt lat='53' lon='1'/><wpt lat='53.008' lon='1'/><trk>"),
    );
    assert_eq!(
        [travel(start, 0.0, 300.0), (53.0, 1.0), (53.004, 1.0)].map(|place| near(&home, place, "")),
        [1, 0, 1]
    );
}

#[test]
fn east_of_is_strict() {
    let home = Home::new();
    home.write("ride.gpx", gpx("Edge", JUNE_15, 60, &[(52.0, -0.71), (52.0, -0.7)]));
    assert_eq!(
        ["-0.7000001", "-0.7", "0"].map(|lon| home.run(["east-of", lon, "ride.gpx"]).code),
        [0, 1, 1]
    );
}

#[test]
fn broken_is_not_no() {
    let home = Home::new();
    home.write("page.gpx", "<html>");
    home.write("ride.gpx", short_ride("Ride", 0));
    for (line, cause) in [
        ("east-of -0.7 missing.gpx", "missing.gpx"),
        ("near 52 -1 page.gpx", "web page"),
        ("near 95 -1 ride.gpx", "latitude"),
        ("near 52.6 ride.gpx", "LAT LON FILE"),
        ("test ride.gpx --distance 120..80", "backwards"),
        ("test ride.gpx --date 2019-13", "2019-06"),
        ("test . --date 2019", "page.gpx"),
    ] {
        assert_eq!(home.rides(line).expect(2).says(cause).stderr.lines().count(), 1);
    }
    home.run(["east-of", "-0.7", &fixture("strava-export.zip")]).expect(2).says("rides import");
}

#[test]
fn longitude_before_latitude_gets_a_hint() {
    let home = Home::new();
    home.write("rides/ride.gpx", short_ride("Ride", 0));
    home.rides("near -1.4 52.68 rides/ride.gpx").expect(1).says("did you mean 52.68,-1.4");
    home.rides("find --near -1.4,52.68").expect(1).says("did you mean 52.68,-1.4");
}

#[test]
fn test_reads_standard_input_and_any_format() {
    let home = Home::new();
    for (flag, code) in [("--north-of", 0), ("--south-of", 1)] {
        let input = std::fs::File::open(fixture("fit/sensors.fit")).unwrap();
        assert_eq!(
            home.command(["test", "-", flag, "0"]).stdin(input).status().unwrap().code(),
            Some(code)
        );
    }
}

#[test]
fn test_knows_what_the_library_knows() {
    let home = Home::with_export();
    for filter in
        ["--gear tourer", "--commute", "--distance 25.75..", "--date 2019-07", "--east-of -0.7"]
    {
        let found = home.rides(&format!("find {filter}")).stdout;
        for name in home
            .files("rides/gpx")
            .iter()
            .filter(|name| name.starts_with("2019-0") || name.contains("watopia"))
        {
            let code = home.rides(&format!("test rides/gpx/{name} {filter}")).code;
            assert_eq!(code, i32::from(!found.contains(name)), "{name} {filter}");
        }
    }
}

#[test]
fn the_index_and_the_file_give_the_same_answer() {
    let (home, mut random) = (Home::new(), fastrand::Rng::with_seed(5));
    let mut visited = Vec::new();
    for ride in 0..4 {
        let (mut at, mut bearing) = (if ride < 2 { (52.6, -1.4) } else { (-16.8, 179.99) }, 90.0);
        let mut step = |_| {
            bearing += random.f64() * 40.0 - 20.0;
            at = travel(
                at,
                bearing,
                if random.u8(..100) == 0 { 1500.0 } else { random.f64() * 300.0 },
            );
            at
        };
        let points: Vec<_> = (0..700).map(&mut step).collect();
        home.write(
            format!("rides/{ride}.gpx"),
            gpx("Wander", JUNE_15 + ride * 200_000, 120, &points),
        );
        visited.extend(points);
    }
    home.rides("scan").expect(0);
    let mut matches = 0;
    for _ in 0..60 {
        let (lat, lon) = travel(
            visited[random.usize(..visited.len())],
            random.f64() * 360.0,
            random.f64() * 400.0,
        );
        let filter = format!("--near {lat},{lon}@{}", random.u16(20..250));
        let by_file = (0..4)
            .map(|ride| format!("rides/{ride}.gpx\n"))
            .filter(|path| home.rides(&format!("test {path} {filter}")).code == 0);
        let by_file: String = by_file.collect();
        assert_eq!(home.rides(&format!("find {filter}")).stdout, by_file, "{filter}");
        matches += usize::from(!by_file.is_empty());
    }
    assert!((10..50).contains(&matches), "{matches} of 60 matched");
}
