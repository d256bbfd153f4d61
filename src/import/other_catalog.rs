//! The catalog of another library that is being imported.

use crate::library::catalog::Entry;
use crate::sys::hash::Hash;
use std::collections::HashMap;

pub struct OtherCatalog {
    /// How messages name the library's settings file. No two libraries share it.
    pub label: String,
    /// The library's folder within its source: empty, or ending in `/`.
    folder: String,
    pub entries: Vec<Entry>,
    by_gpx: HashMap<Hash, usize>,
    by_path: HashMap<String, usize>,
}

impl OtherCatalog {
    pub fn new(label: String, folder: String, entries: Vec<Entry>) -> Self {
        let (mut by_gpx, mut by_path) = (HashMap::new(), HashMap::new());
        for (index, entry) in entries.iter().enumerate() {
            if entry.removed.is_none() {
                by_gpx.insert(entry.present_hash(), index);
                by_path.insert(entry.path.clone(), index);
            }
        }
        Self { label, folder, entries, by_gpx, by_path }
    }

    /// A member's path within the library.
    pub fn path_of<'a>(&self, member_name: &'a str) -> &'a str {
        member_name.strip_prefix(&self.folder).unwrap_or(member_name)
    }

    /// The entry of one of the library's GPX files: by its bytes, else by its path.
    pub fn entry_of(&self, gpx: Hash, member_name: &str) -> Option<&Entry> {
        let index =
            self.by_gpx.get(&gpx).or_else(|| self.by_path.get(self.path_of(member_name)))?;
        Some(&self.entries[*index])
    }
}
