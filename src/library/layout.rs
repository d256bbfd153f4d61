//! Where things are in a library, and which folder is the library.

use anyhow::{Context, Result, bail};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// The version of `rides.toml` and the catalog.
pub const FORMAT: u32 = 2;

pub const CONFIG: &str = "rides.toml";
pub const CATALOG: &str = "catalog.jsonl";
pub const GPX: &str = "gpx";
pub const ORIGINALS: &str = "originals";
pub const UNCONVERTED: &str = "originals/.unconverted.jsonl";
pub const ROUTES: &str = "routes";
pub const VIEWS: &str = "views";
pub const RESCUED: &str = "rescued";
pub const TRASH: &str = "trash";
pub const STATE: &str = ".rides";
pub const INDEX: &str = ".rides/index.sqlite";
pub const LOCK: &str = ".rides/lock";
/// There from the first write of a change until its views are refreshed.
pub const UNFINISHED: &str = ".rides/unfinished";
pub const STAGING: &str = ".rides/staging";
/// In each view's folder.
pub const MANIFEST: &str = ".rides-view";

/// The folders beside `rides.toml` whose files are not rides.
pub const SET_ASIDE: [&str; 5] = [ORIGINALS, ROUTES, VIEWS, RESCUED, TRASH];

/// The library that the rider means, which may not exist yet.
pub fn choose_root(named: Option<&Path>) -> Result<PathBuf> {
    let nearest = || enclosing_root(&std::env::current_dir().ok()?);
    let root = named.map(Path::to_owned).or_else(nearest);
    let root = root.or_else(|| Some(std::env::home_dir()?.join("rides")));
    crate::sys::disk::resolve(
        &root.context("there is no home folder: name a library with --library")?,
    )
}

/// The nearest folder at or above `path` that has a `rides.toml`.
pub fn enclosing_root(path: &Path) -> Option<PathBuf> {
    path.ancestors().find(|folder| folder.join(CONFIG).is_file()).map(Path::to_owned)
}

/// False for a plain folder of GPX files, in which nothing may be left unasked.
pub fn has_our_files(root: &Path) -> bool {
    root.join(CONFIG).exists() || root.join(STATE).exists()
}

pub fn require_root(root: &Path) -> Result<()> {
    if root.is_file() {
        bail!("{} is a file, and a library is a folder", root.display());
    }
    if !root.is_dir() {
        bail!(
            "there is no library at {}: make one with `rides import EXPORT.zip`, \
             or name a folder of GPX files with --library",
            root.display()
        );
    }
    Ok(())
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether a folder is a view, or one that a library sets aside.
pub fn holds_no_rides(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    let set_aside = SET_ASIDE.iter().any(|reserved| name == *reserved);
    (set_aside && folder.with_file_name(CONFIG).exists()) || folder.join(MANIFEST).exists()
}

pub fn check_format(format: i64, file: &Path) -> Result<()> {
    if format > i64::from(FORMAT) {
        bail!(
            "{} is in format {format}, from a newer rides than this one (format {FORMAT}): \
             upgrade rides to open it",
            file.display()
        );
    }
    Ok(())
}
