//! What `doctor --fix` mends.

use super::gather::gather;
use super::pipeline::bring_in;
use crate::format::Reader;
use crate::library::{Library, layout};
use crate::model::wording::counted;
use crate::sys::monitor::Monitor;
use crate::upkeep;
use anyhow::Result;
use std::path::Path;

/// Restores missing rides from their originals, converts waiting files, and accepts edited ones.
pub fn repair(root: &Path, reader: &Reader, monitor: &dyn Monitor) -> Result<Library> {
    layout::require_root(root)?;
    let mut writer = upkeep::create(root, monitor)?;
    writer.verify()?;
    let library = writer.library();
    let mut members = Vec::new();
    for missing in library.entries_without_files(&library.pairings()) {
        let Some(original) = &library.catalog()[missing].original else { continue };
        let original = root.join(original);
        if original.is_file() && original.starts_with(root.join(layout::ORIGINALS)) {
            members.extend(gather(&original, monitor)?);
        }
    }
    let report = bring_in(&mut writer, &members, reader, false)?;
    if report.added > 0 {
        monitor.note(&format!("made {} from originals", counted(report.added, "ride")));
    }
    // A view that cannot be mended is among the doctor's findings.
    Ok(writer.commit_despite_views()?.0)
}
