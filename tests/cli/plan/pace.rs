//! A made-up rider does 30 km/h on the level, 12 up 5% and 45 down it, so a kilometre takes 2, 5
//! or 1⅓ minutes. The expected times are worked out from that.

use super::plan;
use crate::support::{Home, JUNE_15, travel};
use serde_json::Value;
use std::fmt::Write;

const START: (f64, f64) = (52.0, -1.0);
const STEP_M: f64 = 50.0;

/// Kilometres, and the gradient in percent.
type Road = [(f64, f64)];
const HILL: &Road = &[(10.0, 0.0), (5.0, 5.0), (5.0, -5.0), (10.0, 0.0)];
/// 20 + 25 + 6⅔ + 20 minutes.
const HILL_S: f64 = 4300.0;

#[derive(Clone, Copy)]
struct Day {
    /// Days after [`JUNE_15`], or `None` for a route.
    number: Option<i64>,
    /// How many times as long as usual the riding takes.
    slowness: f64,
    /// A stop 8 km along.
    stop_s: f64,
    /// Each height is off by up to this much. `None` for no heights.
    noise_m: Option<f64>,
    from_km: f64,
    sport: &'static str,
}

const ROUTE: Day = Day {
    number: None,
    slowness: 1.0,
    stop_s: 0.0,
    noise_m: Some(0.0),
    from_km: 0.0,
    sport: "cycling",
};

fn day(number: i64) -> Day {
    Day { number: Some(number), ..ROUTE }
}

/// Due north, with a waypoint named `K10` and so on at the end of each part of the road.
fn ridden(road: &Road, day: Day) -> String {
    let mut random = fastrand::Rng::with_seed(17);
    let (mut along_m, mut height_m, mut seconds) = (day.from_km * 1000.0, 100.0, 0.0);
    let place = |along_m| {
        let (lat, lon) = travel(START, 0.0, along_m);
        format!("lat=\"{lat:.7}\" lon=\"{lon:.7}\"")
    };
    let mut point = |along_m: f64, height_m: f64, seconds: f64| {
        let mut point = format!("<trkpt {}>", place(along_m));
        if let Some(noise_m) = day.noise_m {
            let height_m = height_m + noise_m * (random.f64() * 2.0 - 1.0);
            write!(point, "<ele>{height_m:.1}</ele>").unwrap();
        }
        if let Some(number) = day.number {
            let millis = (JUNE_15 + number * 86_400) * 1000 + (seconds * 1000.0).round() as i64;
            let time = chrono::DateTime::from_timestamp_millis(millis).unwrap();
            write!(point, "<time>{}</time>", time.format("%FT%T%.3fZ")).unwrap();
        }
        point + "</trkpt>\n"
    };
    let (mut waypoints, mut points) = (String::new(), point(along_m, height_m, seconds));
    for &(km, percent) in road {
        let kmh = [45.0, 30.0, 12.0][(percent / 5.0 + 1.0) as usize];
        for _ in 0..(km * 1000.0 / STEP_M) as usize {
            along_m += STEP_M;
            height_m += STEP_M * percent / 100.0;
            seconds += STEP_M * 3.6 / kmh * day.slowness;
            points += &point(along_m, height_m, seconds);
            if along_m == day.from_km * 1000.0 + 8000.0 && day.stop_s > 0.0 {
                seconds += day.stop_s;
                points += &point(along_m, height_m, seconds);
            }
        }
        write!(waypoints, "<wpt {}><name>K{}</name></wpt>", place(along_m), along_m / 1e3).unwrap();
    }
    format!(
        "<gpx version=\"1.1\">{waypoints}<trk><type>{}</type><trkseg>\n{points}</trkseg></trk></gpx>",
        day.sport
    )
}

/// A library of rides over [`HILL`], with the same road beside it as `hill.gpx`.
pub fn history(slowness: &[f64], stop_s: f64) -> Home {
    let home = Home::new();
    home.write("hill.gpx", ridden(HILL, ROUTE));
    for (number, &slowness) in (0..).zip(slowness) {
        add(&home, HILL, Day { slowness, stop_s, ..day(number) });
    }
    home
}

