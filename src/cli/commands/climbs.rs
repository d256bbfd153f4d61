use crate::cli::{Context, Status};
use anyhow::{Result, bail};

/// Find the hills that you have ridden up
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides climbs")]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> Result<Status> {
    bail!("`rides climbs` is not built yet")
}
