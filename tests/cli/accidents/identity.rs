//! A ride keeps its id, name and tags.

use crate::support::{Home, JUNE_15, activities, gpx, line};
use crate::undo::{A, library};
use std::fs;

const COPY: &str = "rides/gpx/a (conflicted copy).gpx";

/// The part of ride [`A`] that is left without its first and last few points.
fn cropped() -> String {
    gpx("Track", JUNE_15 + 100, 20, &line((52.68, -1.4), 0.0, 100.0, 20)[5..18])
}

fn identities(home: &Home) -> String {
    home.rides("list --fields id,name,tags,gear,strava_id").expect(0).stdout
}

fn tagged_library() -> (Home, String) {
    let home = library();
    home.rides("edit 2019-06-15 --add-tag audax").expect(0);
    let before = identities(&home);
    (home, before)
}

#[test]
fn a_ride_moved_back_from_the_trash_by_hand_and_edited() {
    let retitled = crate::support::short_ride("Retitled", 0);
    for (path, text) in [(A, retitled), (A, cropped()), ("rides/elsewhere/back.gpx", cropped())] {
        let (home, before) = tagged_library();
        home.rides("remove 2019-06-15").expect(0);
        fs::remove_file(home.path("rides/trash/2019-06-15_0932_a.gpx")).unwrap();
        home.write(path, text);
        assert_eq!(identities(&home), before);
        home.rides("view").expect(0);
        assert_eq!(identities(&home), before);
        home.rides("doctor").expect(0);
    }
}

#[test]
fn another_ride_under_a_removed_rides_name_is_not_taken_for_it() {
    let (home, _) = tagged_library();
    home.rides("remove 2019-06-15").expect(0);
    fs::remove_dir_all(home.path("rides/trash")).unwrap();
    home.write(A, crate::support::short_ride("Other", 30));
    home.rides("find --tag audax").expect(1);
}

#[test]
fn a_ride_cropped_beside_a_conflicted_copy() {
    let (home, before) = tagged_library();
    home.write(COPY, home.read(A));
    home.write(A, cropped());
    assert_eq!(identities(&home), before);
    home.rides("view").expect(0);
    fs::remove_file(home.path(COPY)).unwrap();
    assert_eq!(identities(&home), before);
    home.rides("view").expect(0);
    home.rides("doctor").expect(0);
}

#[test]
fn a_cropped_conflicted_copy_that_is_moved_over_the_ride() {
    let (home, before) = tagged_library();
    home.write(COPY, cropped());
    home.rides("view").expect(0);
    fs::rename(home.path(COPY), home.path(A)).unwrap();
    assert_eq!(identities(&home), before);
    home.rides("view").expect(0);
    home.rides("doctor").expect(0);
}

/// One ride, recorded by a watch with heart rate, and by the computer whose file Strava has.
/// Returns the id and the path of Strava's, which is the poorer.
fn twins(home: &Home) -> (String, String) {
    let road = line((52.68, -1.4), 0.0, 100.0, 60);
    let watch = gpx("Watch", JUNE_15 + 5, 20, &road);
    home.write(
        "in/watch.gpx",
        watch.replace("</time>", "</time><extensions><hr>140</hr></extensions>"),
    );
    home.write("in/activities/1.gpx", gpx("Computer", JUNE_15, 20, &road));
    let row = "1,2019-06-15 08:32:00,Lanes,Ride,,1200,6.10,false,Tourer,activities/1.gpx";
    home.write("in/activities.csv", activities(&[row]));
    home.rides("import in").expect(0);
    let poorer = &home.rides("dupes --json").json()[0]["duplicate"];
    let [id, path] = ["id", "path"].map(|field| poorer[field].as_str().unwrap().to_owned());
    home.run(["edit", &id, "--add-tag", "audax,wet"]).expect(0);
    (id, path)
}

#[test]
fn a_twin_inherits_from_the_recording_that_is_removed_or_deleted() {
    for is_deleted_by_hand in [false, true] {
        let home = Home::new();
        let (id, path) = twins(&home);
        let shown = || home.rides("list --fields name,tags,gear,strava_id,distance_m").stdout;
        let before = shown();
        assert!(before.starts_with("Lanes\taudax,wet\tTourer\t1\t6100"), "{before}");
        if is_deleted_by_hand {
            fs::remove_file(home.path(path)).unwrap();
            assert_eq!(shown(), before);
        }
        home.run(["remove", &id]).expect(0);
        home.rides("import in").expect(0);
        assert_eq!((shown(), home.files("rides/gpx").len()), (before, 1));
        home.rides("edit last --remove-tag wet").expect(0);
        assert!(shown().starts_with("Lanes\taudax\t"));
    }
}
