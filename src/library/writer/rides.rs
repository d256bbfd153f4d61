//! Adding, replacing, removing and restoring rides within a transaction. No file is ever deleted.

use super::Writer;
use super::moves::MovedFrom;
use crate::format::Source;
use crate::library::catalog::{Entry, Removed, mint_id};
use crate::library::identity::note_file;
use crate::library::{RideFile, catalog_path, layout};
use crate::sys::disk;
use crate::sys::hash::Hash;
use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// From and to, within the library.
pub type Moved = (PathBuf, PathBuf);

impl Writer<'_> {
    /// Adds a ride in `gpx/`, under `name` or the first free name like it. Returns its new entry.
    pub fn add_ride(&mut self, gpx: Vec<u8>, name: &str) -> Result<&mut Entry> {
        self.entries();
        let file = self.read_new(&gpx, None)?;
        let (hash, catalog) = (file.summary.hash, &self.library.catalog);
        let id = mint_id(hash, 0, |id| catalog.iter().any(|entry| entry.id == id));
        let path = self.moves.free_path(self.library.root(), layout::GPX.as_ref(), name.as_ref());
        self.library.catalog.push(Entry { id, hash, ..Entry::default() });
        Ok(self.place(self.library.catalog.len() - 1, gpx, file, path))
    }

    /// Gives a ride another GPX, and keeps the old one in `originals/replaced/`. The ride then
    /// counts as edited, and no import replaces it. Its old GPX may be missing or unreadable.
    pub fn replace_ride(&mut self, id: &str, gpx: Vec<u8>) -> Result<&mut Entry> {
        let index = self.entries().iter().position(|entry| entry.id == id);
        let index = index.with_context(|| format!("there is no ride {id}"))?;
        let entry = &self.library.catalog[index];
        let (old_hash, mut path) = (entry.present_hash(), entry.path.clone());
        let file = self.read_new(&gpx, Some(old_hash))?;

        let set_aside = self.set_aside(&[index], layout::REPLACED);
        let is_gzipped = path.to_ascii_lowercase().ends_with(".gpx.gz");
        if is_gzipped {
            path.truncate(path.len() - ".gz".len());
        }
        let path = usable_path(&path);
        let vacated = set_aside.iter().any(|(_, (from, _))| *from == path);
        let path = self.moves.same_or_free_path(self.library.root(), &path, vacated);
        let entry = self.place(index, gpx, file, path);
        entry.mended = true;
        // An import that meets the old bytes then knows them for this ride.
        if !entry.sources.contains(&old_hash) {
            entry.sources.push(old_hash);
        }
        Ok(entry)
    }

    /// Moves rides to the trash, with every copy of their bytes. One whose file has gone is only
    /// marked as removed.
    pub fn remove_rides(&mut self, ids: &[impl AsRef<str>]) -> Result<Vec<Moved>> {
        let indices = self.indices_of(ids)?;
        let moves = self.set_aside(&indices, layout::TRASH);
        for (index, (from, to)) in &moves {
            let entry = &mut self.library.catalog[*index];
            if entry.path == catalog_path(from) {
                entry.removed = Some(Removed::ToTrash(catalog_path(to)));
            }
        }
        for index in indices {
            self.library.catalog[index].removed.get_or_insert(Removed::WithoutFile);
        }
        Ok(moves.into_iter().map(|(_, moved)| moved).collect())
    }

    /// Moves removed rides from the trash back to where they were, or to a free name there.
    pub fn restore_rides(&mut self, ids: &[impl AsRef<str>]) -> Result<Vec<Moved>> {
        let indices = self.indices_of(ids)?;
        let (root, catalog) = (self.library.root().to_owned(), &self.library.catalog);
        let read = |index: &usize| {
            let entry = &catalog[*index];
            let from =
                entry.place_in_trash().with_context(|| format!("{} was not removed", entry.id))?;
            let path = root.join(from);
            let file =
                RideFile::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            Ok((*index, from.to_owned(), file))
        };
        let files: Vec<_> = indices.par_iter().map(read).collect::<Result<_>>()?;
        let mut moves = Vec::new();
        for (index, from, mut file) in files {
            let entry = &mut self.library.catalog[index];
            let to = self.moves.same_or_free_path(&root, &usable_path(&entry.path), false);
            file.found.path.clone_from(&to);
            note_file(entry, &file);
            self.moves.plan(MovedFrom::Library(from.clone()), to.clone(), Some(file.summary.hash));
            self.moves.arrive(&mut self.library, file, &to);
            moves.push((from, to));
        }
        Ok(moves)
    }

    fn indices_of(&mut self, ids: &[impl AsRef<str>]) -> Result<Vec<usize>> {
        let by_id: HashMap<&str, usize> =
            self.entries().iter().map(|entry| entry.id.as_str()).zip(0..).collect();
        let index =
            |id: &str| by_id.get(id).copied().with_context(|| format!("there is no ride {id}"));
        ids.iter().map(|id| index(id.as_ref())).collect()
    }

    /// The same bytes twice are one ride, so a GPX that another ride has is refused.
    fn read_new(&self, gpx: &dyn Source, replaced: Option<Hash>) -> Result<RideFile> {
        let file = RideFile::read(gpx).context("cannot read the new GPX")?;
        let hash = file.summary.hash;
        match self.library.files.iter().find(|held| held.summary.hash == hash) {
            Some(held) if replaced != Some(hash) => {
                bail!("the library already has this very ride, in {}", held.found.path.display())
            }
            _ => Ok(file),
        }
    }

    fn place(
        &mut self,
        index: usize,
        gpx: Vec<u8>,
        mut file: RideFile,
        path: PathBuf,
    ) -> &mut Entry {
        file.found.path.clone_from(&path);
        note_file(&mut self.library.catalog[index], &file);
        self.moves.plan(MovedFrom::New(gpx), path.clone(), Some(file.summary.hash));
        self.moves.arrive(&mut self.library, file, &path);
        &mut self.library.catalog[index]
    }

    /// Plans to move every file of these entries to `folder`. Returns each move with its entry.
    fn set_aside(&mut self, indices: &[usize], folder: &str) -> Vec<(usize, Moved)> {
        let library = &self.library;
        let unreadable: HashSet<&Path> =
            library.unreadable.iter().map(|file| file.path.as_path()).collect();
        let (mut by_hash, mut files) = (HashMap::new(), Vec::new());
        for (index, entry) in indices.iter().map(|index| (*index, &library.catalog[*index])) {
            if entry.removed.is_some() {
                continue;
            }
            if unreadable.contains(Path::new(&entry.path)) {
                files.push((PathBuf::from(&entry.path), index, None));
            }
            by_hash.insert(entry.present_hash(), index);
        }
        // An entry whose file has gone may share its last hash with another ride's file.
        for pairing in library.pairings() {
            let hash = library.files[pairing.file].summary.hash;
            if by_hash.get(&hash).copied() != pairing.entry {
                by_hash.remove(&hash);
            }
        }
        for RideFile { found, summary, .. } in &library.files {
            if let Some(index) = by_hash.get(&summary.hash) {
                files.push((found.path.clone(), *index, Some(summary.hash)));
            }
        }
        files.sort();

        let mut moves = Vec::new();
        for (from, index, hash) in files {
            let to = self.moves.free_path(self.library.root(), folder.as_ref(), &from);
            self.moves.plan(MovedFrom::Library(from.clone()), to.clone(), hash);
            moves.push((index, (from, to)));
        }
        self.moves.depart(&mut self.library);
        moves
    }
}

/// The path that an entry gives, unless a hand has changed it to one where no ride can lie.
fn usable_path(path: &str) -> PathBuf {
    let path = Path::new(path);
    if disk::stays_inside(path) && !layout::is_set_aside(path) {
        return path.to_owned();
    }
    Path::new(layout::GPX).join(path.file_name().unwrap_or("ride.gpx".as_ref()))
}
