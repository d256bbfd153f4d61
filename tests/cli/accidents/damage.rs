//! Damage is noticed, and nothing is made worse.

use crate::support::{Home, Ran, short_ride};
use crate::undo::{A, B, library};
use std::fs;

#[test]
fn a_gpx_that_is_cut_short_is_warned_of() {
    let home = library();
    home.write(A, &home.read(A)[..900]);
    home.rides("list").expect(0).says("2019-06-15_0932_a.gpx is damaged");
    home.rides("doctor").expect(1).prints("importing your export again");
}

#[test]
#[cfg(unix)]
fn with_the_rides_out_of_reach_a_refresh_does_nothing() {
    let unplug: [fn(&Home); 3] = [
        |home| fs::create_dir(home.path("rides/gpx")).unwrap(),
        |home| std::os::unix::fs::symlink("../unplugged", home.path("rides/gpx")).unwrap(),
        |_| (),
    ];
    for leave_behind in unplug {
        let home = library();
        let views = home.tree("rides/views");
        fs::rename(home.path("rides/gpx"), home.path("disk")).unwrap();
        leave_behind(&home);
        home.rides("find -q").expect(2).says("gpx is left out");
        home.rides("view").expect(2).says("left as they are");
        home.rides("places add home 52.68,-1.4").expect(0).says("left as they are");
        home.write("new.gpx", short_ride("New", 5));
        for import in ["import new.gpx", "import new.gpx --dry-run"] {
            home.rides(import).expect(2).says("has lost its 2 rides and this would bring back 0");
        }
        home.rides("doctor").expect(1).prints("1 fault");
        assert!(home.tree("rides/views") == views && !home.path("rides/rescued").exists());
    }
}

#[test]
fn rides_that_were_all_deleted_come_back_with_a_newer_export() {
    let home = library();
    fs::remove_dir_all(home.path("rides/gpx")).unwrap();
    home.write("in/activities/3.gpx", short_ride("New", 5));
    home.rides("import in").expect(0);
    assert_eq!(home.rides("find").expect(0).stdout.lines().count(), 3);
}

#[test]
fn a_ride_that_cannot_be_read_holds_up_the_views_until_it_is_let_go() {
    let home = library();
    home.write(A, "");
    home.rides("view").expect(2).says("2019-06-15_0932_a.gpx can be read");
    home.run(["remove", A]).expect(0).prints("moved");
    assert_eq!(home.rides("view").expect(0).stderr, "");
    assert_eq!((home.files("rides/views/year").len(), home.files("rides/trash").len()), (1, 1));
}

#[test]
fn a_view_on_an_unmounted_disk_is_not_built_under_the_mount_point() {
    for out in ["usb", "usb/rides"] {
        let home = library();
        home.rides(&format!("view usb --link copy --out {out}")).expect(0);
        fs::remove_dir_all(home.path("usb")).unwrap();
        fs::create_dir(home.path("usb")).unwrap();
        home.rides("edit last --add-tag x").expect(0).says("plug in its disk");
        home.rides("view usb").expect(2).says("--out");
        assert_eq!(fs::read_dir(home.path("usb")).unwrap().count(), 0);
        home.rides(&format!("view usb --out {out}")).expect(0).prints("2 linked");
    }
}

#[test]
fn lost_settings_do_not_turn_the_trash_and_routes_into_rides() {
    let home = library();
    home.run(["remove", A]).expect(0);
    home.write("rides/routes/planned.gpx", short_ride("Planned", 7));
    fs::remove_file(home.path("rides/rides.toml")).unwrap();
    assert_eq!(home.rides("list --fields name").says("rides.toml is missing").stdout, "B\n");
    home.rides("edit last --add-tag x").expect(2).says("rides init");
    let mut from_within = home.command(["list"]);
    from_within.current_dir(home.path("rides/gpx")).env("HOME", home.path("in"));
    Ran::from(from_within.output().unwrap()).expect(0).says("rides.toml is missing");
    home.rides("doctor").expect(1).prints("missing: rides/rides.toml");
    home.rides("init").expect(0).prints("1 ride");
    home.rides("doctor").expect(0);
}

#[test]
fn a_lost_catalog_is_noticed() {
    let home = library();
    let before = home.list("");
    home.write("rides/catalog.jsonl", "");
    home.rides("list").says("catalog.jsonl is empty");
    fs::remove_file(home.path("rides/catalog.jsonl")).unwrap();
    home.rides("list").says("catalog.jsonl is missing");
    home.rides("doctor").expect(1).prints("missing: rides/catalog.jsonl");
    for line in ["view", "scan", "remove last"] {
        home.rides(line).expect(2).says("catalog.jsonl is missing");
    }
    home.rides("import in").expect(0);
    assert_eq!(home.list(""), before);
}

#[test]
fn two_lines_for_one_id_are_named() {
    let home = library();
    let catalog = home.read("rides/catalog.jsonl");
    home.write("rides/catalog.jsonl", format!("{catalog}\n{}\n", catalog.lines().next().unwrap()));
    home.rides("list").expect(2).says("catalog.jsonl, line 4").says("also on line 1");
}

#[test]
fn a_folder_is_not_made_a_library_that_would_hide_its_rides() {
    let home = Home::new();
    home.write("rides/routes/favourite.gpx", short_ride("Favourite", 0));
    home.write("more.gpx", short_ride("More", 1));
    for line in ["init", "edit last --add-tag x", "view --by year", "import more.gpx"] {
        home.rides(line).expect(2).says("rename that folder");
        assert_eq!(home.files("rides"), ["routes/favourite.gpx"], "{line}");
    }
    fs::rename(home.path("rides/routes"), home.path("rides/my-routes")).unwrap();
    home.rides("init").expect(0).prints("1 ride");
}

#[test]
fn a_view_outlives_the_ride_that_it_is_like() {
    let home = library();
    home.rides("view loop --like 2019-06-15").expect(0).prints("2 files");
    assert_eq!(home.run(["remove", A]).expect(0).stderr, "");
    assert_eq!(home.files("rides/views/loop").len(), 1);
    fs::remove_dir_all(home.path("rides/trash")).unwrap();
    home.run(["edit", B, "--add-tag", "x"]).expect(0).says("--like");
    home.rides("view loop --remove").expect(0);
}
