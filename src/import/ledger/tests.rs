use super::*;
use crate::library::PendingRow;
use crate::model::sport::Sport;
use crate::model::time::Timestamp;

fn time(text: &str) -> Option<Timestamp> {
    Timestamp::parse(format!("2019-06-{text}:00Z").as_bytes())
}

fn gpx(hash: u128, start: &str, points: u32) -> Summary {
    let mut summary = Summary { hash: Hash(hash), ..Summary::default() };
    summary.figures.start = time(start);
    summary.figures.points = points as _;
    summary
}

fn row(id: &str, name: &str, start: &str) -> ExportRow {
    ExportRow {
        id: Some(id.to_owned()),
        name: Some(name.to_owned()),
        start: time(start),
        export_reaches: time("20T00:00"),
        ..ExportRow::default()
    }
}

fn incoming<'a>(source: u128, summary: &'a Summary, row: Option<&'a ExportRow>) -> Incoming<'a> {
    let is_placeholder = summary.figures.points == 0;
    Incoming {
        source: Hash(source),
        part: 0,
        summary,
        device: DeviceFigures::default(),
        row,
        is_placeholder,
    }
}

impl Ledger {
    fn add(&mut self, incoming: &Incoming) -> usize {
        let entry = self.add_entry(incoming);
        self.install(entry, format!("gpx/{entry}.gpx"), incoming.summary);
        self.note_source(entry, incoming.source);
        if let Some(row) = incoming.row {
            self.give(&[entry], row);
        }
        entry
    }

    fn give(&mut self, candidates: &[usize], row: &ExportRow) -> Option<usize> {
        self.attach(candidates, &PendingRow::new(row.clone()), true)
    }

    fn name(&self, entry: usize) -> &str {
        self.entries[entry].rows()[0].name.as_deref().unwrap()
    }
}

#[test]
fn a_ride_is_known_by_its_source_its_bytes_or_its_row() {
    let (mut ledger, held) = (Ledger::default(), gpx(1, "15T08:00", 50));
    let lanes = row("11", "Lanes", "15T08:00");
    let entry = ledger.add(&incoming(100, &held, Some(&lanes)));

    let rewritten = gpx(2, "15T08:00", 50);
    assert_eq!(ledger.owner(&incoming(100, &rewritten, None)), Some(entry));
    assert_eq!(ledger.owner(&incoming(200, &held, None)), Some(entry));
    assert_eq!(ledger.owner(&incoming(200, &rewritten, Some(&lanes))), Some(entry));
    assert_eq!(ledger.owner(&Incoming { part: 1, ..incoming(100, &rewritten, None) }), None);
    assert_eq!(ledger.wants(entry, &incoming(200, &rewritten, Some(&lanes))), None);
}

#[test]
fn a_file_with_other_points_or_more_sensors_is_another_recording() {
    let (mut ledger, lanes) = (Ledger::default(), row("11", "Lanes", "15T08:00"));
    ledger.add(&incoming(100, &gpx(1, "15T08:00", 50), Some(&lanes)));
    let mut with_power = gpx(2, "15T08:00", 50);
    with_power.figures.sensors = 8;
    for other in [gpx(2, "15T08:00", 60), with_power] {
        assert_eq!(ledger.owner(&incoming(200, &other, Some(&lanes))), None);
    }
}

#[test]
fn a_file_replaces_a_placeholder_unless_the_rider_has_edited_it() {
    let (mut ledger, lanes) = (Ledger::default(), row("11", "Lanes", "15T08:00"));
    let entry = ledger.add(&incoming(100, &gpx(1, "15T08:00", 0), Some(&lanes)));
    let file = gpx(2, "15T08:00", 50);
    let file = incoming(200, &file, Some(&lanes));
    assert_eq!(ledger.owner(&file), Some(entry));
    assert_eq!(ledger.wants(entry, &file), Some(Need::Missing));
    ledger.note_gpx(entry, "gpx/0.gpx".to_owned(), &gpx(3, "15T08:00", 9));
    assert_eq!(ledger.wants(entry, &file), None);
}

