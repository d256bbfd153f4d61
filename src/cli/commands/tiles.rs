use crate::cli::selection::SelectionArgs;
use crate::cli::table::{Align, Table};
use crate::cli::{Context, Status, output};
use crate::geo::Bounds;
use crate::model::wording::counted;
use crate::report::tiles::Exploration;
use crate::report::wording::day;
use crate::sys::disk;
use crate::sys::monitor::Monitor;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

/// Count explorer tiles: visited, largest square, largest cluster
///
/// Tiles are those of the web map at zoom 14, about 1.5 km across in England.
/// Exits 0 if some tile was visited, and 1 if none was.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides tiles
  rides tiles --sport cycling --date 2019 --all
  rides tiles --geojson tiles.geojson")]
pub struct Args {
    /// List every ride that added tiles, not only the latest ten
    #[arg(long)]
    all: bool,

    /// Print one JSON object
    #[arg(long, conflicts_with = "geojson")]
    json: bool,

    /// Write the tiles as GeoJSON, to FILE or else to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    geojson: Option<PathBuf>,

    #[command(flatten)]
    selection: SelectionArgs,
}

const LATEST: usize = 10;

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let selection = args.selection.selection()?;
    let library = context.open()?;
    let rides = selection.choose(&library, &context.console)?.with_real_positions();
    let explored = library.store().snapshot(|| Exploration::of(&rides))?;
    let found = !explored.visited.is_empty();
    match &args.geojson {
        Some(path) if path == Path::new("-") => {
            output::print(&format!("{}\n", explored.geojson()))?
        }
        _ if args.json => output::print_json(&explored.summary())?,
        _ if !found => context.console.note("No ride with a track matches."),
        Some(path) => {
            save(&explored, path)?;
            let tiles = counted(explored.visited.len(), "tile");
            context.console.note(&format!("Wrote {tiles} to {}", path.display()));
        }
        None => {
            let shown = if args.all { usize::MAX } else { LATEST };
            output::print(&format!("{}\n{}", figures(&explored), discoveries(&explored, shown)))?;
        }
    }
    Ok(found.into())
}

fn save(explored: &Exploration, path: &Path) -> Result<()> {
    let is_json = path.extension().is_some_and(|end| end == "geojson" || end == "json");
    ensure!(
        is_json || !path.is_file(),
        "{} exists and is not GeoJSON: choose a name like tiles.geojson",
        path.display()
    );
    disk::replace_with(path, format!("{}\n", explored.geojson()).as_bytes())
}

fn figures(explored: &Exploration) -> String {
    let mut table = Table::new([("", Align::Left); 2]);
    table.row(["visited", &counted(explored.visited.len(), "tile")]);
    if let Some(square) = explored.square {
        let Bounds { west, south, east, north } = square.bounds();
        let (lat, lon) = ((south + north) / 2.0, (west + east) / 2.0);
        table.row(["largest square", &format!("{0} × {0}, around {lat:.3},{lon:.3}", square.size)]);
    }
    table.row(["largest cluster", &counted(explored.cluster.len(), "tile")]);
    table.render()
}

fn discoveries(explored: &Exploration, shown: usize) -> String {
    let mut table = Table::new([
        ("date", Align::Left),
        ("new", Align::Right),
        ("total", Align::Right),
        ("id", Align::Left),
        ("name", Align::Text),
    ]);
    let all = explored.discoveries.len();
    for discovery in &explored.discoveries[all.saturating_sub(shown)..] {
        table.row([
            day(discovery.ride.start),
            format!("+{}", discovery.new_tiles.len()),
            discovery.total.to_string(),
            discovery.ride.id.clone(),
            discovery.ride.name.clone().unwrap_or_default(),
        ]);
    }
    let mut text = table.render();
    if all > shown {
        text += &format!(
            "\nThe latest {shown} of {all} rides that added tiles; --all lists them all.\n"
        );
    }
    text
}
