//! The route that `--like` names: a ride in the library, or any ride file.

use super::Locator;
use crate::format::Reader;
use crate::library::{Library, layout};
use crate::model::ride::Ride;
use crate::query::route::{Direction, RouteMatcher};
use crate::track::measure;
use anyhow::{Context, Result, ensure};
use std::path::Path;

impl Locator<'_> {
    /// A relative path is within `folder`.
    pub fn route(&self, text: &str, folder: &Path, direction: Direction) -> Result<RouteMatcher> {
        let path = folder.join(text);
        let geometry = if is_path(text, &path) {
            ensure!(path.exists(), "there is no file {}", path.display());
            let (rides, _) = Reader::default().read_path(&path, self.monitor)?;
            measure(Ride::joined(rides)).0
        } else {
            self.with_library(|library| library.find_ride(Path::new(text))?.track().geometry())?
        };
        RouteMatcher::new(&geometry.segments, direction).with_context(|| {
            format!("{text} has no route to compare with: choose a ride that went somewhere")
        })
    }

    /// The ride's id, which outlasts a rename and a newer `last`; or else the file's path.
    pub fn pinned_route(&self, text: &str) -> Result<String> {
        let path = Path::new(text);
        let id = self.with_library(|library| Ok(library.find_ride(path)?.id.into_owned()));
        id.or_else(|error| if is_path(text, path) { self.pinned_path(path) } else { Err(error) })
    }

    fn with_library<T>(&self, ask: impl FnOnce(&Library) -> Result<T>) -> Result<T> {
        match self.library {
            Some(library) => layout::require_root(library.root()).and_then(|()| ask(library)),
            None => ask(&Library::open(&self.root, self.monitor)?),
        }
    }
}

/// An id, a date and `last` have no dot and no slash.
fn is_path(text: &str, path: &Path) -> bool {
    text.contains(|c| c == '.' || std::path::is_separator(c)) || (text != "last" && path.is_file())
}
