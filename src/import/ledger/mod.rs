//! The catalog as an import needs it: which entry, if any, an incoming ride already has.
//!
//! Entries are named by their place in the catalog, which an import only ever adds to.

mod carry;
mod needs;
mod outings;
mod rows;
#[cfg(test)]
mod tests;

use crate::format::CONVERTER_VERSION;
use crate::library::catalog::{Entry, ExportRow, Provider, mint_id};
use crate::library::{Library, Summary, catalog_path};
use crate::model::ride::DeviceFigures;
use crate::sys::hash::Hash;
use needs::UnreadableGpx;
pub use needs::{Need, is_outdated};
use outings::Starts;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// A provider, and its id for an activity.
type ActivityId = (Provider, String);

fn activity_of(row: &ExportRow) -> Option<ActivityId> {
    row.activity().map(|(provider, id)| (provider, id.to_owned()))
}

#[derive(Default)]
pub struct Ledger {
    root: PathBuf,
    entries: Vec<Entry>,
    /// The GPX of each entry that has one.
    held: HashMap<usize, HeldGpx>,
    /// The paths of files with no entry. A killed import leaves these, and the next claims them.
    unclaimed: HashMap<Hash, String>,
    by_source: HashMap<Hash, Vec<usize>>,
    by_gpx: HashMap<Hash, usize>,
    by_activity: HashMap<ActivityId, Vec<usize>>,
    ids: HashSet<String>,
    /// The activities in the exports that are being imported.
    listed: HashSet<ActivityId>,
    starts: Starts,
    unreadable: HashMap<usize, UnreadableGpx>,
    lost_originals: HashSet<usize>,
    renews_outdated: bool,
}

/// A GPX that is in the library.
pub struct HeldGpx {
    pub path: String,
    pub summary: Summary,
}

/// One ride of a source that is being imported.
pub struct Incoming<'a> {
    pub source: Hash,
    /// Which of its source's rides it is.
    pub part: usize,
    pub summary: &'a Summary,
    pub device: DeviceFigures,
    /// The row that describes it, if there can be no doubt which that is.
    pub row: Option<&'a ExportRow>,
    /// True if it was made from a row with no file.
    pub is_placeholder: bool,
}

