//! Everyday work on a made-up history.

use crate::bench::{Bench, binary};
use crate::timing::{Goal, compare, heading, in_turn, limit, median, once};
use crate::{peers, synthetic};
use std::fs;
use std::path::PathBuf;

/// Slow peers are timed on this many files, evenly spread, and scaled up.
const SAMPLE: usize = 100;
/// A spot 4 km from the front door.
const LANE: &str = "52.70,-1.39";
const FIRST_SCAN: &str = "the first scan";
const BARE_STAT: &str = "a bare `stat` of each ride";

pub fn run(bench: &Bench, with_browser: bool) {
    let gpx_bytes = peers::stat_everything(&bench.path("gpx")) as f64;
    heading("Reading and importing");
    let no_index = median(3, || bench.rides("nowhere", "east-of -1.3 -l gpx"));
    let scan = bench.first_scan();
    let points = bench.rides("gpx", "list --fields points").stdout;
    let peer = once(&mut bench.own("gpx-crate gpx"));
    assert_eq!(peer.stdout, points);
    compare(
        "first scan, index included",
        scan,
        "the `gpx`-crate scanner",
        peer.seconds,
        Goal::Faster(15.0),
    );
    assert_eq!(no_index.stdout, bench.rides("gpx", "find --east-of -1.3").stdout);
    compare(
        "`east-of -l` over every file, with no index",
        no_index.seconds,
        FIRST_SCAN,
        scan,
        Goal::AtMost(1.0),
    );
    imports(bench, &points);
    let index_bytes = fs::metadata(bench.path("gpx/.rides/index.sqlite")).unwrap().len() as f64;
    limit("the index, against the GPX that it covers", index_bytes / gpx_bytes * 100.0, 8.0, "%");

    heading("Starting, and asking");
    starting(bench);
    finding(bench);
    heading("Looking back");
    looking_back(bench, scan);
    exploring(bench, scan);
    map(bench, scan, with_browser);

    let total: usize = points.lines().map(|count| count.parse::<usize>().unwrap()).sum();
    println!(
        "\n{} rides, {total} points, {:.0} MB of GPX",
        points.lines().count(),
        gpx_bytes / 1e6
    );
}

/// Some of a folder's files, with their places in it.
fn sample(bench: &Bench, folder: &str) -> (Vec<(usize, PathBuf)>, Vec<PathBuf>) {
    let files = peers::files_in(&bench.path(folder));
    // One more than a round step, which would meet the same kind of file each time.
    (files.iter().cloned().enumerate().step_by(files.len() / SAMPLE + 1).collect(), files)
}

fn imports(bench: &Bench, points: &str) {
    let ours = bench.first_import("fit");
    assert_eq!(bench.rides("library", "list --fields points").stdout, points);
    let (sampled, all) = sample(bench, "fit");
    let (places, files): (Vec<usize>, Vec<PathBuf>) = sampled.into_iter().unzip();
    let bytes = |files: &[PathBuf]| {
        files.iter().map(|file| file.metadata().unwrap().len()).sum::<u64>() as f64
    };
    let (seconds, counts) = peers::convert_with_gpsbabel(&files, &bench.path("babel"));
    for (place, count) in places.into_iter().zip(counts) {
        assert_eq!(count.to_string(), points.lines().nth(place).unwrap());
    }
    let theirs = seconds * bytes(&all) / bytes(&files);
    compare("import of FIT files", ours, "the gpsbabel loop (sampled)", theirs, Goal::Faster(15.0));
    bench.compare_with_the_disk(ours);

    let (first, again) =
        (bench.first_import("export.zip"), bench.quick("library", "import export.zip"));
    assert_eq!(bench.rides("library", "list --fields points").stdout, points);
    compare(
        "importing the same export again",
        again.seconds,
        "the first import",
        first,
        Goal::Faster(20.0),
    );
    let [refresh, walk] = bench.beside_a_walk("view", "library/gpx library/views");
    compare(
        "refreshing three unchanged views",
        refresh.seconds,
        "a bare walk of rides and views",
        walk.seconds,
        Goal::AtMost(3.0),
    );
}

fn starting(bench: &Bench) {
    let run = |program, line| once(&mut bench.command(program, line));
    let [ours, theirs] =
        in_turn(201, || run(binary(), "--version"), || run("/bin/true".into(), "-"));
    compare("`rides --version`", ours.seconds, "`/bin/true`", theirs.seconds, Goal::None);

    let files = peers::files_in(&bench.path("gpx"));
    let file =
        files.iter().min_by_key(|file| file.metadata().unwrap().len().abs_diff(1_000_000)).unwrap();
    let script = peers::python_script();
    let line = format!("near 51.5 -0.1 gpx/{}", file.file_name().unwrap().display());
    let [ours, theirs] =
        in_turn(31, || bench.rides("gpx", &line), || once(&mut script("--near 51.5,-0.1", file)));
    assert!(!ours.matched && !theirs.matched);
    compare(
        "`near` on one 1 MB file, no match",
        ours.seconds,
        "the Python script",
        theirs.seconds,
        Goal::None,
    );
}

