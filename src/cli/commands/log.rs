use crate::cli::table::{Align, Table};
use crate::cli::{Context, Status, output};
use crate::library::Change;
use crate::model::time::with_offset;
use crate::sys::monitor::Monitor;
use crate::upkeep::undo::log;
use anyhow::Result;
use serde_json::json;

/// List the changes that undo can take back
///
/// The newest comes first, and is the one that `rides undo` takes back. Exits 1 if there is none.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides log
  rides log --json")]
pub struct Args {
    /// Print an array of `time`, `change` and the ids of its `rides`
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let changes = log(&context.root()?)?;
    let zone = context.config()?.timezone.unwrap_or_default();
    let local = |change: &Change| change.time.utc().with_timezone(&zone);
    if args.json {
        let describe = |change| json!({ "time": with_offset(local(change)), "change": change.label, "rides": change.rides() });
        output::print_json(&Vec::from_iter(changes.iter().map(describe)))?;
    } else if changes.is_empty() {
        context.console.note("there is nothing to undo");
    } else {
        let mut table = Table::new([("when", Align::Left), ("change", Align::Text)]);
        for change in &changes {
            let when = local(change).naive_local().format("%Y-%m-%d %H:%M").to_string();
            table.row([&when, &change.label]);
        }
        table.print()?;
    }
    Ok((!changes.is_empty()).into())
}
