//! `test`, `east-of` and `near` over many files, and their agreement with `find`.

use crate::support::{Home, JUNE_15, activities, fixture, gpx, gzip, line, short_ride, zip};
use std::collections::BTreeSet;

/// A kilometre north from 52°N on this longitude.
fn ride_on(lon: f64, day: i64) -> String {
    gpx("Ride", JUNE_15 + day * 86_400, 20, &line((52.0, lon), 0.0, 100.0, 10))
}

#[test]
fn files_and_folders_are_listed_in_the_order_given() {
    let home = Home::new();
    home.write("z.gpx", ride_on(1.0, 0));
    home.write("west.gpx", ride_on(-1.0, 1));
    home.write("in/b/deep.GPX.gz", gzip(ride_on(1.0, 2).as_bytes()));
    home.write("in/a.gpx", ride_on(1.0, 3));
    home.write("in/c.fit", std::fs::read(fixture("fit/turbo.fit")).unwrap());
    home.write("in/.hidden.gpx", ride_on(1.0, 4));
    home.write("in/notes.txt", "not a ride");
    for (line, code, printed) in [
        ("east-of 0 z.gpx west.gpx in", 0, ""),
        ("east-of -l -0.5 z.gpx west.gpx in", 0, "z.gpx\nin/a.gpx\nin/b/deep.GPX.gz\n"),
        ("east-of 0 in ./west.gpx -L0", 0, "in/c.fit\0./west.gpx\0"),
        ("east-of -L 2 z.gpx west.gpx", 1, "z.gpx\nwest.gpx\n"),
        ("near -l 52 -1 z.gpx west.gpx", 0, "west.gpx\n"),
        ("near 52N 1W -l z.gpx west.gpx", 0, "west.gpx\n"),
        ("near 52,-1 -l west.gpx z.gpx", 0, "west.gpx\n"),
        ("near 52,-1 -l in west.gpx", 0, "west.gpx\n"),
        ("test -l in z.gpx --date 2019-06-15 --or --not --north-of 0", 0, "in/c.fit\nz.gpx\n"),
    ] {
        let ran = home.rides(line).expect(code);
        assert_eq!((ran.stdout.replace('\\', "/").as_str(), &*ran.stderr), (printed, ""), "{line}");
    }
    home.rides("east-of -l -L 0 z.gpx").expect(2);
}

#[test]
fn minus_zero_is_a_longitude_where_it_cannot_be_the_flag() {
    let home = Home::new();
    home.write("east.gpx", ride_on(0.5, 0));
    home.write("west.gpx", ride_on(-0.5, 1));
    home.rides("east-of -0 east.gpx").expect(0);
    home.rides("east-of -0 west.gpx").expect(1);
    home.rides("near 10 -0 east.gpx").expect(1);
}

#[test]
fn an_unreadable_file_is_named_and_the_rest_go_on() {
    let home = Home::new();
    home.write("east.gpx", ride_on(1.0, 0));
    home.write("page.gpx", "<html>");
    let ran = home.rides("east-of -l 0 missing.gpx page.gpx east.gpx").expect(2);
    assert_eq!(ran.says("missing.gpx").says("page.gpx").stdout, "east.gpx\n");
    assert_eq!(home.rides("east-of -L 0 page.gpx east.gpx").expect(2).stdout, "");
    home.rides("near 52,1 missing.gpx east.gpx").expect(2).says("cannot read missing.gpx");
    std::fs::create_dir(home.path("empty")).unwrap();
    home.rides("test empty").expect(1).says("no ride files in empty");
}

#[test]
#[cfg(unix)]
fn a_librarys_gpx_folder_may_be_on_another_disk() {
    let home = Home::new();
    home.write("disk/east.gpx", ride_on(1.0, 0));
    home.write("rides/rides.toml", "format = 1\n");
    std::os::unix::fs::symlink(home.path("disk"), home.path("rides/gpx")).unwrap();
    home.rides("edit last --add-tag club").expect(0);
    assert_eq!(home.rides("test -l rides --tag club").expect(0).stdout, "rides/gpx/east.gpx\n");
    std::fs::rename(home.path("disk"), home.path("unplugged")).unwrap();
    home.rides("east-of 0 rides").expect(2).says("cannot read rides/gpx");
}

#[test]
fn a_stray_first_fix_never_says_yes() {
    let home = Home::new();
    let points = [vec![(52.0, 1.0)], line((52.0, -1.0), 0.0, 20.0, 100)].concat();
    home.write("ride.gpx", gpx("Stray", JUNE_15, 4, &points));
    home.rides("east-of 0 ride.gpx").expect(1);
    home.rides("near 52 1 ride.gpx").expect(1);
    home.rides("near 52 -1 ride.gpx").expect(0);
}

