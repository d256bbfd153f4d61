//! What every provider does with its summary file and the rows in it.

use crate::format::Content;
use crate::import::member::Member;
use crate::import::storage::Storage;
use crate::library::PendingRow;
use crate::library::catalog::ExportRow;
use crate::sys::decode::decode_text;
use crate::sys::hash::Hash;
use crate::sys::monitor::Monitor;
use anyhow::Result;

/// The text of a summary file that is small enough to hold.
pub fn text_of(summary: &Member, monitor: &dyn Monitor) -> Result<String> {
    let bytes = Content::load(&summary.stored)?.whole()?;
    let decoded = decode_text(&bytes);
    if let Some(undecodable) = decoded.undecodable {
        monitor.warn(&undecodable.warning(&summary.label));
    }
    Ok(decoded.text.into_owned())
}

/// A broken summary file stops nothing, because the rides' own files can still be read.
pub fn warn_of_broken(summary: &Member, error: &anyhow::Error, monitor: &dyn Monitor) {
    let label = &summary.label;
    monitor.warn(&format!("{label}: {error}; names and distances will come from the files"));
}

/// Marks each of an export's rows with the export's age, so that a newer export can be told.
pub fn note_age<'a>(rows: impl Iterator<Item = &'a mut ExportRow>, summary: &Member) {
    let rows: Vec<&mut ExportRow> = rows.collect();
    let reaches = rows.iter().filter_map(|row| row.start).max();
    let zipped = summary.stored.zipped_at();
    for row in rows {
        row.export_reaches = reaches;
        row.export_zipped = zipped;
    }
}

/// The member that stands for a row with no file. `label` says where the row is.
pub fn without_a_file(row: PendingRow, label: String) -> Member {
    let ExportRow { provider, id, start, name, .. } = &row.fields;
    let key = id.clone().unwrap_or_else(|| {
        let start = start.map(|start| start.to_string()).unwrap_or_default();
        format!("{start} {}", name.as_deref().unwrap_or_default())
    });
    // A ride's id is minted from this hash, so its spelling must never change.
    let stored = Storage::Nowhere(Hash::of(format!("{} {key}", provider.key()).as_bytes()));
    Member { rows: vec![row], ..Member::ride(String::new(), label, stored) }
}
