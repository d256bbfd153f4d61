//! What the library has already, so that no file is stored twice and one that is lost is put back.
//! Which recordings are one ride is no concern of an import.
//!
//! Entries are named by their place in the catalog, which an import only ever adds to.

use crate::format::CONVERTER_VERSION;
use crate::library::catalog::{Entry, ExportRow, ExportRows, Provider, mint_id};
use crate::library::{Library, Summary, content_hash};
use crate::sys::hash::Hash;
use foldhash::{HashMap, HashSet};

#[derive(Default)]
pub struct Holdings {
    /// The GPX of each entry that has one.
    held: HashMap<usize, Summary>,
    by_source: HashMap<Hash, Vec<usize>>,
    by_gpx: HashMap<Hash, usize>,
    by_activity: HashMap<(Provider, String), Vec<usize>>,
    ids: HashSet<String>,
    /// The entries whose originals have been deleted.
    pub lost_originals: HashSet<usize>,
    renews_outdated: bool,
}

/// Why an entry's GPX is to be written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Missing,
    Damaged,
    /// An older converter made it.
    Outdated,
}

/// True if the GPX is just as an older converter made it.
pub fn is_outdated(entry: &Entry, gpx: &Summary) -> bool {
    entry.original.is_some() && entry.converter < CONVERTER_VERSION && entry.hash == gpx.hash
}

impl Holdings {
    pub fn of(library: &Library, renews_outdated: bool) -> Self {
        let mut holdings = Self { renews_outdated, ..Self::default() };
        for (index, entry) in library.catalog().iter().enumerate() {
            holdings.note(index, entry);
            if entry.removed.is_none()
                && entry.original.is_some()
                && !library.has_original_of(entry)
            {
                holdings.lost_originals.insert(index);
            }
        }
        for pairing in library.pairings() {
            pairing
                .entry
                .inspect(|it| holdings.note_gpx(*it, &library.files()[pairing.file].summary));
        }
        holdings
    }

    /// Learns what is new of an entry.
    pub fn note(&mut self, index: usize, entry: &Entry) {
        let add =
            |entries: &mut Vec<usize>| entries.extend((!entries.contains(&index)).then_some(index));
        entry.sources.iter().for_each(|source| add(self.by_source.entry(*source).or_default()));
        for (provider, id) in entry.rows.all().iter().filter_map(ExportRow::activity) {
            add(self.by_activity.entry((provider, id.to_owned())).or_default());
        }
        self.by_gpx.entry(entry.hash).or_insert(index);
        self.ids.insert(entry.id.clone());
    }

    pub fn forget_rows(&mut self, rows: &ExportRows) {
        for (provider, id) in rows.all().iter().filter_map(ExportRow::activity) {
            self.by_activity.remove(&(provider, id.to_owned()));
        }
    }

    pub fn note_gpx(&mut self, index: usize, gpx: &Summary) {
        self.by_gpx.insert(gpx.hash, index);
        self.held.insert(index, gpx.clone());
    }

    pub fn gpx_of(&self, index: usize) -> Option<&Summary> {
        self.held.get(&index)
    }

    pub fn with_gpx(&self, gpx: Hash) -> Option<usize> {
        self.by_gpx.get(&gpx).copied()
    }

    pub fn with_source(&self, source: Hash) -> &[usize] {
        self.by_source.get(&source).map_or(&[], Vec::as_slice)
    }

    pub fn with_activity_of(&self, row: &ExportRow) -> &[usize] {
        let activity = row.activity().map(|(provider, id)| (provider, id.to_owned()));
        activity.and_then(|activity| self.by_activity.get(&activity)).map_or(&[], Vec::as_slice)
    }

    pub fn new_id(&self, source: Hash, part: usize) -> String {
        mint_id(source, part, |id| self.ids.contains(id))
    }

