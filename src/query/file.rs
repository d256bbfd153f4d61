//! Asking a query about one file, which need not be in a library.

use super::selection::warn_if_swapped;
use super::{Filter, Locator, Query};
use crate::format::{Reader, is_stdin};
use crate::geo::Bounds;
use crate::geo::zone::Zone;
use crate::library::{self, Config, Library, LooseRide, Record, layout};
use crate::model::ride::Ride;
use crate::model::sport::Sport;
use crate::sys::disk;
use crate::sys::hash::Hash;
use crate::sys::monitor::Monitor;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Whether a ride in the file matches, as `find` would have it.
///
/// Names mean what they do in the file's own library, else in the one at `usual_root`.
pub fn test(
    path: &Path,
    query: &Query,
    reader: &Reader,
    usual_root: Option<&Path>,
    monitor: &dyn Monitor,
) -> Result<bool> {
    let (rides, hash) = reader.read_path(path, monitor)?;
    let positions = rides.iter().flat_map(Ride::all_points).map(|point| point.position);
    let extent = Bounds::around(positions.filter(|position| position.is_fix()));
    let holder = library_holding(path, usual_root);
    let names_from = holder.as_deref().or(usual_root).unwrap_or(Path::new(""));
    let filter =
        query.resolve(&Locator::at(names_from.to_owned(), monitor).with_lone_ride(extent))?;
    let needs_catalog = !filter.asks_only_about_place();

    // Most files that a script asks about are far from the place, and need no measuring.
    if !needs_catalog && extent.is_some_and(|extent| filter.rules_out(&extent)) {
        warn_if_swapped(&filter, extent.into_iter(), monitor);
        return Ok(false);
    }
    let is_virtual = |ride: &Ride| ride.sport.as_ref().is_some_and(Sport::is_virtual);
    let root = holder.filter(|_| needs_catalog || rides.iter().any(is_virtual));
    if needs_catalog
        && let Some(root) = &root
        && let Some(matches) = test_in_library(root, hash, &filter, monitor)?
    {
        return Ok(matches);
    }

    let home_zone = if needs_catalog { home_zone(root.as_deref()) } else { Zone::UTC };
    for ride in rides {
        let mut loose = LooseRide::new(ride, hash);
        if needs_catalog {
            loose = loose.with_zone();
        }
        let ride = loose.record(home_zone);
        let matches =
            if root.is_some() { filter.matches(&ride) } else { filter.matches_loose(&ride) };
        if matches? {
            return Ok(true);
        }
    }
    warn_if_swapped(&filter, extent.into_iter(), monitor);
    Ok(false)
}

fn library_holding(path: &Path, usual_root: Option<&Path>) -> Option<PathBuf> {
    if is_stdin(path) {
        return None;
    }
    let folder = disk::resolve(disk::folder_of(path)).ok()?;
    let holds_it = |root: &&Path| folder.starts_with(root) && root.join(layout::CATALOG).exists();
    layout::enclosing_root(&folder).or_else(|| usual_root.filter(holds_it).map(Path::to_owned))
}

/// `None` if the library has no ride with these bytes, or made from them.
fn test_in_library(
    root: &Path,
    hash: Hash,
    filter: &Filter,
    monitor: &dyn Monitor,
) -> Result<Option<bool>> {
    let library = Library::open(root, monitor)?;
    let is_this = |ride: &Record| {
        ride.file.summary.hash == hash
            || ride.entries().any(|entry| entry.hash == hash || entry.sources.contains(&hash))
    };
    let mut rides = library.rides()?;
    rides.retain(is_this);
    if rides.is_empty() {
        return Ok(None);
    }
    Ok(Some(!filter.narrow(&library, rides)?.is_empty()))
}

fn home_zone(root: Option<&Path>) -> Zone {
    let saved = root.and_then(|root| Config::load(root).ok()?.timezone);
    saved.or_else(|| library::guess_home_zone(std::iter::empty())).unwrap_or(Zone::UTC)
}
