mod page;

use crate::cli::selection::SelectionArgs;
use crate::cli::{Context, Status, output};
use crate::library::Record;
use crate::query::Key;
use crate::report::stats::Stats;
use crate::sys::monitor::Monitor;
use anyhow::{Context as _, Result, anyhow};
use chrono::NaiveDate;

/// Show totals, records, this year against others, and your Eddington number
///
/// Outdoor cycling counts, and everything else is shown apart, unless --sport chooses what counts.
/// Exits 0 if some activity matches, and 1 if none does.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides stats
  rides stats --by month --date 2019
  rides stats --by gear --json
  rides stats --sport run --as-of 2020-06-30")]
pub struct Args {
    /// Total by year, month, week, weekday, distance, sport, gear, tag, county or country
    #[arg(long, value_name = "KEY", default_value = "year")]
    by: String,

    /// As things stood at the end of this day, such as 2020-06-30
    #[arg(long, value_name = "DATE")]
    as_of: Option<String>,

    /// Use our own measure of each track, in place of the figures that you, an export or a device gave
    #[arg(long)]
    measured: bool,

    /// Print one JSON object, in metres and seconds
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    selection: SelectionArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let by = Key::parse(&args.by).context("--by")?;
    let as_of = args.as_of.as_deref().map(parse_day).transpose()?;
    let selection = args.selection.selection()?;
    let library = context.open()?;
    let mut chosen = selection.choose(&library, &context.console)?;
    if args.measured {
        chosen.rides = chosen.rides.into_iter().map(Record::measured).collect();
    }
    let stats = Stats::of(&library, chosen, by, as_of)?;
    let found = stats.total.count > 0 || !stats.apart.is_empty();
    if args.json {
        output::print_json(&stats)?;
    } else if found {
        output::print(&page::render(&stats, library.config().units))?;
    } else {
        context.console.note("no ride matches");
    }
    Ok(found.into())
}

fn parse_day(text: &str) -> Result<NaiveDate> {
    text.parse().map_err(|_| anyhow!("--as-of: '{text}' is not a day: write it like 2020-06-30"))
}
