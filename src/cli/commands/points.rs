use crate::cli::{Context, Status};
use anyhow::{Result, bail};

/// Stream every point as CSV
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides points")]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> Result<Status> {
    bail!("`rides points` is not built yet")
}
