//! `rides tiles`.

use crate::support::{Home, JUNE_15, assert_near, gpx, line};
use serde_json::{Value, json};

fn new_tiles(tiles: &Value) -> Vec<u64> {
    tiles["rides"]
        .as_array()
        .unwrap()
        .iter()
        .map(|ride| ride["new_tiles"].as_u64().unwrap())
        .collect()
}

/// Up and down the columns of a block of tiles at the equator, where one is 360 / 2¹⁴ degrees each way.
fn mow(columns: std::ops::Range<u32>, rows: u32) -> Vec<(f64, f64)> {
    let tile = 360.0 / 16_384.0;
    let column = |x: u32| {
        let steps = (0..=(rows - 1) * 100)
            .map(move |step| if x.is_multiple_of(2) { step } else { (rows - 1) * 100 - step });
        steps.map(move |step| ((0.5 + f64::from(step) / 100.0) * tile, (0.5 + f64::from(x)) * tile))
    };
    columns.flat_map(column).collect()
}

#[test]
fn the_fixture_export_has_the_tiles_that_mercantile_and_shapely_find() {
    let home = Home::with_export();
    let tiles = home.rides("tiles --json").expect(0).json();
    assert_eq!(tiles["visited"], 532);
    assert_eq!(tiles["largest_square"]["size"], 3);
    assert_eq!(tiles["largest_cluster"]["size"], 4);
    assert_eq!(
        new_tiles(&tiles),
        [22, 24, 11, 41, 47, 24, 64, 23, 22, 29, 52, 59, 12, 16, 48, 1, 36, 1]
    );
    assert!(!home.rides("tiles").prints("3 × 3").stdout.contains("First ride of spring"));
    home.rides("tiles --all").prints("First ride of spring");
    home.rides("tiles --name Watopia").expect(1);
    home.rides("tiles --sport virtual-ride").expect(0).prints("Watopia hills");
}

#[test]
fn a_block_has_its_square_and_cluster_in_the_summary_and_the_geojson() {
    let home = Home::new();
    for (day, columns) in (0..).zip([0..4, 1..3, 2..7]) {
        let ride = gpx("Mowing", JUNE_15 + day * 86_400, 5, &mow(columns, 5));
        home.write(format!("rides/{day}.gpx"), ride);
    }
    let tiles = home.rides("tiles --json").json();
    assert_eq!(new_tiles(&tiles), [20, 15]);
    assert_eq!(tiles["largest_square"]["size"], 5);
    assert_eq!(tiles["largest_cluster"]["size"], 5 * 3);

    let printed = home.rides("tiles --geojson").expect(0);
    home.rides("tiles --geojson out.geojson").expect(0).says("wrote 35 tiles");
    assert_eq!(home.read("out.geojson"), printed.stdout);
    let collection = printed.json();
    let features = collection["features"].as_array().unwrap();
    let with = |flag: &str| features.iter().filter(|tile| tile["properties"][flag] == true).count();
    assert_eq!((features.len(), with("in_square"), with("in_cluster")), (35, 25, 15));
    let is_at_origin =
        |tile: &&Value| tile["properties"]["x"] == 8192 && tile["properties"]["y"] == 8191;
    let side = 0.021_972_7;
    assert_eq!(
        features.iter().find(is_at_origin).unwrap()["geometry"]["coordinates"],
        json!([[[0.0, 0.0], [side, 0.0], [side, side], [0.0, side], [0.0, 0.0]]])
    );
}

#[test]
fn no_output_replaces_a_ride_or_becomes_one() {
    let home = Home::new();
    let ride = gpx("Mowing", JUNE_15, 5, &mow(0..1, 2));
    home.write("rides/a.gpx", &ride);
    home.rides("tiles --geojson rides/a.gpx").expect(2).says("is not GeoJSON");
    home.rides("tiles -o rides/a.gpx").expect(2).says("one of the files of the library");
    home.rides("tiles -o rides/b.gpx").expect(2).says("inside the library");
    home.rides("tiles -o tiles.kml").expect(2).says(".geojson or .gpx");
    assert_eq!(home.files("rides"), ["a.gpx"]);
    assert_eq!(home.read("rides/a.gpx"), ride);
}

#[test]
fn a_filter_also_gives_the_tiles_that_are_new_to_the_whole_history() {
    let home = Home::new();
    for (day, columns) in [(0, 0..4), (30, 1..3), (31, 2..7), (60, 0..9)] {
        let ride = gpx("Mowing", JUNE_15 + day * 86_400, 5, &mow(columns, 5));
        home.write(format!("rides/{day}.gpx"), ride);
    }
    for chosen in ["--date 2019-07", "rides/31.gpx rides/30.gpx"] {
        let july = home.rides(&format!("tiles --json {chosen}")).json();
        assert_eq!((&july["visited"], &july["new_ever"]), (&json!(30), &json!(15)));
        assert_eq!(new_tiles(&july), [10, 20]);
        assert_eq!([&july["rides"][0]["new_ever"], &july["rides"][1]["new_ever"]], [0, 15]);
    }
    home.rides("tiles --date 2019-07").prints("new ever         15 tiles");
    let drawn = home.rides("tiles --date 2019-07 --geojson").json();
    let features = drawn["features"].as_array().unwrap();
    assert_eq!(features.iter().filter(|tile| tile["properties"]["new_ever"] == true).count(), 15);
    assert_eq!(home.rides("tiles --json").json()["new_ever"], 45);
}

