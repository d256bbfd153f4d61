use crate::cli::hide::HideArgs;
use crate::cli::output::shown_path;
use crate::cli::selection::SelectionArgs;
use crate::cli::{Context, Status};
use crate::library::{Library, Record, layout};
use crate::model::wording::counted;
use crate::share::{self, GpxCopy, Sharing};
use crate::sys::disk;
use crate::sys::monitor::Monitor;
use anyhow::{Result, ensure};
use clap::builder::RangedU64ValueParser;
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Each copy waits in memory as text until it is written.
const COPIES_AT_ONCE: usize = 16;

/// Write plain GPX copies of rides, to hand to other people or programs
///
/// Copies keep the name, sport, positions, elevations, times and waypoints. They never hold
/// sensors, descriptions, links or device identifiers. Exits 1 if there is nothing to export.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides export --date 2019 --hide home -o 2019.zip
  rides export last --hide home@1km --no-times --max-points 500 -o share")]
pub struct Args {
    /// A folder outside the library, or a file ending in .zip
    #[arg(short, long, value_name = "DIR|FILE.zip")]
    output: PathBuf,

    #[command(flatten)]
    hiding: HideArgs,

    /// Leave out every time and date, in file names too
    #[arg(long)]
    no_times: bool,

    /// Simplify each ride to at most N points
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(2..=u32::MAX.into()))]
    max_points: Option<usize>,

    #[command(flatten)]
    selection: SelectionArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let selection = args.selection.selection()?;
    let library = context.open()?;
    let is_zip = share::is_zip_name(&args.output) && !args.output.is_dir();
    check_output(&args.output, is_zip, &library)?;
    let (rides, unplaced): (Vec<Record>, Vec<Record>) = selection
        .choose(&library, &context.console)?
        .rides
        .into_iter()
        .partition(Record::has_positions);
    let sharing = Sharing {
        hidden: args.hiding.hidden(context, &library, &selection.query)?,
        keep_times: !args.no_times,
        max_points: args.max_points,
    };

    let console = &context.console;
    let (mut all_hidden, mut failed) = (0, 0);
    console.begin("exporting", rides.len());
    let copy_some = |rides: &[Record]| {
        rides.par_iter().map(|ride| GpxCopy::of(ride, &sharing)).collect::<Vec<_>>()
    };
    let mut copies = (rides.chunks(COPIES_AT_ONCE).flat_map(copy_some))
        .filter_map(|copy| {
            console.step();
            match &copy {
                Ok(Some(_)) => {}
                Ok(None) => all_hidden += 1,
                Err(error) => {
                    console.error(&format!("{error:#}"));
                    failed += 1;
                }
            }
            copy.ok()?
        })
        .peekable();
    let written = match copies.peek() {
        None => Ok(HashSet::new()),
        Some(_) if is_zip => share::write_zip(&args.output, copies),
        Some(_) => share::write_folder(&args.output, copies),
    };
    console.end();
    let written = written?;

    let output = shown_path(&args.output);
    console.note(&match written.len() {
        0 if rides.is_empty() && unplaced.is_empty() => "no ride matches".to_owned(),
        0 => "nothing to export".to_owned(),
        count => format!("exported {} to {}", counted(count, "ride"), output.display()),
    });
    for (count, why) in [(unplaced.len(), "with no positions"), (all_hidden, "wholly hidden")] {
        if count > 0 {
            console.note(&format!("left out {} {why}", counted(count, "ride")));
        }
    }
    let others = share::other_rides_in(&args.output, &written);
    if others > 0 && !sharing.hidden.is_empty() {
        let others = counted(others, "other GPX file");
        console.warn(&format!(
            "{} also holds {others}, which --hide has not touched",
            output.display()
        ));
    }
    ensure!(failed == 0, "{} could not be read", counted(failed, "ride"));
    Ok((!written.is_empty()).into())
}

fn check_output(output: &Path, is_zip: bool, library: &Library) -> Result<()> {
    let (shown, resolved) = (output.display(), disk::resolve(output)?);
    if is_zip {
        let is_kept = resolved.starts_with(library.root().join(layout::ORIGINALS));
        ensure!(!is_kept, "{shown} is among the library's originals: write the zip somewhere else");
        ensure!(
            !output.is_file() || share::is_earlier_zip(output),
            "{shown} exists, and is not an earlier export: choose another name, or delete it first"
        );
        return Ok(());
    }
    let is_gpx_name =
        output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gpx"));
    ensure!(
        output.is_dir() || !(output.exists() || is_gpx_name || output == "-"),
        "-o {shown}: give a folder, or a file ending in .zip"
    );
    ensure!(
        !resolved.starts_with(library.root()),
        "{shown} is inside the library, where the copies would count as rides: choose a folder outside it, or a .zip"
    );
    Ok(())
}
