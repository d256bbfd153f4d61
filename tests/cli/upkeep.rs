//! `edit`, `remove`, `dupes` and `doctor`.

use crate::support::{Home, JUNE_15, fixture, gpx, line, short_ride, travel};
use std::fs;

#[test]
fn an_edit_leaves_the_gpx_alone_and_outlives_an_import_and_the_index() {
    let home = Home::with_export();
    let files = home.tree("rides/gpx");
    let changes = "--set-name Fens --set-sport gravel --set-gear Fixie --set-distance 100mi --set-start 2021-01-02 --add-tag Audax,wet";
    home.rides(&format!("edit 2019-06-15 {changes}")).expect(0);
    fs::remove_dir_all(home.path("rides/.rides")).unwrap();
    home.run(["import", &fixture("strava-export.zip")]).expect(0);
    let shown =
        || home.rides("list --tag audax --fields name,sport,gear,distance_m,start,tags").stdout;
    assert_eq!(
        shown(),
        "Fens\tgravel-ride\tFixie\t160934.4\t2021-01-02T08:32:00+00:00\tAudax,wet\n"
    );
    assert!(home.tree("rides/gpx") == files);
    home.rides("view --by tag --tag wet").expect(0);
    assert_eq!(
        home.files("rides/views/tag"),
        ["audax/2021-01-02_0832_160km_fens.gpx", "wet/2021-01-02_0832_160km_fens.gpx"]
    );
    home.rides("edit last --reset name,start --remove-tag WET").expect(0);
    assert_eq!(
        shown(),
        "Pode Hole and back\tgravel-ride\tFixie\t160934.4\t2019-06-15T08:32:00+01:00\tAudax\n"
    );
}

#[test]
fn a_change_needs_a_clear_choice_of_rides() {
    let home = Home::with_export();
    home.rides("edit --add-tag x").expect(2).says("which rides");
    home.rides("remove").expect(2).says("which rides");
    home.rides("edit last --name New").expect(2).says("--set-name");
    home.rides("edit 2018-04-24 --add-tag x").expect(2).says("2 rides start on");
    home.rides("edit --date 1999 --add-tag x").expect(1);
    home.rides("remove --date 1999").expect(1);
    home.rides("edit --commute --add-tag work").expect(0).prints("6 rides");
}

#[test]
fn an_edited_gpx_is_measured_afresh() {
    let home = Home::new();
    home.write(
        "in/activities.csv",
        crate::support::activities(&[
            "1,2019-06-15 08:32:00,A,Ride,,400,2.50,false,,activities/1.gpx",
        ]),
    );
    home.write("in/activities/1.gpx", short_ride("A", 0));
    home.rides("import in").expect(0);
    home.write(
        "rides/gpx/2019-06-15_0932_a.gpx",
        gpx("A", JUNE_15, 20, &line((52.68, -1.4), 0.0, 100.0, 10)),
    );
    home.rides("import in").expect(0);
    let [ride] = &home.list("")[..] else { panic!("not one ride") };
    assert!(
        (ride["distance_m"].as_f64().unwrap() - 1000.0).abs() < 0.05 && ride["strava_id"] == "1"
    );
}

#[test]
fn a_removed_ride_stays_out_until_it_is_taken_from_the_trash() {
    let home = Home::with_export();
    let id = home.list("--date 2019-06-15")[0]["id"].clone();
    home.rides("remove 2019-06-15 --dry-run").expect(0).prints("would move");
    for _ in 0..2 {
        assert_eq!(home.run(["remove", id.as_str().unwrap()]).expect(0).stderr, "");
    }
    home.rides("remove 2019-08-10").expect(0);
    assert_eq!(
        home.run(["import", "--json", &fixture("strava-export.zip")]).json()["removed_earlier"],
        2
    );
    assert_eq!((home.list("").len(), home.files("rides/views/year").len()), (38, 38));
    let name = &home.files("rides/trash")[0];
    fs::rename(home.path(format!("rides/trash/{name}")), home.path("rides/gpx/back.gpx")).unwrap();
    assert_eq!(home.list("--date 2019-06-15")[0]["id"], id);
}