#[test]
fn small_tiles_are_an_eighth_as_wide() {
    let home = Home::new();
    // From the middle of one usual tile to the middle of the next is eight small ones.
    let ride: Vec<_> = mow(0..1, 2).iter().map(|(lat, lon)| (lat + 0.001, lon + 0.001)).collect();
    home.write("rides/a.gpx", gpx("North", JUNE_15, 5, &ride));
    let small = home.rides("tiles --zoom 17 --json").json();
    assert_eq!((&small["zoom"], &small["visited"]), (&json!(17), &json!(9)));
    let first = &home.rides("tiles --zoom 17 --geojson").json()["features"][0];
    assert_eq!([&first["properties"]["x"], &first["properties"]["y"]], [65_540, 65_523]);
    assert_near(&first["geometry"]["coordinates"][0][0][0], 4.0 * 360.0 / 131_072.0, 1e-7);
    // A small tile is 305 m across, so 100 m round its middle stays within it.
    home.rides("tiles --zoom 17 --missing --near 0.0123,0.0123@100m").expect(1);
    home.rides("tiles --zoom 17 --missing --near 0.0123,0.0151@100m")
        .expect(0)
        .says("1 of the 1 tile");
    home.rides("tiles --zoom 18").expect(2).says("from 1 to 17");
    home.rides("tiles --zoom 17 --missing --near 1,1@500km").expect(2).says("smaller radius");
}

/// The middle of tile 8193, 8190. Tiles there are 2.44 km across, so 1.5 km from it reaches the
/// four tiles beside it, and 2 km the four at its corners too.
const MIDDLE: &str = "0.032959,0.032959";

fn numbers(missing: &Value) -> Vec<[u64; 2]> {
    let tiles = missing["features"].as_array().unwrap().iter();
    let mut numbers: Vec<_> = tiles
        .map(|tile| ["x", "y"].map(|axis| tile["properties"][axis].as_u64().unwrap()))
        .collect();
    numbers.sort();
    numbers
}

#[test]
fn missing_tiles_are_those_in_the_circle_that_no_ride_has_touched() {
    let home = Home::new();
    // The western ride never comes inside the circle, though it crosses a tile that does.
    home.write("rides/west.gpx", gpx("West", JUNE_15, 5, &mow(0..1, 3)));
    home.write("rides/middle.gpx", gpx("Middle", JUNE_15 + 86_400, 5, &mow(1..2, 2)));
    let zwift = gpx("Zwift", JUNE_15 + 2 * 86_400, 5, &mow(2..3, 3));
    home.write("rides/zwift.gpx", zwift.replace(">cycling<", ">VirtualRide<"));
    let missing = |rest: &str| home.rides(&format!("tiles --missing --near {MIDDLE}{rest}"));

    let near = missing("@1.5km").expect(0).says("missing 2 of the 5 tiles");
    assert_eq!(numbers(&near.json()), [[8193, 8189], [8194, 8190]]);
    assert_eq!(numbers(&missing(" --radius 2km").json()).len(), 4);
    assert_eq!(numbers(&missing("@1.5km --name middle").json()).len(), 3);
    let summary = missing("@2km --json").json();
    assert_eq!([&summary["visited"], &summary["missing"]], [5, 4]);
    assert_near(&summary["tiles"][0]["distance_m"], 2430.0, 5.0);
    missing("@1km -o none.gpx").expect(1);
    assert!(!home.path("none.gpx").exists());

    missing("@1.5km -o todo.geojson").expect(0);
    assert_eq!(home.read("todo.geojson"), near.stdout);
    missing("@1.5km -o todo.gpx").expect(0).says("wrote 2 tiles");
    let written = ::gpx::read(home.read("todo.gpx").as_bytes()).unwrap();
    let north = &written.waypoints[0];
    assert_eq!(north.name.as_deref(), Some("14/8193/8189"));
    assert!((north.point().y() - 2.5 * 360.0 / 16_384.0).abs() < 1e-6);
    let outlines = written.tracks[0].segments.iter().map(|segment| segment.points.len());
    assert_eq!(outlines.collect::<Vec<_>>(), [5, 5]);
}

#[test]
fn missing_tiles_need_one_area_which_may_cross_the_180th_meridian() {
    let home = Home::new();
    home.write("rides/a.gpx", gpx("Taveuni", JUNE_15, 5, &line((-16.79, -179.99), 0.0, 20.0, 5)));
    for flags in ["", " --not --near 1,1", " --near 1,1 --near 2,2", " --near 1,1 --or --commute"] {
        home.rides(&format!("tiles --missing{flags}")).expect(2).says("--near home@20km");
    }
    let missing = home.rides("tiles --missing --near -16.79,179.999@300m").says("1 of the 2 tiles");
    assert_eq!(numbers(&missing.json())[0][0], 16_383);
}
