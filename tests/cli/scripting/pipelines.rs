//! Lists of rides, saved queries, routes by name, and the guards on a careless script.

use super::piped;
use crate::support::{Home, JUNE_15, fixture, gpx, line, short_ride};

fn three_rides() -> Home {
    let home = Home::new();
    for (day, name) in [(0, "One"), (1, "Two"), (2, "Three")] {
        home.write(format!("rides/{name}.gpx"), short_ride(name, day));
    }
    home.rides("init rides").expect(0);
    home
}

#[test]
fn a_list_names_rides_by_id_or_path() {
    let home = three_rides();
    let id = home.rides("list --fields id --name two").stdout;
    let names = |flags: &str, input: &str| {
        piped(&home, &format!("list --fields name --rides-from - {flags}"), input).expect(0).stdout
    };
    assert_eq!(names("", &format!("rides/One.gpx\r\n\n{id}{id}")), "One\nTwo\n");
    assert_eq!(names("--not --name one", &home.rides("find -0").stdout), "Two\nThree\n");
    assert_eq!(names("last", "rides/One.gpx"), "One\nThree\n");
    home.write("list.txt", "rides/Three.gpx\nrides/One.gpx\n");
    assert_eq!(home.rides("find --rides-from list.txt").stdout, "rides/Three.gpx\nrides/One.gpx\n");
    piped(&home, "find --rides-from -", "nosuch\n").expect(2).says("'nosuch'");
    home.rides("find --rides-from absent.txt").expect(2).says("cannot read absent.txt");
}

#[test]
fn an_empty_list_selects_nothing() {
    let home = three_rides();
    let before = home.files("");
    for command in [
        "find",
        "list",
        "points",
        "stats",
        "tiles",
        "passes 52.68,-1.4",
        "map -o out.html",
        "export -o out.zip",
        "edit --add-tag all",
        "remove",
    ] {
        let ran = piped(&home, &format!("{command} --rides-from -"), "");
        assert_eq!(ran.code, 1, "{command}: {}", ran.stderr);
    }
    assert_eq!(home.files(""), before);
    home.rides("find --tag all").expect(1);
}

#[test]
fn a_view_keeps_not_and_or_in_the_order_typed() {
    let home = three_rides();
    home.rides("view some --name three --or --not --name two --date ..2019-06-16").expect(0);
    home.write("rides/four.gpx", short_ride("Three again", 9));
    home.rides("view").expect(0);
    assert_eq!(home.files("rides/views/some").len(), 3);
    let listed = home.rides("view --list");
    listed.prints("--name=three --or --not --name=two --date=..2019-06-16");
    home.rides("find --name one --or").expect(2).says("--or needs a filter after it");
}

#[test]
fn a_view_of_listed_rides_keeps_their_ids() {
    let home = three_rides();
    piped(&home, "view picked --rides-from -", "rides/One.gpx\nrides/Three.gpx\n").expect(0);
    std::fs::rename(home.path("rides/One.gpx"), home.path("rides/First.gpx")).unwrap();
    home.rides("view").expect(0);
    assert_eq!(home.files("rides/views/picked").len(), 2);
    piped(&home, "view none --rides-from -", "");
    assert_eq!(home.files("rides/views/none").len(), 0);
}

#[test]
fn a_view_outlives_the_ride_that_it_is_like() {
    let home = three_rides();
    home.rides("view same --like rides/One.gpx").expect(0);
    home.rides("remove rides/One.gpx").expect(0);
    assert_eq!(home.files("rides/views/same").len(), 2);
    std::fs::remove_dir_all(home.path("rides/trash")).unwrap();
    home.rides("edit last --add-tag later").expect(0).says("no longer in the trash");
}

#[test]
fn a_change_refuses_a_filter_that_restricts_nothing() {
    let home = three_rides();
    for filter in [&["--name", ""][..], &["--distance", ".."], &["--date", "2019", "--gear", " "]] {
        home.run([&["remove"], filter].concat()).expect(2).says("restricts nothing");
        home.run([&["edit", "--add-tag", "x"], filter].concat())
            .expect(2)
            .says("restricts nothing");
    }
    home.rides("remove --sport !ride").expect(2).says("--not --sport ride");
    assert_eq!(home.run(["find", "--count", "--name", "", "--not", "--tag", "x"]).stdout, "3\n");
}

