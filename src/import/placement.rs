//! Where a batch's staged files go in the library: a plan of moves, and then the moves.

use super::staging::Staged;
use crate::library::{catalog, layout, naming};
use crate::sys::hash::Hash;
use crate::sys::{disk, platform};
use anyhow::{Context, Result};
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Placement {
    root: PathBuf,
    /// The names in use in each folder. They are looked up in lower case, as some disks ignore case.
    names: HashMap<&'static str, HashMap<String, String>>,
    arrivals: Vec<(Staged, String)>,
    /// Placeholders that real files take the place of.
    pub superseded: Vec<PathBuf>,
}

/// Where in the library a file is kept.
pub struct Kept {
    pub path: String,
    /// False if the same bytes were there already.
    pub is_new: bool,
}

impl Placement {
    pub fn new(root: &Path) -> Self {
        let listing = |folder| {
            let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
            let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
            (folder, names.map(|name| (name.to_lowercase(), name)).collect())
        };
        let names = [layout::GPX, layout::ORIGINALS, layout::ROUTES].map(listing).into();
        Self { root: root.to_owned(), names, arrivals: Vec::new(), superseded: Vec::new() }
    }

    /// Gives a new GPX a name that nothing has, and returns its path.
    pub fn add_gpx(&mut self, staged: Staged, name: &str) -> String {
        let names = self.names.entry(layout::GPX).or_default();
        let name = naming::first_free(name, |name| names.contains_key(&name.to_lowercase()));
        self.add(layout::GPX, staged, name)
    }

    /// Puts a GPX where the placeholder for it is, and returns that path.
    pub fn supersede(&mut self, staged: Staged, path: &str) -> String {
        self.superseded.push(path.into());
        self.arrivals.push((staged, path.to_owned()));
        path.to_owned()
    }

    /// Keeps a file under its own name, unless the folder has it already.
    pub fn keep(&mut self, folder: &'static str, staged: Staged, name: &str) -> Result<Kept> {
        let hash = Hash::of_file(&staged.0)?;
        let name = naming::safe_file_name(name);
        let (stem, extension) = naming::split_extension(&name);
        // Some devices give every file one name, so the second choice is all but certain to be free.
        let distinct = format!("{stem}-{}{extension}", catalog::id_from(hash));
        for name in [name.clone()].into_iter().chain(naming::variants(&distinct)) {
            let Some(spelling) = self.names.entry(folder).or_default().get(&name.to_lowercase())
            else {
                return Ok(Kept { path: self.add(folder, staged, name), is_new: true });
            };
            let path = format!("{folder}/{spelling}");
            let arriving = self
                .arrivals
                .iter()
                .find(|(_, to)| *to == path)
                .map(|(staged, _)| staged.0.clone());
            let holder = arriving.unwrap_or_else(|| self.root.join(&path));
            if holder.is_file() && Hash::of_file(&holder).is_ok_and(|held| held == hash) {
                return Ok(Kept { path, is_new: false });
            }
        }
        anyhow::bail!("no name is free for {name}")
    }

    fn add(&mut self, folder: &'static str, staged: Staged, name: String) -> String {
        let path = format!("{folder}/{name}");
        self.names.entry(folder).or_default().insert(name.to_lowercase(), name);
        self.arrivals.push((staged, path.clone()));
        path
    }

    pub fn discard(&mut self) {
        self.arrivals.clear();
        self.superseded.clear();
    }

    /// Syncs once, then renames, so that no name in the library ever leads to half a file.
    pub fn apply(&mut self, staging: &Path) -> Result<()> {
        if self.arrivals.is_empty() {
            return Ok(());
        }
        let staged: Vec<&Path> =
            self.arrivals.iter().map(|(staged, _)| staged.0.as_path()).collect();
        platform::sync_files(staging, &staged)
            .with_context(|| format!("cannot write to {}", staging.display()))?;
        for old in self.superseded.drain(..) {
            disk::move_file(
                &self.root.join(&old),
                &naming::free_path(&self.root.join(layout::TRASH), &old),
            )?;
        }
        let mut folders = BTreeSet::from([self.root.clone()]);
        for (staged, path) in self.arrivals.drain(..) {
            let path = self.root.join(path);
            disk::move_file(&staged.0, &path)?;
            folders.insert(disk::folder_of(&path).to_owned());
        }
        folders.iter().try_for_each(|folder| {
            platform::sync_folder(folder)
                .with_context(|| format!("cannot write to {}", folder.display()))
        })
    }
}
