//! The archives of services other than Strava. `fixtures/archives/__main__.py` has their contents.

use crate::support::{Home, activities, fixture, zip};
use std::fs;
use std::io::{Cursor, Read, Write};

const SERVICES: [&str; 4] = ["garmin", "apple-health", "runkeeper", "google-fit"];
const FIELDS: &str = "list --fields start,name,sport,distance_m,moving_s,climb_m,points";

fn archive(service: &str) -> String {
    fixture(&format!("archives/{service}.zip"))
}

/// A library whose rider lives in England, wherever the tests run.
fn in_england() -> Home {
    let home = Home::new();
    home.write("rides/rides.toml", "format = 2\ntimezone = \"Europe/London\"\n");
    home
}

fn imported(service: &str) -> Home {
    let home = in_england();
    assert_eq!(home.run(["import", &archive(service)]).expect(0).stderr, "");
    home
}

fn unpack(home: &Home, service: &str) {
    let mut archive = zip::ZipArchive::new(fs::File::open(archive(service)).unwrap()).unwrap();
    for index in 0..archive.len() {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        home.write(format!("unpacked/{}", entry.name().unwrap()), bytes);
    }
}

/// The rides that `list` prints, with `|` between their fields.
fn table(home: &Home, command: &str) -> Vec<String> {
    home.rides(command).stdout.lines().map(|line| line.replace('\t', "|")).collect()
}

#[test]
fn garmins_summaries_are_joined_to_its_files_by_their_start() {
    let home = imported("garmin");
    let rides = table(&home, FIELDS);
    assert_eq!(
        rides[0],
        "2020-05-09T10:15:00+01:00|Market Bosworth Cycling|ride|1100.0|160|57.0|12"
    );
    assert!(rides[1].starts_with("2020-05-10T12:15:00+01:00|Late fix|run|"), "{rides:?}");
    assert_eq!(rides[2..], ["2020-05-11T10:15:00+01:00||ride|25000.0|3600||0"]);
    assert_eq!(table(&home, "list --sport indoor-ride --fields power_w"), ["180.0"]);
    assert_eq!(home.files("rides/originals"), ["901.fit", "902.fit"]);
    assert_eq!(home.files("rides/gpx")[0], "2020-05-09_1015_market-bosworth-cycling.gpx");
}

#[test]
fn apples_workouts_have_their_routes_and_figures_and_each_counts_once() {
    let home = imported("apple-health");
    assert_eq!(
        table(&home, FIELDS),
        [
            "2020-05-09T10:15:00+01:00|Route 2020-05-09|ride|1126.54|150|61.0|12",
            "2020-05-11T10:15:30+01:00||ride|24000.0|3540||0",
            "2020-05-12T18:00:00+01:00||weight-training||1800||0",
        ]
    );
    assert_eq!(table(&home, "list --sport indoor-ride --fields heart_rate_bpm"), ["142.0"]);
}

#[test]
fn runkeepers_rows_are_in_miles_and_local_time() {
    assert_eq!(
        table(&imported("runkeeper"), FIELDS),
        [
            "2020-05-09T10:15:00+01:00|Battlefield|ride|1094.35|165|54.9|12",
            "2020-05-13T10:15:00+01:00|Walking 5/13/20 10:15 am|walk|1094.35|165|54.9|12",
            "2020-05-14T07:30:00+01:00||ride|20116.8|3912|304.8|0",
        ]
    );
}

#[test]
fn an_older_runkeeper_table_has_no_ids_and_may_be_metric() {
    let home = in_england();
    let row = "2014-01-03 09:12:44,Cycling,,10.5,30:00,40\n";
    home.write(
        "cardioActivities.csv",
        format!("Date,Type,Route Name,Distance (km),Duration,Climb (m)\n{row}{row}"),
    );
    home.write("unrelated.fit", fs::read(fixture("fit/clean.fit")).unwrap());
    for _ in 0..2 {
        home.rides("import cardioActivities.csv").expect(0);
        assert_eq!(
            table(&home, FIELDS),
            ["2014-01-03T09:12:44+00:00||ride|10500.0|1800|40.0|0"; 2]
        );
    }
}