#[test]
fn two_recordings_count_once_and_the_rider_can_choose() {
    let (home, start) = (Home::new(), (52.68, -1.4));
    let watch = gpx(
        "Watch",
        JUNE_15 + 60,
        20,
        &line(travel(travel(start, 0.0, 300.0), 90.0, 15.0), 0.0, 100.0, 95),
    );
    home.write(
        "in/watch.gpx",
        watch.replace("</time>", "</time><extensions><hr>140</hr></extensions>"),
    );
    home.write("in/activities/1.gpx", gpx("Computer", JUNE_15, 10, &line(start, 0.0, 50.0, 200)));
    home.write(
        "in/activities.csv",
        crate::support::activities(&[
            "1,2019-06-15 08:32:00,From Strava,Ride,,2000,10.1,false,,activities/1.gpx",
        ]),
    );
    home.write(
        "in/friend-next-day.gpx",
        gpx("Friend", JUNE_15 + 86_400, 10, &line(start, 0.0, 50.0, 200)),
    );
    home.write(
        "in/same-time-elsewhere.gpx",
        gpx("Elsewhere", JUNE_15 + 120, 10, &line(start, 90.0, 50.0, 200)),
    );
    home.rides("import in").expect(0);
    let counted = || home.rides("list --fields name,points").stdout;
    assert_eq!(counted(), "From Strava\t96\nElsewhere\t201\nFriend\t201\n");
    assert_eq!((home.files("rides/gpx").len(), home.files("rides/views/year").len()), (4, 3));

    let pairs = home.rides("dupes --json").expect(0).json();
    let poorer = pairs[0]["duplicate"]["id"].as_str().unwrap();
    home.run(["dupes", "--keep", poorer]).expect(0);
    assert!(counted().starts_with("From Strava\t201\nElsewhere"));
    home.run(["dupes", "--separate", poorer]).expect(0);
    assert_eq!(counted().lines().count(), 4);
    home.rides("dupes").expect(1);
    home.run(["dupes", "--reset", poorer]).expect(0);
    home.rides("remove --name strava").expect(0);
    assert_eq!(counted(), "Elsewhere\t201\nFriend\t201\n");
}

#[test]
fn the_doctor_finds_each_fault_and_mends_the_safe_ones() {
    let home = Home::with_export();
    home.rides("doctor").expect(0).prints("0 faults");
    let converted = home.list("").into_iter().find(|ride| ride["original"].is_string()).unwrap();
    fs::remove_file(home.path(converted["path"].as_str().unwrap())).unwrap();
    let manual = "rides/".to_owned()
        + "gpx/"
        + home.files("rides/gpx").iter().find(|name| name.contains("hire-bike")).unwrap();
    home.write(&manual, home.read(&manual) + "\n");
    home.write("rides/gpx/page.gpx", "<html>");
    home.write("rides/gpx/lax.gpx", short_ride("Lax", 2).replace(" version=\"1.1\"", ""));
    home.write("rides/gpx/cut.gpx", &short_ride("Cut", 3)[..900]);
    home.write("rides/gpx/early.gpx", short_ride("Early", 1 - 7168));
    let kinds = |line: &str| {
        let report = home.rides(line).expect(1).json();
        let kinds = report["faults"]
            .as_array()
            .unwrap()
            .iter()
            .map(|fault| fault["kind"].as_str().unwrap().to_owned());
        Vec::from_iter(kinds.collect::<std::collections::BTreeSet<_>>()).join(" ")
    };
    assert_eq!(
        kinds("doctor --json"),
        "changed damaged impossible-date missing stale-view unreadable"
    );
    home.rides("doctor").prints("--set-start 2019-06-16T08:32:00Z");
    assert_eq!(kinds("doctor --fix --json"), "damaged impossible-date unreadable");
    fs::remove_file(home.path("rides/gpx/page.gpx")).unwrap();
    let restored = home.list("").into_iter().find(|ride| ride["id"] == converted["id"]).unwrap();
    assert_eq!(
        (&restored["name"], &restored["points"]),
        (&converted["name"], &converted["points"])
    );
    home.write(
        "rides/rides.toml",
        home.read("rides/rides.toml").replace("[\"year\"]", "[\"yaer\"]"),
    );
    assert!(kinds("doctor --json").contains("broken-view"));
}
