//! Whether the library still has a file's bytes. Only then may a view's entry be deleted.

use crate::library::{Library, content_hash, layout};
use crate::sys::hash::Hash;
use crate::sys::platform::{self, FileId};
use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub struct Holdings<'a> {
    library: &'a Library,
    /// Every ride, photo and GPX that was set aside, by size. Listed only when first needed.
    by_size: OnceCell<HashMap<u64, SameSize>>,
    /// The bytes that this refresh is rescuing.
    rescuing: RefCell<HashSet<Hash>>,
}

/// Files of one size. Each is looked at once at most, however many entries are compared with it.
#[derive(Default)]
struct SameSize {
    paths: Vec<PathBuf>,
    by_id: OnceCell<HashMap<FileId, Vec<usize>>>,
    by_hash: OnceCell<HashMap<Hash, Vec<usize>>>,
}

impl<'a> Holdings<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library, by_size: OnceCell::new(), rescuing: RefCell::default() }
    }

    /// Whether these bytes would be lost with this file. If so, the caller must rescue it.
    pub fn claim_if_last_copy(&self, path: &Path, metadata: &Metadata) -> bool {
        let others = self.by_size.get_or_init(|| self.list()).get(&metadata.len());
        if others.is_some_and(|others| others.has_a_link_to(path, metadata)) {
            return false;
        }
        let Ok(hash) = Hash::of_file(path) else { return true };
        if others.is_some_and(|others| others.has_a_copy_of(path, hash)) {
            return false;
        }
        self.rescuing.borrow_mut().insert(hash)
    }

    fn list(&self) -> HashMap<u64, SameSize> {
        let (library, root) = (self.library, self.library.root());
        let mut by_size: HashMap<u64, SameSize> = HashMap::new();
        for file in library.files() {
            by_size
                .entry(file.found.stamp.size)
                .or_default()
                .paths
                .push(root.join(&file.found.path));
        }
        let set_aside = [layout::TRASH, layout::RESCUED, layout::REPLACED, layout::MEDIA]
            .into_iter()
            .flat_map(|folder| WalkDir::new(root.join(folder)).into_iter().flatten())
            .map(|entry| entry.path().to_owned());
        let unreadable = library.unreadable().iter().map(|file| root.join(&file.path));
        for path in set_aside.chain(unreadable) {
            if let Some(metadata) = path.metadata().ok().filter(Metadata::is_file) {
                by_size.entry(metadata.len()).or_default().paths.push(path);
            }
        }
        by_size
    }
}

impl SameSize {
    fn has_a_link_to(&self, path: &Path, metadata: &Metadata) -> bool {
        let id_of = |other: &Path| Some(platform::file_id(&other.metadata().ok()?));
        let (by_id, id) = (self.by_id.get_or_init(|| self.by(id_of)), platform::file_id(metadata));
        self.apart_from(path, by_id.get(&id))
            .any(|other| platform::is_same_file(path, metadata, other, id))
    }

    fn has_a_copy_of(&self, path: &Path, hash: Hash) -> bool {
        let by_hash = self.by_hash.get_or_init(|| self.by(|other| Hash::of_file(other).ok()));
        self.apart_from(path, by_hash.get(&hash)).next().is_some()
    }

    fn by<Key: std::hash::Hash + Eq>(
        &self,
        key: impl Fn(&Path) -> Option<Key>,
    ) -> HashMap<Key, Vec<usize>> {
        let mut groups: HashMap<Key, Vec<usize>> = HashMap::new();
        for (index, path) in self.paths.iter().enumerate() {
            if let Some(key) = key(path) {
                groups.entry(key).or_default().push(index);
            }
        }
        groups
    }

    /// A symbolic link to the entry is no copy of it.
    fn apart_from(&self, entry: &Path, group: Option<&Vec<usize>>) -> impl Iterator<Item = &Path> {
        let others = group.into_iter().flatten().map(|index| self.paths[*index].as_path());
        others.filter(move |other| {
            !other.is_symlink() || fs::canonicalize(other).ok() != fs::canonicalize(entry).ok()
        })
    }
}

/// Whether a file holds just this ride or photo.
pub fn holds(path: &Path, content: Hash) -> bool {
    content_hash(path) == Some(content)
}
