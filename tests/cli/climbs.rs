//! `rides climbs`, on made-up roads whose hills are known.

use crate::support::{Home, JUNE_15, assert_near, travel};
use serde_json::{Value, json};

/// Near Coalville.
const START: (f64, f64) = (52.72, -1.36);

/// A ride from a position and a height for each point, with `step_s` between points.
fn ride(day: i64, step_s: f64, points: impl Iterator<Item = ((f64, f64), f64)>) -> String {
    let point = |(index, ((lat, lon), height)): (usize, ((f64, f64), f64))| {
        let millis = (JUNE_15 + day * 86_400) * 1000 + (index as f64 * step_s * 1000.0) as i64;
        let time = chrono::DateTime::from_timestamp_millis(millis).unwrap().to_rfc3339();
        format!(
            "<trkpt lat='{lat:.7}' lon='{lon:.7}'><ele>{height:.1}</ele><time>{time}</time></trkpt>"
        )
    };
    let points: String = points.enumerate().map(point).collect();
    format!("<gpx><trk><name>Day {day}</name><trkseg>{points}</trkseg></trk></gpx>")
}

/// Level for 1 km, up 120 m in 2 km, then level again.
fn hill(metres: f64) -> f64 {
    100.0 + (metres - 1000.0).clamp(0.0, 2000.0) * 0.06
}

/// Rides north through these metres of the road, with a point every 20 m and a GPS that is
/// a few metres out.
fn add(home: &Home, day: i64, speed: f64, turns: &[i32], height: impl Fn(f64) -> f64) {
    let start = travel(START, 90.0, (day * 7 % 15) as f64);
    let out_and_back = turns.windows(2).flat_map(|leg| {
        let (from, to) = (leg[0], leg[1]);
        (0..(to - from).abs() / 20)
            .map(move |step| f64::from(from + step * 20 * (to - from).signum()))
    });
    let points = out_and_back.map(|metres| (travel(start, 0.0, metres), height(metres)));
    home.write(format!("rides/{day}.gpx"), ride(day, 20.0 / speed, points));
}

fn hills(home: &Home, flags: &str) -> Vec<Value> {
    home.rides(&format!("climbs --json {flags}")).json().as_array().unwrap().clone()
}

/// Three rides over the hill at 4, 5 and 2.5 m/s, with barometers set differently.
fn history() -> Home {
    let home = Home::new();
    for (day, speed) in [(0, 4.0), (1, 5.0), (2, 2.5)] {
        add(&home, day, speed, &[0, 8000], |metres| hill(metres) + day as f64 * 40.0);
    }
    home
}

#[test]
fn a_hill_is_listed_once_with_its_figures_and_ranked_ascents() {
    let home = history();
    let [found] = &hills(&home, "")[..] else { panic!("not one hill") };
    assert_near(&found["length_m"], 2000.0, 75.0);
    assert_near(&found["gain_m"], 120.0, 3.0);
    assert_near(&found["gradient"], 0.06, 0.003);
    assert_eq!((&found["category"], &found["ascents"]), (&json!("4"), &json!(3)));
    assert_eq!(found["name"], "Coalville");

    let full = home.rides("climbs coalville --json").expect(0).json();
    let length_m = full["length_m"].as_f64().unwrap();
    for (ascent, (name, speed)) in
        [("Day 1", 5.0), ("Day 0", 4.0), ("Day 2", 2.5)].iter().enumerate()
    {
        assert_eq!(full["ascents"][ascent]["name"], *name);
        assert_near(&full["ascents"][ascent]["elapsed_s"], length_m / speed, 0.5);
        assert_near(&full["ascents"][ascent]["along_m"], 1000.0, 50.0);
    }
    assert_eq!(found["best_s"], full["ascents"][0]["elapsed_s"]);
    assert_near(&full["profile"][0]["elevation_m"], 140.0, 2.0);
    home.rides("climbs Coalville").prints("category 4").prints("┤").prints("3 ascents.");
    home.rides("show 2019-06-15").prints("Coalville").prints("2 of 3");
    assert_eq!(home.rides("show 2019-06-17 --json").json()["climbs"][0]["rank"], 3);
}

