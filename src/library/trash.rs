//! The removed rides, as a library of their own that can be queried.

use super::{Library, RideFile, Store};
use crate::sys::monitor::Monitor;
use rayon::prelude::*;

impl Library {
    /// The rides in the trash, with their entries. It has no index, so each is read.
    pub fn trash(&self, monitor: &dyn Monitor) -> Library {
        let root = self.root();
        let removed: Vec<_> = self
            .catalog
            .iter()
            .filter_map(|entry| Some((entry, entry.place_in_trash()?)))
            .collect();
        monitor.begin("reading the trash", removed.len());
        let read = removed.into_par_iter().filter_map(|(entry, path)| {
            monitor.step();
            let mut file = RideFile::read(&root.join(path)).ok()?;
            // Points are read again if a filter needs them, so that a full trash fits in memory.
            file.packed.take();
            path.clone_into(&mut file.found.path);
            let mut entry = entry.clone();
            super::identity::note_file(&mut entry, &file);
            Some((entry, file))
        });
        let (catalog, files) = read.unzip();
        monitor.end();
        let mut config = self.config.clone();
        config.timezone = Some(self.home_zone());
        Library {
            config,
            catalog,
            files,
            store: Store::new(root.to_owned(), None),
            ..Library::default()
        }
    }
}
