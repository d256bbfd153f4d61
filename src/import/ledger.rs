//! The catalog as an import needs it: which entry, if any, an incoming ride already has.

use crate::library::catalog::{Entry, Strava, mint_id};
use crate::library::{Library, Summary, WaitingRow as Row, catalog_path};
use crate::sys::hash::Hash;
use std::collections::{HashMap, HashSet};

pub struct Ledger {
    pub entries: Vec<Entry>,
    /// The file of each entry that has one: its path, and what it holds.
    present: HashMap<usize, (String, Summary)>,
    /// Files with no entry, by hash. A killed import leaves these, and the next one claims them.
    pub unclaimed: HashMap<Hash, String>,
    by_source: HashMap<Hash, Vec<usize>>,
    by_gpx: HashMap<Hash, usize>,
    by_activity: HashMap<String, Vec<usize>>,
    ids: HashSet<String>,
}

impl Ledger {
    pub fn new(library: &Library) -> Self {
        let mut ledger = Self {
            entries: Vec::new(),
            present: HashMap::new(),
            unclaimed: HashMap::new(),
            by_source: HashMap::new(),
            by_gpx: HashMap::new(),
            by_activity: HashMap::new(),
            ids: HashSet::new(),
        };
        for entry in library.catalog() {
            ledger.push(entry.clone());
        }
        for pairing in library.pairings() {
            let file = &library.files()[pairing.file];
            let path = catalog_path(&file.found.path);
            match pairing.entry {
                Some(entry) => ledger.note_file(entry, path, &file.summary),
                None => drop(ledger.unclaimed.insert(file.summary.hash, path)),
            }
        }
        ledger
    }

    fn push(&mut self, entry: Entry) -> usize {
        let index = self.entries.len();
        for source in &entry.sources {
            self.by_source.entry(*source).or_default().push(index);
        }
        if let Some(id) = entry.strava_id() {
            self.by_activity.entry(id.to_owned()).or_default().push(index);
        }
        self.by_gpx.insert(entry.hash, index);
        self.ids.insert(entry.id.clone());
        self.entries.push(entry);
        index
    }

    pub fn new_entry(&mut self, source: Hash, part: usize, gpx: Hash) -> usize {
        let id = mint_id(source, part, |id| self.ids.contains(id));
        self.push(Entry { id, part, hash: gpx, ..Entry::default() })
    }

    pub fn note_file(&mut self, entry: usize, path: String, summary: &Summary) {
        self.by_gpx.insert(summary.hash, entry);
        self.present.insert(entry, (path, summary.clone()));
    }

    pub fn note_source(&mut self, entry: usize, source: Hash) {
        if !self.entries[entry].sources.contains(&source) {
            self.entries[entry].sources.push(source);
            self.by_source.entry(source).or_default().push(entry);
        }
    }

    pub fn file_of(&self, entry: usize) -> Option<&(String, Summary)> {
        self.present.get(&entry)
    }

    pub fn is_removed(&self, entry: usize) -> bool {
        self.entries[entry].removed.is_some() && self.file_of(entry).is_none()
    }

    pub fn entries_from(&self, source: Hash) -> Vec<usize> {
        self.by_source.get(&source).cloned().unwrap_or_default()
    }

    /// The sources that need no reading: each of their rides is here, or was removed.
    pub fn known_sources(&self) -> HashSet<Hash> {
        let accounted_for =
            |entry: &usize| self.file_of(*entry).is_some() || self.is_removed(*entry);
        self.by_source
            .iter()
            .filter(|(_, entries)| entries.iter().all(accounted_for))
            .map(|(source, _)| *source)
            .collect()
    }

    /// The entry that an incoming ride belongs to: by its source, its bytes, or its row.
    pub fn owner(
        &self,
        source: Hash,
        part: usize,
        incoming: &Summary,
        row: Option<&Row>,
    ) -> Option<usize> {
        let same_part =
            self.entries_from(source).into_iter().find(|entry| self.entries[*entry].part == part);
        same_part.or_else(|| self.by_gpx.get(&incoming.hash).copied()).or_else(|| {
            // Strava writes its own files anew for each export, so bytes alone would add them twice.
            let is_same_recording = |index: &usize| {
                let entry = &self.entries[*index];
                let Some((_, held)) = self.file_of(*index) else { return true };
                let (old, new) = (&held.figures, &incoming.figures);
                let same_points =
                    (old.start, old.points, old.ends) == (new.start, new.points, new.ends);
                entry.placeholder
                    || held.hash != entry.hash
                    || new.points == 0
                    || (same_points && new.sensors & !old.sensors == 0)
            };
            self.entries_of_activity(&row?.fields).into_iter().find(is_same_recording)
        })
    }

    fn entries_of_activity(&self, row: &Strava) -> Vec<usize> {
        match &row.id {
            Some(id) => self.by_activity.get(id).cloned().unwrap_or_default(),
            None => {
                let same = |held: &Strava| {
                    row.start.is_some() && (held.start, &held.name) == (row.start, &row.name)
                };
                (0..self.entries.len())
                    .filter(|index| self.entries[*index].strava.as_ref().is_some_and(same))
                    .collect()
            }
        }
    }

    /// Gives a row to the ride that starts nearest its date: a multisport file has one a leg.
    /// Returns the entry, and whether its fields changed. `None` if that ride is another row's.
    pub fn attach(
        &mut self,
        candidates: &[usize],
        row: &Row,
        listed: &HashSet<String>,
    ) -> Option<(usize, bool)> {
        let gap = |entry: &usize| {
            self.entries[*entry]
                .start
                .zip(row.fields.start)
                .map_or(u64::MAX, |(a, b)| a.millis().abs_diff(b.millis()))
        };
        let has_row = |entry: &usize| {
            row.fields.id.is_some() && self.entries[*entry].strava_id() == row.fields.id.as_deref()
        };
        let index = candidates.iter().copied().min_by_key(|entry| (!has_row(entry), gap(entry)))?;
        let mut fields = row.fields.clone();
        if !row.sport_is_understood
            && self.file_of(index).is_some_and(|(_, file)| file.sport.is_some())
        {
            fields.sport = None;
        }
        let is_new_activity = !has_row(&index);
        if let Some(held) = &self.entries[index].strava {
            if is_new_activity
                && fields.id.is_some()
                && held.id.as_ref().is_some_and(|id| listed.contains(id))
            {
                return None;
            }
            fields.id = fields.id.or(held.id.clone());
        }
        let changed = self.update(index, &fields);
        if let Some(id) = self.entries[index]
            .strava_id()
            .filter(|id| is_new_activity && row.fields.id.as_deref() == Some(id))
        {
            self.by_activity.entry(id.to_owned()).or_default().push(index);
        }
        for twin in self.entries_of_activity(&fields) {
            self.update(twin, &fields);
        }
        Some((index, changed))
    }

    /// The newest export wins. Returns whether a field changed.
    fn update(&mut self, entry: usize, fields: &Strava) -> bool {
        let slot = &mut self.entries[entry].strava;
        let Some(held) = slot else { return slot.replace(fields.clone()).is_none() };
        let zipped_earlier =
            fields.export_zipped.zip(held.export_zipped).is_some_and(|(new, old)| new < old);
        if fields.export_reaches < held.export_reaches
            || (fields.export_reaches == held.export_reaches && zipped_earlier)
        {
            return false;
        }
        let changed = *held
            != Strava {
                export_reaches: held.export_reaches,
                export_zipped: held.export_zipped,
                ..fields.clone()
            };
        if changed || fields.export_reaches > held.export_reaches {
            *held = fields.clone();
        }
        changed
    }
}
