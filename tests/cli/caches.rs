//! What is added to a cached answer must equal what a cold run works out.

use crate::support::{Home, JUNE_15, travel};
use std::fmt::Write;

const DOOR: (f64, f64) = (52.6748, -1.4356);

/// Out along one of a few roads that climb from the door, with a fork at 2 km, and back.
fn ride(random: &mut fastrand::Rng, day: i64) -> String {
    let (road, fork) = (f64::from(random.u8(..3)) * 120.0, f64::from(random.i8(-1..=1)) * 40.0);
    let (steps, step_s) = ([30, 40, 50][random.usize(..3)], random.i64(18..30));
    let mut points = String::new();
    for (index, step) in (0..steps).chain((0..=steps).rev()).enumerate() {
        let along_m = f64::from(step) * 100.0;
        let on_the_road = travel(
            travel(DOOR, road, along_m.min(2000.0)),
            road + fork,
            (along_m - 2000.0).max(0.0),
        );
        let (lat, lon) = travel(on_the_road, random.f64() * 360.0, random.f64() * 5.0);
        let time =
            chrono::DateTime::from_timestamp(JUNE_15 + day * 86_400 + index as i64 * step_s, 0);
        let (time, height) =
            (time.unwrap().format("%FT%TZ"), 100.0 + (along_m - 500.0).max(0.0) * 0.06);
        write!(points, "<trkpt lat=\"{lat:.6}\" lon=\"{lon:.6}\"><ele>{height}</ele><time>{time}</time></trkpt>").unwrap();
    }
    format!("<gpx><trk><type>cycling</type><trkseg>{points}</trkseg></trk></gpx>")
}

fn answers(home: &Home) -> [String; 3] {
    ["climbs --json", "list --fields id,new_road_m,regular", "show last --json"]
        .map(|line| home.rides(line).expect(0).stdout)
}

#[test]
fn hills_roads_and_regular_routes_are_the_same_added_to_as_worked_out_afresh() {
    for seed in 0..2 {
        let (home, mut random) = (Home::new(), fastrand::Rng::with_seed(seed));
        // Hills are added to only in a long history. Odd days are left for rides that come late.
        let mut days = (0..).step_by(2);
        for batch in 0..7 {
            for number in 0..if batch == 0 { 152 } else { random.usize(1..4) } {
                let day =
                    if batch == 3 { random.i64(0..150) * 2 + 1 } else { days.next().unwrap() };
                home.write(format!("{batch}/{number}.gpx"), ride(&mut random, day));
            }
            home.rides(&format!("import {batch}")).expect(0);
            if batch == 5 {
                home.rides("remove 2019-06-19").expect(0);
            }
            let added_to = answers(&home);
            if batch % 2 == 0 && batch > 0 {
                std::fs::remove_dir_all(home.path("rides/.rides")).unwrap();
                assert!(added_to == answers(&home), "seed {seed}, batch {batch}");
                assert!(added_to[0].contains("ascents") && added_to[1].contains("and back"));
            }
        }
    }
}
