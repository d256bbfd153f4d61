//! Dry runs into a library that does not exist, so that only the decisions are tested.

use super::*;
use crate::format::Reader;
use crate::import::member::Role;
use crate::import::prepare::Preparer;
use crate::import::staging::Staging;
use crate::import::storage::Storage;
use crate::library::PendingRow;
use crate::library::catalog::{Entry, ExportRow};
use crate::sys::monitor::Silent;

fn fixture(name: &str) -> Member {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name);
    Member::ride(name.to_owned(), name.to_owned(), Storage::File(path))
}

fn with_row(member: Member, name: &str) -> Member {
    let (id, name) = (Some("11".to_owned()), Some(name.to_owned()));
    let fields = ExportRow { id, name, ..ExportRow::default() };
    Member { rows: vec![PendingRow::new(fields)], ..member }
}

fn commit(members: &[Member]) -> (Report, Vec<Entry>) {
    let staging = Staging::temporary().unwrap();
    let mut writer = Writer::rehearse_new(&staging.folder().join("library"), &Silent).unwrap();
    let mut committer = Committer::new(&mut writer, members, None).unwrap();
    let preparer = Preparer {
        reader: &Reader::default(),
        staging: &staging,
        known: Default::default(),
        fingerprints: Default::default(),
    };
    let batch = members.iter().map(|member| (member, preparer.prepare(member).unwrap()));
    committer.commit(batch.collect()).unwrap();
    let entries = committer.ledger.entries().to_vec();
    (committer.into_report(), entries)
}

#[test]
fn a_converted_ride_is_named_after_its_row_and_keeps_its_original() {
    let (report, entries) = commit(&[with_row(fixture("fit/clean.fit"), "Café run")]);
    assert_eq!((report.added, report.converted.values().sum()), (1, 1));
    assert_eq!(entries[0].path, "gpx/2020-05-09_1015_café-run.gpx");
    assert_eq!(entries[0].original.as_deref(), Some("originals/clean.fit"));
}

#[test]
fn a_second_copy_is_already_there_but_each_leg_of_a_multisport_file_counts_once() {
    let twice = |name| commit(&[fixture(name), fixture(name)]).0;
    let (plain, legs) = (twice("fit/clean.fit"), twice("fit/two-sessions.fit"));
    assert_eq!((plain.added, plain.already_there), (1, 1));
    assert_eq!((legs.added, legs.already_there), (2, 0));
}

#[test]
fn a_file_takes_the_entry_and_the_path_of_its_placeholder() {
    let no_file = Member::ride(String::new(), String::new(), Storage::Nowhere(Hash(1)));
    let members = [with_row(no_file, "Lanes"), with_row(fixture("gpx/clean.gpx"), "Lanes")];
    let (before, after) = (commit(&members[..1]).1, commit(&members).1);
    assert_eq!((before[0].placeholder, after[0].placeholder, after.len()), (true, false, 1));
    assert_eq!((&after[0].id, &after[0].path), (&before[0].id, &before[0].path));
}

#[test]
fn a_file_in_a_folder_of_routes_gets_no_entry() {
    let route = || Member { role: Role::Route, ..fixture("gpx/clean.gpx") };
    let (report, entries) = commit(&[route(), route()]);
    assert_eq!((report.routes, report.added, entries.len()), (1, 0, 0));
}

#[test]
fn two_copies_of_a_bad_file_are_kept_once_and_both_are_new_failures() {
    let (report, _) = commit(&[fixture("gpx/web-page.gpx"), fixture("gpx/web-page.gpx")]);
    assert_eq!(report.failed.len(), 2);
    for failure in report.failed {
        assert_eq!(failure.kept.as_deref(), Some("originals/web-page.gpx"));
        assert!(!failure.failed_before);
    }
}