fn add(home: &Home, road: &Road, day: Day) {
    home.write(format!("rides/{}.gpx", day.number.unwrap()), ridden(road, day));
}

fn json(home: &Home, flags: &str) -> Value {
    plan(home, &format!("{flags} --json")).expect(0).json()
}

/// A field of the first schedule at each waypoint after the start.
fn times(plan: &Value, field: &str) -> Vec<f64> {
    let waypoints = &plan["waypoints"].as_array().unwrap()[1..];
    waypoints.iter().map(|waypoint| waypoint["times"][0][field].as_f64().unwrap()).collect()
}

fn total(plan: &Value, field: &str) -> f64 {
    plan["schedules"][0][field].as_f64().unwrap()
}

#[track_caller]
fn assert_within(share: f64, found: &[f64], expected: &[f64]) {
    let is_close = |(found, expected): (&f64, &f64)| (found / expected - 1.0).abs() <= share;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn a_new_road_is_timed_by_the_riders_speed_on_each_gradient_both_ways() {
    let home = history(&[1.0; 10], 0.0);
    home.write("pass.gpx", ridden(&[(12.0, 5.0), (6.0, 0.0), (3.0, -5.0)], ROUTE));
    let minutes = [60.0, 72.0, 76.0, 91.0, 103.0, 119.0];
    let found = json(&home, "pass.gpx --pace mine --back");
    assert_within(0.01, &times(&found, "elapsed_s"), &minutes.map(|minutes| minutes * 60.0));
    assert_eq!(found["learned_from"]["rides"], 10);
    let ran = plan(&home, "pass.gpx --pace mine")
        .prints("Learned from 10 rides (300.0 km) from 2019-06-15 to 2019-06-24.")
        .prints("30 km/h on the level, 12 km/h up a 5% hill");
    assert_eq!(ran.stderr, "");
}

#[test]
fn usual_stops_are_added_and_rests_come_on_top() {
    let home = history(&[1.0; 4], 900.0);
    let found = json(&home, "hill.gpx --pace mine --stop K15=10m");
    let totals = [total(&found, "moving_s"), total(&found, "elapsed_s")];
    assert_within(0.002, &totals, &[HILL_S, HILL_S + 900.0 + 600.0]);
}

#[test]
fn stops_are_those_of_rides_of_that_length_however_many_short_ones_came_since() {
    let home = Home::new();
    let (long, short): (&Road, &Road) = (&[(60.0, 0.0)], &[(5.0, 0.0)]);
    (0..3).for_each(|number| add(&home, long, Day { stop_s: 1800.0, ..day(number) }));
    (3..63).for_each(|number| add(&home, short, day(number)));
    for (road, expected_s) in [(long, 7200.0 + 1800.0), (short, 600.0)] {
        home.write("route.gpx", ridden(road, ROUTE));
        let found = json(&home, "route.gpx --pace mine");
        assert_within(0.002, &[total(&found, "elapsed_s")], &[expected_s]);
    }
}

#[test]
fn the_long_stops_of_a_tour_are_not_those_of_a_day_ride() {
    let home = history(&[1.0; 8], 300.0);
    for stage in 0..6 {
        let from_km = 100.0 + 30.0 * stage as f64;
        add(&home, HILL, Day { from_km, stop_s: 9000.0, ..day(20 + stage) });
    }
    let found = json(&home, "hill.gpx --pace mine");
    assert_eq!(found["learned_from"]["rides"], 14);
    assert_within(0.002, &[total(&found, "elapsed_s")], &[HILL_S + 300.0]);
}

#[test]
fn the_riders_word_on_stops_replaces_what_was_learned() {
    let found = json(&history(&[1.0; 4], 900.0), "hill.gpx --pace mine --stops 6m/h");
    assert_within(0.002, &[total(&found, "elapsed_s")], &[HILL_S * 1.1]);
}

#[test]
fn a_range_over_midnight_shows_the_day_of_each_time() {
    let home = history(&[0.8, 1.0, 1.2, 1.0].repeat(3), 0.0);
    // The finish is due at 00:01, and a quick day is a quarter of an hour sooner.
    plan(&home, "hill.gpx --pace mine --start 22:50").prints("+1d (23:4").prints("+0d to 00:1");
}

#[test]
fn the_range_follows_how_much_the_riders_days_differ() {
    let finish = |slowness: &[f64]| {
        let found = json(&history(slowness, 0.0), "hill.gpx --pace mine");
        ["earliest_s", "elapsed_s", "latest_s"].map(|field| times(&found, field)[3] / HILL_S)
    };
    assert_within(0.03, &finish(&[1.0; 10]), &[1.0; 3]);
    assert_within(0.04, &finish(&[0.8, 1.0, 1.2, 1.0].repeat(3)), &[0.8, 1.0, 1.2]);
    plan(&history(&[1.0; 3], 0.0), "hill.gpx --pace mine --csv --start 06:00,07:00")
        .says("learned from 3 rides")
        .prints("due_0600,day_0600,earliest_0600,latest_0600,due_0700");
}

#[test]
fn only_sound_outdoor_rides_before_the_date_that_match_the_filters_teach() {
    let home = history(&[1.0; 3], 0.0);
    for (number, sport) in (3..).zip(["running", "virtual_ride"]) {
        add(&home, HILL, Day { slowness: 2.5, sport, ..day(number) });
    }
    // A drive, at 100 km/h on the level.
    add(&home, HILL, Day { slowness: 0.3, ..day(5) });
    (10..16).for_each(|number| add(&home, HILL, Day { slowness: 1.5, ..day(number) }));
    for (flags, rides, slowness) in
        [("", 9, 1.5), ("--date 2019-06-25", 3, 1.0), ("--duration ..90m", 3, 1.0)]
    {
        let found = json(&home, &format!("hill.gpx --pace mine {flags}"));
        assert_eq!(found["learned_from"]["rides"], rides, "{flags}");
        assert_within(0.002, &[total(&found, "moving_s")], &[HILL_S * slowness]);
    }
}

#[test]
fn a_broken_altimeter_teaches_nothing_of_hills_and_is_owned_up_to() {
    let home = history(&[1.0; 3], 0.0);
    (3..7).for_each(|number| add(&home, HILL, Day { noise_m: Some(12.0), ..day(number) }));
    let found = json(&home, "hill.gpx --pace mine");
    assert_eq!(found["learned_from"]["rides_with_heights"], 3);
    assert_within(0.02, &times(&found, "elapsed_s"), &[1200.0, 2700.0, 3100.0, HILL_S]);

    let ran = plan(&home, "2019-06-19 --pace mine --json").says("heights of 2019-06-19 are noisy");
    assert_within(0.06, &[total(&ran.json(), "moving_s")], &[HILL_S]);
}

#[test]
fn too_little_history_and_missing_heights_are_said() {
    let home = history(&[1.0; 3], 0.0);
    plan(&home, "hill.gpx --pace mine --date 2019-06-17")
        .expect(2)
        .says("needs 3 outdoor rides with times before 2019-06-17, and found 2");
    plan(&history(&[], 0.0), "hill.gpx --pace mine").expect(2).says("no history to learn from");

    home.write("bare.gpx", ridden(HILL, Day { noise_m: None, ..ROUTE }));
    home.write("legs.csv", "Gate,30\n");
    for source in ["bare.gpx", "legs.csv"] {
        let ran = plan(&home, &format!("{source} --pace mine --json"))
            .says(&format!("{source} has no heights"))
            .says("little history to learn from (3 rides)");
        assert_within(0.002, &[total(&ran.json(), "moving_s")], &[HILL_S]);
        let ran = plan(&home, &format!("{source} --pace hills --json")).says("has no heights");
        assert_eq!(ran.json(), json(&home, source));
    }
    plan(&home, "hill.gpx --pace mine --back").says("the longest ride to learn from is 30.0 km");

    let flat = history(&[], 0.0);
    (0..3).for_each(|number| add(&flat, HILL, Day { noise_m: None, ..day(number) }));
    plan(&flat, "hill.gpx --pace mine").expect(0).says("your rides have no heights to trust");
}

#[test]
fn hills_keep_the_overall_speed_and_need_no_library() {
    let home = history(&[], 0.0);
    let found = json(&home, "hill.gpx --pace hills --speed 20 --back --stop K30=30m");
    // 60 km at 20 km/h.
    assert_within(1e-4, &[total(&found, "moving_s")], &[10_800.0]);
    let due = times(&found, "elapsed_s");
    assert_within(1e-4, &[due[3], due[7]], &[5400.0, 12_600.0]);
    let (level, up, down) = (due[0] / 10.0, (due[1] - due[0]) / 5.0, (due[2] - due[1]) / 5.0);
    assert!(up > 1.5 * level && down < 0.8 * level, "{due:?}");
    // The way down is the way up on the return.
    assert_within(1e-3, &[due[5] - due[4]], &[due[1] - due[0]]);
    assert!(!home.path("rides").exists());
}

#[test]
fn a_ride_is_replayed_from_its_own_start_with_its_stop_after_the_arrival() {
    let home = history(&[1.0], 900.0);
    let (lat, lon) = travel(START, 0.0, 8010.0);
    let flags = format!("last --pace ridden --via Tea/cake={lat},{lon}");
    let found = json(&home, &flags);
    assert_within(0.04, &times(&found, "elapsed_s")[..1], &[961.0]);
    assert_within(1e-3, &times(&found, "elapsed_s")[1..], &[2100.0, 3600.0, 4000.0, 5200.0]);
    assert_within(1e-3, &[total(&found, "moving_s")], &[HILL_S]);
    // 08:32 UTC, in British summer time.
    assert_eq!(found["schedules"][0]["start"], "09:32");
    assert_eq!(found["waypoints"][1]["name"], "Tea/cake");
    plan(&home, &format!("{flags} --start 06:00")).prints("07:26\n").prints("0:15 stopped");
}

#[test]
fn rides_routes_and_lists_chain() {
    let home = Home::new();
    home.write("a.gpx", ridden(&[(4.0, 0.0), (2.0, 5.0)], day(0)).replace("K6", ""));
    home.write("b.gpx", ridden(&[(3.0, -5.0), (5.0, 0.0)], Day { from_km: 6.0, ..day(1) }));
    let ran = plan(&home, "a.gpx b.gpx --pace ridden --json").expect(0);
    let found = ran.json();
    assert_within(1e-3, &times(&found, "elapsed_s"), &[480.0, 1080.0, 1320.0, 1920.0]);
    assert_eq!((&found["name"], ran.stderr.as_str()), (&"a + b".into(), ""));
    assert_eq!(found["waypoints"][2]["name"], "End of a");

    let ran = plan(&home, "b.gpx a.gpx --json").says("a.gpx starts 14.0 km from the end of b.gpx");
    assert_within(1e-4, &[ran.json()["distance_m"].as_f64().unwrap()], &[14_000.0]);

    home.write("out.csv", "Home,0\nMill,8\n");
    home.write("on.csv", "Mill,0\nSea,16\n");
    plan(&home, "out.csv on.csv --csv").prints("08:30,0\nSea,out,16000,24000,0,09:30,0\n");
}

#[test]
fn a_pace_that_cannot_be_had_is_refused() {
    let home = history(&[1.0; 3], 0.0);
    home.write("legs.csv", "Gate,30\n");
    for (flags, message) in [
        ("hill.gpx --pace mine --speed 20", "leave out --speed"),
        ("hill.gpx --pace ridden", "hill.gpx has no recorded times"),
        ("last legs.csv", "chain only lists, or only tracks"),
        ("legs.csv --pace ridden", "legs.csv has no recorded times"),
        ("legs.csv --pace hills --detour Gate=-30", "nothing to ride"),
        ("last --pace ridden --back", "no times for the way that --back adds"),
        ("hill.gpx --gear tourer", "filters choose the rides that --pace mine learns from"),
    ] {
        assert_eq!(plan(&home, flags).expect(2).says(message).stdout, "");
    }
}
