use crate::cli::{Context, Status};
use anyhow::{Result, bail};

/// Bring rides back from the trash
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides restore")]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> Result<Status> {
    bail!("`rides restore` is not built yet")
}
