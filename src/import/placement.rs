//! Where a batch's staged files go in the library: a plan of moves, and then the moves.

use super::staging::Staged;
use crate::format::Content;
use crate::library::naming::{self, FreeNames};
use crate::library::{Writer, catalog, layout};
use crate::sys::hash::Hash;
use crate::sys::{disk, platform};
use anyhow::{Context, Result};
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Placement {
    root: PathBuf,
    gpx_names: FreeNames,
    trash_names: FreeNames,
    /// The files in each folder that [`Self::keep`] has been asked about, by their names' keys.
    kept: HashMap<&'static str, HashMap<String, KeptFile>>,
    /// The batch's originals and routes, with their paths and hashes.
    keepsakes: Vec<(Staged, String, Hash)>,
    rides: Vec<(Staged, String)>,
    /// The GPX files that the batch's rides take the place of, with their hashes.
    superseded: Vec<(PathBuf, Hash)>,
}

struct KeptFile {
    name: String,
    /// Known without reading it if this import put it there.
    hash: Option<Hash>,
}

/// Where in the library a file is kept.
pub struct Kept {
    pub path: String,
    /// False if the same bytes were there already.
    pub is_new: bool,
}

impl Placement {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            gpx_names: FreeNames::in_folder(&root.join(layout::GPX)),
            trash_names: FreeNames::in_folder(&root.join(layout::TRASH)),
            kept: HashMap::new(),
            keepsakes: Vec::new(),
            rides: Vec::new(),
            superseded: Vec::new(),
        }
    }

    /// Gives a new GPX a name that nothing has, and returns its path.
    pub fn add_gpx(&mut self, staged: Staged, name: &str) -> String {
        let path = format!("{}/{}", layout::GPX, self.gpx_names.claim(name));
        self.rides.push((staged, path.clone()));
        path
    }

    /// Puts a GPX at `path`, and returns that. The file there, whose hash is `old`, goes to the trash.
    pub fn supersede(&mut self, staged: Staged, path: &str, old: Hash) -> String {
        match self.rides.iter_mut().find(|(_, to)| to == path) {
            // The old one is of this batch, so it has not arrived yet.
            Some((waiting, _)) => *waiting = staged,
            None => {
                self.superseded.push((path.into(), old));
                self.rides.push((staged, path.to_owned()));
            }
        }
        path.to_owned()
    }

    /// Keeps a file under its own name, unless the folder has it already. `hash` is its content's.
    pub fn keep(&mut self, folder: &'static str, staged: Staged, name: &str, hash: Hash) -> Kept {
        let within = self.root.join(folder);
        let files = self.kept.entry(folder).or_insert_with(|| list(&within));
        let own_name = naming::safe_file_name(name);
        let (stem, extension) = naming::split_extension(&own_name);
        // Some devices give every file one name, so the second choice is all but certain to be free.
        let distinct = format!("{stem}-{}{extension}", catalog::id_from(hash));
        let (mut name, mut choices) = (own_name.clone(), 0);
        while let Some(held) = files.get(&naming::name_key(&name)) {
            if held.hash.or_else(|| content_hash(&within.join(&held.name))) == Some(hash) {
                return Kept { path: format!("{folder}/{}", held.name), is_new: false };
            }
            choices += 1;
            name = naming::variant(&distinct, choices);
        }
        let path = format!("{folder}/{name}");
        files.insert(naming::name_key(&name), KeptFile { name, hash: Some(hash) });
        self.keepsakes.push((staged, path.clone(), hash));
        Kept { path, is_new: true }
    }

    pub fn discard(&mut self) {
        self.keepsakes.clear();
        self.rides.clear();
        self.superseded.clear();
    }

    /// Syncs once, then renames, so that no name in the library ever leads to half a file. A ride
    /// arrives after its original. The caller admits the rides.
    pub fn apply(&mut self, staging: &Path, writer: &mut Writer) -> Result<()> {
        let keepsakes = self.keepsakes.iter().map(|(staged, ..)| staged);
        let staged = keepsakes.chain(self.rides.iter().map(|(staged, _)| staged));
        let staged: Vec<&Path> = staged.map(|staged| staged.0.as_path()).collect();
        if staged.is_empty() {
            return Ok(());
        }
        platform::sync_files(staging, &staged)
            .with_context(|| format!("cannot write to {}", staging.display()))?;

        let mut folders = BTreeSet::from([self.root.clone()]);
        let mut move_to = |from: &Path, path: &Path| {
            let to = self.root.join(path);
            folders.insert(disk::folder_of(&to).to_owned());
            disk::move_file(from, &to)
        };
        for (staged, path, hash) in self.keepsakes.drain(..) {
            move_to(&staged.0, path.as_ref())?;
            writer.record_move(None, path.as_ref(), hash);
        }
        let gone: Vec<PathBuf> = self.superseded.iter().map(|(path, _)| path.clone()).collect();
        writer.forget(&gone);
        for (old, hash) in self.superseded.drain(..) {
            let name =
                naming::safe_file_name(&old.file_name().unwrap_or_default().to_string_lossy());
            let in_trash = Path::new(layout::TRASH).join(self.trash_names.claim(&name));
            move_to(&self.root.join(&old), &in_trash)?;
            writer.record_move(Some(&old), &in_trash, hash);
        }
        for (staged, path) in self.rides.drain(..) {
            move_to(&staged.0, path.as_ref())?;
        }
        folders.iter().try_for_each(|folder| {
            platform::sync_folder(folder)
                .with_context(|| format!("cannot write to {}", folder.display()))
        })
    }
}

fn list(folder: &Path) -> HashMap<String, KeptFile> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.map(|name| (naming::name_key(&name), KeptFile { name, hash: None })).collect()
}

/// The hash of a file's gunzipped bytes or, if those are refused, of the file as it is.
pub fn content_hash(path: &Path) -> Option<Hash> {
    if !path.is_file() {
        return None;
    }
    match Content::load(&path.to_owned()) {
        Ok(content) => Some(content.hash),
        Err(_) => Hash::of_file(path).ok(),
    }
}
