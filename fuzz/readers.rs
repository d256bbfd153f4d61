//! Feeds the readers arbitrary bytes. `fuzz/run` builds it and seeds it with one format.

#![no_main]

use rides::RideFile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if std::env::var_os("FUZZ_FORMAT").is_some_and(|format| format == "csv") {
        read_as_an_export(bytes);
    } else if let Ok(file) = RideFile::from_bytes(bytes) {
        check(&file);
    }
});

/// Whatever is read can be measured, and written as a GPX that a strict reader accepts.
fn check(file: &RideFile) {
    for ride in file.rides() {
        assert!(ride.track_distance_m.is_none_or(f64::is_finite));
    }
    let mut written = Vec::new();
    file.write_gpx(&mut written).unwrap();
    gpx::read(&written[..]).unwrap();
}

/// A bad table is a warning, never an error.
fn read_as_an_export(table: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("activities.csv"), table).unwrap();
    rides::convert([folder.path()], folder.path().join("out")).unwrap();
}
