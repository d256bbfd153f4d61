//! Which file is which catalog entry, after any renaming, copying and editing.

mod strays;

use super::catalog::{Entry, Removed, mint_id};
use super::span::Span;
use super::{Library, RideFile};
use crate::sys::disk;
use crate::sys::hash::Hash;
use crate::sys::quick_map;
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
    /// One pairing for each distinct content. A file finds its entry by its bytes, else by its
    /// path, else by its time.
    pub fn pairings(&self) -> Vec<Pairing> {
        let mut pairings = self.pair_by_bytes();
        if pairings.iter().all(|pairing| self.is_at_home(pairing)) {
            return pairings;
        }
        // Whatever order the disk lists files in, the result is the same.
        pairings.sort_by_key(|pairing| &self.files[pairing.file].found.path);
        self.leave_each_entry_one_file(&mut pairings);
        self.prefer_files_at_home(&mut pairings);
        if pairings.iter().any(|pairing| pairing.entry.is_none()) {
            self.pair_strays(&mut pairings);
        }
        pairings
    }

    fn is_at_home(&self, pairing: &Pairing) -> bool {
        let path = &self.files[pairing.file].found.path;
        pairing.entry.is_some_and(|entry| {
            let home = self.catalog[entry].path.as_str();
            path.as_os_str() == home || catalog_path(path) == home
        })
    }

    /// Of several copies, the one at home stands for them all, else the first by name.
    fn pair_by_bytes(&self) -> Vec<Pairing> {
        // An entry's present bytes are a better claim than its first, and a live entry's are a
        // better claim than a removed one's.
        let mut owners = quick_map::with_capacity(self.catalog.len());
        for (index, entry) in self.catalog.iter().enumerate() {
            for hash in [entry.hash].into_iter().chain(entry.edited_hash) {
                let claim = ((hash == entry.present_hash(), entry.removed.is_none()), index);
                let best = owners.entry(hash).or_insert(claim);
                *best = claim.max(*best);
            }
        }
        let mut pairings: Vec<Pairing> = Vec::with_capacity(self.files.len());
        let mut seen = quick_map::with_capacity(self.files.len());
        let rank = |copy: &Pairing| (!self.is_at_home(copy), &self.files[copy.file].found.path);
        for (file, RideFile { summary, .. }) in self.files.iter().enumerate() {
            let pairing =
                Pairing { file, entry: owners.get(&summary.hash).map(|(_, entry)| *entry) };
            let first = *seen.entry(summary.hash).or_insert(pairings.len());
            match pairings.get_mut(first) {
                None => pairings.push(pairing),
                Some(copy) if rank(&pairing) < rank(copy) => *copy = pairing,
                Some(_) => {}
            }
        }
        pairings
    }

    /// An edited ride and a copy from before the edit match one entry. The edited one keeps it.
    fn leave_each_entry_one_file(&self, pairings: &mut [Pairing]) {
        let mut holders: HashMap<usize, usize> = HashMap::new();
        for index in 0..pairings.len() {
            let Some(entry) = pairings[index].entry else { continue };
            let Some(rival) = holders.insert(entry, index) else { continue };
            let claim = |index: usize| {
                let hash = self.files[pairings[index].file].summary.hash;
                (self.is_at_home(&pairings[index]), hash == self.catalog[entry].present_hash())
            };
            let loser = if claim(index) > claim(rival) { rival } else { index };
            pairings[loser].entry = None;
        }
    }

    /// A version of a ride that lies at the ride's own path is the ride, even if its old bytes lie
    /// elsewhere, as a sync tool's "conflicted copy" does.
    fn prefer_files_at_home(&self, pairings: &mut [Pairing]) {
        let live = self.catalog.iter().enumerate().filter(|(_, entry)| entry.removed.is_none());
        let by_path: HashMap<&str, usize> =
            live.map(|(index, entry)| (entry.path.as_str(), index)).collect();
        let mut holders: HashMap<usize, usize> = pairings
            .iter()
            .enumerate()
            .filter_map(|(index, pair)| Some((pair.entry?, index)))
            .collect();
        for index in 0..pairings.len() {
            let file = &self.files[pairings[index].file];
            let Some(&entry) = by_path.get(catalog_path(&file.found.path).as_str()) else {
                continue;
            };
            let has_more_to_lose = |other: usize| other == entry || !self.catalog[other].is_bare();
            if pairings[index].entry.is_some_and(has_more_to_lose) || file.summary.damage.is_some()
            {
                continue;
            }
            let holder = holders.get(&entry).copied();
            let is_a_version = match holder {
                Some(holder) => are_versions(file, &self.files[pairings[holder].file]),
                None => Span::of_file(file)
                    .zip(Span::of_entry(&self.catalog[entry]))
                    .is_some_and(|(a, b)| a.meets(b)),
            };
            if is_a_version {
                if let Some(holder) = holder {
                    pairings[holder].entry = None;
                }
                if let Some(left) = pairings[index].entry.replace(entry) {
                    holders.remove(&left);
                }
                holders.insert(entry, index);
            }
        }
    }

    /// For each entry, whether a file is paired with it.
    pub(super) fn which_have_files(&self, pairings: &[Pairing]) -> Vec<bool> {
        let mut paired = vec![false; self.catalog.len()];
        pairings.iter().filter_map(|pairing| pairing.entry).for_each(|entry| paired[entry] = true);
        paired
    }

    /// The entries of rides that are gone though `rides remove` did not take them.
    pub fn entries_without_files(
        &self,
        pairings: &[Pairing],
    ) -> impl Iterator<Item = usize> + use<'_> {
        let paired = self.which_have_files(pairings);
        (0..self.catalog.len())
            .filter(move |index| !paired[*index] && self.catalog[*index].removed.is_none())
    }

    /// The id that each file with no entry is to have, by the file's index.
    pub(super) fn ids_to_mint(&self, pairings: &[Pairing]) -> Vec<(usize, String)> {
        let mut new = pairings.iter().filter(|pairing| pairing.entry.is_none()).peekable();
        if new.peek().is_none() {
            return Vec::new();
        }
        let mut ids: HashSet<String> = self.catalog.iter().map(|entry| entry.id.clone()).collect();
        let mint = |pairing: &Pairing| {
            let id = mint_id(self.files[pairing.file].summary.hash, 0, |id| ids.contains(id));
            ids.insert(id.clone());
            (pairing.file, id)
        };
        new.map(mint).collect()
    }

    /// Notes where each ride is now, and gives new files their entries.
    pub(super) fn reconcile(&mut self) {
        let pairings = self.pairings();
        let (minted, missing) =
            (self.ids_to_mint(&pairings), Vec::from_iter(self.entries_without_files(&pairings)));
        let mut known = HashSet::new();
        for Pairing { file, entry } in pairings {
            let Some(entry) = entry.map(|entry| &mut self.catalog[entry]) else { continue };
            known.insert(entry.present_hash());
            note_file(entry, &self.files[file]);
            known.extend([entry.hash, entry.present_hash()]);
        }
        // A stray copy of some ride has been deleted, and its entry holds nothing to keep.
        let is_spent = |entry: &Entry| entry.is_bare() && known.contains(&entry.present_hash());
        let spent: HashSet<usize> =
            missing.into_iter().filter(|index| is_spent(&self.catalog[*index])).collect();
        let mut indices = 0..;
        self.catalog.retain(|_| indices.next().is_some_and(|index| !spent.contains(&index)));
        for (file, id) in minted {
            let file = &self.files[file];
            let mut entry = Entry { id, hash: file.summary.hash, ..Entry::default() };
            note_file(&mut entry, file);
            self.catalog.push(entry);
        }
    }
}

