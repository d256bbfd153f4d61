use crate::cli::selection::SelectionArgs;
use crate::cli::table::{Align, Table};
use crate::cli::{Context, Status, output};
use crate::model::units::{KILOMETRE, Units};
use crate::report::best::{self, BestEffort, HUNDRED_MILES_M};
use crate::report::wording::{day, speed, stopwatch};
use crate::sys::monitor::Monitor;
use crate::track::Over;
use anyhow::{Context as _, Result};

/// How many rides of a ranking the table shows, unless --limit says.
const SHOWN: usize = 20;

/// Show your fastest 10 km, 40 km, 100 km and more, within any ride
///
/// Times are elapsed, so stops count. Outdoor cycling counts, unless --sport chooses what does.
/// Exits 0 if some ride is long enough, and 1 if none is.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides best
  rides best --date this-year
  rides best --over 75km
  rides best --over 1h --limit 5 --json")]
pub struct Args {
    /// Rank the rides over one distance or time, such as 75km, 25mi, 1h or 20min
    #[arg(long, value_name = "LENGTH|TIME")]
    over: Option<String>,

    /// Show only the fastest N rides [default: 20, or all with --json]
    #[arg(long, value_name = "N", requires = "over")]
    limit: Option<usize>,

    /// Print one JSON array, in metres and seconds
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    selection: SelectionArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let over = args.over.as_deref().map(Over::parse).transpose().context("--over")?;
    let selection = args.selection.selection()?;
    let library = context.open()?;
    let rides = crate::report::counted_only(selection.choose(&library, &context.console)?);
    let efforts = match over {
        Some(over) => best::ranking(&library, &rides, over)?,
        None => best::usual(&library, &rides)?,
    };
    let limit = args.limit.unwrap_or(if args.json { usize::MAX } else { SHOWN });
    let shown = &efforts[..efforts.len().min(limit)];
    if args.json {
        output::print_json(&shown)?;
    } else if rides.is_empty() {
        context.console.note("no ride matches");
    } else if efforts.is_empty() {
        let asked = args.over.as_deref().unwrap_or("10 km");
        context.console.note(&format!("no ride has {asked} of timed track without a gap"));
    } else {
        table(shown, over.is_some(), library.config().units).print()?;
        if shown.len() < efforts.len() && args.limit.is_none() {
            let count = efforts.len();
            context.console.note(&format!("the fastest {limit} of {count}: --limit shows more"));
        }
    }
    Ok((!efforts.is_empty()).into())
}

fn table(efforts: &[BestEffort], is_ranking: bool, units: Units) -> Table {
    let columns = [
        ("#", Align::Right),
        ("distance", Align::Right),
        ("took", Align::Right),
        ("speed", Align::Right),
        ("date", Align::Left),
        ("from", Align::Right),
        ("id", Align::Left),
        ("name", Align::Text),
    ];
    let first_column = usize::from(!is_ranking);
    let mut table = Table::new(columns.into_iter().skip(first_column));
    for (effort, rank) in efforts.iter().zip(1_usize..) {
        let distance = if is_ranking {
            units.distance(effort.distance_m)
        } else if (effort.distance_m - HUNDRED_MILES_M).abs() < 1.0 {
            "100 mi".to_owned()
        } else {
            format!("{} km", effort.distance_m / KILOMETRE)
        };
        let cells = [
            rank.to_string(),
            distance,
            stopwatch(effort.elapsed_s),
            speed(units, effort.speed_m_per_s),
            day(effort.ride.start),
            units.distance(effort.along_m),
            effort.ride.id.clone(),
            effort.ride.caption.to_string(),
        ];
        table.row(&cells[first_column..]);
    }
    table
}
