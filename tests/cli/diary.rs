//! Rides that are typed in, notes, and the everyday ways to look them up.

use crate::support::{Home, assert_near, short_ride};

fn with_a_typed_ride() -> Home {
    let home = Home::new();
    home.write("a.gpx", short_ride("Recorded", 0));
    home.rides("import a.gpx").expect(0);
    home.run(["add", "--start", "2020-02-29 09:00", "--distance", "42", "--name", "Flat battery"])
        .expect(0);
    home
}

#[test]
fn a_typed_ride_counts_once_and_can_be_undone() {
    let home = with_a_typed_ride();
    home.rides("list --date 2020 --fields name,distance").prints("Flat battery\t42000");
    home.run(["add", "--start", "2020-02-29 09:00", "--distance", "42", "--name", "Flat battery"])
        .expect(1);
    home.run(["add", "--start", "2021-02-29 09:00", "--distance", "42"])
        .expect(2)
        .says("2021-02-29");
    assert_eq!(home.list("").len(), 2);
    home.rides("undo").expect(0);
    assert_eq!(home.list("").len(), 1);
}

#[test]
fn notes_and_anniversaries_find_their_rides() {
    let home = with_a_typed_ride();
    home.rides("edit 2019-06-15 --set-description Grêle").expect(0);
    for (filter, name) in [
        ("--text grele", "Recorded"),
        ("--text FLAT", "Flat battery"),
        ("--day 02-29", "Flat battery"),
    ] {
        assert_eq!(home.rides(&format!("list --fields name {filter}")).stdout.trim(), name);
    }
    home.rides("list --day 02-30").expect(2);
}

#[test]
fn a_target_says_how_far_behind_and_a_year_has_twelve_months() {
    let home = with_a_typed_ride();
    let target = &home.rides("stats --date 2020 --target 100mi --json").expect(0).json()["target"];
    assert_near(&target["ahead_m"], 42_000.0 - 160_934.4, 0.1);
    let table = home.rides("stats --by month --date 2020").expect(0).stdout;
    assert_eq!(table.lines().filter(|line| line.starts_with("2020-")).count(), 12);
    assert!(!table.contains("Eddington"));
    home.rides("stats --by year --csv").prints("\n2020,1,42000");
}

#[test]
fn a_mistyped_bike_or_tag_gets_the_right_one_suggested() {
    let home = with_a_typed_ride();
    home.run(["edit", "2019-06-15", "--set-gear", "Remy ⭐", "--add-tag", "audax"]).expect(0);
    home.rides("list --gear remmy").expect(1).says("did you mean \"Remy ⭐\"");
    home.rides("list --tag audx").expect(1).says("did you mean \"audax\"");
    home.rides("edit 2020-02-29 --set-gear Remy").expect(0).says("Remy ⭐");
}

#[test]
fn british_units_are_miles_and_metres() {
    let home = Home::with_export();
    home.write(
        "rides/rides.toml",
        home.read("rides/rides.toml").replacen("\"metric\"", "\"british\"", 1),
    );
    // 169860.6 m and 1319 m of climb in the fixture table.
    home.rides("list --date 2019-09-08").prints("105.5 mi").prints("1319 m");
    assert_eq!(
        home.rides("list --sort east --reverse --limit 1 --fields name").stdout.lines().count(),
        1
    );
}

#[test]
fn one_ride_is_exported_to_a_file_or_a_pipe() {
    let home = Home::with_export();
    home.rides("export 2019-06-15 -o friend.gpx").expect(0);
    assert_eq!(home.rides("export 2019-06-15 -o -").expect(0).stdout, home.read("friend.gpx"));
    home.rides("east-of -0.7 friend.gpx").expect(0);
    home.rides("export --date 2019 -o friend.gpx").expect(2).says("holds one ride");
    home.write("only-copy.gpx", short_ride("Mine", 0));
    home.rides("export last -o only-copy.gpx").expect(2).says("not an earlier export");
}