#[test]
fn a_runkeeper_figure_that_cannot_be_read_is_named() {
    let home = in_england();
    home.write("cardioActivities.csv", "Date,Type,Distance (km)\n2014-01-03 09:12,Cycling,#REF!\n");
    home.rides("import cardioActivities.csv").expect(0).says("row 2: \"#REF!\" is not a figure");
}

#[test]
fn google_fits_walks_and_gym_sessions_are_not_cycling() {
    let home = imported("google-fit");
    assert_eq!(table(&home, "list --fields sport"), ["ride", "walk", "weight-training"]);
    assert_eq!(home.list("--sport cycling").len(), 1);
}

#[test]
fn each_archive_reads_the_same_unpacked_and_adds_nothing_the_second_time() {
    for service in SERVICES {
        let (zipped, unpacked) = (imported(service), in_england());
        unpack(&unpacked, service);
        let planned = unpacked.rides("import unpacked --json --dry-run").expect(0).json();
        assert_eq!(planned, unpacked.rides("import unpacked --json").expect(0).json());
        assert_eq!(table(&unpacked, FIELDS), table(&zipped, FIELDS), "{service}");
        assert_eq!((&planned["added"], &planned["already_there"]), (&3.into(), &0.into()));

        let catalog = zipped.read("rides/catalog.jsonl");
        let again = zipped.run(["import", "--json", &archive(service)]).expect(0).json();
        assert_eq!((&again["added"], &again["already_there"]), (&0.into(), &3.into()), "{service}");
        assert_eq!(zipped.read("rides/catalog.jsonl"), catalog);
    }
}

#[test]
fn nothing_private_and_no_account_name_enters_the_library() {
    let home = Home::new();
    home.run(["import".to_owned()].into_iter().chain(SERVICES.map(archive))).expect(0);
    for (name, bytes) in home.tree("rides") {
        let text = name.clone() + &String::from_utf8_lossy(&bytes);
        assert!(!text.contains("PRIVATE") && !text.contains("example.com"), "{name}");
    }
}

/// Strava knows the ride by a file, or by a row alone, and knows the turbo session too.
fn strava(home: &Home, file: Option<&str>) -> String {
    let rows = [
        &format!(
            "11,2020-05-09 09:15:00,Lanes,Ride,,165,1.12,true,Tourer,{}",
            file.map_or("", |_| "activities/5")
        ),
        "12,2020-05-11 09:15:00,Turbo,Ride,,3600,25.50,false,,",
    ];
    let bytes = file.map(|file| fs::read(fixture(file)).unwrap()).unwrap_or_default();
    let csv = activities(&rows);
    let files = [("activities.csv", csv.as_bytes()), ("activities/5", &bytes)];
    home.write("strava.zip", zip(&files[..1 + usize::from(file.is_some())]));
    "strava.zip".to_owned()
}

#[test]
fn a_ride_from_strava_and_from_garmin_is_one_with_both_sets_of_fields() {
    for file in [None, Some("gpx/clean.gpx"), Some("fit/clean.fit")] {
        for garmin_first in [false, true] {
            let home = in_england();
            let mut sources = [strava(&home, file), archive("garmin")];
            sources.rotate_left(usize::from(garmin_first));
            for source in &sources {
                home.run(["import", source]).expect(0);
            }
            let fields = "list --fields name,gear,distance_m,climb_m,heart_rate_bpm,power_w,points";
            let rides = table(&home, fields);
            assert_eq!(rides.len(), 3, "{file:?} {sources:?}: {rides:?}");
            assert_eq!(rides[0], "Lanes|Tourer|1120.0|57.0|131.0||12", "{file:?} {sources:?}");
            assert_eq!(rides[2], "Turbo||25500.0|||180.0|0");
        }
    }
}

