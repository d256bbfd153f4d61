use crate::cli::{Context, Status};
use anyhow::{Result, bail};

/// Take back the last change to the library
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides undo")]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> Result<Status> {
    bail!("`rides undo` is not built yet")
}
