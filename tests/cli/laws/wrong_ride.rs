//! A command never acts on the wrong ride, and a ride never takes another's name.

use super::outing::{CENTURY, DAY, Outing, SPIN};
use super::rider::Rider;
use super::sources::{Row, Source, TCX, computer, gpx_of, strava};
use crate::support::Home;
use std::fs;

#[test]
fn remove_last_is_refused_while_the_newest_ride_is_unreadable() {
    let rider = Rider::with(&[&computer(&SPIN), &computer(&SPIN.later_by(DAY))]);
    let (older, newest) = (rider.path(0), rider.path(1));
    rider.home.write(newest, "not a ride");
    rider.run("remove last").expect(2);
    assert!(rider.home.path(older).is_file());
}

#[test]
fn another_ride_saved_under_the_same_file_name_inherits_nothing() {
    let rider = Rider::with(&[]);
    rider.home.write("rides/Current.gpx", gpx_of(&CENTURY, "Track", 60));
    rider.change("edit #0 --set-name Brevet --set-distance 200km --add-tag audax");
    let old_id = rider.texts("id");

    let years_later = Outing { bearing: 90.0, ..SPIN.later_by(3 * 365 * DAY) };
    rider.home.write("rides/Current.gpx", gpx_of(&years_later, "Shops", 60));
    for _before_and_after_a_scan in 0..2 {
        assert_eq!((rider.texts("name"), rider.kilometres()), (vec!["Shops".into()], vec![20]));
        assert_ne!(rider.texts("id"), old_id);
        rider.run("find --tag audax").expect(1);
        rider.change("scan");
    }
}

#[test]
fn of_twins_the_riders_own_name_beats_a_stock_name() {
    for stock in ["Lunch Ride", "Morning Ride"] {
        for [richer, poorer] in [[stock, "Cake run"], ["Cake run", stock]] {
            let upload = |id, name, step_s| {
                (Row { id, ..Row::of(&SPIN, name) }, Some(gpx_of(&SPIN, name, step_s)))
            };
            let export = strava("export", &[upload(1, richer, 30), upload(2, poorer, 60)]);
            assert_eq!(Rider::with(&[&export]).texts("name"), ["Cake run"], "{richer}");

            let richer = Source::file("richer.gpx", gpx_of(&SPIN, richer, 30));
            let poorer = Source::file("poorer.gpx", gpx_of(&SPIN, poorer, 60));
            assert_eq!(Rider::with(&[&richer, &poorer]).texts("name"), ["Cake run"]);
        }
    }
}

#[test]
fn a_ride_is_restored_from_its_original_once_the_trash_is_emptied() {
    let rider = Rider::with(&[&Source::file("spin.tcx", TCX.of(&SPIN))]);
    rider.change("edit #0 --set-name Lanes --add-tag wet");
    let before = rider.rides();
    rider.change("remove #0");
    fs::remove_dir_all(rider.home.path("rides/trash")).unwrap();
    rider.change("restore 2021-01-09");
    assert_eq!(rider.rides(), before);
}

#[test]
fn a_dry_run_of_remove_is_refused_where_the_real_run_is() {
    let without = |file: &str| {
        let home = Rider::with(&[&computer(&SPIN)]).home;
        fs::remove_file(home.path("rides").join(file)).unwrap();
        home
    };
    // Making this folder a library would hide the ride in its own `routes/`.
    let plain_folder = Home::new();
    plain_folder.write("rides/a.gpx", gpx_of(&SPIN, "A", 60));
    plain_folder.write("rides/routes/b.gpx", gpx_of(&SPIN.later_by(-DAY), "B", 60));

    let statuses = [without("rides.toml"), without("catalog.jsonl"), plain_folder]
        .map(|home| ["remove last --dry-run", "remove last"].map(|line| home.rides(line).code));
    assert_eq!(statuses, [[2, 2]; 3]);
}
