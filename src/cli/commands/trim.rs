use crate::cli::{Context, Status};
use anyhow::{Result, bail};

/// Cut the start or the end off a ride
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides trim")]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> Result<Status> {
    bail!("`rides trim` is not built yet")
}
