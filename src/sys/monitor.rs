//! How the layers below the command line tell the rider what is going on.

use std::path::{Path, PathBuf};

/// Hears of progress, and of anything that is worth saying but does not end the job.
pub trait Monitor: Sync {
    /// A task of so many steps starts.
    fn begin(&self, _task: &str, _steps: usize) {}
    /// One step of the task is done.
    fn step(&self) {}
    /// The task is over.
    fn end(&self) {}
    /// Something that the rider may like to know.
    fn note(&self, _message: &str) {}
    /// A note for a rider at a terminal, which would only clutter a script's log.
    fn hint(&self, _message: &str) {}
    /// Something that may not be as the rider expects.
    fn warn(&self, _message: &str) {}
    /// One part of the job failed, and the rest goes on.
    fn error(&self, _message: &str) {}
    /// The answer lacks a ride that could not be read, which has been named already.
    fn left_out(&self) {}
    /// An absolute path as messages should spell it.
    fn shown(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

/// A monitor that says nothing.
pub struct Silent;

impl Monitor for Silent {}
