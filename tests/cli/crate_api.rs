//! The crate's items, against the command line and the fixtures' own figures.

use crate::support::{Home, fixture};
use rides::chrono::NaiveDate;
use rides::{ErrorKind, Event, Filter, Library, Query, RideFile};
use std::sync::Mutex;
use std::time::Duration;

#[test]
fn a_ride_has_every_field_of_list_and_its_points() {
    let home = Home::with_export();
    let library = Library::open(home.path("rides")).unwrap();
    let listed = &home.list("--date 2019-06-15")[0];
    let ride = library.ride(listed["id"].as_str().unwrap()).unwrap();
    let serialised = serde_json::to_value(&ride).unwrap();
    for (field, value) in listed.as_object().unwrap() {
        let ours = serialised.get(field).unwrap_or_else(|| panic!("no {field}"));
        match value.as_f64() {
            Some(number) => crate::support::assert_near(ours, number, 0.5),
            None => {
                assert!(ours == value || ["path", "original"].contains(&field.as_str()), "{field}")
            }
        }
    }
    assert_eq!(ride.start_time.unwrap().to_rfc3339(), "2019-06-15T08:32:00+01:00");

    let points = library.points(ride.id.as_ref().unwrap()).unwrap();
    assert_eq!(points.len(), ride.points);
    assert!((points.last().unwrap().along_m - ride.track_distance_m.unwrap()).abs() < 1.0);
    assert_eq!(library.ride("zzzzzzzz").unwrap_err().kind(), ErrorKind::NotFound);
    let points = &RideFile::read(fixture("fit/sensors.fit")).unwrap().points()[0];
    assert!(points.iter().any(|it| it.power_w.is_some() && it.cadence_rpm.is_some()));
}

#[test]
fn typed_filters_mean_what_the_flags_do() {
    let home = Home::with_export();
    let library = Library::open(home.path("rides")).unwrap();
    let day = |month, day| NaiveDate::from_ymd_opt(2019, month, day).unwrap();
    for (filter, flags) in [
        (Filter::distance_m(100_000.0..200_000.0), "--distance 100..200"),
        (!Filter::east_of(-0.7), "--not --east-of -0.7"),
        (Filter::near(52.79, -0.15, 2000.0), "--near 52.79,-0.15@2km"),
        (Filter::date(day(6, 5)..day(6, 23)), "--date 2019-06-05..2019-06-22"),
        (Filter::moving(..Duration::from_secs(3600)), "--moving ..1h"),
    ] {
        let found = library.find(&Query::new().and(filter).unwrap()).unwrap();
        assert!(!found.is_empty() && found.len() == home.list(flags).len(), "{flags}");
    }
    assert_eq!(Query::new().with("colour", "red").unwrap_err().kind(), ErrorKind::Query);
}

#[test]
fn an_import_tells_of_its_progress_and_failures() {
    let (home, heard) = (Home::new(), Mutex::new(Vec::new()));
    let sources = [fixture("fit/clean.fit"), fixture("gpx/web-page.gpx")];
    let listen = |event: Event| heard.lock().unwrap().push(format!("{event:?}"));
    let outcome = Library::import_with(home.path("rides"), sources, listen).unwrap();
    assert_eq!(outcome.ids, [home.list("")[0]["id"].as_str().unwrap()]);
    let heard = heard.into_inner().unwrap().join("\n");
    assert!(heard.contains("done: 2, total: 2") && heard.contains("web-page.gpx"), "{heard}");
}
