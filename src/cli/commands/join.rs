use crate::cli::{Context, Status};
use anyhow::{Result, bail};

/// Make one ride of several
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides join")]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> Result<Status> {
    bail!("`rides join` is not built yet")
}
