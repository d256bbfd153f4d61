//! From formats 1 and 2 to format 3. A library is migrated by the first change to it, never by a
//! query. A migration only adds facts, so the journal's older changes can still be undone.

use super::jsonl::{self, Version};
use super::{Entry, ExportRow, Footprint, mint_id};
use crate::format::{Content, read_without_gpsbabel};
use crate::library::files::walk::walk;
use crate::library::rides::{Span, Spans};
use crate::library::{Library, Record, RideFile, layout};
use crate::sys::hash::Hash;
use crate::sys::monitor::Monitor;
use anyhow::Result;
use rayon::prelude::*;
use serde::Deserialize;
use std::cmp::Reverse;
use std::path::Path;
use toml_edit::{DocumentMut, Item, Value};

/// Marks the settings, so that an older release refuses the library before it touches anything.
pub fn settings(settings: &mut DocumentMut) {
    let format = i64::from(layout::FORMAT);
    match settings.get_mut("format").and_then(Item::as_value_mut) {
        Some(old) if old.as_integer() == Some(format) => {}
        Some(old) => {
            let comments = old.decor().clone();
            *old = Value::from(format);
            *old.decor_mut() = comments;
        }
        None => settings["format"] = toml_edit::value(format),
    }
}

/// Brings the catalog up to date, in memory.
pub fn entries(library: &mut Library, monitor: &dyn Monitor) -> Result<()> {
    let unconverted = unconverted(library)?;
    let old = library.catalog.iter().filter(|entry| entry.format != Version::CURRENT).count();
    if old > 0 {
        let (root, in_use) = (library.root().to_owned(), times_in_use(library));
        let replaced = footprints_of_replaced(library);
        let mut catalog = std::mem::take(library.catalog_mut());
        monitor.begin("reading originals", old);
        catalog.par_iter_mut().filter(|entry| entry.format != Version::CURRENT).for_each(|entry| {
            if u32::from(entry.format) == 1 {
                take_from_original(&root, entry);
            }
            if entry.mended {
                entry.cut_from = wholes_of(entry, &replaced);
            } else if entry.removed.is_some() {
                entry.footprint = footprint_of_removed(library, entry, &in_use).map(Box::new);
            }
            entry.removed_as_twin = entry.removed.is_some() && entry.same_as().is_some();
            entry.format = Version::CURRENT;
            monitor.step();
        });
        monitor.end();
        link_parts(&mut catalog);
        *library.catalog_mut() = catalog;
    }
    if !unconverted.is_empty() {
        library.catalog_mut().extend(unconverted);
    }
    Ok(())
}

/// Formats 1 and 2 listed the files that gave no ride apart from the catalog.
pub fn unconverted(library: &Library) -> Result<Vec<Entry>> {
    #[derive(Deserialize)]
    struct Waiting {
        source: Hash,
        path: String,
        cause: String,
        rows: Vec<WaitingRow>,
    }
    #[derive(Deserialize)]
    struct WaitingRow {
        fields: ExportRow,
        sport_is_understood: bool,
    }
    let mut files: Vec<Waiting> = jsonl::load(&library.root().join(layout::UNCONVERTED))?;
    files.retain(|file| library.catalog.iter().all(|entry| !entry.sources.contains(&file.source)));
    let entry = |Waiting { source, path, cause, rows }| {
        let id = mint_id(source, 0, |id| library.catalog.iter().any(|entry| entry.id == id));
        let (sources, original, failure) = (vec![source], Some(path), Some(cause));
        let mut entry = Entry { id, sources, original, failure, ..Entry::default() };
        for WaitingRow { fields, sport_is_understood } in rows {
            entry.rows.add(ExportRow { sport_is_foreign: !sport_is_understood, ..fields });
        }
        entry
    };
    Ok(files.into_iter().map(entry).collect())
}

