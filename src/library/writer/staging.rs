//! Files written out of sight, to be moved into the library once they are safely on the disk.

use crate::library::layout;
use crate::sys::{disk, platform};
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct Staging {
    folder: PathBuf,
    files: AtomicUsize,
    will_be_synced: bool,
}

impl Staging {
    pub fn in_library(root: &Path) -> Result<Self> {
        let folder = root.join(layout::STAGING);
        disk::create_folder(&folder)?;
        Ok(Self { folder, files: AtomicUsize::new(0), will_be_synced: true })
    }

    /// For files that are only copied or looked at, in the system's temporary folder.
    pub fn temporary() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("rides-").tempdir()?.keep();
        Ok(Self { folder, files: AtomicUsize::new(0), will_be_synced: false })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn write(&self, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<Staged> {
        let staged =
            Staged(self.folder.join(self.files.fetch_add(1, Ordering::Relaxed).to_string()));
        let written = File::create_new(&staged.0)
            .map_err(Into::into)
            .and_then(|mut file| fill(&mut file).map(|()| file));
        let file = written.with_context(|| format!("cannot write to {}", self.folder.display()))?;
        if self.will_be_synced {
            platform::start_writing_out(&file);
        }
        Ok(staged)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // If this fails, the next writer clears it.
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// Deleted when dropped, unless it has been moved away.
pub struct Staged(pub PathBuf);

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
