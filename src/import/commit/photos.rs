//! Keeping an export's photos and videos, and tying them to their rides.

use super::Committer;
use crate::import::member::Member;
use crate::import::report::Failure;
use crate::library::catalog::{Entry, ExportRow, Photo};
use crate::library::{Staged, Staging, Topic, layout};
use crate::sys::hash::{Hash, Hasher};
use crate::sys::jobs::in_batches;
use anyhow::Result;
use std::io;

/// Where the photo with this fingerprint was kept, and its hash.
const KEPT_PHOTOS: Topic<(String, Hash)> = Topic::new("kept photo", 1);

enum Fetched {
    Kept(String, Hash),
    Copied(Staged, Hash, io::Result<()>),
}

impl Committer<'_, '_> {
    /// A dry run reads them, and copies none.
    pub fn add_photos(
        &mut self,
        photos: &[&Member],
        staging: &Staging,
        copies: bool,
    ) -> Result<()> {
        if photos.is_empty() {
            return Ok(());
        }
        let (root, monitor) = (self.library().root().to_owned(), self.writer.monitor());
        let kept = self.library().store().answers(&KEPT_PHOTOS);
        let fetch = |member: &&Member| -> Result<Fetched> {
            let known = member.fingerprint.and_then(|it| kept.get(&it));
            let size_of = |path| root.join(path).metadata().ok().map(|file| file.len());
            let size = Some(crate::format::Source::size_hint(&member.stored));
            if let Some((path, hash)) = known.filter(|(path, _)| size_of(path) == size) {
                return Ok(Fetched::Kept(path.clone(), *hash));
            }
            let (mut hasher, mut read) = (Hasher::default(), Ok(()));
            let staged = staging.write(|file| {
                let out: &mut dyn io::Write = if copies { file } else { &mut io::sink() };
                read = member.stored.copy_up_to_damage(&mut hasher.watching(out))?;
                Ok(())
            })?;
            Ok(Fetched::Copied(staged, hasher.finish(), read))
        };
        let (mut next, mut learned) = (photos.iter(), Vec::new());
        in_batches("keeping photos", monitor, photos, fetch, |batch| {
            for (fetched, member) in batch.into_iter().zip(&mut next) {
                let (path, hash) = match fetched? {
                    Fetched::Kept(path, hash) => (path, hash),
                    Fetched::Copied(staged, hash, read) => {
                        let is_whole = read.is_ok();
                        let Some(path) = self.keep_photo(member, staged, hash, read) else {
                            continue;
                        };
                        let fingerprint = member.fingerprint.filter(|_| is_whole);
                        learned.extend(fingerprint.map(|it| (it, (path.clone(), hash))));
                        (path, hash)
                    }
                };
                self.tie(member, Photo { path, hash, caption: member.caption.clone() })?;
            }
            Ok(())
        })?;
        if copies {
            self.library().store().keep_answers(&KEPT_PHOTOS, learned);
        }
        Ok(())
    }

    /// A damaged photo is kept as far as it could be read. Returns its path.
    fn keep_photo(
        &mut self,
        member: &Member,
        staged: Staged,
        hash: Hash,
        read: io::Result<()>,
    ) -> Option<String> {
        let has_bytes = hash != Hash::of(&[]) || read.is_ok();
        let kept =
            has_bytes.then(|| self.writer.keep(layout::MEDIA, staged, member.file_name(), hash));
        let (kept, is_new) = kept.unzip();
        self.report().photos += usize::from(is_new == Some(true));
        if let Err(error) = read {
            let (file, cause) = (member.label.clone(), format!("it cannot be read: {error}"));
            let failed_before = is_new == Some(false);
            self.report().failed.push(Failure { file, cause, kept: kept.clone(), failed_before });
        }
        kept
    }

    /// The caption of a photo that belongs to no activity goes in a file beside it.
    fn tie(&mut self, member: &Member, photo: Photo) -> Result<()> {
        let entries: Vec<usize> = member.rows.iter().filter_map(|row| self.entry_of(row)).collect();
        if let (Some(caption), true) = (&photo.caption, entries.is_empty()) {
            let (name, text) = (format!("{}.txt", member.file_name()), format!("{caption}\n"));
            let staged = self.writer.stage(text.as_bytes())?;
            self.writer.keep(layout::MEDIA, staged, &name, Hash::of(text.as_bytes()));
        }
        for index in entries {
            if !self.entry(index).photos.contains(&photo)
                && self.change(index, |entry| entry.add_photo(photo.clone()))
            {
                self.tally.updated.insert(index);
            }
        }
        Ok(())
    }

    fn entry_of(&self, row: &ExportRow) -> Option<usize> {
        let has_it =
            |it: &Entry| it.rows.all().iter().any(|held| held.is_of_the_same_activity(row));
        let by_id = self.holdings.with_activity_of(row).first().copied();
        by_id.or_else(|| self.library().catalog().iter().position(has_it))
    }
}
