//! File names hold local times, so a library's home zone is fixed before the first is chosen.

use crate::import::member::Member;
use crate::import::prepare::Prepared;
use crate::library::catalog::ExportRow;
use crate::library::{Library, Writer, guess_home_zone};
use crate::model::time::Timestamp;
use anyhow::Result;
use chrono::TimeZone;

/// Sets the home zone from the library's rides and the batch's, unless it is set already.
pub fn fix(writer: &mut Writer, batch: &[(&Member, Prepared)]) -> Result<()> {
    let library = writer.library();
    if library.config().timezone.is_some() {
        return Ok(());
    }
    let incoming = batch.iter().flat_map(|(_, prepared)| prepared.rides()).map(|ride| &ride.file);
    let summaries = library.files().iter().chain(incoming).map(|file| &file.summary);
    let Some(zone) = guess_home_zone(summaries) else { return Ok(()) };
    writer.change_settings(|settings| {
        let mut name = toml_edit::Value::from(zone.name());
        name.decor_mut().set_suffix(" # for rides with no real position");
        settings["timezone"] = name.into();
        Ok(())
    })
}

/// The row, with any start that is on the rider's clock placed in the home zone.
pub fn with_start_placed(row: &ExportRow, library: &Library) -> ExportRow {
    let zone = library.config().timezone.unwrap_or_default();
    // A time that the clocks skipped is left as it is.
    let placed = |start: Timestamp| {
        let local = zone.from_local_datetime(&start.utc().naive_utc()).earliest();
        local.filter(|_| row.start_is_local).map_or(start, Into::into)
    };
    ExportRow { start: row.start.map(placed), start_is_local: false, ..row.clone() }
}
