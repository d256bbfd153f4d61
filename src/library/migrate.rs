//! From format 1 to format 2. A library is migrated by the first change to it, never by a query.

use super::catalog::Entry;
use super::jsonl::Version;
use super::layout;
use crate::format::{Content, read_without_gpsbabel};
use crate::model::ride::Ride;
use crate::sys::disk;
use crate::sys::monitor::Monitor;
use rayon::prelude::*;
use std::path::Path;
use toml_edit::{DocumentMut, Item, Value};

/// Gives each entry of format 1 what format 2 takes from a ride's original.
pub fn entries(root: &Path, entries: &mut [Entry], monitor: &dyn Monitor) {
    let old: Vec<&mut Entry> =
        entries.iter_mut().filter(|entry| entry.format != Version::CURRENT).collect();
    if old.is_empty() {
        return;
    }
    monitor.begin("reading originals", old.len());
    old.into_par_iter().for_each(|entry| {
        // With its original gone, a ride keeps the figures that it has.
        if let Some(ride) = original_ride(root, entry) {
            entry.device = ride.device;
            entry.sub_sport = ride.sub_sport;
            entry.course = ride.is_course;
        }
        entry.format = Version::CURRENT;
        monitor.step();
    });
    monitor.end();
}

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

fn original_ride(root: &Path, entry: &Entry) -> Option<Ride> {
    let original = Path::new(entry.original.as_ref()?);
    if !disk::stays_inside(original) {
        return None;
    }
    let path = root.join(original);
    let content =
        Content::load(&path).ok().filter(|content| entry.sources.contains(&content.hash))?;
    read_without_gpsbabel(&content).ok()?.rides.into_iter().nth(entry.part)
}
