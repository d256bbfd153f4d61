use crate::cli::selection::SelectionArgs;
use crate::cli::table::{Align, Table};
use crate::cli::{Context, Status, output};
use crate::geo::Circle;
use crate::model::units::{Units, hours_and_minutes};
use crate::model::wording::counted;
use crate::report::passes::{self, Effort, Pass};
use crate::report::wording::{day, speed, stopwatch, time_of_day};
use crate::sys::escape::terminal_safe;
use crate::sys::monitor::Monitor;
use anyhow::{Context as _, Result};
use serde::Serialize;

/// List every time you went by a place, or your times from it to another
///
/// Out and back is two passes. Exits 0 if there is a pass, and 1 if there is none.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides passes Spalding
  rides passes 52.782,-0.203 --radius 250m --date 2019 --json
  rides passes 52.6243,-1.4017 --to 52.6652,-1.3129 --limit 10")]
pub struct Args {
    /// LAT,LON, a town or a saved place, with an optional radius: 52.8,-0.15@2km
    #[arg(allow_hyphen_values = true)]
    place: String,

    /// Show the times taken from PLACE to this place, fastest first
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    to: Option<String>,

    /// Show only the latest N passes, or with --to the fastest N times
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    /// Print one JSON array, in metres and seconds
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    selection: SelectionArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let selection = args.selection.selection()?;
    let library = context.open()?;
    let (units, limit) = (library.config().units, args.limit.unwrap_or(usize::MAX));
    let locate = |text: &str| -> Result<(Circle, String)> {
        let place = context.locator(&library).place(text)?;
        let circle = place.circle(selection.query.radius_m());
        Ok((circle, format!("within {} of {}", units.length(circle.radius_m), place.label)))
    };
    let (place, near) = locate(&args.place)?;
    let finish = args.to.as_deref().map(locate).transpose().context("--to")?;
    let rides = selection.choose(&library, &context.console)?.with_real_positions();

    let (count, what) = if let Some((finish, near_finish)) = finish {
        let efforts = library.store().snapshot(|| passes::efforts(&rides, &place, &finish))?;
        let what = format!("from {near} to {near_finish}");
        let summary = format!("{} {what}.", counted(efforts.len(), "time"));
        let shown = &efforts[..efforts.len().min(limit)];
        print(shown, args.json, || effort_table(shown, units), &summary)?;
        (efforts.len(), what)
    } else {
        let passes = library.store().snapshot(|| passes::passes(&rides, &place))?;
        let shown = &passes[passes.len().saturating_sub(limit)..];
        print(shown, args.json, || pass_table(shown, units), &pass_summary(&passes, &near))?;
        (passes.len(), near)
    };
    if count == 0 && !args.json {
        context.console.note(&format!("no ride went {what}: a wider --radius may find one"));
    }
    Ok((count > 0).into())
}

fn print(
    rows: &[impl Serialize],
    json: bool,
    table: impl Fn() -> Table,
    summary: &str,
) -> Result<()> {
    match rows {
        _ if json => output::print_json(&rows),
        [] => Ok(()),
        _ => output::print(&format!("{}\n{}\n", table().render(), terminal_safe(summary))),
    }
}

fn pass_summary(passes: &[Pass], near: &str) -> String {
    let rides = counted(passes.chunk_by(|a, b| a.id == b.id).count(), "ride");
    let noun = if passes.len() == 1 { "pass" } else { "passes" };
    format!("{} {noun} {near}, on {rides}.", passes.len())
}

fn pass_table(passes: &[Pass], units: Units) -> Table {
    let mut table = Table::new([
        ("date", Align::Left),
        ("time", Align::Left),
        ("closest", Align::Right),
        ("into ride", Align::Right),
        ("after", Align::Right),
        ("id", Align::Left),
        ("name", Align::Text),
    ]);
    for pass in passes {
        table.row([
            day(pass.time),
            time_of_day(pass.time),
            units.length(pass.closest_m),
            units.distance(pass.along_m),
            pass.after_s.map(hours_and_minutes).unwrap_or_default(),
            pass.id.to_owned(),
            pass.caption.to_string(),
        ]);
    }
    table
}

fn effort_table(efforts: &[Effort], units: Units) -> Table {
    let mut table = Table::new([
        ("#", Align::Right),
        ("took", Align::Right),
        ("distance", Align::Right),
        ("speed", Align::Right),
        ("date", Align::Left),
        ("left", Align::Left),
        ("id", Align::Left),
        ("name", Align::Text),
    ]);
    for (effort, rank) in efforts.iter().zip(1_usize..) {
        table.row([
            rank.to_string(),
            stopwatch(effort.elapsed_s),
            units.distance(effort.distance_m),
            speed(units, effort.distance_m / effort.elapsed_s),
            day(effort.time),
            time_of_day(effort.time),
            effort.id.to_owned(),
            effort.caption.to_string(),
        ]);
    }
    table
}
