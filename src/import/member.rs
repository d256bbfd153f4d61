//! One file among the sources of an import, wherever it is stored.

use super::archive::Archive;
use crate::format::{self, Source};
use crate::library::{Unconverted, WaitingRow as Row};
use crate::sys::hash::Hash;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub struct Member {
    /// Its path within its source, with `/` between folders. It is never opened by this name.
    pub name: String,
    /// How messages name it.
    pub label: String,
    pub stored: Storage,
    pub role: Role,
    /// Changes whenever the bytes do, and is known without reading them.
    pub fingerprint: Option<Hash>,
    /// The rows of `activities.csv` that name it.
    pub rows: Vec<Row>,
}

pub enum Storage {
    File(PathBuf),
    Zipped(Archive, usize),
    Bytes(Vec<u8>),
    /// A row of `activities.csv` with no file, and the hash that stands for one.
    Nowhere(Hash),
    /// An archive within a source that could not be opened, and why.
    Broken(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It should be a ride, so it is a failure if it is not.
    Ride,
    /// A planned route, which never counts as a ride.
    Route,
    /// Some loggers name their dumps `.dat`, but so does much else.
    MaybeDump,
    /// It is read only if its first bytes look like a ride.
    Unknown,
}

impl Member {
    pub fn new(name: String, label: String, stored: Storage) -> Self {
        let role = match extension(&name).as_str() {
            "gpx" | "fit" | "tcx" | "bin" => Role::Ride,
            "dat" => Role::MaybeDump,
            _ => Role::Unknown,
        };
        Self { name, label, stored, role, fingerprint: None, rows: Vec::new() }
    }

    /// A file that an earlier import kept because it could not be converted.
    pub fn waiting(file: &Unconverted, root: &Path) -> Self {
        let path = root.join(&file.path);
        let label = path.to_string_lossy().into_owned();
        let member = Self::new(file.path.clone(), label, Storage::File(path));
        Self { role: Role::Ride, rows: file.rows.clone(), ..member }
    }

    /// By its first bytes, whatever it is called.
    pub fn looks_like_a_ride(&self) -> bool {
        format::head_of(&self.stored).is_ok_and(|head| format::looks_like_a_ride(&head))
    }

    pub fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }
}

/// In lower case, and from before any `.gz`.
pub fn extension(name: &str) -> String {
    without_gz(name).rsplit_once('.').map(|(_, extension)| extension.to_owned()).unwrap_or_default()
}

/// In lower case, and without any `.gz`, which riders take off by hand.
pub fn without_gz(name: &str) -> String {
    let name = name.to_lowercase();
    name.strip_suffix(".gz").map(str::to_owned).unwrap_or(name)
}

impl Source for Storage {
    fn read_with(
        &self,
        reading: &mut dyn FnMut(&mut dyn Read) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Self::File(path) => path.read_with(reading),
            Self::Zipped(archive, index) => archive.read_entry(*index, reading),
            Self::Bytes(bytes) => bytes.read_with(reading),
            Self::Nowhere(_) => reading(&mut io::empty()),
            Self::Broken(cause) => Err(io::Error::other(cause.clone())),
        }
    }

    fn size_hint(&self) -> u64 {
        match self {
            Self::File(path) => path.size_hint(),
            Self::Zipped(archive, index) => archive.entry_size(*index),
            Self::Bytes(bytes) => bytes.size_hint(),
            Self::Nowhere(_) | Self::Broken(_) => 0,
        }
    }
}
