//! What an import can mend: a GPX that is missing, damaged or from an older converter, and a
//! missing original.

use super::{Incoming, Ledger};
use crate::format::CONVERTER_VERSION;
use crate::import::placement::content_hash;
use crate::library::catalog::Entry;
use crate::library::{Library, Summary, catalog_path};
use crate::sys::hash::Hash;
use std::collections::{HashMap, HashSet};

/// Why an entry's GPX is to be written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    /// It has none, or only a placeholder.
    Missing,
    Damaged,
    Outdated,
}

/// A file at an entry's path from which nothing could be read.
pub(super) struct UnreadableGpx {
    path: String,
    /// `None` if it cannot even be opened, so that it may well be sound.
    hash: Option<Hash>,
}

/// True if the GPX is just as an older converter made it.
pub fn is_outdated(entry: &Entry, gpx: &Summary) -> bool {
    entry.original.is_some() && entry.converter < CONVERTER_VERSION && entry.hash == gpx.hash
}

impl Ledger {
    pub(super) fn note_losses(&mut self, library: &Library) {
        let unreadable: HashSet<String> =
            library.unreadable().iter().map(|file| catalog_path(&file.path)).collect();
        let mut found = HashMap::new();
        for (index, entry) in self.entries.iter().enumerate() {
            if entry.removed.is_some() {
                continue;
            }
            if self.gpx_of(index).is_none() && unreadable.contains(&entry.path) {
                let hash = content_hash(&self.root.join(&entry.path));
                found.insert(index, UnreadableGpx { path: entry.path.clone(), hash });
            }
            if entry.original.as_ref().is_some_and(|path| !self.root.join(path).exists()) {
                self.lost_originals.insert(index);
            }
        }
        self.unreadable = found;
    }

    /// From now on an outdated GPX needs to be made again.
    pub fn renew_outdated(&mut self) {
        self.renews_outdated = true;
    }

    /// Why the entry's GPX should be made again from its source, if it should.
    pub fn need(&self, index: usize) -> Option<Need> {
        let entry = &self.entries[index];
        // Its source holds the ride as it was before the rider trimmed, split or joined it.
        if entry.mended {
            return None;
        }
        match (self.gpx_of(index), self.unreadable.get(&index)) {
            (Some(held), _) if held.summary.damage.is_some() && held.summary.hash != entry.hash => {
                Some(Need::Damaged)
            }
            (Some(held), _) => (self.renews_outdated && is_outdated(entry, &held.summary))
                .then_some(Need::Outdated),
            (None, Some(file)) => file.hash.map(|_| Need::Damaged),
            (None, None) => entry.removed.is_none().then_some(Need::Missing),
        }
    }

    /// Why an incoming ride's GPX should become that of the entry which owns it, if it should.
    pub fn wants(&self, index: usize, incoming: &Incoming) -> Option<Need> {
        let entry = &self.entries[index];
        let held = self.gpx_of(index).map(|gpx| &gpx.summary);
        let is_the_held_file = held.is_some_and(|held| held.hash == incoming.source);
        if incoming.is_placeholder && !entry.placeholder {
            return None;
        }
        match (self.need(index), held) {
            (Some(Need::Damaged), _) if is_the_held_file => None,
            (Some(Need::Outdated), Some(held)) if !is_as_good(incoming.summary, held) => None,
            (Some(need), _) => Some(need),
            // A real file takes the place of a placeholder that the rider has not edited. A killed
            // import may have put it there already.
            (None, Some(held)) if entry.placeholder && !incoming.is_placeholder => {
                let is_untouched = [entry.hash, incoming.summary.hash].contains(&held.hash);
                let is_real = incoming.summary.hash != entry.hash;
                (is_untouched && is_real).then_some(Need::Missing)
            }
            (None, _) => None,
        }
    }

    /// The path and hash of the file that a new GPX for the entry would take the place of.
    pub fn file_in_the_way(&self, entry: usize) -> Option<(&str, Hash)> {
        if let Some(held) = self.gpx_of(entry) {
            return Some((&held.path, held.summary.hash));
        }
        let file = self.unreadable.get(&entry)?;
        Some((&file.path, file.hash?))
    }

    pub fn has_lost_its_original(&self, entry: usize) -> bool {
        self.lost_originals.contains(&entry)
    }
}

/// False if a second conversion has lost much of the track, as when a logger is guessed wrongly.
fn is_as_good(new: &Summary, old: &Summary) -> bool {
    let Some(old_bounds) = &old.figures.bounds else { return true };
    let is_in_the_same_place = new.figures.bounds.is_some_and(|new| new.intersects(old_bounds));
    let metres = |gpx: &Summary| gpx.figures.track_distance_m.unwrap_or(0.0);
    is_in_the_same_place && metres(new) >= metres(old) / 2.0
}
