//! Working out what a view needs. Nothing here changes the disk.

use super::folders::folders;
use super::holdings::{self, Holdings};
use super::{View, manifest};
use crate::library::config::Link;
use crate::library::{Record, RideFile, Stamp, naming};
use crate::model::sport::Sport;
use crate::query::title;
use crate::sys::platform;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata};
use std::path::{Component, Path, PathBuf};

/// Entries are named by their paths within the view, with `/` between folders.
#[derive(Debug, Default)]
pub struct Plan {
    pub folder: PathBuf,
    pub link: Link,
    /// Entries whose bytes the library no longer has.
    pub rescue: Vec<String>,
    pub delete: Vec<String>,
    /// Each new entry, and the ride's absolute path.
    pub create: Vec<(String, PathBuf)>,
    /// The manifest afterwards.
    pub entries: Vec<String>,
    /// The entries that leave the manifest, on the disk or not.
    pub(super) dropped: Vec<String>,
    pub(super) manifest_is_current: bool,
}

impl Plan {
    pub fn changes_nothing(&self) -> bool {
        self.rescue.is_empty() && self.delete.is_empty() && self.create.is_empty()
    }
}

/// The plan that makes `view` hold just `rides`.
pub fn plan(view: &View, rides: &[Record], root: &Path, holdings: &Holdings) -> Result<Plan> {
    let manifest = manifest::read(&view.folder)?;
    let ours: HashSet<&str> =
        manifest.as_deref().map(manifest::entries).into_iter().flatten().collect();
    let mut plan = Plan { folder: view.folder.clone(), link: view.link, ..Plan::default() };
    let look = |entry: &str, ride: &RideFile| {
        let path = view.folder.join(entry);
        fs::symlink_metadata(&path)
            .ok()
            .map(|metadata| is_current(view.link, &path, &metadata, ride, root))
    };
    // Looking at the disk is most of a refresh, so each ride's usual names are looked at in parallel.
    let wanted = |ride| {
        Ok(entry_names(view, ride)?
            .into_iter()
            .map(|entry| (look(&entry, ride.file), entry, ride.file))
            .collect())
    };
    let wanted: Vec<Vec<_>> = rides.par_iter().map(wanted).collect::<Result<_>>()?;

    let mut chosen = HashSet::with_capacity(ours.len());
    let mut stale = Vec::new();
    // Rides that share a name each go on from the last one's number, and do not start again at 2.
    let mut last_numbers: HashMap<String, usize> = HashMap::new();
    for (first_look, usual, ride) in wanted.into_iter().flatten() {
        for number in last_numbers.get(&usual).map_or(1, |last| last + 1).. {
            let entry = naming::variant(&usual, number);
            let found = if number == 1 { first_look } else { look(&entry, ride) };
            let path = || view.folder.join(&entry);
            let is_strangers = || match found {
                Some(true) | None => false,
                Some(false) if ours.contains(entry.as_str()) => path().is_dir(),
                // A copy of this very ride is ours, from before the manifest was lost.
                Some(false) => !holdings::holds(&path(), ride.summary.hash),
            };
            if chosen.contains(&entry) || is_strangers() {
                continue;
            }
            if found == Some(false) {
                stale.push(entry.clone());
            }
            if found != Some(true) {
                plan.create.push((entry.clone(), root.join(&ride.found.path)));
            }
            chosen.insert(entry);
            if number > 1 {
                last_numbers.insert(usual, number);
            }
            break;
        }
    }
    plan.dropped = ours
        .iter()
        .filter(|entry| !chosen.contains(**entry))
        .map(|entry| (*entry).to_owned())
        .collect();
    plan.manifest_is_current =
        manifest.is_some() && plan.dropped.is_empty() && chosen.len() == ours.len();
    plan.entries = chosen.into_iter().collect();
    stale.extend(plan.dropped.iter().cloned());
    stale.sort();
    for entry in stale.into_iter().filter(|entry| !passes_through_a_link(&view.folder, entry)) {
        let path = view.folder.join(&entry);
        match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.is_file() && holdings.claim_if_last_copy(&path, &metadata) => {
                plan.rescue.push(entry)
            }
            Ok(metadata) if metadata.is_file() || metadata.is_symlink() => plan.delete.push(entry),
            _ => {}
        }
    }
    Ok(plan)
}

/// Where the ride belongs: `2019/2019-06-15_0832_107km_pode-hole-and-back.gpx`.
fn entry_names(view: &View, ride: &Record) -> Result<Vec<String>> {
    let path = &ride.file.found.path;
    let is_gzipped = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let unit = view.units.distance_unit();
    let name = format!(
        "{}_{}{}_{}.{}",
        naming::date_part(ride.local_start()),
        (ride.distance_m().unwrap_or(0.0) / unit.metres) as u32,
        unit.symbol,
        name_part(ride),
        if is_gzipped { "gpx.gz" } else { "gpx" },
    );
    view.keys.iter().rev().try_fold(vec![name], |inner, key| {
        let folders = folders(*key, ride, &view.bands)?;
        Ok(folders
            .iter()
            .flat_map(|folder| inner.iter().map(move |inner| [folder, "/", inner].concat()))
            .collect())
    })
}

/// The ride's name. With none, its file's name if it is undated, and otherwise its title.
fn name_part(ride: &Record) -> String {
    if let Some(slug) = ride.name().and_then(naming::slug) {
        return slug;
    }
    let file_name = ride.file.found.path.file_name().unwrap_or_default().to_string_lossy();
    let stem = naming::split_extension(&file_name).0.trim_start_matches("undated_");
    let stem = Some(stem).filter(|_| ride.start().is_none());
    naming::name_part([stem, Some(&title(ride)), ride.sport().map(Sport::as_str)])
}

fn is_current(link: Link, path: &Path, metadata: &Metadata, ride: &RideFile, root: &Path) -> bool {
    let target = root.join(&ride.found.path);
    let is_linked =
        || metadata.is_file() && platform::is_same_file(path, metadata, &target, ride.found.id);
    match link {
        Link::Hard => is_linked(),
        Link::Symlink => {
            fs::read_link(path).is_ok_and(|text| text == symlink_text(path, &target, root))
        }
        Link::Copy => {
            let (own, rides) = (Stamp::of(metadata), ride.found.stamp);
            let is_same =
                || own.modified_ns == rides.modified_ns || holdings::holds(path, ride.summary.hash);
            metadata.is_file() && !is_linked() && own.size == rides.size && is_same()
        }
    }
}

/// Relative within the library, so that the link survives the library's being moved.
pub(super) fn symlink_text(link: &Path, target: &Path, root: &Path) -> PathBuf {
    match link.strip_prefix(root).ok().zip(target.strip_prefix(root).ok()) {
        Some((link, target)) => link
            .components()
            .skip(1)
            .map(|_| Component::ParentDir)
            .chain(target.components())
            .collect(),
        None => target.to_owned(),
    }
}

/// A folder swapped for a link leads to files that are not the view's.
pub(super) fn passes_through_a_link(folder: &Path, entry: &str) -> bool {
    entry.match_indices('/').any(|(slash, _)| folder.join(&entry[..slash]).is_symlink())
}
