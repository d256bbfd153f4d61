//! The changes that a rider makes to a library, and the checks on it.
//!
//! Each change takes a [`Writer`] from here, whose commit refreshes the saved views.

pub mod doctor;
pub mod doubts;
pub mod edit;
pub mod places;
pub mod remove;
pub mod scan;
pub mod secret;
pub mod twins;
pub mod views;

use crate::library::Writer;
use crate::sys::monitor::Monitor;
use crate::view;
use anyhow::Result;
use std::path::Path;

/// Begins a change to the library at `root`.
pub fn begin<'a>(root: &Path, monitor: &'a dyn Monitor) -> Result<Writer<'a>> {
    Writer::open(root, monitor, view::refresh_all).map(with_warnings)
}

/// Begins a change that makes `root` a library if it is not one yet.
pub fn create<'a>(root: &Path, monitor: &'a dyn Monitor) -> Result<Writer<'a>> {
    Writer::create(root, monitor, view::refresh_all).map(with_warnings)
}

/// Begins a dry run.
pub fn rehearse<'a>(root: &Path, monitor: &'a dyn Monitor) -> Result<Writer<'a>> {
    Writer::rehearse(root, monitor).map(with_warnings)
}

fn with_warnings(writer: Writer) -> Writer {
    writer.library().warn_of_unreadable(writer.monitor());
    writer
}