/// Rides of every kind that a filter can stumble on. The last two are recordings of one ride.
fn awkward_library() -> Home {
    let home = Home::new();
    let rows = activities(&[
        "1,\"Jun 15, 2019, 8:32:00 AM\",Málaga,Ride,,200,1.0,true,Tourer,activities/1.gpx",
        "2,\"Jun 18, 2019, 8:32:00 AM\",Exported,Virtual Ride,,200,1.0,false,,activities/2.gpx",
        "3,\"Jun 21, 2019, 8:32:00 AM\",Edited,Ride,,200,1.0,false,Tourer,activities/3.gpx",
        "4,\"Jun 24, 2019, 8:32:00 AM\",Real,Virtual Ride,,200,1.0,false,,activities/4.gpx",
        "5,\"Jun 27, 2019, 8:32:00 AM\",Run,Run,,200,40.0,false,,activities/5.gpx",
        "6,\"Jun 30, 2019, 8:32:00 AM\",Manual,Ride,,3600,30.0,false,,",
    ]);
    let real = ride_on(1.0, 9).replace("cycling", "VirtualRide");
    let export = zip(&[
        ("activities.csv", rows.as_bytes()),
        ("activities/1.gpx", ride_on(-1.0, 0).as_bytes()),
        ("activities/2.gpx", ride_on(1.0, 3).as_bytes()),
        ("activities/3.gpx", ride_on(1.0, 6).as_bytes()),
        ("activities/4.gpx", real.as_bytes()),
        ("activities/5.gpx", ride_on(1.0, 12).as_bytes()),
    ]);
    home.write("export.zip", export);
    home.run(["import", "export.zip", &fixture("fit/turbo.fit")]).expect(0);
    home.rides("edit 3 --set-sport virtual-ride --add-tag club").expect(0);
    home.rides("edit 4 --set-sport ride").expect(0);
    home.write("rides/gpx/twice.gpx", short_ride("Twice", 20));
    home.write("rides/gpx/twice-again.gpx", short_ride("Twice, by the phone", 20));
    home
}

#[test]
fn one_file_is_virtual_if_only_the_export_or_an_edit_says_so() {
    let home = awkward_library();
    for (id, code) in [("2", 1), ("3", 1), ("4", 0), ("5", 0)] {
        let path = home.run(["find", id]).stdout;
        home.run(["east-of", "0", path.trim()]).expect(code);
        home.run(["test", path.trim(), "--not", "--east-of", "0"]).expect(1 - code);
    }
}

#[test]
fn test_equals_find_and_not_is_its_complement_for_random_queries() {
    let (home, mut random) = (awkward_library(), fastrand::Rng::with_seed(15));
    let filters: Vec<&str> = "--east-of 0|--west-of 0|--north-of 52.5|--near 52,1|--avoids 52,1|\
        --starts-near 52,-1|--enters 0,51,2,53|--like 5|--distance 1.5..|--speed ..20|\
        --heart-rate 1..|--date 2019-06-20..|--weekday sat,sun|--sport cycling|--sport virtual-ride|\
        --tag club|--name malaga|--gear tourer|--commute"
        .split('|')
        .collect();
    let paths = |line: String| {
        let ran = home.rides(&line);
        assert_eq!(ran.code, i32::from(ran.stdout.is_empty()), "{line}: {}", ran.stderr);
        ran.stdout.lines().map(str::to_owned).collect::<BTreeSet<_>>()
    };
    let all = paths("find".into());
    assert_eq!((all.len(), home.files("rides/gpx").len()), (8, 9));
    for filter in &filters {
        let (kept, rest) = (paths(format!("find {filter}")), paths(format!("find --not {filter}")));
        assert!(!kept.is_empty() && !rest.is_empty(), "{filter}");
        assert_eq!(&all - &kept, rest, "{filter}");
    }
    let (named, mut sizes) = (Vec::from_iter(all.iter().cloned()), BTreeSet::new());
    for _ in 0..40 {
        let mut term = || {
            let not = if random.u8(..3) == 0 { "--not " } else { "" };
            format!("{not}{}", filters[random.usize(..filters.len())])
        };
        let (first, second) = (format!("{} {}", term(), term()), term());
        let query = format!("{first} --or {second}");
        let found = paths(format!("find {query}"));
        assert_eq!(found, &paths(format!("find {first}")) | &paths(format!("find {second}")));
        assert_eq!(found, paths(format!("test -l rides {query}")), "{query}");
        assert_eq!(found, paths(format!("test -l {} {query}", named.join(" "))), "{query}");
        let one = &named[random.usize(..named.len())];
        let alone = paths(format!("test -l {one} {query}"));
        assert_eq!(found.contains(one), alone.contains(one), "{one} {query}");
        sizes.insert(found.len());
    }
    assert!(sizes.len() >= 5, "{sizes:?}");
}
