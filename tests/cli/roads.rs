//! New road, through the commands that give it.

use crate::support::{Home, JUNE_15, assert_near, gpx, line, travel};
use serde_json::Value;

const DOOR: (f64, f64) = (52.69, -1.4);

/// So many kilometres north from the door, `day` days after 15 June 2019.
fn add(home: &Home, name: &str, sport: &str, day: i64, km: usize) {
    let ride = gpx(name, JUNE_15 + day * 86_400, 10, &line(DOOR, 0.0, 50.0, km * 20));
    home.write(format!("rides/{name}.gpx"), ride.replace(">cycling<", &format!(">{sport}<")));
}

fn new_road(home: &Home, flags: &str) -> Vec<Value> {
    let rides = home.list(format!("--fields name,new_road_m {flags}").trim());
    rides.iter().map(|ride| ride["new_road_m"].clone()).collect()
}

#[track_caller]
fn assert_kilometres(found: &[Value], expected: &[f64]) {
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for (metres, km) in found.iter().zip(expected) {
        assert_near(metres, km * 1000.0, 30.0);
    }
}

#[test]
fn a_filter_does_not_make_old_road_new() {
    let home = Home::new();
    for (name, day, km) in [("first", 0, 3), ("again", 1, 3), ("farther", 30, 5)] {
        add(&home, name, "cycling", day, km);
    }
    assert_kilometres(&new_road(&home, "--date 2019-07"), &[2.0]);
    assert_kilometres(&new_road(&home, ""), &[3.0, 0.0, 2.0]);
    assert_kilometres(&new_road(&home, "--new-road 1km..2.5km"), &[2.0]);
    assert_kilometres(&new_road(&home, "--not --new-road 1km.."), &[0.0]);
    assert_near(&home.rides("show last --json").json()["new_road_m"], 2000.0, 30.0);
    assert!(home.list("")[0].get("new_road_m").is_none());
}

#[test]
fn only_outdoor_cycling_has_new_road_or_uses_it_up() {
    let home = Home::new();
    for (day, sport) in (0..).zip(["running", "VirtualRide", "EBikeRide", "cycling"]) {
        add(&home, sport, sport, day, 2 + day as usize);
    }
    let found = new_road(&home, "");
    assert!(found[0].is_null() && found[1].is_null(), "{found:?}");
    assert_kilometres(&found[2..], &[4.0, 1.0]);
}

#[test]
fn the_answer_follows_every_change_to_the_history() {
    let home = Home::new();
    add(&home, "long", "cycling", 10, 5);
    home.rides("init rides").expect(0);
    assert_kilometres(&new_road(&home, ""), &[5.0]);
    add(&home, "found", "cycling", 0, 2);
    assert_kilometres(&new_road(&home, ""), &[2.0, 3.0]);
    add(&home, "found", "cycling", 0, 4);
    assert_kilometres(&new_road(&home, ""), &[4.0, 1.0]);
    home.rides("edit --name found --set-start 2020-01-01T10:00").expect(0);
    assert_kilometres(&new_road(&home, ""), &[5.0, 0.0]);
    home.rides("edit --name long --set-sport run").expect(0);
    assert_kilometres(&new_road(&home, "--name found"), &[4.0]);
    home.rides("edit --name long --set-sport ride").expect(0);
    assert_kilometres(&new_road(&home, "--name found"), &[0.0]);
    home.rides("remove --name long").expect(0);
    assert_kilometres(&new_road(&home, ""), &[4.0]);
}

#[test]
fn a_ride_recorded_twice_counts_once_and_the_next_street_is_new() {
    let home = Home::new();
    for (name, start, east_m) in [("watch", 0, 0.0), ("phone", 5, 4.0), ("next", 86_400, 60.0)] {
        let street = line(travel(DOOR, 90.0, east_m), 0.0, 50.0, 100);
        home.write(format!("rides/{name}.gpx"), gpx(name, JUNE_15 + start, 10, &street));
    }
    assert_kilometres(&new_road(&home, ""), &[5.0, 5.0]);
}
