//! A ride's points, fetched from wherever they are: memory, the index or the file.

use super::chunk::{self, Chunk, ChunkKind};
use super::index::Index;
use super::lock::Lock;
use super::{RideFile, codec};
use crate::geo::{Circle, Ruler};
use crate::model::ride::Point;
use crate::sys::hash::Hash;
use crate::track::{GAP_M, Track};
use anyhow::{Context, Result, ensure};
use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A library's index, shared between threads, and the lock that guards writing it.
#[derive(Default)]
pub struct Store {
    pub(super) root: PathBuf,
    pub(super) lock: Option<Lock>,
    index: Mutex<Option<Index>>,
    found_corrupt: AtomicBool,
}

impl Store {
    pub(super) fn new(root: PathBuf, lock: Option<Lock>) -> Self {
        Self { root, lock, index: Mutex::default(), found_corrupt: AtomicBool::default() }
    }

    pub(super) fn index(&self) -> MutexGuard<'_, Option<Index>> {
        self.index.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `write` if we hold the lock or nobody does.
    pub(super) fn if_writable<T>(&self, write: impl FnOnce() -> T) -> Option<T> {
        let _borrowed = if self.lock.is_some() { None } else { Some(Lock::if_free(&self.root)?) };
        Some(write())
    }

    pub(super) fn note_fault(&self, error: &anyhow::Error) {
        self.found_corrupt.fetch_or(!Index::is_busy(error), Ordering::Relaxed);
    }

    /// Answers that were slow to work out, each under the hash of its question.
    pub fn memos(&self) -> HashMap<Hash, Hash> {
        let memos = self.index().as_ref().map(Index::memos);
        memos
            .and_then(|memos| memos.inspect_err(|error| self.note_fault(error)).ok())
            .unwrap_or_default()
    }

    /// Keeps answers if it can. If not, they are worked out again.
    pub fn remember(&self, memos: &[(Hash, Hash)]) {
        if !memos.is_empty() {
            self.if_writable(|| self.index().as_mut().map(|index| index.remember(memos)));
        }
    }

    /// Runs `reading` in one read transaction. Keep it short: writers wait for it.
    pub fn snapshot<T>(&self, reading: impl FnOnce() -> T) -> T {
        self.index().iter().for_each(|index| index.hold(true));
        let result = reading();
        self.index().iter().for_each(|index| index.hold(false));
        result
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if *self.found_corrupt.get_mut() {
            self.index().take();
            self.if_writable(|| Index::delete(&self.root));
        }
    }
}

#[derive(Clone, Copy)]
pub struct StoredTrack<'a> {
    pub(super) file: &'a RideFile,
    pub(super) store: &'a Store,
}

impl<'a> StoredTrack<'a> {
    /// Where each chunk lies. This decodes nothing.
    pub fn chunks(self) -> impl ExactSizeIterator<Item = Chunk> + DoubleEndedIterator + Clone + 'a {
        self.file.outline.chunks()
    }

    pub fn points(self, chunk: &Chunk) -> Result<Vec<Point>> {
        let mut points = Vec::new();
        for packed in self.packed(chunk.index..chunk.index + 1)?.iter() {
            codec::decode(packed, &mut points);
        }
        Ok(points)
    }

    /// All the points that count, without their sensors.
    pub fn geometry(self) -> Result<Track> {
        Ok(chunk::join(&self.file.outline, &self.packed(0..self.chunks().len())?))
    }

    /// Whether the line ridden, or a waypoint, comes inside the circle.
    pub fn passes_within(self, circle: &Circle) -> Result<bool> {
        let figures = &self.file.summary.figures;
        if !figures.bounds.is_some_and(|bounds| circle.may_touch(&bounds)) {
            return Ok(false);
        }
        // Most rides start at the rider's door, and that needs no chunk.
        if figures.ends.is_some_and(|(first, last)| circle.contains(first) || circle.contains(last))
        {
            return Ok(true);
        }
        let mut ruler = Ruler::at(circle.centre.lat);
        for chunk in self.chunks().filter(|chunk| circle.may_touch(&chunk.bounds)) {
            let packed = self.packed(chunk.index..chunk.index + 1)?;
            let (has_legs, mut previous) = (chunk.kind != ChunkKind::Waypoints, None);
            let is_reached = |Point { position, .. }| {
                let from = previous.replace(position).filter(|_| has_legs);
                circle.contains(position)
                    || from.is_some_and(|from| {
                        circle.touches_leg(from, position)
                            && ruler.distance(from, position) <= GAP_M
                    })
            };
            if codec::decoded(&packed[0]).any(is_reached) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn packed(self, wanted: Range<usize>) -> Result<Cow<'a, [Vec<u8>]>> {
        let Self { file, store } = self;
        if let Some(packed) = file.packed.get() {
            return Ok(packed[wanted].into());
        }
        if let Some((index, row)) = store.index().as_ref().zip(file.row) {
            match index.chunks(row, file.summary.hash, wanted.clone()) {
                Ok(chunks) => return Ok(chunks.into()),
                Err(error) => store.note_fault(&error),
            }
        }
        let path = store.root.join(&file.found.path);
        let again =
            RideFile::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            again.summary.hash == file.summary.hash,
            "{} changed while in use: try again",
            path.display()
        );
        Ok(file.packed.get_or_init(|| again.packed.into_inner().unwrap_or_default())[wanted].into())
    }
}
