//! Writers take turns. The system lets go of the lock however its holder ends.

use crate::library::layout;
use crate::sys::monitor::Monitor;
use crate::sys::{disk, platform};
use anyhow::{Context, Result};
use std::fs::{self, File, TryLockError};
use std::path::Path;

pub struct Lock(#[expect(dead_code, reason = "held until dropped")] File);

impl Lock {
    /// Waits for any other writer, then clears away what a killed one left.
    pub fn wait_for(root: &Path, monitor: &dyn Monitor) -> Result<Self> {
        let file = open(root)?;
        let locked = match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                monitor.note("waiting for another rides command to finish with the library");
                file.lock()
            }
            result => result.map_err(Into::into),
        };
        match locked {
            Err(error) if platform::is_unsupported(&error) => monitor.warn(&format!(
                "this disk cannot lock files ({error}): run one rides command at a time on {}",
                monitor.shown(root).display()
            )),
            locked => locked
                .with_context(|| format!("cannot lock {}", root.join(layout::LOCK).display()))?,
        }
        let _ = fs::remove_dir_all(root.join(layout::STAGING));
        for name in [layout::CONFIG, layout::CATALOG] {
            let _ = fs::remove_file(disk::draft_of(&root.join(name)));
        }
        Ok(Self(file))
    }

    /// Fails as taking the lock would on a read-only disk, and leaves nothing in a plain folder.
    pub fn probe(root: &Path) -> Result<()> {
        if layout::has_our_files(root) { open(root).map(drop) } else { Ok(()) }
    }

    /// `None` if the library is busy or read-only, or a plain folder in which nothing may be left.
    pub fn if_free(root: &Path) -> Option<Self> {
        if !layout::has_our_files(root) {
            return None;
        }
        let file = open(root).ok()?;
        file.try_lock().ok().map(|()| Self(file))
    }
}

fn open(root: &Path) -> Result<File> {
    let opened = fs::create_dir_all(root.join(layout::STATE)).and_then(|()| {
        File::options().append(true).read(true).create(true).open(root.join(layout::LOCK))
    });
    opened.with_context(|| format!("cannot write to the library at {}", root.display()))
}
