use crate::cli::filter_flags::FilterFlags;
use crate::cli::reader_flags::ReaderFlags;
use crate::cli::{Context, Status};
use crate::query::{Query, file};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Say by exit code whether one file matches the filters
///
/// Prints nothing. Exits 0 if it matches, 1 if it does not, and 2 if it cannot be read.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides test ride.fit --distance 100.. && echo century
  curl -s \"$URL\" | rides test - --date 2019")]
pub struct Args {
    /// A ride file of any format, or - for standard input
    file: PathBuf,

    #[command(flatten)]
    reading: ReaderFlags,

    #[command(flatten)]
    filters: FilterFlags,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    answer(&args.file, &args.filters.query()?, &args.reading, context)
}

/// `east-of` and `near` are short for this too.
pub fn answer(
    file: &Path,
    query: &Query,
    reading: &ReaderFlags,
    context: &Context,
) -> Result<Status> {
    let root = context.root().ok();
    Ok(file::test(file, query, &reading.reader()?, root.as_deref(), &context.console)?.into())
}
