//! The arguments by which a command chooses rides.

use super::filter_flags::FilterFlags;
use crate::query::Selection;
use anyhow::Result;
use std::path::PathBuf;

// A doc comment here would become the help of each command that flattens it.
#[derive(clap::Args)]
pub struct SelectionArgs {
    /// An id, a path, a date that names one ride, or 'last' [default: all that match]
    #[arg(value_name = "RIDE")]
    rides: Vec<PathBuf>,

    #[command(flatten)]
    filters: FilterFlags,
}

impl SelectionArgs {
    pub fn selection(&self) -> Result<Selection> {
        let named = (!self.rides.is_empty()).then(|| self.rides.clone());
        Ok(Selection { named, query: self.filters.query()? })
    }
}
