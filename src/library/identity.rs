//! Which file is which catalog entry, after any renaming, copying and editing.

use super::catalog::{Entry, mint_id};
use super::{Library, RideFile};
use crate::sys::hash::Hash;
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// One ride's file, and its entry if it has one, as indices.
#[derive(Clone, Copy)]
pub struct Pairing {
    pub file: usize,
    pub entry: Option<usize>,
}

/// A path as the catalog writes it, the same on every system.
pub fn catalog_path(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

impl Library {
    /// One pairing for each distinct content. A file finds its entry by its bytes, else its path,
    /// else its start.
    pub fn pairings(&self) -> Vec<Pairing> {
        let (files, entries) = (&self.files, &self.catalog);
        let mut by_hash: HashMap<Hash, usize> = HashMap::with_capacity(entries.len());
        // A live entry has the better claim, so it goes in last.
        for removed in [true, false] {
            for (index, entry) in
                entries.iter().enumerate().filter(|(_, entry)| entry.removed.is_some() == removed)
            {
                by_hash.extend(
                    [entry.hash].into_iter().chain(entry.edited_hash).map(|hash| (hash, index)),
                );
            }
        }
        let owner = |file: &RideFile| by_hash.get(&file.summary.hash).copied();
        let is_at_home = |file: &RideFile| {
            owner(file).is_some_and(|entry| entries[entry].path == catalog_path(&file.found.path))
        };
        let rank = |file: usize| (!is_at_home(&files[file]), &files[file].found.path);

        let mut pairings: Vec<Pairing> = Vec::with_capacity(files.len());
        let mut seen: HashMap<Hash, usize> = HashMap::with_capacity(files.len());
        for (index, file) in files.iter().enumerate() {
            let first = *seen.entry(file.summary.hash).or_insert(pairings.len());
            match pairings.get_mut(first) {
                Some(pairing) if rank(index) < rank(pairing.file) => pairing.file = index,
                Some(_) => {}
                None => pairings.push(Pairing { file: index, entry: owner(file) }),
            }
        }

        // An edited ride and a copy from before the edit match one entry. The one at home gets it.
        let mut claims: Vec<Option<usize>> = vec![None; entries.len()];
        for index in 0..pairings.len() {
            let Some(entry) = pairings[index].entry else { continue };
            let rival = *claims[entry].get_or_insert(index);
            if rival != index {
                let wins = rank(pairings[index].file) < rank(pairings[rival].file);
                let (winner, loser) = if wins { (index, rival) } else { (rival, index) };
                (claims[entry], pairings[loser].entry) = (Some(winner), None);
            }
        }
        if pairings.iter().any(|pairing| pairing.entry.is_none()) {
            self.pair_by(
                &mut pairings,
                |entry| Some(entry.path.clone()),
                |file| Some(catalog_path(&file.found.path)),
            );
            self.pair_by(&mut pairings, |entry| entry.start, |file| file.summary.figures.start);
        }
        pairings
    }

    fn pair_by<Key: std::hash::Hash + Eq>(
        &self,
        pairings: &mut [Pairing],
        entry_key: impl Fn(&Entry) -> Option<Key>,
        file_key: impl Fn(&RideFile) -> Option<Key>,
    ) {
        let missing = self.entries_without_files(pairings);
        let mut free: HashMap<Key, usize> =
            missing.filter_map(|index| Some((entry_key(&self.catalog[index])?, index))).collect();
        if !free.is_empty() {
            let mut unpaired: Vec<_> =
                pairings.iter_mut().filter(|pairing| pairing.entry.is_none()).collect();
            unpaired.sort_by_key(|pairing| &self.files[pairing.file].found.path);
            for pairing in unpaired {
                pairing.entry =
                    file_key(&self.files[pairing.file]).and_then(|key| free.remove(&key));
            }
        }
    }

    /// The entries of rides that are gone though `rides remove` did not take them.
    pub fn entries_without_files(
        &self,
        pairings: &[Pairing],
    ) -> impl Iterator<Item = usize> + use<'_> {
        let mut paired = vec![false; self.catalog.len()];
        pairings.iter().filter_map(|pairing| pairing.entry).for_each(|entry| paired[entry] = true);
        (0..self.catalog.len())
            .filter(move |index| !paired[*index] && self.catalog[*index].removed.is_none())
    }

    /// Notes where each ride is now, and gives new files their entries.
    pub(super) fn reconcile(&mut self) {
        let (known, mut new): (Vec<_>, Vec<_>) =
            self.pairings().into_iter().partition(|pairing| pairing.entry.is_some());
        for (file, entry) in
            known.into_iter().filter_map(|pairing| Some((pairing.file, pairing.entry?)))
        {
            let (file, entry) = (&self.files[file], &mut self.catalog[entry]);
            entry.path = catalog_path(&file.found.path);
            entry.edited_hash = Some(file.summary.hash).filter(|hash| *hash != entry.hash);
            entry.start = file.summary.figures.start;
            // A file that is back from the trash is a ride again.
            entry.removed = None;
        }
        if !new.is_empty() {
            new.sort_by_key(|pairing| &self.files[pairing.file].found.path);
            let mut ids: HashSet<String> =
                self.catalog.iter().map(|entry| entry.id.clone()).collect();
            for RideFile { found, summary, .. } in
                new.iter().map(|pairing| &self.files[pairing.file])
            {
                let id = mint_id(summary.hash, 0, |id| ids.contains(id));
                ids.insert(id.clone());
                let (path, hash, start) =
                    (catalog_path(&found.path), summary.hash, summary.figures.start);
                self.catalog.push(Entry { id, path, hash, start, ..Entry::default() });
            }
        }
    }
}

#[cfg(test)]
mod tests;
