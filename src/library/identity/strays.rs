//! Finding the entries of files whose bytes are new: rides that were edited, and perhaps moved too.

use super::{Pairing, catalog_path};
use crate::library::catalog::Entry;
use crate::library::span::{Span, Spans};
use crate::library::{Library, RideFile};
use crate::model::time::DAY_S;
use crate::sys::disk;
use std::collections::HashMap;

impl Library {
    /// Gives files whose bytes are new to the entries that have lost their files.
    pub(super) fn pair_strays(&self, pairings: &mut [Pairing]) {
        let mut free = Unpaired::new(self, pairings);
        let is_missing = |entry: &Entry| entry.removed.is_none();
        // A ride that has left the trash may have been moved back by hand, and then edited.
        let is_astray = |entry: &Entry| {
            entry.place_in_trash().is_none_or(|path| !disk::is_taken(&self.root().join(path)))
        };
        let start_of = |file: &RideFile| file.summary.figures.start;
        free.pair_by(
            |entry| is_missing(entry).then(|| entry.path.clone()),
            |file| Some(catalog_path(&file.found.path)),
            |_, _| true,
        );
        free.pair_by(|entry| entry.start.filter(|_| is_missing(entry)), start_of, |_, _| true);
        free.pair_by(|entry| entry.start, start_of, |_, _| true);
        free.pair_by_span(is_astray);
        // Some devices give every file one name, so the name counts only on the same day.
        let is_same_day = |entry: &Entry, file: &RideFile| match (entry.start, start_of(file)) {
            (Some(a), Some(b)) => a.seconds_since(b).abs() < DAY_S as f64,
            (a, b) => a == b,
        };
        free.pair_by(
            |entry| entry.place_in_trash()?.file_name().map(ToOwned::to_owned),
            |file| file.found.path.file_name().map(ToOwned::to_owned),
            |entry, file| is_same_day(entry, file) && is_astray(entry),
        );
    }
}

/// The files and the entries that are still to be paired.
struct Unpaired<'a> {
    library: &'a Library,
    pairings: &'a mut [Pairing],
    has_a_file: Vec<bool>,
}

impl<'a> Unpaired<'a> {
    fn new(library: &'a Library, pairings: &'a mut [Pairing]) -> Self {
        Self { library, has_a_file: library.which_have_files(pairings), pairings }
    }

    fn entries(&self) -> impl Iterator<Item = (usize, &'a Entry)> {
        self.library.catalog.iter().enumerate().filter(|(index, _)| !self.has_a_file[*index])
    }

    fn pair_by<Key: std::hash::Hash + Eq>(
        &mut self,
        entry_key: impl Fn(&Entry) -> Option<Key>,
        file_key: impl Fn(&RideFile) -> Option<Key>,
        agree: impl Fn(&Entry, &RideFile) -> bool,
    ) {
        let catalog = &self.library.catalog;
        let by_key: HashMap<Key, usize> =
            self.entries().filter_map(|(index, entry)| Some((entry_key(entry)?, index))).collect();
        self.pair(|file, _| {
            let entry = *by_key.get(&file_key(file)?)?;
            agree(&catalog[entry], file).then_some(entry)
        });
    }

    /// A ride that was cropped lies within its old times.
    fn pair_by_span(&mut self, is_eligible: impl Fn(&Entry) -> bool) {
        let catalog = &self.library.catalog;
        let spans =
            self.entries().filter_map(|(index, entry)| Some((Span::of_entry(entry)?, index)));
        let spans = Spans::new(spans.collect());
        self.pair(|file, has_a_file| {
            let own = Span::of_file(file)?;
            let mut around = spans.meeting(own).filter(|(span, _)| span.holds(own));
            let found =
                around.find(|(_, entry)| !has_a_file[*entry] && is_eligible(&catalog[*entry]));
            found.map(|(_, entry)| entry)
        });
    }

    fn pair(&mut self, entry_for: impl Fn(&RideFile, &[bool]) -> Option<usize>) {
        for pairing in self.pairings.iter_mut().filter(|pairing| pairing.entry.is_none()) {
            if let Some(entry) = entry_for(&self.library.files[pairing.file], &self.has_a_file)
                && !self.has_a_file[entry]
            {
                pairing.entry = Some(entry);
                self.has_a_file[entry] = true;
            }
        }
    }
}
