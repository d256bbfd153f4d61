use crate::cli::output::{self, shown_path};
use crate::cli::reader_flags::ReaderFlags;
use crate::cli::{Context, Status, summary};
use crate::import;
use crate::import::Sources;
use crate::model::wording::counted;
use anyhow::Result;
use std::path::PathBuf;

/// Bring an export, a folder or ride files into the library
///
/// GPX, FIT, TCX and BIN files, gzipped or not, all become GPX. Sources are never altered, and
/// importing the same thing again changes nothing. Exits 1 if a file fails that had not failed before.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides import export_1234567.zip
  rides import /media/GARMIN --dry-run")]
pub struct Args {
    /// An export from Strava, Garmin, Apple Health, Runkeeper or Google Fit, zipped or not;
    /// another library; any other zip or folder; or files
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// Print the summary as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    reading: ReaderFlags,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let (root, reader, console) = (context.root()?, args.reading.reader()?, &context.console);
    let Sources { members, outcome } =
        Sources::open(&args.sources, &context.console, |source| import::gather(source, console))?;
    let (report, refreshed) = import::import(&root, &members, &reader, args.dry_run, console)?;
    summary::print_faults(&report, (!args.dry_run).then_some(&root), console);
    if args.json {
        output::print_json(&report)?;
    } else {
        let mut lines = summary::lines(&report, if args.dry_run { "would add" } else { "added" });
        lines.push(summary::line("library", &shown_path(&root).to_string_lossy()));
        if report.in_doubt > 0 {
            let rides = counted(report.in_doubt, "new ride");
            lines.push(summary::line("in doubt", &format!("{rides}: `rides doctor` says why")));
        }
        output::print_lines(lines)?;
    }
    refreshed.and(outcome).map(|()| (!report.has_new_failures()).into())
}