    /// The sources that need no reading, because none of their entries needs anything.
    pub fn known_sources(&self, library: &Library) -> HashSet<Hash> {
        let is_complete = |index: &usize| {
            self.need(library, *index).is_none() && !self.lost_originals.contains(index)
        };
        let known = self.by_source.iter().filter(|(_, entries)| entries.iter().all(is_complete));
        known.map(|(source, _)| *source).collect()
    }

    /// The entry of the same recording as one of a source's rides: by its source, else its bytes,
    /// else its row.
    pub fn owner(
        &self,
        catalog: &[Entry],
        (source, part): (Hash, usize),
        gpx: &Summary,
        row: Option<&ExportRow>,
    ) -> Option<usize> {
        let of_its_source = self.with_source(source).iter().find(|at| catalog[**at].part == part);
        // A damaged GPX of the library's own is converted, so only its source's hash is known.
        let by_bytes = || {
            let is_still_its = |at: &usize| {
                catalog[*at].hash == source
                    || self.gpx_of(*at).is_some_and(|held| held.hash == source)
            };
            self.with_gpx(gpx.hash).or(self.with_gpx(source).filter(is_still_its))
        };
        // Strava writes its own files anew for each export, so bytes alone would add them twice.
        let is_a_rewriting = |index: &usize| {
            let entry = &catalog[*index];
            !entry.placeholder
                && self
                    .gpx_of(*index)
                    .is_none_or(|held| held.hash != entry.hash || !adds_to(gpx, held))
        };
        let by_row = || self.with_activity_of(row?).iter().copied().find(is_a_rewriting);
        of_its_source.copied().or_else(by_bytes).or_else(by_row)
    }

    /// Why the entry's GPX should be made again from its source, if it should.
    pub fn need(&self, library: &Library, index: usize) -> Option<Need> {
        let entry = &library.catalog()[index];
        // A mended ride's source holds what the rider cut.
        if entry.mended || entry.removed.is_some() || (entry.placeholder && entry.path.is_empty()) {
            return None;
        }
        match self.gpx_of(index) {
            Some(held) if held.damage.is_some() && held.hash != entry.hash => Some(Need::Damaged),
            Some(held) => {
                (self.renews_outdated && is_outdated(entry, held)).then_some(Need::Outdated)
            }
            None if library
                .unreadable()
                .iter()
                .any(|file| file.path == std::path::Path::new(&entry.path)) =>
            {
                // A file that cannot even be opened may well be sound.
                content_hash(&library.root().join(&entry.path)).map(|_| Need::Damaged)
            }
            None => Some(Need::Missing),
        }
    }

    /// [`Self::need`], if this GPX from this source meets it.
    pub fn need_met_by(
        &self,
        library: &Library,
        index: usize,
        source: Hash,
        gpx: &Summary,
    ) -> Option<Need> {
        self.need(library, index).filter(|need| match (need, self.gpx_of(index)) {
            (Need::Damaged, Some(held)) => held.hash != source,
            (Need::Outdated, Some(held)) => is_as_good(gpx, held),
            _ => true,
        })
    }
}

/// True if a file of the same activity holds something that the held one does not.
fn adds_to(new: &Summary, held: &Summary) -> bool {
    let (new, old) = (&new.figures, &held.figures);
    let has_other_points = (old.start, old.points, old.ends) != (new.start, new.points, new.ends);
    new.points > 0 && (has_other_points || new.sensors & !old.sensors != 0)
}

/// False if a second conversion has lost much of the track, as when a logger is guessed wrongly.
fn is_as_good(new: &Summary, old: &Summary) -> bool {
    // Another of the file's rides may have come to have its number.
    if new.sport != old.sport && new.figures.start != old.figures.start && old.sport.is_some() {
        return false;
    }
    let Some(old_bounds) = &old.figures.bounds else { return true };
    let is_in_the_same_place = new.figures.bounds.is_some_and(|new| new.intersects(old_bounds));
    let metres = |gpx: &Summary| gpx.figures.track_distance_m.unwrap_or(0.0);
    is_in_the_same_place && metres(new) >= metres(old) / 2.0
}
