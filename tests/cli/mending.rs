//! `trim`, `split` and `join`. Tracks are laid out by Karney's geodesic, with the answers built in.

use crate::support::{
    Home, JUNE_15, activities_with_figures, assert_near, fixture, gpx, line, staged_line, travel,
};
use serde_json::{Value, json};

const START: (f64, f64) = (52.6, -1.4);

/// A ride north with a point every 10 s. Each stage is so many seconds at so many metres a second.
fn staged(name: &str, start: i64, stages: &[(usize, f64)]) -> String {
    let stages = stages.iter().map(|&(seconds, speed)| (seconds / 10, speed));
    gpx(name, start, 10, &staged_line(START, 10.0, stages))
}

/// An export of 18 km in an hour from 09:32 local time, which Strava knows as 19 km.
fn with_an_hour() -> Home {
    let home = Home::new();
    home.write("export/activities/1.gpx", staged("", JUNE_15, &[(3600, 5.0)]));
    let row = ["1", "2019-06-15 08:32:00", "Hour", "Ride", "activities/1.gpx"];
    let table = activities_with_figures(&[(row, [3600.0, 3500.0, 19_000.0, 80.0])]);
    home.write("export/activities.csv", table);
    home.rides("import export").expect(0);
    home.rides("edit last --add-tag club --set-gear Tourer").expect(0);
    home
}

#[track_caller]
fn assert_figures(rides: &[Value], expected: &[(f64, f64)]) {
    assert_eq!(rides.len(), expected.len(), "{rides:?}");
    for (ride, (metres, seconds)) in rides.iter().zip(expected) {
        assert_near(&ride["distance_m"], *metres, 1.0);
        assert_near(&ride["elapsed_s"], *seconds, 0.0);
    }
}

#[test]
fn a_time_a_distance_and_a_place_each_say_where() {
    let (lat, lon) = travel(START, 0.0, 15_000.0);
    for cut in
        ["--from 09:42 --to 10:22", "--from 3 --to -3km", &format!("--from 3000m --to {lat},{lon}")]
    {
        let home = with_an_hour();
        let before = home.list("").remove(0);
        home.rides(&format!("trim last {cut}")).expect(0).prints("19.0 km").prints("12.0 km");
        let after = home.list("");
        assert_figures(&after, &[(12_000.0, 2400.0)]);
        assert_eq!(after[0]["start"], "2019-06-15T09:42:00+01:00");
        for field in ["id", "name", "gear", "tags", "strava_id"] {
            assert_eq!(after[0][field], before[field], "{field}");
        }
        assert!(home.files("rides/views/month")[0].starts_with("2019-06/2019-06-15_0942_"));
    }
}

#[test]
fn what_was_replaced_is_kept_and_no_import_brings_it_back() {
    let home = with_an_hour();
    let old = home.read("export/activities/1.gpx").into_bytes();
    home.rides("trim last --to 6km").expect(0);
    assert!(home.tree("rides/originals").values().any(|bytes| *bytes == old));
    home.rides("import export").expect(0);
    home.rides("doctor --fix").expect(0);
    assert_figures(&home.list(""), &[(6000.0, 1200.0)]);
    home.rides("undo").expect(0);
    assert_figures(&home.list(""), &[(19_000.0, 3600.0)]);
}

#[test]
fn a_dry_run_prints_the_same_and_changes_nothing() {
    let home = with_an_hour();
    home.write("later.gpx", staged("Later", JUNE_15 + 7200, &[(600, 5.0)]));
    home.rides("import later.gpx").expect(0);
    for line in [
        "trim export/activities/1.gpx --from 1km",
        "split last --at 1km",
        "join export/activities/1.gpx last",
    ] {
        let before = (home.tree("rides/gpx"), home.read("rides/catalog.jsonl"));
        let rehearsed = home.rides(&format!("{line} --dry-run")).expect(0).stdout;
        assert!((home.tree("rides/gpx"), home.read("rides/catalog.jsonl")) == before, "{line}");
        assert_eq!(home.rides(line).expect(0).stdout, rehearsed);
    }
}

#[test]
fn a_cut_that_makes_no_sense_is_refused() {
    let home = with_an_hour();
    for (line, cause) in [
        ("trim last", "--from"),
        ("trim last --from 07:00", "runs from 2019-06-15 09:32 to 2019-06-15 10:32"),
        ("trim last --to 25:00", "25:00"),
        ("trim last --to 30km", "only 18.0 km"),
        ("trim last --from 9km --to 3km", "nothing of ride"),
        ("trim last --to 50,0", "does not come within 100 m"),
        ("split last --at 0km", "at an end"),
        ("join last last", "two different rides"),
    ] {
        home.rides(line).expect(2).says(cause);
    }
    home.rides("trim last --auto").expect(1);
    home.rides("split last --gaps 4h").expect(1);
    assert_figures(&home.list(""), &[(19_000.0, 3600.0)]);
}

#[test]
fn auto_cuts_what_the_doctor_doubts_at_either_end() {
    let ride = (1800, 6.0);
    for stages in [
        &[ride, (300, 0.0), (60, 9.0), (900, 25.0)][..],
        &[(900, 25.0), (240, 0.0), ride, (7200, 0.0)],
        &[(3600, 0.0), ride, (180, 0.0), (600, 28.0), (3600, 0.0)],
    ] {
        let home = Home::new();
        home.write("rides/ride.gpx", staged("Left on", JUNE_15, stages));
        home.rides("doctor").expect(0).prints("--auto");
        home.rides("trim last --auto").expect(0);
        assert_figures(&home.list(""), &[(10_800.0, 1800.0)]);
        assert_eq!(home.rides("doctor --json").json()["doubts"], json!([]));
    }
}

