//! Bringing the index, the catalog and the views up to date with the files.

use crate::library::{Library, Writer, layout};
use crate::sys::monitor::Monitor;
use crate::view;
use anyhow::{Result, bail};
use std::path::Path;

/// With `verify`, every file is read. A plain folder gains an index and a catalog, but no settings.
pub fn scan(root: &Path, verify: bool, monitor: &dyn Monitor) -> Result<Library> {
    layout::require_root(root)?;
    let mut writer = Writer::create(root, monitor, view::refresh_all)?;
    writer.library().require_own_files(monitor)?;
    if verify {
        writer.verify()?;
    }
    writer.library().warn_of_unreadable(monitor);
    let scanned = writer.library().scanned();
    for path in &scanned.silently_changed {
        let path = monitor.shown(&root.join(path));
        monitor.warn(&format!("{} has changed, though its size and date have not", path.display()));
    }
    if let Some(fault) = &scanned.index_fault {
        bail!("{fault}");
    }
    writer.commit()
}