#[test]
fn a_ride_that_every_service_knows_counts_once_in_any_order() {
    for first in 0..5 {
        let home = in_england();
        let mut sources = SERVICES.map(archive).to_vec();
        sources.push(strava(&home, None));
        sources.rotate_left(first);
        if first % 2 == 1 {
            sources.reverse();
        }
        for source in &sources {
            home.run(["import", source]).expect(0);
        }
        let rides = table(&home, "list --date 2020-05-09 --fields name,description,points");
        assert_eq!(rides, ["Lanes|Headwind|12"], "{sources:?}");
        assert_eq!(home.list("").len(), 8, "{sources:?}");
    }
}

#[test]
fn a_broken_summary_is_named_and_its_rides_still_import() {
    for (service, summary, rides) in [
        (
            "garmin",
            "DI_CONNECT/DI-Connect-Fitness/rider@example.com_0_summarizedActivities.json",
            2,
        ),
        ("apple-health", "apple_health_export/export.xml", 1),
        ("runkeeper", "cardioActivities.csv", 2),
    ] {
        let home = in_england();
        unpack(&home, service);
        let path = format!("unpacked/{summary}");
        let text = home.read(&path);
        home.write(&path, &text[..if service == "runkeeper" { 14 } else { 300 }]);
        home.rides("import unpacked").expect(0).says(&format!("{summary}: "));
        assert_eq!(home.list("").len(), rides, "{service}");
    }
}

#[test]
fn apples_summary_may_have_any_name_shrink_very_far_and_declare_entities() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("Export/Données.xml", zip::write::SimpleFileOptions::default()).unwrap();
    let dtd = "<!DOCTYPE HealthData [<!ENTITY a \"&a;&a;\"><!ATTLIST Me lacks CDATA #IMPLIED]>";
    write!(archive, "{dtd}\n<HealthData>").unwrap();
    let record = format!("<Record value=\"{}\"/>", " ".repeat(100_000));
    for _ in 0..700 {
        archive.write_all(record.as_bytes()).unwrap();
    }
    let workout = "<Workout workoutActivityType=\"HKWorkoutActivityTypeCycling\" sourceName=\"&a;\" \
                   duration=\"10\" durationUnit=\"min\" startDate=\"2020-01-09 10:00:00 +0000\"/>";
    write!(archive, "{workout}</HealthData>").unwrap();
    let home = in_england();
    home.write("export.zip", archive.finish().unwrap().into_inner());
    assert_eq!(home.rides("import export.zip").expect(0).stderr, "");
    assert_eq!(table(&home, FIELDS), ["2020-01-09T10:00:00+00:00||ride||600||0"]);
}

#[test]
fn a_watch_that_was_stopped_early_does_not_shorten_the_ride() {
    let home = in_england();
    home.run(["import", &fixture("fit/clean.fit")]).expect(0);
    let table_of_one =
        "Date,Type,Route Name,Distance (km),Duration\n2020-05-09 10:15:00,Cycling,Lanes,0.4,1:00\n";
    home.write("export/cardioActivities.csv", table_of_one);
    home.rides("import export").expect(0);
    assert_eq!(table(&home, "list --fields name,distance_m"), ["Lanes|1095.92"]);
}

#[test]
fn polar_and_runtastic_give_their_tracks_and_their_sessions_without_one() {
    for (service, other) in [("polar", "weight-training"), ("runtastic", "walk")] {
        let home = imported(service);
        let rows = [
            "2020-05-09T10:15:00+01:00|ride|12".to_owned(),
            format!("2020-05-10T10:15:00+01:00|{other}|0"),
        ];
        assert_eq!(table(&home, "list --fields start,sport,points"), rows);
        assert!(
            home.tree("rides")
                .values()
                .all(|file| !String::from_utf8_lossy(file).contains("PRIVATE"))
        );
    }
}

#[test]
fn a_polar_session_whose_start_cannot_be_read_is_named_and_kept() {
    let home = Home::new();
    home.write("a.json", r#"{"stopTime": "", "exercises": [{"startTime": "9/5/2020"}]}"#);
    home.rides("import a.json").expect(1).says("startTime is not like");
    assert_eq!(home.files("rides/originals"), ["a.json"]);
}

#[test]
fn a_zip_may_use_deflate64() {
    assert_eq!(table(&imported("deflate64"), "list --fields name,points"), ["Deflate64|12"]);
}