/// With its original gone, a ride keeps the figures that it has.
fn take_from_original(root: &Path, entry: &mut Entry) -> Option<()> {
    let path = root.join(entry.original_path()?);
    let content = Content::load(&path).ok().filter(|it| entry.sources.contains(&it.hash))?;
    let ride = read_without_gpsbabel(&content).ok()?.rides.into_iter().nth(entry.part)?;
    (entry.device, entry.sub_sport, entry.course) = (ride.device, ride.sub_sport, ride.is_course);
    Some(())
}

fn footprint_in(library: &Library, path: &Path, entry: Option<&Entry>) -> Option<Footprint> {
    let file = RideFile::read(&library.root().join(path)).ok()?;
    Record::new(&file, entry, Default::default(), library.store()).footprint().ok()
}

/// Of every file in `originals/replaced/` and every mended ride's own, the longest first.
fn footprints_of_replaced(library: &Library) -> Vec<Footprint> {
    let replaced = walk(&library.root().join(layout::REPLACED), &[]).found;
    let replaced = replaced.iter().map(|found| Path::new(layout::REPLACED).join(&found.path));
    let mended = library.catalog.iter().filter(|entry| entry.mended);
    let mended = mended.map(|entry| entry.place_in_trash().unwrap_or(entry.path.as_ref()).into());
    let paths = Vec::from_iter(replaced.chain(mended));
    let mut footprints: Vec<_> =
        paths.par_iter().filter_map(|path| footprint_in(library, path, None)).collect();
    footprints.sort_by_key(|it| (Reverse(Span::of_footprint(it).map(Span::millis)), it.hash));
    footprints
}

/// Each version of a mended ride that no longer version holds.
fn wholes_of(entry: &Entry, footprints: &[Footprint]) -> Vec<Footprint> {
    let is_a_version = |hash: Hash| entry.sources.contains(&hash) || entry.present_hash() == hash;
    let mut wholes: Vec<Footprint> = Vec::new();
    for version in footprints.iter().filter(|footprint| is_a_version(footprint.hash)) {
        if !wholes.iter().any(|whole| holds(whole, Span::of_footprint(version))) {
            wholes.push(Footprint { edited: version.hash != entry.hash, ..version.clone() });
        }
    }
    wholes
}

fn holds(whole: &Footprint, part: Option<Span>) -> bool {
    Span::of_footprint(whole).zip(part).is_some_and(|(whole, part)| whole.holds(part))
}

/// Format 2 did not say what the later parts of a split came from. They are the entries that no
/// import made, and that lie within what a mended ride was cut from.
fn link_parts(catalog: &mut [Entry]) {
    let mut wholes: Vec<Footprint> = catalog.iter().flat_map(|it| it.cut_from.clone()).collect();
    wholes.sort_by_key(|whole| Reverse(Span::of_footprint(whole).map(Span::millis)));
    for entry in catalog {
        let was_imported = entry.original.is_some()
            || entry.rows.all().iter().any(|row| row.export_reaches.is_some())
            || (!entry.mended && !entry.sources.is_empty());
        let whole = wholes.iter().find(|whole| holds(whole, Span::of_entry(entry)));
        if let Some(whole) = whole.filter(|whole| !was_imported && !entry.cut_from.contains(whole))
        {
            (entry.cut_from, entry.footprint) = (vec![whole.clone()], None);
        }
    }
}

fn times_in_use(library: &Library) -> Spans {
    Spans::new(library.files.iter().filter_map(Span::of_file).zip(0..).collect())
}

/// A ride that was kept beside a removed one stays as it was, so that removal gets no footprint.
fn footprint_of_removed(library: &Library, entry: &Entry, in_use: &Spans) -> Option<Footprint> {
    let in_trash = entry.place_in_trash().and_then(|path| footprint_in(library, path, Some(entry)));
    let footprint = in_trash.unwrap_or_else(|| entry.times_as_footprint());
    in_use.meeting(Span::of_footprint(&footprint)?).next().is_none().then_some(footprint)
}
