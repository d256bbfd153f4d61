//! Removing rides. Nothing is deleted: the GPX moves to `trash/`, and the catalog remembers.

use crate::library::catalog::{Entry, Removed};
use crate::library::{Library, Record, Writer, catalog_path, layout, naming};
use crate::query::Selection;
use crate::sys::disk;
use anyhow::Result;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Removal {
    /// From and to, within the library.
    pub moves: Vec<(PathBuf, PathBuf)>,
    /// The ids of named rides whose files had gone already.
    pub gone_already: Vec<String>,
}

pub fn remove(writer: &mut Writer, selection: &Selection) -> Result<Removal> {
    writer.settle();
    let library = writer.library();
    // An earlier run may have been killed before it could finish.
    let (mut selection, mut departed) = (selection.clone(), Vec::new());
    if let Some(named) = &mut selection.named {
        let mut entries = find_departed(library, named).into_iter();
        named.retain(|_| {
            let entry = entries.next().flatten();
            departed.extend(entry);
            entry.is_none()
        });
    }
    let moves = plan_moves(library, &selection.choose_with_twins(library, writer.monitor())?);
    let present: Vec<usize> = library.pairings().iter().filter_map(|pair| pair.entry).collect();

    let destinations: HashMap<String, String> =
        moves.iter().map(|(from, to)| (catalog_path(from), catalog_path(to))).collect();
    let entries = writer.entries();
    for index in present {
        entries[index].removed =
            destinations.get(&entries[index].path).cloned().map(Removed::ToTrash);
    }
    let mut gone_already = Vec::new();
    for index in departed {
        entries[index].removed.get_or_insert(Removed::WithoutFile);
        gone_already.push(entries[index].id.clone());
    }
    for (from, to) in &moves {
        writer.set_aside(from.clone(), to.clone());
    }
    Ok(Removal { moves, gone_already })
}

/// The moves that remove these rides, with every copy of their bytes.
fn plan_moves(library: &Library, rides: &[Record]) -> Vec<(PathBuf, PathBuf)> {
    let doomed: HashSet<_> = rides.iter().map(|record| record.file.summary.hash).collect();
    let files = library.files().iter().filter(|file| doomed.contains(&file.summary.hash));
    let mut paths: Vec<&PathBuf> = files.map(|file| &file.found.path).collect();
    paths.sort();
    let (trash, mut chosen) = (library.root().join(layout::TRASH), HashSet::new());
    let plan = |path: &PathBuf| {
        let name = naming::safe_file_name(&path.file_name().unwrap_or_default().to_string_lossy());
        let name = naming::first_free(&name, |name| {
            disk::is_taken(&trash.join(name)) || !chosen.insert(name.to_lowercase())
        });
        (path.clone(), Path::new(layout::TRASH).join(name))
    };
    paths.into_iter().map(plan).collect()
}

/// For each id or last path, its entry if that ride's file is no longer among the rides.
fn find_departed(library: &Library, wanted: &[PathBuf]) -> Vec<Option<usize>> {
    let catalog = library.catalog();
    let with_files: HashSet<usize> =
        library.pairings().iter().filter_map(|pairing| pairing.entry).collect();
    let departed = |wanted: &PathBuf| {
        let resolved = disk::resolve(wanted).ok();
        let is_named = |entry: &Entry| {
            Path::new(&entry.id) == wanted || resolved == Some(library.root().join(&entry.path))
        };
        let mut named = (0..catalog.len()).filter(|index| is_named(&catalog[*index]));
        let has_file = |index| with_files.contains(&index);
        if named.clone().any(has_file) { None } else { named.next_back() }
    };
    wanted.iter().map(departed).collect()
}
