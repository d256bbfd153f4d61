//! The one way to change a library.

use super::catalog::Entry;
use super::lock::Lock;
use super::{Config, Library, RideFile, jsonl, layout, migrate};
use crate::sys::disk;
use crate::sys::monitor::Monitor;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use toml_edit::DocumentMut;

/// Brings the saved views into line with a library. Views lie above this layer.
pub type RefreshViews = fn(&Library, &dyn Monitor) -> Result<()>;

/// A transaction. Changes are held in memory until [`Self::commit`], so a writer that is dropped
/// leaves the library as it was.
pub struct Writer<'a> {
    library: Library,
    monitor: &'a dyn Monitor,
    refresh_views: RefreshViews,
    /// The catalog as it is on the disk.
    saved_catalog: Vec<Entry>,
    /// The text of `rides.toml`, if it has been changed and not yet saved.
    new_settings: Option<String>,
    /// From and to, within the library.
    moves: Vec<(PathBuf, PathBuf)>,
    is_settled: bool,
    /// Whether the caller has asked to change anything. Only that makes a plain folder a library.
    is_asked_to_change: bool,
    is_a_rehearsal: bool,
}

impl<'a> Writer<'a> {
    /// Waits for any other writer. A plain folder is locked only when there is something to write,
    /// since the lock is a file.
    pub fn open(root: &Path, monitor: &'a dyn Monitor, refresh: RefreshViews) -> Result<Self> {
        layout::require_root(root)?;
        let lock = if layout::has_our_files(root) { Some(lock(root, monitor)?) } else { None };
        Self::new(Library::load(root, lock, monitor)?, monitor, refresh)
    }

    /// For a change that is sure to make `root` a library. The folder is made if need be.
    pub fn create(root: &Path, monitor: &'a dyn Monitor, refresh: RefreshViews) -> Result<Self> {
        if !root.exists() {
            disk::create_folder(root)?;
        }
        layout::require_root(root)?;
        Self::new(Library::load(root, Some(lock(root, monitor)?), monitor)?, monitor, refresh)
    }

    /// For a dry run, which works out its plan as the real run does and never commits.
    pub fn rehearse(root: &Path, monitor: &'a dyn Monitor) -> Result<Self> {
        Self::rehearsing(Library::open(root, monitor)?, monitor)
    }

    /// [`Self::rehearse`] for a library that does not exist yet.
    pub fn rehearse_new(root: &Path, monitor: &'a dyn Monitor) -> Result<Self> {
        Self::rehearsing(Library::empty(root), monitor)
    }

    fn rehearsing(library: Library, monitor: &'a dyn Monitor) -> Result<Self> {
        Ok(Self { is_a_rehearsal: true, ..Self::new(library, monitor, |_, _| Ok(()))? })
    }

    fn new(mut library: Library, monitor: &'a dyn Monitor, refresh: RefreshViews) -> Result<Self> {
        let unfinished = library.root().join(layout::UNFINISHED);
        if library.store.lock.is_some() && unfinished.exists() {
            // The command that was killed may now select nothing, and so never commit. A view
            // that fails here is reported by the next commit.
            let _ = refresh(&library, monitor);
            disk::remove_if_present(&unfinished)?;
        }
        let saved_catalog = library.catalog.clone();
        migrate::entries(&library.store.root, &mut library.catalog, monitor);
        Ok(Self {
            saved_catalog,
            library,
            monitor,
            refresh_views: refresh,
            new_settings: None,
            moves: Vec::new(),
            is_settled: false,
            is_asked_to_change: false,
            is_a_rehearsal: false,
        })
    }

    /// The library with this writer's changes to its catalog and settings.
    pub fn library(&self) -> &Library {
        &self.library
    }

