//! `rides show`.

use crate::support::{Home, JUNE_15, fixture, gpx, read_tsv};
use serde_json::json;

fn library(file: &str) -> Home {
    let home = Home::new();
    home.run(["import", &fixture(file)]).expect(0);
    home
}

#[test]
fn a_ride_has_its_figures_files_link_and_towns_in_order() {
    let home = Home::with_export();
    let truth = read_tsv(&fixture("strava-export.tsv"));
    let truth = truth.iter().find(|row| row["name"] == "Pode Hole and back").unwrap();
    home.rides("show 2019-06-15")
        .expect(0)
        .prints("Pode Hole and back\nSaturday 15 June 2019, 08:32 BST\n")
        .prints("227.6 km (the track measures 226.7 km)")
        .prints("2019-06-15_0832_pode-hole-and-back.gpx")
        .prints(truth["file"].trim_start_matches("activities/"))
        .prints(&format!("https://www.strava.com/activities/{}\n", truth["strava_id"]));

    let shown = home.rides("show 2019-06-15 --json").json();
    for (field, value) in home.list("--date 2019-06-15")[0].as_object().unwrap() {
        assert_eq!(&shown[field], value, "{field}");
    }
    // The order in which the fixture's generator was told to visit them.
    let via = ["Melton Mowbray", "Bourne", "Spalding", "Bourne", "Oakham"];
    let towns =
        shown["towns"].as_array().unwrap().iter().map(|town| town["name"].as_str().unwrap());
    assert_eq!(towns.filter(|town| via.contains(town)).collect::<Vec<_>>(), via);

    let turbo = home.rides("show 2019-01-15").expect(0).prints("ride, indoors");
    assert!(!turbo.stdout.contains(['█', '┤']));
    home.rides("show 2018-04-24").expect(2).says("2 rides start on");
    home.rides("show nonsense").expect(2).says("no ride is called");
}

#[test]
fn sensors_have_their_least_average_and_most() {
    // Point i of twelve reads 120 + i, 80 + i, 200 + i and 15 + i.
    let rising = |least: f64| json!({ "min": least, "average": least + 5.5, "max": least + 11.0 });
    let expected = json!({
        "heart_rate_bpm": rising(120.0),
        "cadence_rpm": rising(80.0),
        "power_w": rising(200.0),
        "temperature_c": rising(15.0),
    });
    for file in ["fit/sensors.fit", "gpx/sensors.gpx"] {
        assert_eq!(library(file).rides("show last --json").json()["sensors"], expected, "{file}");
    }
}

#[test]
fn a_steady_climb_is_drawn_as_a_ramp() {
    let page =
        library("gpx/clean.gpx").rides("show last").prints("135 m ┤").prints(" 80 m ┤").stdout;
    let rows = page.lines().filter(|line| line.contains(['┤', '│']));
    let filled: Vec<usize> = rows.map(|row| row.matches('█').count()).collect();
    assert_eq!(filled.len(), 8);
    assert!(filled.is_sorted_by(|upper, lower| upper < lower), "{page}");
    assert!(page.lines().all(|line| line.chars().count() <= 80), "{page}");
}

#[test]
fn imperial_units_reach_every_figure() {
    let home = library("gpx/sensors.gpx");
    home.write("rides/rides.toml", "format = 1\nunits = \"imperial\"\n");
    // 1095.92 m in 165 s, from 80 m to 135 m high, at 15 to 26 °C.
    let page = home.rides("show last").prints("0.7 mi").prints("14.9 mph");
    page.prints("262 ft to 443 ft").prints("69 °F average, 59 to 79").prints("0.2 mi");
}

#[test]
fn a_name_cannot_command_the_terminal() {
    let home = Home::new();
    home.write("rides/a.gpx", gpx("Red\u{9b}31m\u{202e}", JUNE_15, 1, &[(52.6, -1.4)]));
    for command in ["show last", "show last --json", "passes 52.6,-1.4", "tiles"] {
        let ran = home.rides(command).expect(0).prints("Red");
        assert!(!ran.stdout.contains(['\u{9b}', '\u{202e}']), "{command}");
    }
}

#[test]
fn a_route_is_shown_by_its_name() {
    let home = library("fit/course.fit");
    home.run(["show", "Bosworth lanes"]).expect(0).prints("Bosworth lanes\n").prints("1.1 km");
}

#[test]
fn laps_have_their_own_figures_even_with_no_positions() {
    let lap = |minute: u32, metres: u32, bpm: u32| {
        let sample = |second: u32| {
            format!(
                "<Trackpoint><Time>2020-01-05T10:0{minute}:{second:02}Z</Time>\
                 <HeartRateBpm><Value>{bpm}</Value></HeartRateBpm></Trackpoint>"
            )
        };
        format!(
            "<Lap StartTime='2020-01-05T10:0{minute}:00Z'><TotalTimeSeconds>60</TotalTimeSeconds>\
             <DistanceMeters>{metres}</DistanceMeters><Track>{}</Track></Lap>",
            (0..60).map(sample).collect::<String>()
        )
    };
    let home = Home::new();
    let session = format!(
        "<TrainingCenterDatabase><Activities><Activity Sport='Biking'><Id>2020-01-05T10:00:00Z</Id>\
         {}{}</Activity></Activities></TrainingCenterDatabase>",
        lap(0, 600, 160),
        lap(1, 300, 120)
    );
    home.write("turbo.tcx", session);
    home.rides("import turbo.tcx").expect(0);
    home.rides("show")
        .prints("140 bpm average, 160 at most")
        .prints("1    0.6 km  0:01:00  36.0 km/h     160 bpm\n")
        .prints("2    0.3 km  0:01:00  18.0 km/h     120 bpm\n");
    assert_eq!(home.rides("show --json").json()["laps"][1]["after_s"], 60.0);
}
