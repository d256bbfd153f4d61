use super::outcome::Transcript;
use super::{Error, Outcome, Query, Result, RideInfo};
use crate::query::Selection;
use crate::sys::disk;
use crate::sys::monitor::{Monitor, Silent};
use crate::{import, library};
use std::path::Path;

/// A folder of rides, as it stood when it was opened. [The crate's page](crate) has an example.
pub struct Library {
    inner: library::Library,
    warnings: Vec<String>,
}

impl Library {
    /// Opens a library, or any folder of GPX files. It changes nothing there but the index.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let transcript = Transcript::default();
        let root = disk::resolve(folder.as_ref()).map_err(Error::new)?;
        let inner = library::Library::open(&root, &transcript).map_err(Error::new)?;
        inner.warn_of_unreadable(&transcript);
        Ok(Self { inner, warnings: transcript.into_warnings() })
    }

    /// Imports archives, folders and ride files, as `rides import` does. The library is made if
    /// need be, and the sources are never altered.
    pub fn import(
        folder: impl AsRef<Path>,
        sources: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Outcome> {
        let transcript = Transcript::default();
        let root = disk::resolve(folder.as_ref()).map_err(Error::new)?;
        let members = transcript.gather(sources).map_err(Error::new)?;
        let import::Imported { report, views, .. } =
            import::import(&root, members, &Default::default(), &transcript).map_err(Error::new)?;
        if let Err(error) = views {
            transcript.warn(&format!("{error:#}"));
        }
        Ok(transcript.into_outcome(report))
    }

    /// The rides that match, oldest first. A ride that was recorded twice is there once.
    pub fn find(&self, query: &Query) -> Result<Vec<RideInfo>> {
        let selection = Selection { query: query.0.clone(), ..Selection::default() };
        let chosen = selection.choose(&self.inner, &Silent).map_err(Error::new)?;
        Ok(chosen.rides.iter().map(RideInfo::in_library).collect())
    }

    /// What was wrong when it was opened. A file that could not be read is named here, and is in
    /// no answer.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
