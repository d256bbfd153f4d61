//! The sources of an import or a conversion. One that cannot be opened does not stop the others.

use super::member::Member;
use crate::sys::monitor::Monitor;
use anyhow::Result;
use std::path::{Path, PathBuf};

pub struct Sources {
    pub members: Vec<Member>,
    /// The error to end with, once the rest is done.
    pub outcome: Result<()>,
}

impl Sources {
    /// Fails only if none of them opens.
    pub fn open(
        paths: &[PathBuf],
        monitor: &dyn Monitor,
        open: impl Fn(&Path) -> Result<Vec<Member>>,
    ) -> Result<Self> {
        let (mut members, mut errors) = (Vec::new(), Vec::new());
        for path in paths {
            match open(path) {
                Ok(found) if found.is_empty() => {
                    monitor.warn(&format!("there are no ride files in {}", path.display()))
                }
                Ok(found) => members.extend(found),
                Err(error) => errors.push(error),
            }
        }
        let none_opened = errors.len() == paths.len();
        let last = errors.pop();
        errors.iter().for_each(|error| monitor.error(&format!("{error:#}")));
        match last {
            Some(error) if none_opened => Err(error),
            last => Ok(Self { members, outcome: last.map_or(Ok(()), Err) }),
        }
    }
}
