//! Whether the library still has a file's bytes. Only then may a view's entry be deleted.

use crate::format::Content;
use crate::library::{Library, layout};
use crate::sys::hash::Hash;
use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

pub struct Holdings<'a> {
    library: &'a Library,
    /// Every ride, and every file in the trash or rescued, by size. Listed only when first needed.
    by_size: OnceCell<HashMap<u64, Vec<PathBuf>>>,
    /// The bytes that this refresh is rescuing.
    rescuing: RefCell<HashSet<Hash>>,
}

impl<'a> Holdings<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library, by_size: OnceCell::new(), rescuing: RefCell::default() }
    }

    /// Whether these bytes would be lost with this file. If so, the caller must rescue it.
    pub fn claim_if_last_copy(&self, path: &Path, metadata: &Metadata) -> bool {
        let others = self
            .by_size
            .get_or_init(|| self.list())
            .get(&metadata.len())
            .map_or(&[][..], Vec::as_slice);
        // A symbolic link to the entry is no copy of it.
        let others = || {
            others
                .iter()
                .filter_map(|other| Some((other, fs::metadata(other).ok()?)))
                .filter(|(other, _)| !leads_to(other, path))
        };
        if others().any(|(other, held)| {
            crate::sys::platform::is_same_file(
                path,
                metadata,
                other,
                crate::sys::platform::file_id(&held),
            )
        }) {
            return false;
        }
        let Ok(hash) = Hash::of_file(path) else { return true };
        !others().any(|(other, _)| Hash::of_file(other).is_ok_and(|held| held == hash))
            && self.rescuing.borrow_mut().insert(hash)
    }

    fn list(&self) -> HashMap<u64, Vec<PathBuf>> {
        let root = self.library.root();
        let rides = self
            .library
            .files()
            .iter()
            .map(|file| (file.found.stamp.size, root.join(&file.found.path)));
        let set_aside = [layout::TRASH, layout::RESCUED]
            .into_iter()
            .flat_map(|folder| fs::read_dir(root.join(folder)).into_iter().flatten().flatten());
        let unreadable = self.library.unreadable().iter().map(|file| root.join(&file.path));
        let sized =
            |path: PathBuf| Some((path.metadata().ok().filter(Metadata::is_file)?.len(), path));
        let mut by_size: HashMap<u64, Vec<PathBuf>> = HashMap::new();
        for (size, path) in
            rides.chain(set_aside.map(|entry| entry.path()).chain(unreadable).filter_map(sized))
        {
            by_size.entry(size).or_default().push(path);
        }
        by_size
    }
}

fn leads_to(link: &Path, path: &Path) -> bool {
    link.is_symlink() && fs::canonicalize(link).ok() == fs::canonicalize(path).ok()
}

/// Whether a file holds just this ride.
pub fn holds(path: &Path, ride: Hash) -> bool {
    Content::load(&path.to_owned()).is_ok_and(|content| content.hash == ride)
}
