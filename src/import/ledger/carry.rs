//! Taking in the entries of another library's catalog.

use super::{Incoming, Ledger};
use crate::library::catalog::{Entry, Removed};
use crate::sys::hash::Hash;

impl Ledger {
    /// The entry that this library has for another's, whose GPX has the hash `gpx`.
    pub fn counterpart(&self, other: &Entry, gpx: Hash) -> Option<usize> {
        if let Some(entry) = self.by_gpx.get(&gpx).or(self.entries_from(gpx).first()) {
            return Some(*entry);
        }
        let of_its_sources = other.sources.iter().flat_map(|source| self.entries_from(*source));
        let same_part = of_its_sources.copied().find(|at| self.entries[*at].part == other.part);
        let entry = same_part.or(self.by_gpx.get(&other.hash).copied())?;
        // An edit that only the other library has comes in as a recording of its own, which as
        // the edited one of two twins is the one that counts.
        let is_unedited_here =
            self.gpx_of(entry).is_some_and(|held| held.summary.hash == self.entries[entry].hash);
        (gpx == other.hash || !is_unedited_here).then_some(entry)
    }

    /// Adds an entry with no file yet for another library's ride. It keeps its id if that is free.
    pub fn add_counterpart(&mut self, other: &Entry, incoming: &Incoming) -> usize {
        let id = self.free_id(&other.id, incoming.source, other.part);
        self.push(Entry {
            id,
            hash: other.hash,
            placeholder: other.placeholder,
            ..Entry::default()
        })
    }

    /// Gives an entry that has just taken another library's GPX the history of that file.
    pub fn take_lineage(&mut self, index: usize, other: &Entry, original: Option<String>) {
        let own = std::mem::take(&mut self.entries[index]);
        self.entries[index] = Entry {
            id: own.id,
            path: own.path,
            edited_hash: Some(own.hash).filter(|hash| *hash != other.hash),
            start: own.start,
            sources: own.sources,
            rows: own.rows,
            edits: own.edits,
            original,
            ..other.clone()
        };
    }

    /// Adds what another library knows of a ride. Where both have an edit, this library's stands.
    /// Returns whether a row or an edit changed.
    pub fn merge(&mut self, index: usize, other: &Entry) -> bool {
        for source in &other.sources {
            self.note_source(index, *source);
        }
        let mut changed = false;
        for row in other.rows() {
            changed |= self.update(index, row);
        }
        let entry = &mut self.entries[index];
        let before = entry.edits.clone();
        if let Some(others) = &other.edits {
            entry.edit(|edits| edits.fill_from(others));
        }
        changed || entry.edits != before
    }

    /// Takes in another library's entry whose GPX was not there: a ride that was removed, so that
    /// it stays out, or one that is missing, so that it can be mended.
    pub fn carry_without_file(&mut self, other: &Entry, original: Option<String>) {
        let known = [other.present_hash(), other.hash];
        if known.into_iter().any(|gpx| self.counterpart(other, gpx).is_some()) {
            return;
        }
        let index = self.push(Entry {
            id: self.free_id(&other.id, other.hash, other.part),
            original,
            removed: other.removed.as_ref().map(|_| Removed::WithoutFile),
            ..other.clone()
        });
        self.note_starts(index);
    }
}
