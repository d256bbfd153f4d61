//! Finding the GPX files in a library, and how each stands on the disk.

use super::layout;
use crate::sys::platform::{self, FileId};
use serde::{Deserialize, Serialize};
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use walkdir::cursor::Cursor;

/// What changes when a file does. Not ctime, which every new hard link changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    pub modified_ns: i64,
    pub inode: u64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        Self::new(metadata.len(), metadata.modified(), platform::file_id(metadata))
    }

    fn new(size: u64, modified: io::Result<SystemTime>, (_, inode): FileId) -> Self {
        Self { size, modified_ns: modified.map_or(0, nanoseconds), inode }
    }

    /// Whether a write from now on must change the stamp. Within the same tick of the file
    /// system's clock it might not, so what is read then is not trusted later (git's rule).
    pub fn is_settled(&self) -> bool {
        let whole_seconds = self.modified_ns % 1_000_000_000 == 0;
        let tick_ns = if whole_seconds { 2_000_000_000 } else { 20_000_000 };
        nanoseconds(SystemTime::now()).abs_diff(self.modified_ns) > tick_ns
    }
}

fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or_else(
        |before| -(before.duration().as_secs() as i64),
        |since| since.as_nanos() as i64,
    )
}

#[derive(Clone, Debug, Default)]
pub struct Found {
    /// Within the library.
    pub path: PathBuf,
    pub stamp: Stamp,
    pub id: FileId,
}

impl Found {
    pub fn new(path: PathBuf, metadata: &Metadata) -> Self {
        Self { path, stamp: Stamp::of(metadata), id: platform::file_id(metadata) }
    }
}

#[derive(Clone, Debug)]
pub struct Unreadable {
    pub path: PathBuf,
    pub cause: String,
}

/// The GPX files under `root`, and the folders that could not be listed.
pub fn walk(root: &Path, view_folders: &[PathBuf]) -> (Vec<Found>, Vec<Unreadable>) {
    let (mut found, mut unreadable) = (Vec::new(), Vec::new());
    let within = |path: &Path| crate::sys::disk::below(root, path).unwrap_or(path).to_owned();
    // No other link to a folder is followed: it could lead anywhere, or round in a loop.
    let linked_gpx = Some(root.join(layout::GPX)).filter(|gpx| gpx.is_symlink());
    for top in [root].into_iter().chain(linked_gpx.as_deref()) {
        let mut cursor = Cursor::builder().min_depth(1).build(top);
        while let Some(step) = cursor.next() {
            match step {
                Ok(step)
                    if layout::is_hidden(step.dir_entry().file_name())
                        || step.dir_entry().file_type().is_dir() =>
                {
                    let entry = step.dir_entry();
                    if entry.file_type().is_dir() && is_passed_over(entry.path(), view_folders) {
                        cursor.skip_current_dir();
                    }
                }
                Ok(step) => {
                    // By way of the open folder, which spares the system a walk down the path.
                    let (entry, name) = (step.dir_entry(), step.dir_entry().file_name());
                    let folder = step.parent().filter(|_| is_gpx_name(name.as_encoded_bytes()));
                    let metadata = folder.and_then(|folder| folder.metadata(name).ok());
                    found.extend(metadata.filter(walkdir::Metadata::is_file).map(|metadata| {
                        let id = platform::walked_file_id(&metadata);
                        Found {
                            path: within(entry.path()),
                            stamp: Stamp::new(metadata.len(), metadata.modified(), id),
                            id,
                        }
                    }));
                }
                Err(error) => {
                    let cause =
                        error.io_error().filter(|cause| cause.kind() != io::ErrorKind::NotFound);
                    let path = within(error.path().unwrap_or(top));
                    unreadable
                        .extend(cause.map(|cause| Unreadable { path, cause: cause.to_string() }));
                }
            }
        }
    }
    (found, unreadable)
}

fn is_passed_over(folder: &Path, view_folders: &[PathBuf]) -> bool {
    folder.file_name().is_some_and(layout::is_hidden)
        || layout::holds_no_rides(folder)
        || view_folders.iter().any(|view| view == folder)
}

fn is_gpx_name(name: &[u8]) -> bool {
    let ends_with = |end: &[u8]| {
        name.len() > end.len() && name[name.len() - end.len()..].eq_ignore_ascii_case(end)
    };
    ends_with(b".gpx") || ends_with(b".gpx.gz")
}
