//! The index as one open library shares it between threads.

use super::index::Index;
use super::lock::Lock;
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

    /// Runs `write` if this command holds the lock, or can take it without waiting.
    pub(super) fn if_writable<T>(&self, write: impl FnOnce() -> T) -> Option<T> {
        let _borrowed = if self.lock.is_some() { None } else { Some(Lock::if_free(&self.root)?) };
        Some(write())
    }

    pub(super) fn note_fault(&self, error: &anyhow::Error) {
        self.found_corrupt.fetch_or(!Index::is_busy(error), Ordering::Relaxed);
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
