//! `undo`, `log` and `restore`.

use crate::support::{Home, activities, fixture, short_ride};
use std::collections::BTreeMap;
use std::fs;

pub const A: &str = "rides/gpx/2019-06-15_0932_a.gpx";
pub const B: &str = "rides/gpx/2019-06-16_0932_b.gpx";

/// A library of two rides, [`A`] and [`B`], which have their names from an export.
pub fn library() -> Home {
    let home = Home::new();
    let rows = [
        "1,2019-06-15 08:32:00,A,Ride,,400,2.00,false,Tourer,activities/1.gpx",
        "2,2019-06-16 08:32:00,B,Ride,,400,2.00,false,,activities/2.gpx",
    ];
    home.write("in/activities.csv", activities(&rows));
    home.write("in/activities/1.gpx", short_ride("Track", 0));
    home.write("in/activities/2.gpx", short_ride("Track", 1));
    home.rides("import in").expect(0);
    home
}

/// Every file that a change can touch, apart from those that an undo sets aside.
fn state(home: &Home) -> BTreeMap<String, Vec<u8>> {
    let mut files = home.tree("rides");
    files.retain(|name, _| !name.starts_with(".rides/") && !name.starts_with("trash/undone/"));
    files
}

fn log(home: &Home) -> Vec<String> {
    let changes = home.rides("log --json").json();
    changes
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["change"].as_str().unwrap().into())
        .collect()
}

#[test]
fn each_change_is_undone_in_turn_to_the_very_bytes() {
    let home = library();
    let mut states = Vec::new();
    for line in [
        "edit 2019-06-15 --set-name Fens --set-distance 67mi --add-tag audax",
        "places add home 52.68,-1.4",
        "view local --by tag --near home",
        "view local --out elsewhere",
        "remove 2019-06-15",
        "restore 2019-06-15",
        "view --link copy",
        "view local --remove",
        "places remove home",
    ] {
        states.push((line, state(&home), home.tree("elsewhere")));
        home.rides(line).expect(0);
    }
    assert_eq!(log(&home)[..2], ["remove place 'home'", "remove view 'local'"]);
    fs::remove_dir_all(home.path("rides/.rides")).unwrap();
    while let Some((line, before, elsewhere)) = states.pop() {
        home.rides("undo").expect(0).prints("undid: ");
        assert!(state(&home) == before && home.tree("elsewhere") == elsewhere, "{line}");
    }
}

#[test]
fn a_command_that_changed_nothing_is_not_logged() {
    let home = library();
    home.rides("edit last --add-tag x").expect(0);
    let logged = log(&home);
    home.write("rides/gpx/dropped-in.gpx", short_ride("Earlier", -5));
    for line in ["edit last --add-tag x", "import in", "view", "view year", "scan", "init"] {
        home.rides(line).expect(0);
    }
    home.rides("undo --dry-run").expect(0).prints("would undo: edit ").prints("(B): tags");
    assert_eq!((logged.len(), &logged), (2, &log(&home)));
}

#[test]
fn undo_goes_at_least_fifty_deep() {
    let home = library();
    for turn in 0..50 {
        home.rides(&format!("edit last --set-name N{turn}")).expect(0);
    }
    for _ in 0..50 {
        home.rides("undo").expect(0);
    }
    assert_eq!(home.rides("list --fields name").stdout, "A\nB\n");
}

#[test]
fn an_undone_import_is_set_aside_and_can_be_imported_again() {
    let home = library();
    let before = (home.list(""), home.files("rides/views"));
    let import = || home.run(["import", &fixture("fit/sensors.fit"), &fixture("gpx/clean.gpx")]);
    import().expect(0);
    let imported = home.list("");
    home.rides("undo").expect(0);
    assert_eq!((home.list(""), home.files("rides/views")), before);
    assert!(home.files("rides/trash").len() >= 2 && !home.path("rides/rescued").exists());
    import().expect(0);
    assert_eq!(home.list(""), imported);

    home.rides("undo").expect(0);
    home.rides("undo").expect(0);
    home.rides("undo").expect(1).says("nothing to undo");
    home.rides("log").expect(1);
    home.rides("find").expect(1);
    home.rides("doctor").expect(0);
}