fn finding(bench: &Bench) {
    let (script, (sample, all)) = (peers::python_script(), sample(bench, "gpx"));
    let door = format!("--near {},{}", synthetic::HOME.0, synthetic::HOME.1);
    for (label, filter, goal) in [
        ("`find --east-of`", "--east-of -1.3", 3.0),
        ("`find --distance`", "--distance 80..", 3.0),
        ("`find --near` a lane", &format!("--near {LANE}"), 3.0),
        ("`find --near` the front door", &door, 2.0),
    ] {
        let [ours, walk] = bench.beside_a_walk(&format!("find {filter}"), "library/gpx");
        let mut theirs = 0.0;
        for (number, file) in &sample {
            let run = once(&mut script(filter, file));
            let is_found = ours.stdout.contains(&format!("_ride-{number}.gpx"));
            assert_eq!(run.matched, is_found, "{filter} {file:?}");
            theirs += run.seconds * all.len() as f64 / sample.len() as f64;
        }
        compare(label, ours.seconds, "the Python loop (sampled)", theirs, Goal::Faster(3000.0));
        compare(label, ours.seconds, BARE_STAT, walk.seconds, Goal::AtMost(goal));
    }
    for filter in [
        "--speed 22..",
        "--heart-rate 130..",
        "--power 100..",
        "--weekday sat,sun",
        "--date this-year",
        "--name málaga",
        "--not --distance 80.. --or --east-of -1.3",
    ] {
        let [ours, walk] = bench.beside_a_walk(&format!("find {filter}"), "library/gpx");
        compare(
            &format!("`find {filter}`"),
            ours.seconds,
            BARE_STAT,
            walk.seconds,
            Goal::AtMost(3.0),
        );
    }
}

fn looking_back(bench: &Bench, scan: f64) {
    let find = bench.quick("library", &format!("find --near {LANE}")).seconds;
    let door = format!("passes {},{}", synthetic::HOME.0, synthetic::HOME.1);
    for line in [
        "find --near Ibstock",
        "find --enters Warwickshire",
        "show last",
        "stats",
        &door,
        &format!("{door}@3km"),
        "passes Ibstock --to Coalville",
    ] {
        let label = match line.strip_prefix(&door) {
            Some("") => "`passes` the front door".to_owned(),
            Some(_) => "`passes` within 3 km of it".to_owned(),
            None => format!("`{line}`"),
        };
        compare(
            &label,
            bench.quick("library", line).seconds,
            "`find --near`",
            find,
            Goal::AtMost(10.0),
        );
    }
    for line in [
        "find --like last",
        "view --by county",
        "places unvisited Ibstock@30km",
        "tiles",
        "tiles --zoom 17 --date 2017..",
    ] {
        let run = || {
            let run = bench.rides("library", line);
            if line.starts_with("view") {
                bench.rides("library", "view county --remove");
            }
            run
        };
        compare(&format!("`{line}`"), median(5, run).seconds, FIRST_SCAN, scan, Goal::AtMost(0.5));
    }
    for (line, most) in [("doctor", 1.5), ("doctor --mend --dry-run", 1.5), ("doctor last", 0.15)] {
        let seconds = median(3, || bench.rides("library", line)).seconds;
        compare(&format!("`{line}`"), seconds, FIRST_SCAN, scan, Goal::AtMost(most));
    }
    let points = bench.rides("library", "points --date 2015-01..2015-06");
    compare("`points` for half a year", points.seconds, FIRST_SCAN, scan, Goal::None);
}

/// Slow answers are cached in the index, so a new index makes them cold again.
fn forget_caches(bench: &Bench) {
    fs::remove_file(bench.path("library/.rides/index.sqlite")).unwrap();
    bench.rides("library", "find -q");
}

fn exploring(bench: &Bench, scan: f64) {
    for line in [
        "climbs",
        "best",
        "list --fields new_road_m",
        "plan last --pace mine",
        "stats --by regular",
        "stats --by trip",
        "places visited",
    ] {
        forget_caches(bench);
        let cold = bench.rides("library", line);
        let warm = median(5, || bench.rides("library", line));
        assert_eq!(cold.stdout, warm.stdout);
        compare(&format!("`{line}`, cold"), cold.seconds, FIRST_SCAN, scan, Goal::AtMost(2.0));
        compare(&format!("`{line}`, warm"), warm.seconds, FIRST_SCAN, scan, Goal::AtMost(0.5));
    }
}

fn map(bench: &Bench, scan: f64, with_browser: bool) {
    forget_caches(bench);
    let cold = bench.rides("library", "map -o map.html");
    compare("`map`, cold", cold.seconds, FIRST_SCAN, scan, Goal::None);
    let map = median(3, || bench.rides("library", "map -o map.html"));
    compare("`map`, warm", map.seconds, FIRST_SCAN, scan, Goal::AtMost(1.0));
    let picture = median(3, || bench.rides("library", "map -o map.png"));
    compare("`map -o map.png`", picture.seconds, FIRST_SCAN, scan, Goal::AtMost(1.0));
    let bytes = fs::metadata(bench.path("map.html")).unwrap().len();
    limit("the map's file", bytes as f64 / 1e6, 15.0, "MB");
    if with_browser {
        let mut node = std::process::Command::new("node");
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/web/first-view.js"))
            .arg(bench.path("map.html"));
        let seconds = once(&mut node).stdout.trim().parse().unwrap();
        limit("the map's first view in headless Chromium", seconds, 5.0, "s");
    }
}
