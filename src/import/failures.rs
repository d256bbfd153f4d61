//! The files that gave no ride, which wait in `originals/` for a later import to try again.

use super::member::Member;
use super::storage::Storage;
use crate::library::jsonl::Version;
use crate::library::{PendingRow, Unconverted};
use crate::sys::hash::Hash;
use anyhow::Result;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub struct WaitingList {
    root: PathBuf,
    files: Vec<Unconverted>,
    /// The list as it is on the disk.
    saved: Vec<Unconverted>,
    /// The sources that were waiting before this import.
    earlier: HashSet<Hash>,
    /// The sources that have failed in this import.
    failed_now: HashSet<Hash>,
}

impl WaitingList {
    pub fn load(root: &Path) -> Result<Self> {
        let files = Unconverted::load(root)?;
        Ok(Self {
            root: root.to_owned(),
            earlier: files.iter().map(|file| file.source).collect(),
            saved: files.clone(),
            files,
            failed_now: HashSet::new(),
        })
    }

    pub fn save(&mut self) -> Result<()> {
        if self.files != self.saved {
            Unconverted::save(&self.root, &self.files)?;
            self.saved.clone_from(&self.files);
        }
        Ok(())
    }

    pub fn has(&self, source: Hash) -> bool {
        self.files.iter().any(|file| file.source == source)
    }

    pub fn failed_before(&self, source: Hash) -> bool {
        self.earlier.contains(&source)
    }

    /// Adds a file whose copy is at `path` within the library.
    pub fn add(&mut self, source: Hash, path: String) {
        let (cause, rows) = (String::new(), Vec::new());
        self.files.push(Unconverted { format: Version::CURRENT, source, path, cause, rows });
    }

    /// Notes why a source failed, and holds its rows for it. Returns its copy's path, if it has one.
    pub fn note_failure(
        &mut self,
        source: Hash,
        cause: &str,
        rows: &[PendingRow],
    ) -> Option<String> {
        self.failed_now.insert(source);
        let file = self.files.iter_mut().find(|file| file.source == source)?;
        cause.clone_into(&mut file.cause);
        let is_replaced = |held: &PendingRow| {
            rows.iter().any(|row| row.fields.activity() == held.fields.activity())
        };
        file.rows.retain(|held| !is_replaced(held));
        file.rows.extend_from_slice(rows);
        Some(file.path.clone())
    }

    /// Takes a source that has now been read off the list. Returns the rows that waited for it.
    pub fn release(&mut self, source: Hash) -> Vec<PendingRow> {
        self.files.extract_if(.., |file| file.source == source).flat_map(|file| file.rows).collect()
    }

    /// The waiting files that this import has not tried yet.
    pub fn untried(&self) -> Vec<Member> {
        let member = |file: &Unconverted| {
            let path = self.root.join(&file.path);
            let label = path.to_string_lossy().into_owned();
            let member = Member::ride(file.path.clone(), label, Storage::File(path));
            Member { rows: file.rows.clone(), ..member }
        };
        self.files
            .iter()
            .filter(|file| !self.failed_now.contains(&file.source))
            .map(member)
            .collect()
    }
}
