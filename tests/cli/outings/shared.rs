//! The made-up outings and the real histories in `../shared`.

use super::{doubts, stats};
use crate::support::{Home, read_tsv, shared};
use serde_json::Value;

/// The cells of a row that the library belies.
fn misses(home: &Home, expected: &std::collections::HashMap<String, String>) -> Vec<String> {
    let (before, doubted) = (stats(home), !doubts(home).is_empty());
    let bests = home.rides("best --json").json();
    let best =
        bests.as_array().unwrap().iter().find(|best| best["distance_m"].as_f64() == Some(10_000.0));
    let hills = home.rides("climbs --json").json();
    let has_climb = before["records"]["climb_m"].is_object()
        || (hills[0].is_object() && expected["file"] == "chairlift.gpx");
    home.rides("doctor --mend").expect(0);
    let after = stats(home);
    let km = |metres: &Value| metres.as_f64().map(|metres| metres / 1000.0);
    let found = [
        ("rides", before["total"]["count"].as_f64()),
        ("km", km(&before["total"]["distance_m"])),
        ("biggest_day_km", km(&before["records"]["day"]["distance_m"])),
        ("best_10km_s", best.and_then(|best| best["elapsed_s"].as_f64())),
        ("climb_record", has_climb.then_some(1.0)),
        ("doubt", doubted.then_some(1.0)),
        ("mended_rides", after["total"]["count"].as_f64()),
        ("mended_km", km(&after["total"]["distance_m"])),
        ("mended_elapsed_s", after["total"]["elapsed_s"].as_f64()),
    ];
    let is_right = |column: &str, found: Option<f64>| match expected[column].as_str() {
        "" => true,
        "none" | "no" => found.is_none(),
        "yes" => found.is_some(),
        figure => {
            let figure: f64 = figure.parse().unwrap();
            found.is_some_and(|found| (found - figure).abs() <= figure * 0.03)
        }
    };
    let wrong = found.into_iter().filter(|(column, found)| !is_right(column, *found));
    wrong.map(|(column, found)| format!("{}: {column} is {found:?}", expected["file"])).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_outing_is_as_expected() {
    let (rows, mut wrong) = (read_tsv(&shared("outings/expected.tsv")), Vec::new());
    assert!(rows.len() > 20);
    for row in rows {
        let home = Home::new();
        home.run(["import", &shared(&format!("outings/{}", row["file"]))]).expect(0);
        wrong.extend(misses(&home, &row));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn one_mend_leaves_no_doubt_with_a_mend_and_undo_restores_everything() {
    for history in ["polar-decade", "watch-years", "garmin-hills", "left-switched-on", "mountains"]
    {
        let home = Home::with_history(history);
        let (before, files) = (home.list(""), home.tree("rides/gpx"));
        let mended = home.rides("doctor --mend --json").expect(0).json();
        let left = home.rides("doctor --mend --dry-run --json").expect(0).json();
        assert_eq!(left["mended"], serde_json::json!([]), "{history}");
        assert!(left["doubts"].as_array().unwrap().iter().all(|doubt| doubt["fix"].is_null()));
        for ride in mended["mended"].as_array().unwrap() {
            // Only the "run" of 64 km at 28 km/h was a ride.
            if ride["after"][0]["sport"] == "ride" && ride["before"]["sport"] != "ride" {
                assert!(ride["before"]["distance_m"].as_f64() > Some(60_000.0), "{ride}");
            }
        }
        if mended["mended"][0].is_object() {
            home.rides("undo").expect(0).prints("doctor --mend");
        }
        assert!(home.list("") == before && home.tree("rides/gpx") == files, "{history}");
    }
}
