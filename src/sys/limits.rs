//! How much any input may ask of us. Each is well above real use; `docs/formats.md` lists them.

use std::time::Duration;

const MB: u64 = 1_000_000;

/// One file, after decompression.
pub const FILE_BYTES: u64 = 1000 * MB;
/// FIT files, logger dumps and `activities.csv` are held in memory whole.
pub const WHOLE_FILE_BYTES: u64 = 100 * MB;
pub const POINTS: usize = 2_500_000;
/// Segments, routes, laps and waypoints in one file.
pub const PARTS: usize = 200_000;
pub const ACTIVITIES: usize = 2000;
/// All the waypoints' names in one file.
pub const TEXT_BYTES: usize = 32 * MB as usize;

/// Real files shrink 10 to 100 times. Past [`EXPANSION_GRACE_BYTES`], more than this is a bomb.
pub const EXPANSION: u64 = 250;
const EXPANSION_GRACE_BYTES: u64 = 64 * MB;

pub const XML_DEPTH: usize = 100;
/// One tag, comment or run of text.
pub const XML_TOKEN_BYTES: usize = 16 * MB as usize;

/// Zips within zips, counting the outermost.
pub const ZIP_DEPTH: usize = 4;
/// Entries in an archive, with those of the archives inside it.
pub const ZIP_ENTRIES: usize = 250_000;

pub const GPSBABEL_TIME: Duration = Duration::from_secs(120);

pub fn most_inflated(stored_bytes: u64) -> u64 {
    stored_bytes.saturating_mul(EXPANSION).max(EXPANSION_GRACE_BYTES)
}

pub fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes / MB)
}