#[test]
fn undo_follows_a_renamed_file_and_refuses_one_that_was_changed() {
    let home = library();
    home.rides("edit 2019-06-16 --add-tag wet").expect(0);
    home.rides("remove 2019-06-15").expect(0);
    let in_trash = "rides/trash/2019-06-15_0932_a.gpx";
    let sound = home.read(in_trash);
    home.write(in_trash, sound.replace("Track", "Changed"));
    let before = state(&home);
    home.rides("undo")
        .expect(2)
        .says("trash/2019-06-15_0932_a.gpx has been changed")
        .says("--skip");
    assert!(state(&home) == before);
    home.rides("undo --skip").expect(0).prints("skipped: remove");

    fs::rename(home.path(B), home.path("rides/gpx/renamed.gpx")).unwrap();
    home.rides("undo").expect(0);
    assert_eq!(home.rides("list --fields name,tags").stdout, "B\t\n");
    home.write("rides/gpx/renamed.gpx", short_ride("Edited", 1));
    home.rides("undo").expect(2).says("renamed.gpx has been changed");
}

#[test]
fn undo_keeps_what_was_typed_into_the_settings_and_refuses_a_clash() {
    let home = library();
    home.rides("view flat").expect(0);
    home.rides("places add home 52.68,-1.4").expect(0);
    let retype =
        |old, new| home.write("rides/rides.toml", home.read("rides/rides.toml").replace(old, new));
    retype("\"metric\"", "\"imperial\"");
    retype("52.68", "52.69");
    home.rides("undo").expect(2).says("places.home in rides.toml has been changed");
    retype("52.69", "52.68");
    home.rides("undo").expect(0);
    home.rides("undo").expect(0);
    let settings = home.read("rides/rides.toml");
    assert!(settings.contains("units = \"imperial\"") && !settings.contains("home"), "{settings}");
    assert!(!settings.contains("flat") && !home.path("rides/views/flat").exists());
}

#[test]
fn a_change_that_fails_half_way_is_taken_back() {
    let home = library();
    let before = state(&home);
    // The catalog is written after the files have moved, and this is where its draft would go.
    home.write("rides/.catalog.jsonl.rides-draft/in-the-way", "");
    home.rides("remove --date 2019").expect(2).says("catalog.jsonl");
    fs::remove_dir_all(home.path("rides/.catalog.jsonl.rides-draft")).unwrap();
    assert!(state(&home) == before);
}

#[test]
fn a_journal_that_is_damaged_or_leads_outside_is_refused() {
    let home = library();
    home.rides("remove last").expect(0);
    let record = "rides/.rides-journal/000002.json";
    let sound = home.read(record);
    for damaged in [sound.replace("\"from\":\"gpx/", "\"from\":\"../"), sound[..40].to_owned()] {
        home.write(record, damaged);
        home.rides("undo").expect(2).says("000002.json");
    }
    home.rides("undo --skip").expect(0);
    assert_eq!((log(&home).len(), home.files("rides/trash").len()), (1, 1));
}

#[test]
fn restore_takes_rides_or_filters() {
    let home = library();
    home.rides("edit 2019-06-15 --add-tag audax").expect(0);
    let before = home.list("");
    let id = before[1]["id"].as_str().unwrap();
    home.rides("remove --date 2019").expect(0);
    home.rides("restore").expect(2).says("--list");
    home.rides("restore --list").expect(0).prints(id).prints("2019-06-15");
    home.rides("restore --date 1999").expect(1);
    home.rides("restore nosuch").expect(2).says("in the trash");
    home.rides("restore --tag audax --dry-run").expect(0).prints("would move");
    home.rides("restore --tag audax --near 52.69,-1.4").expect(0).prints(A);
    home.run(["restore", id]).expect(0).prints(B);
    home.run(["restore", id]).expect(1).says("already");
    assert_eq!((home.list(""), home.files("rides/views/year").len()), (before.clone(), 2));

    home.run(["remove", id]).expect(0);
    home.write(B, short_ride("Usurper", 9));
    home.run(["restore", id]).expect(0).prints("2019-06-16_0932_b-2.gpx");
    home.run(["remove", id]).expect(0);
    fs::remove_dir_all(home.path("rides/trash")).unwrap();
    home.run(["restore", id]).expect(2).says("no readable file");
}
