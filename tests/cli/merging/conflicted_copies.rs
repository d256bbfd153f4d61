//! Two computers that share a library through a sync tool, and have both changed the catalog.

use super::both_with_the_century;
use crate::laws::outing::{DAY, SPIN};
use crate::laws::sources::{Row, gpx_of, strava};

/// As Dropbox and Syncthing name them.
const COPIES: [&str; 2] = [
    "catalog (Jo's conflicted copy 2024-05-01).jsonl",
    "catalog.sync-conflict-20240501-101500-ABCDEFG.jsonl",
];

#[test]
fn a_conflicted_copy_of_the_catalog_is_a_fault_that_the_doctor_merges() {
    for copy in COPIES {
        let ([ours, theirs], sunday) = (both_with_the_century(), SPIN.later_by(DAY));
        ours.change("edit #0 --set-name Century");
        theirs.change("edit #0 --add-tag audax");
        let upload = (Row::of(&sunday, "Cake run"), Some(gpx_of(&sunday, "Track", 60)));
        theirs.import(&[&strava("export", &[upload])]);
        // The tool brings their new ride, and puts their catalog beside ours.
        let (new_ride, catalog) = (theirs.path(1), theirs.home.read("rides/catalog.jsonl"));
        ours.home.write(&new_ride, theirs.home.read(&new_ride));
        let copy_path = ours.home.write(format!("rides/{copy}"), &catalog);

        ours.run("list").says(copy);
        let faults = ours.run("doctor --json").expect(1).json()["faults"].take();
        let fault = faults.as_array().unwrap().iter().find(|f| f["kind"] == "conflicted-copy");
        assert!(fault.unwrap()["path"].as_str().unwrap().ends_with(copy), "{faults}");

        ours.change("doctor --fix");
        assert_eq!(ours.texts("name"), ["Century", "Cake run"]);
        assert_eq!(ours.texts("id"), theirs.texts("id"));
        assert_eq!(ours.change("list --tag audax --fields name").stdout, "Century\n");
        assert!(!copy_path.exists());
        assert!(ours.home.tree("rides/trash").into_values().any(|kept| kept == catalog.as_bytes()));
        assert_eq!(ours.change("list").stderr, "");
        ours.change("doctor");
    }
}

#[test]
fn where_the_copy_and_the_catalog_differ_on_a_field_the_catalog_stands() {
    let [ours, theirs] = both_with_the_century();
    ours.change("edit #0 --set-gear Tourer");
    theirs.change("edit #0 --set-gear Racer");
    ours.home.write(format!("rides/{}", COPIES[0]), theirs.home.read("rides/catalog.jsonl"));
    ours.change("doctor --fix").says(&ours.texts("id")[0]).says("gear");
    assert_eq!(ours.texts("gear"), ["Tourer"]);
}
