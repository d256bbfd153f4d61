use crate::cli::{Context, Status};
use anyhow::{Result, bail};

/// Make several rides of one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides split")]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> Result<Status> {
    bail!("`rides split` is not built yet")
}
