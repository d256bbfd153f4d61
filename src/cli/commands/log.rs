use crate::cli::{Context, Status};
use anyhow::{Result, bail};

/// List the changes that undo can take back
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides log")]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> Result<Status> {
    bail!("`rides log` is not built yet")
}
