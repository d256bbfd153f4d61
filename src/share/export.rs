//! Exporting many rides: where the copies may go, and what became of each ride.

use super::Sharing;
use super::bundle::{GpxCopy, is_earlier_zip, other_rides_in, write_folder, write_zip};
use crate::library::{Library, Record, layout};
use crate::sys::disk;
use crate::sys::monitor::Monitor;
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Each copy waits in memory as text until it is written.
const COPIES_AT_ONCE: usize = 16;

/// A folder or a zip that copies may be written to.
pub struct ExportTarget {
    path: PathBuf,
    is_zip: bool,
    library_root: PathBuf,
}

/// How many rides met each end.
#[derive(Default)]
pub struct ExportCounts {
    pub written: usize,
    pub without_positions: usize,
    pub wholly_hidden: usize,
    pub unreadable: usize,
    /// GPX files in the folder that this export did not write.
    pub other_files: usize,
}

impl ExportTarget {
    /// Refuses a path where the copies would count as rides, or would replace something precious.
    pub fn new(path: &Path, library: &Library) -> Result<Self> {
        let (shown, resolved) = (path.display(), disk::resolve(path)?);
        let has_extension =
            |wanted| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
        let is_zip = has_extension("zip") && !path.is_dir();
        layout::refuse_to_overwrite(path, library.root())?;
        if is_zip {
            ensure!(
                !resolved.starts_with(library.root().join(layout::ORIGINALS)),
                "{shown} is among the library's originals: write the zip somewhere else"
            );
            ensure!(
                !path.is_file() || is_earlier_zip(path),
                "{shown} exists, and is not an earlier export: choose another name, or delete it first"
            );
        } else {
            let is_meant_as_a_file = path.exists() || has_extension("gpx") || path == "-";
            ensure!(
                path.is_dir() || !is_meant_as_a_file,
                "-o {shown}: give a folder, or a file ending in .zip"
            );
            layout::refuse_to_add_rides(path, library.root())?;
        }
        Ok(Self { path: path.to_owned(), is_zip, library_root: library.root().to_owned() })
    }

    /// Writes a copy of each ride. One that cannot be read is reported, and the rest go on.
    pub fn export(
        &self,
        rides: &[Record],
        sharing: &Sharing,
        monitor: &dyn Monitor,
    ) -> Result<ExportCounts> {
        let placed: Vec<&Record> = rides.iter().filter(|ride| ride.has_positions()).collect();
        let mut counts =
            ExportCounts { without_positions: rides.len() - placed.len(), ..Default::default() };
        let copy_some = |rides: &[&Record]| {
            rides.par_iter().map(|ride| GpxCopy::of(ride, sharing)).collect::<Vec<_>>()
        };
        monitor.begin("exporting", placed.len());
        let copies = placed.chunks(COPIES_AT_ONCE).flat_map(copy_some).filter_map(|copy| {
            monitor.step();
            match copy {
                Ok(Some(copy)) => return Some(copy),
                Ok(None) => counts.wholly_hidden += 1,
                Err(error) => {
                    monitor.error(&format!("{error:#}"));
                    counts.unreadable += 1;
                }
            }
            None
        });
        let names = self.write(copies);
        monitor.end();
        let names = names?;
        counts.written = names.len();
        counts.other_files = other_rides_in(&self.path, &names);
        Ok(counts)
    }

    /// Returns the names that it wrote. With no copies, it makes no folder and no zip.
    fn write(&self, copies: impl Iterator<Item = GpxCopy>) -> Result<HashSet<String>> {
        let mut copies = copies.peekable();
        match copies.peek() {
            None => Ok(HashSet::new()),
            Some(_) if self.is_zip => write_zip(&self.path, copies),
            Some(_) => write_folder(&self.path, copies, &self.library_root),
        }
    }
}