    pub fn monitor(&self) -> &'a dyn Monitor {
        self.monitor
    }

    /// Gives every file an entry, and notes the files that were moved or edited by hand.
    pub fn settle(&mut self) {
        if !self.is_settled {
            self.library.reconcile();
            self.is_settled = true;
        }
    }

    /// The catalog's entries to change. Every ride has one.
    pub fn entries(&mut self) -> &mut Vec<Entry> {
        self.settle();
        self.is_asked_to_change = true;
        &mut self.library.catalog
    }

    /// Changes `rides.toml`. The result must be valid settings, and the rider's comments stay.
    pub fn change_settings(
        &mut self,
        change: impl FnOnce(&mut DocumentMut) -> Result<()>,
    ) -> Result<()> {
        let root = self.library.root();
        let old = match &self.new_settings {
            Some(text) => text.clone(),
            None => Config::text(root)?,
        };
        let (text, config) = Config::changed(root, &old, change)?;
        if text != old || !root.join(layout::CONFIG).exists() {
            self.new_settings = Some(text);
        }
        self.library.config = config;
        Ok(())
    }

    /// Moves a ride's file out from among the rides. Both paths are within the library.
    pub fn set_aside(&mut self, from: PathBuf, to: PathBuf) {
        self.moves.push((from, to));
    }

    /// Hashes every file, and reads again those that changed without showing it.
    pub fn verify(&mut self) -> Result<()> {
        self.library.verify(self.monitor)
    }

    /// For a long import: saves the catalog so far, so that a kill loses little work.
    pub fn checkpoint(&mut self, entries: &[Entry]) -> Result<()> {
        entries.clone_into(&mut self.library.catalog);
        self.is_settled = false;
        self.is_asked_to_change = true;
        self.save()
    }

    /// Takes in files that an import has just put in the library, each at its path.
    pub fn admit(&mut self, files: Vec<RideFile>) -> Result<()> {
        self.is_settled = false;
        self.library.admit(files)
    }

    /// Drops files that an import has taken out of the library.
    pub fn forget(&mut self, gone: &[PathBuf]) {
        self.library.forget(gone);
    }

    /// Settles identities, saves, and refreshes the views. A view that fails is an error, though
    /// the change stands.
    pub fn commit(self) -> Result<Library> {
        let (library, refreshed) = self.commit_despite_views()?;
        refreshed.map(|()| library)
    }

    /// [`Self::commit`], with any view's error beside the library, for a caller with more to say.
    pub fn commit_despite_views(self) -> Result<(Library, Result<()>)> {
        let refresh = self.refresh_views;
        self.commit_with(refresh)
    }

    /// [`Self::commit_despite_views`] for `rides view`, which reports on each view.
    pub fn commit_with<T>(
        mut self,
        refresh: impl FnOnce(&Library, &dyn Monitor) -> T,
    ) -> Result<(Library, T)> {
        self.settle();
        if self.is_asked_to_change {
            self.change_settings(|_| Ok(()))?;
        }
        self.lock_if_not_yet()?;
        let root = self.library.root().to_owned();
        let unfinished = root.join(layout::UNFINISHED);
        disk::create_empty(&unfinished)?;
        // The catalog goes first. Until a file has moved, its ride counts as before, so a kill
        // leaves each ride either changed or not.
        self.save()?;
        for (from, to) in &self.moves {
            disk::move_file(&root.join(from), &root.join(to))?;
        }
        let gone: Vec<PathBuf> = self.moves.into_iter().map(|(from, _)| from).collect();
        self.library.forget(&gone);
        let refreshed = refresh(&self.library, self.monitor);
        disk::remove_if_present(&unfinished)?;
        self.library.store.lock = None;
        Ok((self.library, refreshed))
    }

    fn lock_if_not_yet(&mut self) -> Result<()> {
        ensure!(!self.is_a_rehearsal, "a dry run cannot change the library");
        if self.library.store.lock.is_some() {
            return Ok(());
        }
        let root = self.library.root().to_owned();
        self.library.store.lock = Some(lock(&root, self.monitor)?);
        ensure!(
            !root.join(layout::CONFIG).exists(),
            "another rides command has just made {} a library: try again",
            root.display()
        );
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        self.lock_if_not_yet()?;
        if self.library.root().join(layout::CONFIG).exists() {
            self.change_settings(|settings| {
                migrate::settings(settings);
                Ok(())
            })?;
        }
        let root = self.library.root();
        if let Some(text) = self.new_settings.take() {
            disk::replace_with(&root.join(layout::CONFIG), text.as_bytes())?;
        }
        if self.library.catalog != self.saved_catalog {
            jsonl::save(&root.join(layout::CATALOG), &self.library.catalog)?;
            self.saved_catalog.clone_from(&self.library.catalog);
        }
        Ok(())
    }
}

/// Saves a setting that no ride or view depends on, without opening the library.
pub fn save_setting(
    root: &Path,
    monitor: &dyn Monitor,
    change: impl FnOnce(&mut DocumentMut) -> Result<()>,
) -> Result<Config> {
    let _lock = lock(root, monitor)?;
    let (text, config) = Config::changed(root, &Config::text(root)?, change)?;
    disk::replace_with(&root.join(layout::CONFIG), text.as_bytes())?;
    Ok(config)
}

fn lock(root: &Path, monitor: &dyn Monitor) -> Result<Lock> {
    // A library in a newer format is refused before anything in it is touched.
    Config::load(root)?;
    Lock::wait_for(root, monitor)
}
