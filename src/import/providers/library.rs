//! Another library, as a folder or zipped. It is merged whole, so its files are only marked here.

use crate::import::member::{Member, extension};
use crate::import::storage::Storage;
use crate::library::{Staging, layout};
use crate::sys::disk;
use anyhow::Result;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

/// Where a library lies among an import's sources.
pub struct OtherLibrary {
    /// How messages name it.
    pub label: String,
    /// Within its source: empty, or ending in `/`.
    folder: String,
    /// `None` if it is zipped.
    root: Option<PathBuf>,
}

impl OtherLibrary {
    /// A member's path within the library.
    pub fn path_of<'a>(&self, member: &'a Member) -> &'a str {
        &member.name[self.folder.len()..]
    }

    /// Its folder on the disk, for which a zipped one is unpacked.
    pub fn unpacked(&self, members: &[&Member], staging: &Staging) -> Result<PathBuf> {
        if let Some(root) = &self.root {
            return disk::resolve(root);
        }
        let root = tempfile::tempdir_in(staging.folder())?.keep();
        for member in members.iter().filter(|it| disk::stays_inside(self.path_of(it).as_ref())) {
            let staged = staging.write(|out| Ok(member.stored.copy_to(out)?))?;
            disk::move_file(&staged.0, &root.join(self.path_of(member)))?;
        }
        Ok(root)
    }
}

/// Takes out the members that are a library's own files, and drops its views and its trash.
pub fn take(members: &mut Vec<Member>) -> Vec<Member> {
    let libraries = |members: &[Member]| -> Vec<OtherLibrary> {
        members.iter().filter(|member| marks_a_library(member)).map(library_around).collect()
    };
    for library in libraries(members) {
        let dropped = [layout::VIEWS, layout::TRASH, layout::RESCUED]
            .map(|it| format!("{}{it}/", library.folder));
        members.retain(|member| !dropped.iter().any(|folder| member.name.starts_with(folder)));
    }
    // A library within another takes its own files first.
    let mut libraries = libraries(members);
    libraries.sort_by_key(|library| std::cmp::Reverse(library.folder.len()));
    let mut taken = Vec::new();
    for library in libraries.into_iter().map(Arc::new) {
        let is_its_own = |member: &mut Member| {
            let path = member.name.strip_prefix(&library.folder).filter(|_| !member.is_broken());
            path.is_some_and(|path| {
                [layout::CONFIG, layout::CATALOG].contains(&path)
                    || layout::is_set_aside(path.as_ref())
                    || extension(path) == "gpx"
            })
        };
        let own = members.extract_if(.., is_its_own);
        taken.extend(own.map(|member| Member { library: Some(Arc::clone(&library)), ..member }));
    }
    taken
}

/// An undo leaves a catalog with no settings. So does a scan, but its entries have no sources.
fn marks_a_library(member: &Member) -> bool {
    let mut head = Vec::new();
    member.file_name() == layout::CONFIG
        || (member.file_name() == layout::CATALOG
            && member
                .stored
                .stream(&mut |bytes| bytes.take(4096).read_to_end(&mut head).map(drop))
                .is_ok()
            && head.starts_with(b"{\"format\":")
            && memchr::memmem::find(&head, b"\"sources\":").is_some())
}

fn library_around(marker: &Member) -> OtherLibrary {
    let root = match &marker.stored {
        Storage::File(path) => Some(disk::folder_of(path).to_owned()),
        _ => None,
    };
    let label = disk::folder_of(marker.label.as_ref()).to_string_lossy().into_owned();
    OtherLibrary { label, folder: marker.folder().to_owned(), root }
}
