//! What the rider wrote of a ride besides its name, and the photos that they took.

use super::Record;
use crate::library::catalog::Photo;
use crate::library::layout;
use crate::sys::disk;
use std::path::Path;

impl<'a> Record<'a> {
    pub fn description(&self) -> Option<&'a str> {
        self.edited(|edits| edits.description.as_deref())
            .or_else(|| self.exported(|row| row.description.as_deref()))
            .or(self.file.summary.description.as_deref())
            .filter(|text| !text.is_empty())
    }

    pub fn private_note(&self) -> Option<&'a str> {
        self.exported(|row| row.private_note.as_deref())
    }

    /// Those of all its recordings, less any that the rider has deleted.
    pub fn photos(&self) -> Vec<&'a Photo> {
        let mut photos: Vec<&Photo> = Vec::new();
        for photo in self.entries_that_add(|adds| adds.rows).flat_map(|entry| &entry.photos) {
            // A hand may have changed the path to one that leads out.
            let path = Path::new(&photo.path);
            let is_ours = disk::stays_inside(path) && path.starts_with(layout::MEDIA);
            if is_ours && !photos.contains(&photo) && self.store.root.join(path).is_file() {
                photos.push(photo);
            }
        }
        photos
    }
}