impl Ledger {
    /// `rows` are all those that the import brings.
    pub fn new<'a>(library: &Library, rows: impl Iterator<Item = &'a ExportRow>) -> Self {
        let mut ledger = Self {
            root: library.root().to_owned(),
            listed: rows.filter_map(activity_of).collect(),
            ..Self::default()
        };
        for entry in library.catalog() {
            ledger.push(entry.clone());
        }
        for pairing in library.pairings() {
            let file = &library.files()[pairing.file];
            let path = catalog_path(&file.found.path);
            match pairing.entry {
                Some(entry) => ledger.note_gpx(entry, path, &file.summary),
                None => drop(ledger.unclaimed.insert(file.summary.hash, path)),
            }
        }
        for entry in 0..ledger.entries.len() {
            ledger.note_starts(entry);
        }
        ledger.note_losses(library);
        ledger
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn gpx_of(&self, entry: usize) -> Option<&HeldGpx> {
        self.held.get(&entry)
    }

    pub fn is_removed(&self, entry: usize) -> bool {
        self.entries[entry].removed.is_some() && self.gpx_of(entry).is_none()
    }

    pub fn entries_from(&self, source: Hash) -> &[usize] {
        self.by_source.get(&source).map_or(&[], Vec::as_slice)
    }

    pub fn holds_gpx(&self, gpx: Hash) -> bool {
        self.by_gpx.contains_key(&gpx)
    }

    /// The sources that need no reading, because none of their rides needs anything.
    pub fn known_sources(&self) -> HashSet<Hash> {
        let is_settled =
            |entry: &usize| self.need(*entry).is_none() && !self.has_lost_its_original(*entry);
        let known = self.by_source.iter().filter(|(_, entries)| entries.iter().all(is_settled));
        known.map(|(source, _)| *source).collect()
    }

    /// The entry that an incoming ride belongs to: by its source, else its bytes, else its row.
    pub fn owner(&self, incoming: &Incoming) -> Option<usize> {
        let mut from_its_source = self.entries_from(incoming.source).iter();
        if let Some(entry) = from_its_source.find(|at| self.entries[**at].part == incoming.part) {
            return Some(*entry);
        }
        // A damaged GPX of the library's own is converted, so only its source's hash is known.
        let by_bytes = [incoming.summary.hash, incoming.source].map(|hash| self.by_gpx.get(&hash));
        if let Some(entry) = by_bytes[0].or(by_bytes[1]) {
            return Some(*entry);
        }
        // Strava writes its own files anew for each export, so bytes alone would add them twice.
        let of_its_activity = self.entries_of_activity(incoming.row?);
        of_its_activity.into_iter().find(|entry| !self.is_another_recording(*entry, incoming))
    }

    /// True if an incoming file of the entry's activity holds something that the entry's GPX does
    /// not, and so is kept beside it.
    fn is_another_recording(&self, entry: usize, incoming: &Incoming) -> bool {
        let Some(HeldGpx { summary: held, .. }) = self.gpx_of(entry) else { return false };
        let entry = &self.entries[entry];
        let (old, new) = (&held.figures, &incoming.summary.figures);
        let is_edited = held.hash != entry.hash;
        if entry.placeholder || is_edited || new.points == 0 {
            return false;
        }
        let has_more_sensors = new.sensors & !old.sensors != 0;
        has_more_sensors || (old.start, old.points, old.ends) != (new.start, new.points, new.ends)
    }

    /// Gives an entry what it lacks if this source makes just its GPX. An entry is bare if another
    /// command found its file after an import had been interrupted.
    pub fn complete(&mut self, entry: usize, incoming: &Incoming, is_converted: bool) {
        let entry = &mut self.entries[entry];
        if entry.hash != incoming.summary.hash || entry.original.is_some() {
            return;
        }
        if is_converted {
            entry.part = incoming.part;
            entry.device = incoming.device;
            entry.converter = CONVERTER_VERSION;
        } else if incoming.is_placeholder && entry.sources.is_empty() {
            entry.placeholder = true;
        }
    }

    /// True if the entry has no original, and this source, which converts to `gpx`, can be it.
    pub fn lacks_original(&self, index: usize, source: Hash, gpx: Hash) -> bool {
        let entry = &self.entries[index];
        if self.is_removed(index) {
            return false;
        }
        if self.has_lost_its_original(index) {
            return entry.hash == gpx || entry.sources.contains(&source);
        }
        entry.hash == gpx && entry.original.is_none()
    }

    /// Where the library already has these very bytes for the entry, if it does.
    pub fn path_holding(&self, entry: usize, gpx: Hash) -> Option<&str> {
        match self.gpx_of(entry) {
            Some(held) => (held.summary.hash == gpx).then_some(&held.path),
            None => self.unclaimed.get(&gpx).map(String::as_str),
        }
    }

    pub fn add_entry(&mut self, incoming: &Incoming) -> usize {
        let id = mint_id(incoming.source, incoming.part, |id| self.ids.contains(id));
        self.push(Entry {
            id,
            part: incoming.part,
            hash: incoming.summary.hash,
            placeholder: incoming.is_placeholder,
            ..Entry::default()
        })
    }

    /// Makes a GPX the entry's own, as it came from its source. Returns the entry, for the rest.
    pub fn install(&mut self, index: usize, path: String, summary: &Summary) -> &mut Entry {
        self.note_gpx(index, path.clone(), summary);
        self.unreadable.remove(&index);
        let entry = &mut self.entries[index];
        entry.path = path;
        entry.hash = summary.hash;
        entry.edited_hash = None;
        entry.start = summary.figures.start;
        self.note_starts(index);
        &mut self.entries[index]
    }

    pub fn note_source(&mut self, entry: usize, source: Hash) {
        if !self.entries[entry].sources.contains(&source) {
            self.entries[entry].sources.push(source);
            self.by_source.entry(source).or_default().push(entry);
        }
    }

    pub fn note_original(&mut self, entry: usize, path: &str) {
        self.entries[entry].original = Some(path.to_owned());
        self.lost_originals.remove(&entry);
    }

    /// `wanted` if no entry has it, else a new id.
    fn free_id(&self, wanted: &str, source: Hash, part: usize) -> String {
        if wanted.is_empty() || self.ids.contains(wanted) {
            return mint_id(source, part, |id| self.ids.contains(id));
        }
        wanted.to_owned()
    }

    fn note_gpx(&mut self, entry: usize, path: String, summary: &Summary) {
        self.by_gpx.insert(summary.hash, entry);
        self.held.insert(entry, HeldGpx { path, summary: summary.clone() });
    }

    fn push(&mut self, entry: Entry) -> usize {
        let index = self.entries.len();
        for source in &entry.sources {
            self.by_source.entry(*source).or_default().push(index);
        }
        for activity in entry.rows().iter().filter_map(activity_of) {
            self.by_activity.entry(activity).or_default().push(index);
        }
        self.by_gpx.insert(entry.hash, index);
        self.ids.insert(entry.id.clone());
        self.entries.push(entry);
        index
    }
}
