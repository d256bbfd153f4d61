use super::remove::print_moves;
use crate::cli::output::shown_path;
use crate::cli::selection::SelectionArgs;
use crate::cli::table::{Align, Table};
use crate::cli::{Context, Status};
use crate::query::{Caption, Selection};
use crate::sys::monitor::Monitor;
use crate::upkeep::restore::{choose, restore};
use anyhow::{Result, ensure};

/// Bring rides back from the trash
///
/// The rides and filters choose among the removed rides, and each comes back with its id, name and
/// tags. Exits 1 if no ride is selected.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides restore --list
  rides restore 2019-06-15
  rides restore --sport walk")]
pub struct Args {
    /// List the rides in the trash, or those that are selected
    #[arg(long, conflicts_with = "dry_run")]
    list: bool,

    /// Say what would move, and change nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    selection: SelectionArgs,
}

const NO_MATCH: &str = "no ride in the trash matches";

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let selection = args.selection.selection()?;
    if args.list {
        return list(&selection, context);
    }
    ensure!(
        selection.named.is_some() || !selection.query.is_empty(),
        "say which rides to restore: `rides restore --list` shows those in the trash"
    );
    selection.require_a_choice("restore")?;
    let mut writer = context.begin(args.dry_run)?;
    let moves = restore(&mut writer, &selection)?;
    if moves.is_empty() {
        context.console.note(NO_MATCH);
        return Ok(Status::No);
    }
    let root = writer.library().root().to_owned();
    writer.commit()?;
    print_moves(&moves, &root, args.dry_run).map(|()| Status::Yes)
}

fn list(selection: &Selection, context: &Context) -> Result<Status> {
    let library = context.open()?;
    let trash = library.trash(&context.console);
    let rides = choose(&library, &trash, selection, &context.console)?;
    if rides.is_empty() {
        context.console.note(NO_MATCH);
        return Ok(Status::No);
    }
    let mut table = Table::new([
        ("id", Align::Left),
        ("date", Align::Left),
        ("distance", Align::Right),
        ("name", Align::Text),
        ("file", Align::Text),
    ]);
    let units = library.config().units;
    for ride in &rides {
        table.row([
            ride.id.to_string(),
            ride.local_day().map(|day| day.to_string()).unwrap_or_default(),
            ride.distance_m().map(|metres| units.distance(metres)).unwrap_or_default(),
            Caption::of(ride).to_string(),
            shown_path(&ride.path()).display().to_string(),
        ]);
    }
    table.print().map(|()| Status::Yes)
}
