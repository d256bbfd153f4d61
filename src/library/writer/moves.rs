//! The files that a transaction moves: planned in memory, and moved when it is saved.

use crate::library::journal::Move;
use crate::library::naming::{self, FreeNames};
use crate::library::{Library, RideFile, catalog_path};
use crate::sys::hash::Hash;
use crate::sys::{disk, platform};
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

pub(super) enum MovedFrom {
    /// A path within the library.
    Library(PathBuf),
    /// The bytes of a GPX that is not in the library yet.
    New(Vec<u8>),
}

struct PlannedMove {
    from: MovedFrom,
    to: PathBuf,
    hash: Option<Hash>,
}

/// All paths are within the library.
#[derive(Default)]
pub(super) struct Moves {
    pub made: Vec<Move>,
    planned: Vec<PlannedMove>,
    /// The names in use, in each folder that a file is to go to.
    names: HashMap<PathBuf, FreeNames>,
    /// The files that the index has yet to forget, and to learn.
    departed: Vec<PathBuf>,
    arrived: HashSet<PathBuf>,
}

impl Moves {
    pub fn plan(&mut self, from: MovedFrom, to: PathBuf, hash: Option<Hash>) {
        if let MovedFrom::Library(from) = &from {
            self.departed.push(from.clone());
            self.arrived.remove(from);
        }
        self.planned.push(PlannedMove { from, to, hash });
    }

    /// Adds a file to the library in memory, at the path to which it is planned to move.
    pub fn arrive(&mut self, library: &mut Library, mut file: RideFile, path: &Path) {
        path.clone_into(&mut file.found.path);
        self.arrived.insert(path.to_owned());
        library.files.push(file);
    }

    /// Takes the files that are planned to leave out of the library in memory. Call it before any
    /// file arrives at one of their paths.
    pub fn depart(&self, library: &mut Library) {
        let left: HashSet<&PathBuf> =
            self.departed.iter().filter(|path| !self.arrived.contains(*path)).collect();
        library.files.retain(|file| !left.contains(&file.found.path));
        library.unreadable.retain(|file| !left.contains(&file.path));
    }

    /// A path in `folder`, named after `like`, that no file has or is planned to have.
    pub fn free_path(&mut self, root: &Path, folder: &Path, like: &Path) -> PathBuf {
        let name = naming::safe_file_name(&like.file_name().unwrap_or_default().to_string_lossy());
        folder.join(self.names_in(root, folder).claim(&name))
    }

    /// `path` itself if it is free or about to be, else another in its folder.
    pub fn same_or_free_path(&mut self, root: &Path, path: &Path, vacated: bool) -> PathBuf {
        if vacated {
            return path.to_owned();
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        folder.join(self.names_in(root, folder).claim(&name))
    }

    fn names_in(&mut self, root: &Path, folder: &Path) -> &mut FreeNames {
        let names = self.names.entry(folder.to_owned());
        names.or_insert_with(|| FreeNames::in_folder(&root.join(folder)))
    }

    pub fn planned(&self) -> impl Iterator<Item = Move> {
        self.planned.iter().map(|PlannedMove { from, to, hash }| {
            let from = match from {
                MovedFrom::Library(from) => Some(catalog_path(from)),
                MovedFrom::New(_) => None,
            };
            Move { from, to: catalog_path(to), hash: *hash }
        })
    }

    /// Makes the planned moves, and waits until they are safely on the disk.
    pub fn make(&mut self, root: &Path) -> Result<()> {
        let mut folders = BTreeSet::new();
        for PlannedMove { from, to, .. } in &self.planned {
            let to = root.join(to);
            ensure!(!disk::is_taken(&to), "{} has just appeared: try again", to.display());
            match from {
                MovedFrom::Library(from) => disk::move_file(&root.join(from), &to)?,
                MovedFrom::New(bytes) => {
                    disk::create_folder(disk::folder_of(&to))?;
                    disk::replace_with(&to, bytes)?;
                }
            }
            folders.insert(disk::folder_of(&to).to_owned());
        }
        for folder in folders {
            platform::sync_folder(&folder)
                .with_context(|| format!("cannot write to {}", folder.display()))?;
        }
        let made: Vec<Move> = self.planned().collect();
        self.made.extend(made);
        self.planned.clear();
        self.names.clear();
        Ok(())
    }

    pub fn update_index(&mut self, library: &mut Library) -> Result<()> {
        let arrived = std::mem::take(&mut self.arrived);
        let files = library.files.extract_if(.., |file| arrived.contains(&file.found.path));
        let files = files.collect();
        library.forget(&std::mem::take(&mut self.departed));
        library.admit(files)
    }
}
