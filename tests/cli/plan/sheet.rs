//! The workbook, opened as the zip of XML that it is.

use super::{plan, with_legs};
use crate::support::{Home, zip};
use std::io::read_to_string;
use std::process::Command;

const CELLS: &str = "xl/worksheets/sheet1.xml";
const CSV_AS_SHOWN: &str = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true";

fn parts(home: &Home) -> Vec<(String, String)> {
    let mut workbook =
        ::zip::ZipArchive::new(std::fs::File::open(home.path("plan.xlsx")).unwrap()).unwrap();
    let count = workbook.len();
    let part = |index| {
        let part = workbook.by_index(index).unwrap();
        (
            part.enclosed_name().unwrap().to_string_lossy().replace('\\', "/"),
            read_to_string(part).unwrap(),
        )
    };
    (0..count).map(part).collect()
}

fn cell<'a>(cells: &'a str, name: &str) -> &'a str {
    let from = &cells[cells.find(&format!("<c r=\"{name}\"")).unwrap()..];
    &from[..from.find("</c>").unwrap()]
}

fn value(cell: &str) -> f64 {
    cell.split_once("<v>").unwrap().1.trim_end_matches("</v>").parse().unwrap()
}

/// Has LibreOffice show `plan.xlsx` as `plan.csv`, and with these cells changed as `changed.csv`.
fn recalculate(home: &Home, changes: &[(&str, f64)]) {
    let mut parts = parts(home);
    let (_, cells) = parts.iter_mut().find(|(name, _)| name == CELLS).unwrap();
    for (name, new) in changes {
        let old = cell(cells, name);
        *cells = cells.replace(old, &format!("{}<v>{new}</v>", old.split_once("<v>").unwrap().0));
    }
    // LibreOffice trusts stored results, so they go.
    let after_formula = |text: &str| text.split_once("</v>").unwrap().1.to_owned();
    let (first, rest) = cells.split_once("</f>").unwrap();
    *cells = rest
        .split("</f>")
        .map(after_formula)
        .fold(first.to_owned(), |all, next| all + "</f>" + &next);
    let entries: Vec<_> = parts.iter().map(|(name, xml)| (name.as_str(), xml.as_bytes())).collect();
    home.write("changed.xlsx", zip(&entries));

    let status = Command::new("soffice")
        .arg(format!("-env:UserInstallation=file://{}", home.path("profile").display()))
        .args(["--headless", "--convert-to", CSV_AS_SHOWN, "plan.xlsx", "changed.xlsx"])
        .current_dir(home.path(""))
        .env("LC_ALL", "C")
        .status();
    assert!(status.unwrap().success());
}

#[test]
fn formulas_carry_their_results_and_names_are_never_formulas() {
    let home = with_legs();
    home.write("legs.csv", home.read("legs.csv").replace("Syston", "=1+1"));
    plan(&home, "legs.csv --start 03:00 -o plan.xlsx").expect(0);
    let (_, cells) = parts(&home).into_iter().find(|(name, _)| name == CELLS).unwrap();
    assert!(cell(&cells, "A8").contains("t=\"s\"") && !cells.contains("1+1"));
    for (name, expected) in [("C12", 107.98), ("E12", (3.0 + 107.98 / 16.0) / 24.0)] {
        assert!(cell(&cells, name).contains("<f>"));
        assert!((value(cell(&cells, name)) - expected).abs() < 1e-9);
    }
}

#[test]
#[ignore = "needs LibreOffice (soffice)"]
fn libreoffice_recalculates_a_changed_leg_start_and_speed() {
    let home = with_legs();
    home.write("legs.csv", home.read("legs.csv").replace("Syston", "=1+1"));
    plan(&home, "legs.csv --start 03:00 --back --stop Spalding=30m --date 2025-06-21 -o plan.xlsx")
        .expect(0);
    // The leg to Markfield grows by 10 km, and the ride starts at 15:00, at 20 km/h.
    recalculate(&home, &[("B7", 24.45), ("E2", 0.625), ("E3", 20.0)]);
    assert!(home.read("plan.csv").contains("\nPode Hole,13.78,107.98,,09:44,,light,"));
    let changed = home.read("changed.csv");
    // At 20 km/h a kilometre takes 3 minutes.
    for row in [
        "\n=1+1,16.25,40.70,,17:02,,light,",
        "\nPode Hole,13.78,117.98,,20:53,,light,",
        "\nPode Hole,3.62,125.22,,21:45,,dark,",
        "\nHome,24.45,243.20,,03:39,+1d,dark,",
    ] {
        assert!(changed.contains(row), "no {row:?} in {changed}");
    }
}

#[test]
#[ignore = "needs LibreOffice (soffice)"]
fn libreoffice_recalculates_a_paced_plan() {
    let home = super::pace::history(&[0.9, 1.0, 1.1, 1.0], 0.0);
    let due_at = |name: &str| -> Vec<String> {
        let changed = home.read("changed.csv");
        let row = changed.lines().find(|row| row.starts_with(name)).unwrap();
        row.split(',').skip(6).filter(|cell| cell.contains(':')).map(str::to_owned).collect()
    };
    let mine =
        "hill.gpx --pace mine --start 06:00:20 --stop K15=10m --date 2019-07-01 -o plan.xlsx";
    plan(&home, mine).expect(0);
    recalculate(&home, &[]);
    assert_eq!(home.read("changed.csv"), home.read("plan.csv"));
    // The climb doubles to 10 km, which takes 25 minutes more. It was due at 06:45.
    recalculate(&home, &[("B8", 10.0)]);
    let [due, earliest, latest] = &due_at("K15")[..3] else { unreachable!() };
    assert_eq!((due_at("K10")[0].as_str(), due.as_str()), ("06:20", "07:10"));
    assert!(earliest < due && due < latest);

    // 35 km at 20 km/h, however the hills lie.
    plan(&home, "hill.gpx --pace hills --speed 20 --start 06:00:20 -o plan.xlsx").expect(0);
    recalculate(&home, &[("B8", 10.0)]);
    assert_eq!(due_at("K30"), ["07:45"]);
}