#[test]
fn an_answer_that_left_out_a_ride_is_printed_and_is_not_a_no() {
    let home = three_rides();
    home.write("rides/page.gpx", "<html>");
    assert_eq!(home.rides("find --name one").expect(2).says("page.gpx").stdout, "rides/One.gpx\n");
    home.rides("find -q --name four").expect(2);
    home.rides("find rides/One.gpx").expect(0);
}

#[test]
fn routes_are_listed_apart_and_found_by_name() {
    let home = three_rides();
    for (file, name, legs) in [("a", "Fen Hundred", 10), ("b", "Côte Hundred", 30)] {
        let route = gpx(name, JUNE_15, 60, &line((52.68, -1.4), 0.0, 200.0, legs));
        home.write(format!("rides/routes/{file}.gpx"), route);
    }
    let listed =
        |flags: &str| home.rides(&format!("list --routes --fields name,distance_m {flags}"));
    assert_eq!(listed("").stdout, "Côte Hundred\t6000.0\nFen Hundred\t2000.0\n");
    for flags in ["--distance 5..", "cote", "b.gpx", "rides/routes/b.gpx"] {
        assert_eq!(listed(flags).stdout, "Côte Hundred\t6000.0\n", "{flags}");
    }
    listed("hundred").expect(2).says("any of 2 routes");
    assert_eq!(home.rides("find --count").stdout, "3\n");
    assert_eq!(home.rides("find --count --like fen").stdout, "3\n");
    home.run(["show", "fen hundred"]).expect(0).prints("Fen Hundred");
}

#[test]
fn a_ride_with_no_name_of_its_own_is_called_after_its_towns() {
    let home = Home::new();
    // Bourne to Spalding, as GeoNames has them, is 15.8 km.
    let out = line((52.7667, -0.3833), 81.7, 500.0, 32);
    let back: Vec<_> = out.iter().chain(out.iter().rev()).copied().collect();
    home.write("rides/a.gpx", gpx("", JUNE_15, 90, &back));
    home.write("rides/b.gpx", gpx("2019-06-16 09:32:00", JUNE_15 + 86_400, 90, &out));
    home.write("rides/c.gpx", gpx("Tulips", JUNE_15 + 2 * 86_400, 60, &out));
    assert_eq!(
        home.rides("list --fields title,start_town,farthest_town").stdout,
        "Bourne to Spalding and back\tBourne\tSpalding\n\
         Bourne to Spalding\tBourne\tSpalding\n\
         Tulips\tBourne\tSpalding\n"
    );
    home.rides("list").prints("Bourne to Spalding and back");
    let fastest = home.rides("list --sort speed --reverse --limit 1 --fields name,speed_m_per_s");
    assert_eq!(fastest.stdout, "Tulips\t8.333\n");
    for (band, count) in [("29.9..30.1", "1\n"), ("18mph..", "1\n"), ("..6m/s", "2\n")] {
        assert_eq!(home.run(["find", "--count", "--speed", band]).stdout, count, "{band}");
    }
    home.run(["import", &fixture("fit/virtual-zwift.fit")]).expect(0);
    assert_eq!(
        home.rides("list --sport virtual-ride --fields title,start_town").stdout,
        "Virtual ride\t\n"
    );
}

#[test]
fn text_is_found_without_its_accents_and_a_mistyped_sport_gets_a_hint() {
    let home = Home::new();
    for (day, name) in [(0, "Málaga"), (1, "MALAGA"), (2, "Ma\u{301}laga"), (3, "Bob’s lanes")] {
        home.write(format!("rides/{day}.gpx"), short_ride(name, day));
    }
    for (text, count) in [("malaga", "3\n"), ("Málaga", "3\n"), ("bob's", "1\n")] {
        assert_eq!(home.run(["find", "--count", "--name", text]).stdout, count, "{text}");
    }
    home.rides("find --sport rdie").expect(1).says("did you mean \"ride\"?");
    // 15 June 2019 was a Saturday.
    assert_eq!(home.rides("find --weekday sun..mon").stdout, "rides/1.gpx\nrides/2.gpx\n");
}
