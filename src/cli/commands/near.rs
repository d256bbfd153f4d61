use crate::cli::reader_flags::ReaderFlags;
use crate::cli::{Context, Status};
use crate::query::Query;
use anyhow::{Result, ensure};
use std::ffi::OsString;
use std::path::PathBuf;

/// Say by exit code whether a ride passed near a spot
///
/// Short for `rides test FILE --near LAT,LON`. Exits 0 for yes, 1 for no, and 2 if the file cannot be read.
#[derive(clap::Args)]
#[command(
    override_usage = "rides near [OPTIONS] <LAT> <LON> <FILE>\n       rides near [OPTIONS] <PLACE> <FILE>",
    after_help = "Examples:
  rides near 52.6747 -1.4355 ride.gpx
  rides near Spalding ride.fit --radius 2km"
)]
pub struct Args {
    /// Degrees, negative south of the equator; or a whole PLACE, and then no LON
    #[arg(allow_hyphen_values = true)]
    lat: String,

    /// Degrees, negative west of Greenwich
    #[arg(allow_hyphen_values = true)]
    lon: OsString,

    /// A ride file of any format, or - for standard input
    file: Option<PathBuf>,

    /// How near; a bare number is metres [default: 100m]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
    radius: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let (place, file) = match args.file {
        Some(file) => {
            (format!("{},{}", args.lat.trim_end_matches(','), args.lon.to_string_lossy()), file)
        }
        None => {
            ensure!(
                args.lat.parse::<f64>().is_err(),
                "something is missing: write `rides near LAT LON FILE`"
            );
            (args.lat, args.lon.into())
        }
    };
    let mut query = Query::default();
    query.add("near", &place)?;
    if let Some(radius) = &args.radius {
        query.add("radius", radius)?;
    }
    super::test::answer(&file, &query, &ReaderFlags::default(), context)
}
