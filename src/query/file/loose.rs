//! Judging a file by its own points, with no library open.

use crate::format::Reader;
use crate::geo::Bounds;
use crate::geo::zone::Zone;
use crate::library::catalog::Entry;
use crate::library::{LooseRide, Record, layout};
use crate::model::ride::Ride;
use crate::model::sport::Sport;
use crate::query::{Filter, Locator};
use crate::sys::hash::Hash;
use crate::sys::monitor::Monitor;
use anyhow::Result;
use memchr::{memchr, memmem, memrchr};
use std::path::Path;

/// Two recordings of one ride start within this of each other, even with a clock in the wrong zone.
const TWINS_APART_S: f64 = 24.0 * 3600.0;

pub struct LooseFile {
    rides: Vec<Ride>,
    hash: Hash,
    /// Of every fix, before the track is cleaned.
    pub extent: Option<Bounds>,
}

impl LooseFile {
    pub fn read(path: &Path, reader: &Reader, monitor: &dyn Monitor) -> Result<Self> {
        let (rides, hash) = reader.read_path(path, monitor)?;
        let extent = Ride::extent_of(&rides);
        Ok(Self { rides, hash, extent })
    }
}

pub struct LooseAnswer {
    pub matches: bool,
    /// True if the library that holds the file may know something that changes the answer.
    pub library_may_differ: bool,
    pub extent: Option<Bounds>,
}

pub struct LooseTest<'a> {
    filter: &'a Filter,
    /// The library that the files lie in.
    holder: Option<&'a Path>,
    /// `None` if the filter asks only about place, and so needs no zone.
    home_zone: Option<Zone>,
}

impl<'a> LooseTest<'a> {
    pub fn new(filter: &'a Filter, locator: &Locator, holder: Option<&'a Path>) -> Self {
        let home_zone = (!filter.asks_only_about_place()).then(|| locator.home_zone());
        Self { filter, holder, home_zone }
    }

    pub fn judge(&self, file: LooseFile) -> Result<LooseAnswer> {
        let LooseFile { rides, hash, extent } = file;
        let mut answer = LooseAnswer { matches: false, library_may_differ: false, extent };
        // Most files that a script asks about are far from the place, and need no measuring.
        if extent.is_some_and(|extent| self.filter.rules_out(&extent)) {
            return Ok(answer);
        }
        for ride in rides {
            let mut loose = if self.filter.reads_points() {
                LooseRide::new(ride, hash)
            } else {
                LooseRide::without_points(ride, hash)
            };
            if self.home_zone.is_some() {
                loose = loose.with_zone();
            }
            let ride = loose.record(self.home_zone.unwrap_or(Zone::UTC));
            // Outside a library there is no real riding to keep a virtual ride apart from.
            let is_real = self.holder.is_none() || !ride.is_virtual();
            let matches = self.filter.passes(&ride, is_real)?;
            answer.matches |= matches;
            if let Some(root) = self.holder {
                answer.library_may_differ |= self.library_may_differ(root, &ride, matches)?;
            }
        }
        Ok(answer)
    }

    fn library_may_differ(&self, root: &Path, ride: &Record, matches: bool) -> Result<bool> {
        if self.home_zone.is_some() {
            // A ride with no real position is dated in the zone where most of the others are.
            return Ok(ride.is_virtual() || !ride.has_positions());
        }
        let depends_on_being_real = self.filter.passes(ride, ride.is_virtual())? != matches;
        Ok(depends_on_being_real && catalog_may_overrule(root, ride))
    }
}

/// Whether the catalog may say that this ride is virtual though its file does not, or the reverse.
///
/// It parses only the few lines that could, which is far quicker than opening the library.
fn catalog_may_overrule(root: &Path, ride: &Record) -> bool {
    let catalog = match std::fs::read(root.join(layout::CATALOG)) {
        Ok(catalog) => catalog,
        Err(error) => return error.kind() != std::io::ErrorKind::NotFound,
    };
    // Only the rider's edit can make a virtual ride real.
    let signs: &[&str] =
        if ride.is_virtual() { &["\"edits\""] } else { &["\"virtual-", "\"indoor\":true"] };
    let mut found = signs.iter().flat_map(|sign| memmem::find_iter(&catalog, sign));
    found.any(|at| {
        let start = memrchr(b'\n', &catalog[..at]).map_or(0, |newline| newline + 1);
        let end = memchr(b'\n', &catalog[at..]).map_or(catalog.len(), |length| at + length);
        match serde_json::from_slice(&catalog[start..end]) {
            Ok(entry) => speaks_of_sport(&entry) && may_be_of(&entry, ride),
            Err(_) => true,
        }
    })
}

fn speaks_of_sport(entry: &Entry) -> bool {
    let mut exported = entry.rows().iter().filter_map(|row| row.sport.as_ref());
    entry.edits.as_ref().is_some_and(|edits| edits.sport.is_some())
        || entry.device.indoor
        || exported.any(Sport::is_virtual)
}

/// Whether the entry may be this ride's, or that of another recording of it.
fn may_be_of(entry: &Entry, ride: &Record) -> bool {
    let hash = ride.file.summary.hash;
    if entry.hash == hash || entry.edited_hash == Some(hash) || entry.sources.contains(&hash) {
        return true;
    }
    match (entry.start, ride.figures().start) {
        (Some(theirs), Some(ours)) => theirs.seconds_since(ours).abs() <= TWINS_APART_S,
        (theirs, ours) => theirs == ours,
    }
}