#[test]
fn the_parts_of_a_split_add_up_and_keep_name_gear_and_tags() {
    let home = with_an_hour();
    let id = home.list("")[0]["id"].clone();
    home.rides("split last --at 3km --at 10:02").expect(0);
    home.rides("import export").expect(0);
    let parts = home.list("");
    assert_figures(&parts, &[(3000.0, 600.0), (6000.0, 1200.0), (9000.0, 1800.0)]);
    assert_eq!(parts[0]["id"], id);
    for part in &parts {
        assert_eq!(
            [&part["name"], &part["gear"], &part["tags"]],
            [&json!("Hour"), &json!("Tourer"), &json!(["club"])]
        );
    }
}

#[test]
fn a_tour_is_split_where_the_device_was_off_or_lay_still() {
    let home = Home::new();
    let road = line(START, 0.0, 100.0, 60);
    let days = [gpx("Tour", JUNE_15, 20, &road[..=20]), gpx("", JUNE_15 + 86_400, 20, &road[20..])];
    let second_day = days[1].split_once("<trkseg>").unwrap().1;
    home.write(
        "rides/off.gpx",
        format!("{}{second_day}", days[0].split_once("</trkseg>").unwrap().0),
    );
    home.rides("split rides/off.gpx --gaps 4h").expect(0);
    assert_figures(&home.list(""), &[(2000.0, 400.0), (4000.0, 800.0)]);

    let home = Home::new();
    home.write("rides/on.gpx", staged("Tour", JUNE_15, &[(600, 5.0), (18_000, 0.0), (1200, 5.0)]));
    home.rides("split last --gaps 4h").expect(0);
    let parts = home.list("");
    assert_eq!(parts.len(), 2);
    assert_near(&parts[0]["distance_m"], 3000.0, 100.0);
    assert_near(&parts[1]["distance_m"], 6000.0, 150.0);
}

#[test]
fn a_join_leaves_a_break_and_the_earlier_ride_keeps_its_id() {
    let home = with_an_hour();
    let id = home.list("")[0]["id"].as_str().unwrap().to_owned();
    // It starts 18 km from where the first ended.
    home.write("later.gpx", staged("Later", JUNE_15 + 7200, &[(600, 5.0)]));
    home.rides("import later.gpx").expect(0);
    home.rides("edit last --add-tag wet").expect(0);
    home.rides(&format!("join last {id}")).expect(0);
    home.rides("import export later.gpx").expect(0);
    let joined = home.list("");
    assert_figures(&joined, &[(21_000.0, 7800.0)]);
    assert_eq!(
        [&joined[0]["id"], &joined[0]["name"], &joined[0]["tags"]],
        [&json!(id), &json!("Hour"), &json!(["club", "wet"])]
    );
    home.rides("undo").expect(0);
    assert_eq!(home.list("").len(), 2);
}

#[test]
fn sensors_survive_a_split_and_a_join() {
    let home = Home::new();
    home.run(["import", &fixture("fit/sensors.fit")]).expect(0);
    let readings = || {
        let points = home.rides("points").expect(0).stdout;
        let mut rows: Vec<String> = points
            .lines()
            .map(|row| row.split(',').skip(6).collect::<Vec<_>>().join(","))
            .collect();
        rows.dedup();
        rows
    };
    let before = readings();
    assert!(before.len() > 5);
    home.rides("split last --at 500m").expect(0);
    assert_eq!(readings(), before);
    let ids = home.rides("list --fields id").stdout;
    home.rides(&format!("join {ids}")).expect(0);
    assert_eq!(readings(), before);
}

#[test]
fn another_recording_does_not_come_back_or_hide_a_part() {
    for shift in [0, 3 * 3600] {
        let home = Home::new();
        home.write("rides/a.gpx", staged("A", JUNE_15, &[(1800, 5.0), (1800, 7.0)]));
        home.write("rides/b.gpx", staged("B", JUNE_15 + shift, &[(1800, 5.0), (1800, 7.0)]));
        home.rides("split last --at 3km").expect(0);
        assert_figures(&home.list(""), &[(3000.0, 600.0), (18_600.0, 3000.0)]);
    }
}

#[test]
fn a_ride_between_two_that_are_joined_still_counts() {
    let home = with_an_hour();
    home.rides("split last --at 6km --at 12km").expect(0);
    let ids = home.rides("list --fields id").stdout;
    let ids: Vec<&str> = ids.lines().collect();
    home.run(["join", ids[0], ids[2]]).expect(0);
    assert_figures(&home.list(""), &[(12_000.0, 3600.0), (6000.0, 1200.0)]);
}

#[test]
fn a_part_can_be_split_again_beside_a_recording_of_the_whole() {
    let home = with_an_hour();
    home.write("watch.gpx", staged("Watch", JUNE_15 + 10, &[(3590, 5.0)]));
    home.rides("import watch.gpx").expect(0);
    home.rides("split last --at 6km").expect(0);
    home.rides("split last --at 6km").expect(0);
    assert_figures(&home.list(""), &[(6000.0, 1200.0); 3]);
}

#[test]
fn a_corrected_start_moves_with_the_cut() {
    let home = with_an_hour();
    home.run(["edit", "last", "--set-start", "2020-01-01 12:00", "--set-distance", "50"]).expect(0);
    home.rides("trim last --from 12:30").expect(0);
    assert_figures(&home.list(""), &[(9000.0, 1800.0)]);
    assert_eq!(home.list("")[0]["start"], "2020-01-01T12:30:00+00:00");
}
