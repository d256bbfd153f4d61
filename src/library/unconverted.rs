//! The files in `originals/` that gave no ride. Every import tries them again.

use super::catalog::ExportRow;
use crate::library::jsonl::{self, Version};
use crate::library::layout;
use crate::sys::disk;
use crate::sys::hash::Hash;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unconverted {
    pub format: Version,
    pub source: Hash,
    /// Within the library.
    pub path: String,
    pub cause: String,
    /// The export's rows, which wait for the ride.
    pub rows: Vec<PendingRow>,
}

/// An export's row that has not yet been given to a ride.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PendingRow {
    pub fields: ExportRow,
    /// False for a word in a language that we do not know, which the file's sport then beats.
    pub sport_is_understood: bool,
    /// True if the start is the time on the rider's clock, written as if it were UTC.
    #[serde(skip)]
    pub start_is_local: bool,
}

impl PendingRow {
    pub fn new(fields: ExportRow) -> Self {
        Self { fields, sport_is_understood: true, start_is_local: false }
    }
}

impl Unconverted {
    /// Those whose files are still there. Deleting one is how a rider gives up on it.
    pub fn load(root: &Path) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = jsonl::load(&root.join(layout::UNCONVERTED))?;
        all.retain(|file| {
            disk::stays_inside(Path::new(&file.path)) && root.join(&file.path).is_file()
        });
        Ok(all)
    }

    pub fn save(root: &Path, all: &[Self]) -> Result<()> {
        let path = root.join(layout::UNCONVERTED);
        if all.is_empty() { Ok(disk::remove_if_present(&path)?) } else { jsonl::save(&path, all) }
    }
}
