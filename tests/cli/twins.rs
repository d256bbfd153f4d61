//! One ride counts once. Tracks are laid out by Karney's geodesic, with the answers built in.

use crate::support::{Home, JUNE_15, activities_with_figures, assert_near, gpx, line, travel};

const START: (f64, f64) = (52.6, -1.4);
const HOUR: i64 = 3600;

fn counted(home: &Home) -> String {
    home.rides("list --fields name").stdout.replace('\n', " ").trim_end().to_owned()
}

/// 6 km east, a point every 20 s. Each seed has a pace of its own, and all take the same time.
fn commute(seed: u64) -> Vec<(f64, f64)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let steps: Vec<f64> = (0..60).map(|_| 0.5 + random.f64()).collect();
    let scale = 6000.0 / steps.iter().sum::<f64>();
    let along = steps.iter().scan(0.0, |along_m, step| {
        *along_m += step * scale;
        Some(*along_m)
    });
    [0.0].into_iter().chain(along).map(|metres| travel(START, 90.0, metres)).collect()
}

#[test]
fn a_copy_whole_or_half_hours_out_is_a_twin_and_a_commute_is_not() {
    for (shift, seed, is_twin) in [
        (3 * HOUR, 1, true),
        (-5 * HOUR - 1800, 1, true),
        (2 * HOUR - 55, 1, true),
        (3 * HOUR + 600, 1, false),
        (24 * HOUR, 1, false),
        (3 * HOUR, 2, false),
    ] {
        let home = Home::new();
        home.write("rides/a.gpx", gpx("A", JUNE_15, 20, &commute(1)));
        home.write("rides/b.gpx", gpx("B", JUNE_15 + shift, 20, &commute(seed)));
        assert_eq!(home.list("").len(), if is_twin { 1 } else { 2 }, "{shift} {seed}");
    }
}

#[test]
fn the_rider_can_call_two_rides_the_same_and_take_it_back() {
    let home = Home::new();
    for (name, day) in [("A", 0), ("B", 1), ("C", 2)] {
        let points = line(START, 0.0, 100.0, 30 - day as usize * 5);
        home.write(format!("rides/{name}.gpx"), gpx(name, JUNE_15 + day * 86_400, 20, &points));
    }
    home.rides("dupes --same rides/A.gpx rides/A.gpx").expect(2).says("two rides");
    home.rides("dupes --same rides/A.gpx rides/B.gpx").expect(0);
    assert_eq!(counted(&home), "A C");
    home.rides("dupes --same rides/C.gpx rides/B.gpx").expect(0);
    assert_eq!(counted(&home), "A");
    home.rides("dupes --keep rides/C.gpx").expect(0);
    assert_eq!(counted(&home), "C");
    home.rides("dupes --reset rides/B.gpx").expect(0);
    assert!(counted(&home).contains('B'));
}

/// A device's 100 km, and an export that holds these stretches of it, in whole kilometres.
fn with_stretches_on_strava(stretches: &[(usize, usize)]) -> Home {
    let (home, road) = (Home::new(), line(START, 0.0, 500.0, 200));
    home.write("device.gpx", gpx("Device", JUNE_15, 60, &road));
    let names: Vec<[String; 2]> =
        (1..=stretches.len()).map(|id| [id.to_string(), format!("activities/{id}.gpx")]).collect();
    let mut rows = Vec::new();
    for (&(from_km, to_km), [id, file]) in stretches.iter().zip(&names) {
        // Strava's copy has half the points.
        let points: Vec<_> = road[from_km * 2..=to_km * 2].iter().step_by(2).copied().collect();
        home.write(format!("export/{file}"), gpx("", JUNE_15 + from_km as i64 * 120, 120, &points));
        let km = (to_km - from_km) as f64;
        let figures = [km * 120.0, km * 110.0, km * 1010.0, km * 5.0];
        rows.push(([id.as_str(), "2019-06-15 08:32:00", "Century", "Ride", file], figures));
    }
    home.write("export/activities.csv", activities_with_figures(&rows));
    home.rides("import export device.gpx").expect(0);
    home
}

#[test]
fn a_twins_figures_are_taken_only_if_they_cover_the_same_time() {
    for (stretches, metres, moving_s) in [
        (&[(0, 100)][..], 101_000.0, 11_000.0),
        (&[(0, 30)], 100_000.0, 12_000.0),
        (&[(0, 90)], 100_000.0, 12_000.0),
        (&[(0, 30), (30, 100)], 100_000.0, 12_000.0),
    ] {
        let rides = with_stretches_on_strava(stretches).list("");
        assert_eq!((rides.len(), &rides[0]["name"]), (1, &"Century".into()), "{stretches:?}");
        assert_near(&rides[0]["distance_m"], metres, 1.0);
        assert_near(&rides[0]["moving_s"], moving_s, 0.0);
    }
}

#[test]
fn preferring_one_half_of_a_ride_keeps_the_other_half() {
    let home = with_stretches_on_strava(&[(0, 30), (30, 100)]);
    home.rides("dupes --keep export/activities/1.gpx").expect(0);
    assert_near(&home.rides("stats --json").json()["total"]["distance_m"], 101_000.0, 1.0);
}

#[test]
fn of_many_rides_from_one_start_line_only_the_copies_are_twins() {
    let home = Home::new();
    for rider in 0..24 {
        let road = line(START, f64::from(rider) * 15.0, 200.0, 40);
        home.write(format!("rides/{rider}.gpx"), gpx("", JUNE_15, 30, &road));
        home.write(format!("rides/{rider}-phone.gpx"), gpx("", JUNE_15 + 30, 30, &road[1..]));
    }
    assert_eq!(home.list("").len(), 24);
    assert_eq!(home.rides("dupes --json").json().as_array().unwrap().len(), 24);
}

#[test]
fn what_two_rides_share_counts_once_unless_they_were_apart() {
    let (road, other_road) = (line(START, 0.0, 500.0, 200), line(START, 10.0, 500.0, 200));
    for (phones, phone_m) in [(&road, 30_000.0), (&other_road, 60_000.0)] {
        let home = Home::new();
        home.write("rides/computer.gpx", gpx("Computer", JUNE_15, 60, &road[..=140]));
        home.write("rides/phone.gpx", gpx("Phone", JUNE_15 + 80 * 60, 60, &phones[80..]));
        for command in ["doctor", "doctor --mend"] {
            home.rides(command).expect(0);
            let rides = home.list("");
            assert_near(&rides[0]["distance_m"], 70_000.0, 1.0);
            assert_near(&rides[1]["distance_m"], phone_m, 1.0);
        }
        assert_near(&home.list("")[1]["track_distance_m"], phone_m, 1.0);
    }
}
