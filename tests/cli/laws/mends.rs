//! A mend or a removal holds, whenever another account of the ride arrives.

use super::outing::CENTURY;
use super::rider::Rider;
use super::sources::{Row, Source, computer, watch};

/// Imports the computer's 100 km and runs `changes`, with `other` imported before the computer,
/// and then at each later moment in turn. Every order must leave rides of these kilometres.
#[track_caller]
fn assert_in_every_order(changes: &[&str], other: &Source, expected: &[i64]) {
    let computer = computer(&CENTURY);
    let other_first = (vec![other, &computer], 0, None);
    let other_later = (0..=changes.len()).map(|done| (vec![&computer], done, Some(other)));
    let mut outcomes = Vec::new();
    for (first_imports, done, later_import) in [other_first].into_iter().chain(other_later) {
        let rider = Rider::with(&first_imports);
        rider.change_all(&changes[..done]);
        if let Some(source) = later_import {
            rider.import(&[source]);
        }
        rider.change_all(&changes[done..]);
        outcomes.push(rider.kilometres());
    }
    assert_eq!(outcomes, vec![expected; outcomes.len()], "{}", other.path);
}

fn workout() -> Source {
    Row::of(&CENTURY, "").on_apple_health()
}

fn watch_started_10_km_late() -> Source {
    watch(&CENTURY.part(20, 200))
}

#[test]
fn a_workout_with_no_route_does_not_count_beside_a_trimmed_ride() {
    assert_in_every_order(&["trim #0 --from 30km"], &workout(), &[70]);
}

#[test]
fn a_workout_with_no_route_does_not_count_beside_the_parts_of_a_ride() {
    let split = "split #0 --at 20km --at 40km --at 60km --at 80km";
    assert_in_every_order(&[split], &workout(), &[20; 5]);
}

#[test]
fn a_watch_that_was_started_late_does_not_count_beside_the_parts_of_a_ride() {
    assert_in_every_order(&["split #0 --at 30km"], &watch_started_10_km_late(), &[30, 70]);
}

#[test]
fn a_watch_does_not_bring_back_a_part_that_was_removed() {
    for watch in [watch(&CENTURY), watch_started_10_km_late()] {
        assert_in_every_order(&["split #0 --at 70km", "remove #0"], &watch, &[30]);
    }
}

#[test]
fn a_phone_that_saw_two_thirds_of_a_removed_ride_does_not_bring_it_back() {
    assert_in_every_order(&["remove #0"], &watch(&CENTURY.part(0, 132)), &[]);
}

#[test]
fn keeping_the_other_recording_of_a_split_ride_counts_it_once() {
    let (computer, watch) = (computer(&CENTURY), watch(&CENTURY));
    let (split, keep) = ("split #0 --at 30km", &*format!("dupes --keep {}", watch.path));
    let totals = [[split, keep], [keep, split]].map(|changes| {
        let rider = Rider::with(&[&computer, &watch]);
        rider.change_all(&changes);
        rider.kilometres().iter().sum::<i64>()
    });
    assert_eq!(totals, [100, 100]);
}

#[test]
fn a_recording_of_a_removed_ride_waits_in_the_trash_and_comes_back_with_it() {
    let rider = Rider::with(&[&computer(&CENTURY)]);
    let ids = rider.texts("id");
    rider.change("remove #0");
    let report = rider.import(&[&watch(&CENTURY.part(0, 132))]);
    assert_eq!([&report["added"], &report["removed_earlier"]], [0, 1]);
    rider.change("restore 2021-01-09");
    assert_eq!((rider.texts("id"), rider.kilometres()), (ids, vec![100]));
    assert_eq!(rider.change("dupes --json").json().as_array().unwrap().len(), 1);
}

#[test]
fn removing_a_short_recording_does_not_keep_out_the_whole_ride() {
    let rider = Rider::with(&[&watch(&CENTURY.part(0, 60))]);
    rider.change("remove #0");
    let report = rider.import(&[&computer(&CENTURY)]);
    assert_eq!([&report["added"], &report["removed_earlier"]], [1, 0]);
    assert_eq!(rider.rides().len(), 1);
}
