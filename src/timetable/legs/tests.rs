use super::*;

/// The waypoints as `name leg-in-metres`, for short comparisons.
fn legs(list: &str) -> String {
    let course =
        read_legs(list.as_bytes()).unwrap_or_else(|error| panic!("{list:?}: {error}")).course;
    let rows =
        course.waypoints.iter().map(|waypoint| format!("{} {:.0}", waypoint.name, waypoint.leg_m));
    rows.collect::<Vec<_>>().join(", ")
}

fn error(list: &str) -> String {
    read_legs(list.as_bytes()).err().unwrap_or_else(|| panic!("{list:?} was read")).to_string()
}

#[test]
fn one_list_saved_in_many_ways() {
    for list in [
        "Home,0\nOakham,12.5\nBourne,8",
        "Home,\nOakham,12.5\nBourne,8\n",
        "Home,-\r\nOakham,12.5 km\r\nBourne,8km\r\n",
        "Home;0\rOakham;12,5\rBourne;8\r",
        "Home\t0\nOakham\t12,5\nBourne\t8\n",
        "\u{feff}Waypoint,km\nHome,0\nOakham,\"12,5\"\nBourne,8\n",
        "sep=;\nOrt;Strecke\nHome;0\nOakham;12,5\nBourne;8\n",
        "To the Fens,,\n,,\nName,Leg,Notes\nHome,,\n\nOakham,12.5,tea\n,,\nBourne,8,\nTotal,20.5,\n",
        "To the Fens, 200 km\nStart,03:00\nSpeed,16\nPlace,Distance\nHome,0\nOakham,12.5\nBourne,8\n",
        "Leg,Place,Distance\n1,Home,0\n2,Oakham,12.5\n3,Bourne,8\n",
        "1,Home,0,0,03:00\n2,Oakham,12.5,12.5,03:46\n3,Bourne,8,20.5,04:16\n,,,20.5,04:16\n",
        "Home,0,0\nOakham,12.5,12.5\nBourne,20.5,8\n",
        "Total km,Leg km,Control\n0,0,Home\n12.5,12.5,Oakham\n20.5,8,Bourne\n",
        "Town,Distance from start\nHome,0\nOakham,12.5\nBourne,20.5\n",
        "name,leg_m\nHome,0\nOakham,\"12,500\"\nBourne,8000\n",
        ",,\n,Home,0\n, Oakham , 12.500\n,Bourne,8\n,,20.5\n",
    ] {
        assert_eq!(legs(list), "Home 0, Oakham 12500, Bourne 8000", "{list:?}");
    }
}

#[test]
fn a_list_that_begins_with_a_leg_gains_a_start() {
    assert_eq!(legs("Oakham,12.5\n"), "Start 0, Oakham 12500");
    assert_eq!(legs("To the Fens\nOakham,12.5\nBourne,8\n"), "Start 0, Oakham 12500, Bourne 8000");
}

#[test]
fn miles_in_the_heading_or_the_cell() {
    // A mile is 1,609.344 m by definition.
    assert_eq!(legs("Place,Miles\nOakham,10\nBourne,1km"), "Start 0, Oakham 16093, Bourne 1000");
    assert_eq!(legs("Place,Leg\n,(miles)\nOakham,10"), "Start 0, Oakham 16093");
    assert_eq!(legs("Oakham,10 mi"), "Start 0, Oakham 16093");
}

#[test]
fn a_bad_row_is_named_as_a_spreadsheet_numbers_it() {
    for (list, start) in [
        ("Name,km\r\n\r\nOakham,12\r\n\r\n\r\nBourne,far\r\n", "row 6: \"far\" is not a distance"),
        ("\"Two\nlines\",12\nBourne,\n", "row 2: \"Bourne\" has no distance"),
        ("Oakham,1O.5\nBourne,8\n", "row 1: \"1O.5\" is not a distance"),
        ("Oakham,12\nBourne,km\nSpalding,3\n", "row 2: \"km\" is not a distance"),
        ("Oakham,12\nBourne,-8\n", "row 2: \"-8\" makes the leg"),
        ("Oakham,12\nBourne,NaN\n", "row 2: \"NaN\" is not"),
        ("Oakham,12\nBourne,1e12\n", "row 2: \"1e12\" is too long"),
        ("Oakham,12\n,8\nSpalding,3\n", "row 2: the leg \"8\" has no waypoint"),
        ("Name,km\nOakham,12,5\nBourne,8,1\n", "row 2: \"12,5\" may be one number"),
        ("Name,km,lat,lon\nOakham,12,95,0\n", "row 2: \"95\", \"0\" is not a position"),
        ("Name,km\n", "no legs"),
        ("", "no legs"),
        ("PK\u{3}\u{4}\0\0", "this is a workbook"),
    ] {
        assert!(error(list).starts_with(start), "{list:?}: {}", error(list));
    }
}

#[test]
fn a_list_in_another_encoding_gives_every_row_and_a_warning() {
    let legs = read_legs(b"Home,0\nCaf\xE9,12.5\nBourne,8\n").unwrap();
    assert_eq!(legs.course.totals_m(), [0.0, 12_500.0, 20_500.0]);
    assert_eq!(legs.course.waypoints[1].name, "Caf\u{fffd}");
    assert!(legs.warnings[0].ends_with("save it as UTF-8"));
}

#[test]
fn guesses_are_owned_up_to() {
    for (list, warning) in [
        ("Oakham,twelve\nBourne,8\n", "row 1 was taken for a heading"),
        ("Home,\nOakham,\nBourne,8\n", "row 2 was taken for the start"),
        ("Oakham,12,5\nBourne,8,1\n", "row 1: \"12,5\" was read as 12"),
        ("A,0\nB,9\nC,21\nD,34\nE,50\nF,61\n", "every leg is longer"),
    ] {
        assert!(read_legs(list.as_bytes()).unwrap().warnings[0].starts_with(warning), "{list:?}");
    }
}