#[test]
fn a_broken_altimeter_invents_no_hill_and_its_ascent_still_counts() {
    let invented = |metres: f64| (metres - 5000.0).clamp(0.0, 1500.0) * 0.1;
    let home = history();
    add(&home, 3, 6.0, &[0, 8000], invented);
    add(&home, 4, 3.0, &[0, 8000], |metres| (metres / 23.0).sin() * 12.0 + invented(metres));
    add(&home, 5, 3.5, &[0, 8000], |_| 0.0);
    let [found] = &hills(&home, "")[..] else { panic!("not one hill") };
    assert_near(&found["gain_m"], 120.0, 3.0);
    assert_eq!(found["ascents"], 6);

    // One good ride is enough to deny it, even going the other way.
    for way in [[0, 8000], [8000, 0]] {
        let home = Home::new();
        add(&home, 0, 5.0, &[0, 8000], |metres| hill(metres) + invented(metres));
        add(&home, 1, 4.0, &way, hill);
        let [found] = &hills(&home, "")[..] else { panic!("not one hill") };
        assert_near(&found["gain_m"], 120.0, 3.0);
    }
}

#[test]
fn repeats_count_each_time_but_descents_and_half_ascents_do_not() {
    let home = Home::new();
    add(&home, 0, 4.0, &[0, 3200, 800, 3200], hill);
    add(&home, 1, 4.0, &[4000, 0], hill);
    add(&home, 2, 4.0, &[0, 2200, 0], hill);
    let [found] = &hills(&home, "")[..] else { panic!("not one hill") };
    assert_near(&found["gain_m"], 120.0, 3.0);
    assert_eq!(found["ascents"], 2);
}

#[test]
fn hairpins_up_and_down_keep_their_height() {
    // Ten legs of 300 m at 7%, each 24 m from the last.
    let at = |step: i32| {
        let (leg, along) = (step / 30, f64::from(step % 30) * 10.0);
        let east = if leg % 2 == 0 { along } else { 300.0 - along };
        (travel(travel(START, 0.0, f64::from(leg) * 24.0), 90.0, east), f64::from(step) * 0.7)
    };
    let home = Home::new();
    for day in 0..2 {
        let up_and_down = (0..300).chain((0..300).rev()).map(at);
        home.write(format!("rides/{day}.gpx"), ride(day, 3.0 + day as f64, up_and_down));
    }
    let [found] = &hills(&home, "")[..] else { panic!("not one hill") };
    assert_near(&found["gain_m"], 210.0, 10.0);
    assert_eq!(found["ascents"], 2);
}

#[test]
fn filters_choose_the_ascents_and_a_new_ride_is_noticed() {
    let home = history();
    let (all, one) = (hills(&home, ""), hills(&home, "--date 2019-06-17"));
    assert_eq!((&one[0]["id"], &one[0]["ascents"]), (&all[0]["id"], &json!(1)));
    assert_eq!(hills(&home, "last"), one);
    home.rides("climbs --date 2001").expect(1).says("no ride matches");
    home.rides("climbs Coalville --date 2001").expect(1).says("no matching ride");
    home.rides("climbs Coalvile").expect(2).says("did you mean \"Coalville\"");

    // At 57 km/h up 6%, it was not ridden.
    add(&home, 3, 15.8, &[0, 4000], hill);
    let again = hills(&home, "");
    assert_eq!((&again[0]["id"], &again[0]["ascents"]), (&all[0]["id"], &json!(4)));
    assert_near(&again[0]["best_s"], all[0]["best_s"].as_f64().unwrap(), 10.0);
}

#[test]
fn the_riders_own_name_outlives_the_index_and_can_be_undone() {
    let home = history();
    home.rides("init rides").expect(0);
    let name = "Le \"Mur\" d'Été.";
    home.run(["climbs", "Coalville", "--set-name", name]).expect(0);
    std::fs::remove_file(home.path("rides/.rides/index.sqlite")).unwrap();
    add(&home, 3, 3.0, &[500, 3500], hill);
    assert_eq!(hills(&home, "")[0]["name"], name);
    home.run(["climbs", "mur", "--set-name", ""]).expect(0).prints("is now 'Coalville'");
    home.rides("undo").expect(0);
    assert_eq!(hills(&home, "")[0]["name"], name);
}

#[test]
fn a_flat_history_has_no_climbs() {
    let home = Home::new();
    add(&home, 0, 5.0, &[0, 5000], |metres| metres * 0.01);
    home.rides("climbs").expect(1).says("no climbs found");
    assert_eq!(home.rides("climbs --json").expect(1).json(), json!([]));
}