#[test]
fn a_missing_gpx_comes_back_but_never_as_a_placeholder() {
    let (mut ledger, file) = (Ledger::default(), gpx(1, "15T08:00", 50));
    let entry = ledger.add(&incoming(100, &file, None));
    assert!(ledger.known_sources().contains(&Hash(100)));
    ledger.held.clear();
    assert!(ledger.known_sources().is_empty());
    assert_eq!(ledger.wants(entry, &incoming(100, &file, None)), Some(Need::Missing));
    assert_eq!(ledger.wants(entry, &incoming(200, &gpx(2, "15T08:00", 0), None)), None);
}

#[test]
fn a_removed_ride_stays_out() {
    let mut ledger = Ledger::default();
    let line =
        r#"{"format":1,"id":"a","path":"gpx/a.gpx","hash":"1","sources":["64"],"removed":""}"#;
    let entry = ledger.push(serde_json::from_str(line).unwrap());
    assert!(ledger.known_sources().contains(&Hash(100)));
    assert_eq!(ledger.wants(entry, &incoming(200, &gpx(1, "15T08:00", 50), None)), None);
}

#[test]
fn each_leg_takes_the_row_that_starts_nearest() {
    let mut ledger = Ledger::default();
    let swim = ledger.add(&incoming(100, &gpx(1, "15T08:00", 50), None));
    let bike = ledger.add(&Incoming { part: 1, ..incoming(100, &gpx(2, "15T08:40", 50), None) });
    assert_eq!(ledger.give(&[swim, bike], &row("12", "Bike", "15T08:38")), Some(bike));
    assert_eq!(ledger.give(&[swim, bike], &row("11", "Swim", "15T07:59")), Some(swim));
}

#[test]
fn only_a_newer_export_changes_a_row() {
    let (mut ledger, lanes) = (Ledger::default(), row("11", "Lanes", "15T08:00"));
    let entry = ledger.add(&incoming(100, &gpx(1, "15T08:00", 50), Some(&lanes)));
    let renamed =
        |reaches| ExportRow { export_reaches: time(reaches), ..row("11", "New", "15T08:00") };
    assert_eq!(ledger.give(&[entry], &renamed("19T00:00")), None);
    assert_eq!(ledger.name(entry), "Lanes");
    assert_eq!(ledger.give(&[entry], &renamed("21T00:00")), Some(entry));
    assert_eq!(ledger.give(&[entry], &renamed("22T00:00")), None);
    assert_eq!(ledger.entries[entry].rows(), [renamed("22T00:00")]);
}

#[test]
fn the_last_digit_of_a_long_figure_is_no_change() {
    let climbing = |metres| ExportRow { climb_m: Some(metres), ..row("11", "Lanes", "15T08:00") };
    let (mut ledger, metres) = (Ledger::default(), 486.299_011_230_468_75_f64);
    let entry = ledger.add(&incoming(100, &gpx(1, "15T08:00", 50), Some(&climbing(metres))));
    assert_eq!(ledger.give(&[entry], &climbing(metres.next_up())), None);
    assert_eq!(ledger.give(&[entry], &climbing(486.4)), Some(entry));
}

#[test]
fn a_file_uploaded_twice_stays_with_the_first_activity_while_that_is_listed() {
    let (mut ledger, first) = (Ledger::default(), row("11", "First", "15T08:00"));
    let entry = ledger.add(&incoming(100, &gpx(1, "15T08:00", 50), Some(&first)));
    ledger.listed.extend(activity_of(&first));
    assert_eq!(ledger.give(&[entry], &row("12", "Second", "15T08:00")), None);
    ledger.listed.clear();
    assert_eq!(ledger.give(&[entry], &row("12", "Second", "15T08:00")), Some(entry));
    assert_eq!(ledger.name(entry), "Second");
}

#[test]
fn the_files_sport_beats_a_word_that_is_not_understood() {
    let mut ledger = Ledger::default();
    let file = Summary { sport: Some(Sport::RIDE), ..gpx(1, "15T08:00", 50) };
    let entry = ledger.add(&incoming(100, &file, None));
    let fields = ExportRow { sport: Sport::parse("Pyöräily"), ..row("11", "Lanes", "15T08:00") };
    ledger.attach(
        &[entry],
        &PendingRow { sport_is_understood: false, ..PendingRow::new(fields) },
        true,
    );
    assert_eq!(ledger.entries[entry].rows()[0].sport, None);
}
