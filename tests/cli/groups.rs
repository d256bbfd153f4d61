//! Regular routes, trips and towns, on rides whose meaning is known.

use crate::support::{Home, JUNE_15, gpx, line, shared};

const IBSTOCK: (f64, f64) = (52.6855, -1.3996);
const STORNOWAY: (f64, f64) = (58.2093, -6.3865);

fn add(home: &Home, day: i64, step_s: i64, points: &[(f64, f64)]) {
    home.write(
        format!("in/{day}.gpx"),
        gpx("Evening Ride", JUNE_15 + day * 86_400, step_s, points),
    );
}

/// Four commutes to Coalville, two rides west, and three days on Lewis.
fn a_summer() -> Home {
    let home = Home::new();
    for (day, step_s) in [(0, 20), (1, 15), (2, 18), (30, 25)] {
        add(&home, day, step_s, &line(IBSTOCK, 25.0, 100.0, 46));
    }
    for day in [3, 31] {
        add(&home, day, 20, &line(IBSTOCK, 270.0, 100.0, 80));
    }
    for day in 10..13 {
        add(&home, day, 20, &line(STORNOWAY, (day - 4) as f64 * 40.0, 100.0, 200));
    }
    home.rides("import in").expect(0);
    home
}

#[test]
fn three_rides_on_one_route_are_a_regular_whose_name_stays() {
    let home = a_summer();
    let groups = home.rides("stats --by regular --json").json()["groups"].clone();
    assert_eq!(
        (&groups[0]["key"], &groups[0]["count"]),
        (&"Ibstock to Coalville".into(), &4.into())
    );
    assert_eq!(groups[0]["best_s"], 46.0 * 15.0);
    home.rides("show 2019-06-17").prints("2nd of 4 on this route");
    home.rides("edit 2019-06-16 --set-regular Work").expect(0);
    add(&home, -5, 20, &line(IBSTOCK, 25.0, 100.0, 46));
    home.rides("import in").expect(0);
    assert_eq!(home.list("--regular work").len(), 5);
    home.rides("view --by regular").expect(0);
    assert_eq!(
        home.files("rides/views/regular")
            .iter()
            .filter(|it| it.to_lowercase().starts_with("work/"))
            .count(),
        5
    );
}

#[test]
fn days_away_are_a_trip_named_for_its_month_and_place() {
    let home = a_summer();
    assert_eq!(
        home.rides("list --trip isles --fields trip").stdout,
        "2019-06 Western Isles\n".repeat(3)
    );
    home.rides("edit 2019-06-26 --set-trip Lewis").expect(0);
    assert_eq!(home.list("--trip Lewis").len(), 3);
    home.rides("list --trip Lewes").says("did you mean");
}

#[test]
fn towns_visited_and_not_agree_with_near() {
    let home = a_summer();
    let passes = |town: &serde_json::Value| {
        home.run(["find", "--near", town["label"].as_str().unwrap()]).stdout.lines().count()
    };
    let visited = home.rides("places visited --json").expect(0).json();
    assert_eq!((&visited[0]["name"], &visited[0]["count"]), (&"Ibstock".into(), &6.into()));
    for town in visited.as_array().unwrap() {
        assert_eq!(town["count"], passes(town), "{town}");
    }
    let unvisited = home.rides("places unvisited Ibstock@7km --json").expect(0).json();
    let unvisited = unvisited.as_array().unwrap();
    assert!(unvisited.len() > 2 && unvisited.is_sorted_by_key(|town| town["distance_m"].as_f64()));
    assert!(unvisited.iter().all(|town| passes(town) == 0));
    home.rides("places unvisited Ibstock@7km -o todo.gpx").expect(0);
    assert_eq!(home.read("todo.gpx").matches("<wpt").count(), unvisited.len());
}

#[test]
fn a_country_file_adds_its_hamlets() {
    let home = a_summer();
    home.rides("find --near Kenmore").expect(1).says("rides places import");
    let row = "1\tKenmore\tKenmore\t\t52.6855\t-1.47\tP\tPPL\tGB\t\tENG\t\t\t\t0\t\t90\tEurope/London\t2020-01-01\n";
    home.write("GB.txt", row);
    home.rides("places import GB.txt").expect(0);
    assert_eq!(home.list("--near Kenmore").len(), 2);
    home.write("notes.txt", "not a table");
    home.rides("places import notes.txt").expect(2).says("notes.txt");
}

