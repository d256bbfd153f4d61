//! Another library, as a folder or zipped. Its catalog says of each ride what an export's row
//! would, and more, so its entries, originals and routes all come along.

use super::rows;
use crate::import::member::{Company, Member, Role, extension};
use crate::import::other_catalog::OtherCatalog;
use crate::library::catalog::Entry;
use crate::library::layout;
use crate::sys::monitor::Monitor;
use anyhow::{Context, Result};
use std::collections::HashSet;
use std::sync::Arc;

/// Takes out the members that are a library's own files, in the order in which to commit them.
pub fn take(members: &mut Vec<Member>, monitor: &dyn Monitor) -> Vec<Member> {
    let mut settings: Vec<Member> =
        members.extract_if(.., |member| member.file_name() == layout::CONFIG).collect();
    // A library within another takes its own files first.
    settings.sort_by_key(|settings| std::cmp::Reverse(settings.name.len()));
    let mut taken = Vec::new();
    for settings in settings {
        let folder = settings.folder();
        let files = members.extract_if(.., |member| member.name.starts_with(folder)).collect();
        for file in join_library(&settings, files, monitor) {
            if file.other_catalog().is_some() { taken.push(file) } else { members.push(file) }
        }
    }
    // Entries point at originals, and a catalog brings the entries that no file has brought.
    taken.sort_by_key(|file| match file.role {
        Role::Keepsake(_) => 0,
        Role::Catalog => 2,
        _ => 1,
    });
    taken
}

fn join_library(settings: &Member, mut files: Vec<Member>, monitor: &dyn Monitor) -> Vec<Member> {
    let folder = settings.folder().to_owned();
    let catalog_name = format!("{folder}{}", layout::CATALOG);
    let mut entries = Vec::new();
    if let Some(file) = files.iter_mut().find(|file| file.name == catalog_name) {
        match read_catalog(file, monitor) {
            Ok(read) => entries = read,
            Err(error) => *file = Member::broken(file.label.clone(), format!("{error:#}")),
        }
    }
    let catalog = Arc::new(OtherCatalog::new(settings.label.clone(), folder, entries));
    let originals: HashSet<&str> =
        catalog.entries.iter().filter_map(|entry| entry.original.as_deref()).collect();
    files.retain_mut(|file| {
        if file.is_broken() {
            return true;
        }
        let path = catalog.path_of(&file.name);
        file.role = match path.split_once('/') {
            Some((layout::ROUTES, _)) => Role::Keepsake(layout::ROUTES),
            Some((layout::ORIGINALS, _)) if originals.contains(path) => {
                Role::Keepsake(layout::ORIGINALS)
            }
            Some((layout::ORIGINALS, rest)) if rest.contains('/') => {
                Role::Keepsake(layout::REPLACED)
            }
            // An original that no ride came from is tried as any file would be.
            Some((layout::ORIGINALS, _)) => return true,
            Some((first, _)) if layout::SET_ASIDE.contains(&first) => return false,
            None if path == layout::CATALOG => Role::Catalog,
            _ if extension(path) == "gpx" => Role::Ride,
            _ => return true,
        };
        file.company = Company::Library(Arc::clone(&catalog));
        true
    });
    files
}

fn read_catalog(file: &Member, monitor: &dyn Monitor) -> Result<Vec<Entry>> {
    let text = rows::text_of(file, monitor)?;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let entry = |(number, line): (usize, &str)| {
        serde_json::from_str(line).with_context(|| {
            format!("its names and tags are left behind, because line {number} cannot be read")
        })
    };
    lines.map(entry).collect()
}
