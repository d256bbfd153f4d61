use crate::cli::{Context, Status};
use anyhow::{Result, bail};

/// Show your fastest times over set distances
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides best")]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> Result<Status> {
    bail!("`rides best` is not built yet")
}
