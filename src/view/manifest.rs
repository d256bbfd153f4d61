//! The hidden list, in each view, of the entries that we made there. Nothing else is ever touched.

use crate::library::layout::MANIFEST;
use crate::sys::disk;
use anyhow::Result;
use std::path::Path;

const HEADING: &str = "# The entries that `rides view` made in this folder, one a line.\n";

/// The manifest's text, or `None` if the folder has none.
pub fn read(folder: &Path) -> Result<Option<String>> {
    disk::read_text_if_present(&folder.join(MANIFEST))
}

/// Anyone can edit the file, so a line that leads out of the view is passed over.
pub fn entries(manifest: &str) -> impl Iterator<Item = &str> {
    manifest.lines().filter(|line| !line.starts_with('#') && disk::stays_inside(Path::new(line)))
}

pub fn write<'a>(folder: &Path, entries: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut entries: Vec<&str> = entries.collect();
    entries.sort_unstable();
    entries.dedup();
    let text: String =
        [HEADING].into_iter().chain(entries.into_iter().flat_map(|entry| [entry, "\n"])).collect();
    disk::replace_with(&folder.join(MANIFEST), text.as_bytes())
}
