//! A library: its settings, its catalog and its files, with the index kept in step.

mod answers;
pub mod catalog;
mod chunk;
mod codec;
pub mod config;
mod doubts;
mod heirs;
mod identity;
mod index;
mod journal;
pub mod jsonl;
mod known;
pub mod layout;
mod lock;
mod lookup;
mod loose;
mod losses;
mod migrate;
pub mod naming;
mod record;
mod ride_file;
mod scan;
mod span;
mod store;
mod stored_track;
mod trash;
mod twins;
mod unconverted;
mod walk;
mod whole;
mod writer;

use crate::geo::zone::Zone;
use crate::sys::monitor::Monitor;
pub use answers::Topic;
use anyhow::Result;
use catalog::Entry;
pub use chunk::{Chunk, ChunkKind};
pub use config::Config;
pub use doubts::{Doubt, Feat, LONG_WAIT_S};
pub use identity::catalog_path;
pub use journal::{Change, Journal};
use lock::Lock;
pub use loose::LooseRide;
pub use losses::{Loss, lists_entries};
pub use record::Record;
pub use ride_file::{RideFile, Summary};
pub use scan::ScanReport;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;
pub use store::Store;
pub use stored_track::StoredTrack;
pub use unconverted::{PendingRow, Unconverted};
pub use walk::{Stamp, Unreadable};
pub use writer::{Moved, Writer, save_setting};

/// A library as it stood when it was opened. It only reads: a [`Writer`] makes every change.
#[derive(Default)]
pub struct Library {
    config: Config,
    catalog: Vec<Entry>,
    files: Vec<RideFile>,
    /// In order of path.
    unreadable: Vec<Unreadable>,
    losses: Vec<Loss>,
    scanned: ScanReport,
    store: Store,
}

impl Library {
    /// Opens it for queries. It never waits for a writer, and changes nothing but the index.
    pub fn open(root: &Path, monitor: &dyn Monitor) -> Result<Self> {
        layout::require_root(root)?;
        Self::load(root, None, monitor)
    }

    /// Stands in for a library that does not exist yet.
    pub fn empty(root: &Path) -> Self {
        Self { store: Store::new(root.to_owned(), None), ..Self::default() }
    }

    fn load(root: &Path, lock: Option<Lock>, monitor: &dyn Monitor) -> Result<Self> {
        let config = Config::load(root)?;
        let store = Store::new(root.to_owned(), lock);
        let views: Vec<PathBuf> =
            config.views.iter().map(|(name, view)| view.folder(root, name)).collect();
        // These three jobs take most of a query's time, so they run side by side.
        let (catalog, rows, (mut found, mut unreadable)) = thread::scope(|scope| {
            let catalog = scope.spawn(|| load_catalog(root));
            let rows = scope.spawn(|| scan::load_rows(&store));
            let walked = walk::walk(root, &views);
            (joined(catalog), joined(rows), walked)
        });
        let (catalog, mut losses) = (catalog?, Vec::new());
        let has_settings = root.join(layout::CONFIG).exists();
        if !has_settings && losses::has_lost_its_settings(root, &catalog) {
            losses.push(Loss::Settings);
            found.retain(|file| !layout::is_set_aside(&file.path));
            unreadable.retain(|file| !layout::is_set_aside(&file.path));
        }
        if has_settings && catalog.is_empty() && losses::has_lost_its_catalog(root, &config) {
            losses.push(Loss::Catalog);
        }
        let mut library = Self { config, catalog, unreadable, losses, store, ..Self::default() };
        library.unreadable.sort_by(|a, b| a.path.cmp(&b.path));
        library.scan(found, rows, monitor)?;
        library.notice_an_absent_disk();
        Ok(library)
    }

    /// For a command that is about to end. It skips freeing each ride, a tenth of a query's time.
    pub fn close(self) {
        std::mem::forget((self.files, self.catalog));
    }

    pub fn root(&self) -> &Path {
        &self.store.root
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn catalog(&self) -> &[Entry] {
        &self.catalog
    }

    /// Every GPX that could be read, copies included, in no order.
    pub fn files(&self) -> &[RideFile] {
        &self.files
    }

    /// The files and folders that could not be read, by path.
    pub fn unreadable(&self) -> &[Unreadable] {
        &self.unreadable
    }

    /// What opening it had to read.
    pub fn scanned(&self) -> &ScanReport {
        &self.scanned
    }

    /// The cache of points and of slow answers. Nothing in it is the library's truth.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Whether a command was killed in the middle of a change, or is in the middle of one now.
    pub fn is_mid_change(&self) -> bool {
        journal::Pending::exists(self.root())
    }

    /// The rides, oldest first and the undated last. A ride recorded twice appears once.
    pub fn rides(&self) -> Result<Vec<Record<'_>>> {
        let mut records = self.recordings()?;
        records.retain(|record| record.counted_as.is_none());
        Ok(records)
    }

    /// [`Self::rides`], with every recording of a ride that was recorded more than once.
    pub fn recordings(&self) -> Result<Vec<Record<'_>>> {
        let (home_zone, pairings) = (self.home_zone(), self.pairings());
        let mut new_ids: BTreeMap<usize, String> =
            self.ids_to_mint(&pairings).into_iter().collect();
        let record = |pairing: &identity::Pairing| {
            let entry = pairing.entry.map(|entry| &self.catalog[entry]);
            let mut record = Record::new(&self.files[pairing.file], entry, home_zone, &self.store);
            if let Some(id) = new_ids.remove(&pairing.file) {
                record.id = id.into();
            }
            record
        };
        let mut records: Vec<Record> = pairings.iter().map(record).collect();
        twins::merge(&mut records, &self.store)?;
        self.bequeath(&mut records, &pairings);
        records.sort_by_cached_key(|record| {
            (record.start().map_or(i64::MAX, |start| start.millis()), &record.file.found.path)
        });
        Ok(records)
    }

    /// The zone of rides that have no real position.
    pub fn home_zone(&self) -> Zone {
        let guessed = || guess_home_zone(self.files.iter().map(|file| &file.summary));
        self.config.timezone.or_else(guessed).unwrap_or(Zone::UTC)
    }
}

fn load_catalog(root: &Path) -> Result<Vec<Entry>> {
    let path = root.join(layout::CATALOG);
    let catalog = jsonl::load(&path)?;
    losses::require_distinct_ids(&catalog, &path)?;
    Ok(catalog)
}

fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// This computer's zone if the rider has ridden there, else the zone of most of their rides.
pub fn guess_home_zone<'a>(summaries: impl Iterator<Item = &'a Summary>) -> Option<Zone> {
    let mut counts = BTreeMap::new();
    let real = summaries.filter(|summary| !summary.is_virtual());
    for zone in real.filter_map(|summary| summary.zone.as_deref()) {
        *counts.entry(zone).or_insert(0) += 1;
    }
    // A server's UTC says nothing of where anyone lives.
    if let Some(computer) = Zone::of_computer().filter(|zone| !zone.name().ends_with("UTC"))
        && (counts.is_empty() || counts.contains_key(computer.name()))
    {
        return Some(computer);
    }
    let (most_ridden, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    most_ridden.parse().ok()
}
