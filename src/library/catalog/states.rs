//! The catalog's fields that are either some text or a state of their own.
//!
//! On the disk that state is the empty string, as it was in format 1.

use serde::{Deserialize, Serialize};

/// What became of a removed ride's GPX.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Removed {
    /// It went to this path within the library.
    ToTrash(String),
    /// It had gone before the ride was removed.
    WithoutFile,
}

impl From<String> for Removed {
    fn from(path: String) -> Self {
        if path.is_empty() { Self::WithoutFile } else { Self::ToTrash(path) }
    }
}

impl From<Removed> for String {
    fn from(removed: Removed) -> Self {
        match removed {
            Removed::ToTrash(path) => path,
            Removed::WithoutFile => Self::new(),
        }
    }
}

/// The rider's word on a ride's gear.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum GearEdit {
    Named(String),
    /// It has no gear, whatever an export says.
    Cleared,
}

impl GearEdit {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Cleared => None,
        }
    }
}

impl From<String> for GearEdit {
    fn from(name: String) -> Self {
        if name.is_empty() { Self::Cleared } else { Self::Named(name) }
    }
}

impl From<GearEdit> for String {
    fn from(gear: GearEdit) -> Self {
        gear.name().unwrap_or_default().to_owned()
    }
}
