//! A change while it is being written, so that a kill or a full disk never leaves half of one.
//!
//! This record is saved first. The files are then moved, and last the catalog is replaced, or the
//! settings if only they change. The change has happened if that last file differs from before.

use super::{Change, Journal, Move, check_paths};
use crate::format::Content;
use crate::library::layout;
use crate::sys::hash::Hash;
use crate::sys::{disk, platform};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
pub struct Pending {
    /// Of the change in the journal.
    number: u64,
    purpose: Purpose,
    /// The moves that are about to be made.
    moves: Vec<Move>,
    changes_the_catalog: bool,
    /// The hash that the last file had, if it was there.
    last_file_before: Option<Hash>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Record(Change),
    Undo,
}

impl Pending {
    pub fn begin(
        root: &Path,
        number: u64,
        purpose: Purpose,
        moves: Vec<Move>,
        changes_the_catalog: bool,
    ) -> Result<Self> {
        let mut pending =
            Self { number, purpose, moves, changes_the_catalog, last_file_before: None };
        pending.last_file_before = pending.hash_of_last_file(root)?;
        disk::create_folder(&root.join(layout::JOURNAL))?;
        disk::replace(&path(root), |out| Ok(serde_json::to_writer(out, &pending)?))?;
        Ok(pending)
    }

    pub fn exists(root: &Path) -> bool {
        path(root).exists()
    }

    /// Brings the journal into line with a change that has been written.
    pub fn finish(self, root: &Path) -> Result<()> {
        let journal = Journal::of(root);
        match &self.purpose {
            Purpose::Record(change) => journal.write(self.number, change)?,
            Purpose::Undo => journal.forget(self.number)?,
        }
        Ok(fs::remove_file(path(root))?)
    }

    /// Finishes or takes back what a killed command left. Returns whether it was taken back.
    pub fn recover(root: &Path) -> Result<bool> {
        let path = path(root);
        let _ = fs::remove_file(disk::draft_of(&path));
        let Some(bytes) = disk::read_if_present(&path)? else { return Ok(false) };
        let read = || {
            let pending: Self = serde_json::from_slice(&bytes)?;
            check_paths(&pending.moves)?;
            anyhow::Ok(pending)
        };
        let advice =
            || format!("cannot read {}: delete it, and run `rides doctor`", path.display());
        read().with_context(advice)?.conclude(root)
    }

    /// Finishes a change that got as far as its last file, and takes back one that did not.
    pub fn conclude(self, root: &Path) -> Result<bool> {
        if self.hash_of_last_file(root)? != self.last_file_before {
            return self.finish(root).map(|()| false);
        }
        for (made, moved) in self.moves.iter().enumerate().rev() {
            // Until an earlier move has cleared the way, the file at `to` is not this move's.
            let is_blocked = |earlier: &Move| {
                earlier.from.as_ref() == Some(&moved.to) && !disk::is_taken(&root.join(&earlier.to))
            };
            if moved.from.is_some() || !self.moves[..made].iter().any(is_blocked) {
                move_back(root, moved)?;
            }
        }
        fs::remove_file(path(root))?;
        Ok(true)
    }

    fn hash_of_last_file(&self, root: &Path) -> Result<Option<Hash>> {
        let name = if self.changes_the_catalog { layout::CATALOG } else { layout::CONFIG };
        Ok(disk::read_if_present(&root.join(name))?.map(|bytes| Hash::of(&bytes)))
    }
}

fn path(root: &Path) -> PathBuf {
    root.join(layout::JOURNAL).join("pending.json")
}

/// It does nothing if the move was never made, so it can be repeated after another kill.
fn move_back(root: &Path, moved: &Move) -> Result<()> {
    let to = root.join(&moved.to);
    let _ = fs::remove_file(disk::draft_of(&to));
    let Some(from) = &moved.from else {
        if Content::load(&to).is_ok_and(|content| Some(content.hash) == moved.hash) {
            fs::remove_file(&to).with_context(|| format!("cannot remove {}", to.display()))?;
        }
        return Ok(());
    };
    let from = root.join(from);
    if disk::is_taken(&to) && !disk::is_taken(&from) {
        disk::move_file(&to, &from)?;
        platform::sync_folder(disk::folder_of(&from))?;
    }
    Ok(())
}
