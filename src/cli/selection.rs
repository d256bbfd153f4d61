//! The arguments by which a command chooses rides.

use super::filter_flags::FilterFlags;
use crate::query::{Selection, read_ride_list};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

// A doc comment here would become the help of each command that flattens it.
#[derive(clap::Args)]
pub struct SelectionArgs {
    /// An id, a path, a date that names one ride, or 'last' [default: all that match]
    #[arg(value_name = "RIDE")]
    rides: Vec<PathBuf>,

    /// Take rides from a list of ids or paths, or from standard input for -; an empty list selects none
    #[arg(long, value_name = "FILE")]
    rides_from: Vec<PathBuf>,

    #[command(flatten)]
    filters: FilterFlags,

    /// What `rides_from` held, since standard input can be read only once.
    #[arg(skip)]
    listed: OnceLock<Vec<PathBuf>>,
}

impl SelectionArgs {
    pub fn selection(&self) -> Result<Selection> {
        let query = self.filters.query()?;
        if self.rides.is_empty() && self.rides_from.is_empty() {
            return Ok(Selection { named: None, query });
        }
        Ok(Selection { named: Some([&self.rides, self.listed()?].concat()), query })
    }

    fn listed(&self) -> Result<&[PathBuf]> {
        if let Some(listed) = self.listed.get() {
            return Ok(listed);
        }
        let mut listed = Vec::new();
        for path in &self.rides_from {
            listed.extend(read_ride_list(path).context("--rides-from")?);
        }
        Ok(self.listed.get_or_init(|| listed))
    }

    /// The ride, if just one was named and no list was.
    pub fn sole_ride(&self) -> Option<&Path> {
        match (&self.rides[..], &self.rides_from[..]) {
            ([only], []) => Some(only),
            _ => None,
        }
    }
}