/// Makes an entry describe the file that it now has. One that was removed is a ride again.
pub(super) fn note_file(entry: &mut Entry, file: &RideFile) {
    entry.path = catalog_path(&file.found.path);
    entry.edited_hash = Some(file.summary.hash).filter(|hash| *hash != entry.hash);
    entry.start = file.summary.figures.start;
    entry.end = Span::of_file(file).map(Span::end);
    entry.removed = None;
}

/// Whether one file could have been made from the other: they share a time, or with no times a place.
fn are_versions(a: &RideFile, b: &RideFile) -> bool {
    if let Some((a, b)) = Span::of_file(a).zip(Span::of_file(b)) {
        return a.meets(b);
    }
    let (a, b) = (&a.summary.figures, &b.summary.figures);
    let shares_an_end = a.ends.zip(b.ends).is_some_and(|(a, b)| a.0 == b.0 || a.1 == b.1);
    a.start.is_none() && b.start.is_none() && shares_an_end
}

impl Entry {
    /// The hash of its GPX as last seen.
    pub fn present_hash(&self) -> Hash {
        self.edited_hash.unwrap_or(self.hash)
    }

    /// Where its GPX was put, within the library, if the ride has been removed.
    pub fn place_in_trash(&self) -> Option<&Path> {
        match &self.removed {
            Some(Removed::ToTrash(path)) => {
                Some(Path::new(path)).filter(|path| disk::stays_inside(path))
            }
            _ => None,
        }
    }

    /// True if it holds nothing but what its file says.
    pub(super) fn is_bare(&self) -> bool {
        self.sources.is_empty() && self.edits.is_none() && self.rows().is_empty()
    }
}

#[cfg(test)]
mod tests;
