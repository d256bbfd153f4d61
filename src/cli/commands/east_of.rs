use crate::cli::reader_flags::ReaderFlags;
use crate::cli::{Context, Status};
use crate::query::Query;
use anyhow::Result;
use std::path::PathBuf;

/// Say by exit code whether a ride went east of a longitude
///
/// Short for `rides test FILE --east-of LON`. Exits 0 for yes, 1 for no, and 2 if the file cannot be read.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides east-of -0.7 ride.gpx && echo Lincolnshire")]
pub struct Args {
    /// Degrees, negative west of Greenwich, or a place's name
    #[arg(allow_hyphen_values = true)]
    lon: String,

    /// A ride file of any format, or - for standard input
    file: PathBuf,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let mut query = Query::default();
    query.add("east-of", &args.lon)?;
    super::test::answer(&args.file, &query, &ReaderFlags::default(), context)
}
