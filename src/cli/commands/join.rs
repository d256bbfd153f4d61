use crate::cli::{Context, Status, mending};
use crate::upkeep::mend::join;
use anyhow::Result;
use std::path::PathBuf;

/// Make one ride of several
///
/// The parts go in the order ridden, with a break between them. The first keeps its id and gains
/// the others' tags, and they go to the trash.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides join h3c85s9a b9fa8b07")]
pub struct Args {
    /// Ids, paths, dates that each name one ride, or 'last'
    #[arg(value_name = "RIDE", required = true, num_args = 2..)]
    rides: Vec<PathBuf>,

    /// Print the figures before and after, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let mut writer = context.begin(args.dry_run)?;
    let mended = join(&mut writer, &args.rides)?;
    mending::finish(writer, &mended, args.dry_run, context)
}