#[test]
fn a_view_can_name_its_files_and_a_stock_name_says_where_it_went() {
    let home = a_summer();
    home.rides("view june --date 2019-06-15 --names {date}_{distance}_{where}").expect(0);
    assert_eq!(home.files("rides/views/june"), ["2019-06-15_4km_ibstock-to-coalville.gpx"]);
    home.rides("list --date 2019-06-15").prints("Evening Ride: Ibstock to Coalville");
    home.rides("view bad --names {colour}").expect(2).says("choose from");
}

mod shared {
    use super::*;

    #[test]
    #[ignore = "needs ../shared"]
    fn roads_that_fork_to_two_tops_are_two_climbs() {
        let home = Home::new();
        home.run(["import", &shared("samples/cols")]).expect(0);
        let hills = home.rides("climbs --json").json();
        // Pla d'Adet and the Col de Portet share their lower road.
        for gain_m in [831.0, 1400.0] {
            let is_it = |hill: &serde_json::Value| {
                let (lat, lon) =
                    (hill["top"]["lat"].as_f64().unwrap(), hill["top"]["lon"].as_f64().unwrap());
                (lat - 42.82).abs() < 0.03
                    && (lon - 0.27).abs() < 0.05
                    && (hill["gain_m"].as_f64().unwrap() - gain_m).abs() < 60.0
            };
            assert!(hills.as_array().unwrap().iter().any(is_it), "{gain_m}");
        }
    }

    /// Each rise of over 320 m at 3% or more, ended by a drop of 30 m, as a range of the points.
    fn big_ascents(points: &[(f64, f64)]) -> Vec<&[(f64, f64)]> {
        let (mut ascents, mut foot, mut top) = (Vec::new(), 0, 0);
        for index in 0..=points.len() {
            let height = points.get(index).map_or(f64::MIN, |point| point.1);
            let ((foot_m, low), (top_m, high)) = (points[foot], points[top]);
            if height > high {
                top = index;
            } else if high - height > 30.0 || height < low {
                if high - low > 320.0 && (high - low) / (top_m - foot_m) >= 0.03 {
                    ascents.push(&points[foot..=top]);
                }
                (foot, top) = (index, index);
            }
        }
        ascents
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn show_lists_nearly_every_big_ascent_of_a_long_history() {
        let home = Home::with_history("mountains");
        let (mut all, mut listed) = (0, 0);
        for ride in home.list("") {
            let file = ::gpx::read(home.read(ride["path"].as_str().unwrap()).as_bytes()).unwrap();
            let (mut points, mut along_m, mut last) = (Vec::new(), 0.0, None);
            for point in file.tracks.iter().flat_map(|it| &it.segments).flat_map(|it| &it.points) {
                let (lon, lat) = point.point().x_y();
                let (lon_before, lat_before): (f64, f64) =
                    last.replace((lon, lat)).unwrap_or((lon, lat));
                along_m += 111_195.0
                    * (lat - lat_before).hypot((lon - lon_before) * lat.to_radians().cos());
                points.extend(point.elevation.map(|height| (along_m, height)));
            }
            let shown = home.run(["show", ride["id"].as_str().unwrap(), "--json"]).json();
            let is_listed = |along_m: f64| {
                shown["climbs"].as_array().unwrap().iter().any(|climb| {
                    let into_m = along_m - climb["along_m"].as_f64().unwrap();
                    (0.0..=climb["length_m"].as_f64().unwrap()).contains(&into_m)
                })
            };
            for ascent in if points.is_empty() { Vec::new() } else { big_ascents(&points) } {
                let legs = ascent.windows(2).filter(|leg| is_listed(leg[0].0));
                let gain_m: f64 = legs.map(|leg| (leg[1].1 - leg[0].1).max(0.0)).sum();
                all += 1;
                listed += usize::from(gain_m >= (ascent[ascent.len() - 1].1 - ascent[0].1) / 2.0);
            }
        }
        assert!(all > 200 && listed * 100 >= all * 95, "{listed} of {all}");
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn britains_country_file_has_the_kenmore_on_loch_tay() {
        let home = a_summer();
        home.run(["places", "import", &shared("samples/geonames-GB.zip")]).expect(0);
        home.rides("find --near Kenmore").says("Kenmore, Perth and Kinross, GB");
    }
}
