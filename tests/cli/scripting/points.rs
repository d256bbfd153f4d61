//! `rides points`, and the averages of the sensors that it prints.

use crate::support::{Home, JUNE_15, fixture, gpx, line};
use serde_json::{Value, json};

/// Two legs of 100 m due north, with a heart rate at each point and a power at the first.
fn library() -> Home {
    let home = Home::new();
    let mut ride = gpx("Short", JUNE_15, 20, &line((52.0, -1.0), 0.0, 100.0, 2));
    for sensors in ["<hr>100</hr><power>250</power>", "<hr>120</hr>", "<hr>140</hr>"] {
        let with_sensors = format!("</time><extensions>{sensors}</extensions></trkpt>");
        ride = ride.replacen("</time></trkpt>", &with_sensors, 1);
    }
    home.write("rides/ride.gpx", ride.replacen("\"><time>", "\"><ele>12.3</ele><time>", 1));
    home
}

fn objects(home: &Home, flags: &str) -> Vec<Value> {
    let printed = home.rides(&format!("points --jsonl {flags}")).expect(0).stdout;
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_point_is_a_row() {
    let home = library();
    let id = home.rides("list --fields id").stdout;
    let header =
        "id,time,lat,lon,elevation_m,along_m,heart_rate_bpm,cadence_rpm,power_w,temperature_c\n";
    assert_eq!(
        home.rides("points").stdout.replace(id.trim(), "ID"),
        format!(
            "{header}\
             ID,2019-06-15T08:32:00Z,52.0,-1.0,12.3,0.0,100,,250,\n\
             ID,2019-06-15T08:32:20Z,52.0008987,-1.0,,100.0,120,,,\n\
             ID,2019-06-15T08:32:40Z,52.0017975,-1.0,,200.0,140,,,\n"
        )
    );
    assert_eq!(home.rides("points --date 2020").expect(1).stdout, header);
    let second = json!({
        "id": id.trim(), "time": "2019-06-15T08:32:20Z", "lat": 52.0008987, "lon": -1.0,
        "elevation_m": null, "along_m": 100.0, "heart_rate_bpm": 120, "cadence_rpm": null,
        "power_w": null, "temperature_c": null,
    });
    assert_eq!(objects(&home, "last")[1], second);
}

#[test]
fn times_move_with_a_start_that_was_set() {
    let home = library();
    home.rides("edit last --set-start 2020-01-01T10:00:00Z").expect(0);
    assert_eq!(objects(&home, "")[2]["time"], "2020-01-01T10:00:40Z");
}

#[test]
fn averages_can_be_asked_about() {
    let home = library();
    assert_eq!(
        home.rides("list --fields heart_rate_bpm,power_w,cadence_rpm").stdout,
        "120.0\t250.0\t\n"
    );
    for (filter, code) in [
        ("--heart-rate 120..121bpm --power 250W..", 0),
        ("--heart-rate ..120", 1),
        ("--power ..250", 1),
    ] {
        home.rides(&format!("find -q {filter}")).expect(code);
    }
}

#[test]
fn a_turbo_session_has_readings_and_no_positions() {
    let home = Home::new();
    home.run(["import", &fixture("fit/turbo.fit")]).expect(0);
    let rows = objects(&home, "");
    assert!(rows.len() > 1);
    for row in rows {
        assert!(row["time"].is_string() && row["heart_rate_bpm"].is_u64(), "{row}");
        assert!(row["lat"].is_null() && row["along_m"].is_null(), "{row}");
    }
}
