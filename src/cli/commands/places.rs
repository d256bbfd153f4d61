use crate::cli::table::{Align, Table};
use crate::cli::{Context, Status, output};
use crate::library::config::SavedPlace;
use crate::library::layout;
use crate::model::units::Units;
use crate::places::{self, Area, Town};
use crate::query::locate::{DEFAULT_RADIUS_M, parse_radius, saved_place};
use crate::sys::monitor::Monitor;
use crate::upkeep::places::Saving;
use crate::upkeep::{self};
use anyhow::{Context as _, Result};
use serde::Serialize;
use std::num::NonZeroUsize;

/// Save your own places, and look up towns and counties
///
/// A saved place or a town can be given wherever a position can. Alone, this lists the saved places.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides places add home 52.6748,-1.4356
  rides places search Boston
  rides find --starts-near home --near Spalding

Towns are from GeoNames (CC BY 4.0), and borders from Natural Earth.")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,

    /// Print the list or the search as one JSON array
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Save a place under a name, or move a saved one
    #[command(after_help = "Examples:
  rides places add home 52.6748,-1.4356
  rides places add cafe 'https://www.openstreetmap.org/#map=18/52.7845/-0.1930' --radius 50m")]
    Add {
        /// What to call it
        name: String,

        /// LAT,LON, degrees and minutes, a link to a map, or a town
        #[arg(allow_hyphen_values = true)]
        place: String,

        /// The longitude, if a space came before it
        #[arg(allow_hyphen_values = true)]
        lon: Option<String>,

        /// How near counts as there; a bare number is metres [default: 100m, or a town's own]
        #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
        radius: Option<String>,
    },

    /// Forget a saved place
    #[command(after_help = "Examples:\n  rides places remove cafe")]
    Remove {
        /// The saved place
        name: String,
    },

    /// List the saved places
    #[command(after_help = "Examples:\n  rides places list --json")]
    List,

    /// Look for towns and areas by name, the nearest to your riding first
    #[command(after_help = "Examples:\n  rides places search Boston, US")]
    Search {
        /// A name, with a county or a country after a comma if you like
        #[arg(required = true, value_name = "NAME")]
        words: Vec<String>,

        /// Print at most this many
        #[arg(long, value_name = "N", default_value = "20")]
        limit: NonZeroUsize,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    match args.action.unwrap_or(Action::List) {
        Action::Add { name, place, lon, radius } => {
            let place = lon.map_or(place.clone(), |lon| format!("{place} {lon}"));
            add(name.trim(), &place, radius.as_deref(), context)
        }
        Action::Remove { name } => remove(&name, context),
        Action::List => list(args.json, context),
        Action::Search { words, limit } => {
            search(&words.join(" "), limit.get(), args.json, context)
        }
    }
}

fn add(name: &str, text: &str, radius: Option<&str>, context: &Context) -> Result<Status> {
    let radius_m = radius.map(parse_radius).transpose().context("--radius")?;
    let mut writer = context.begin(false)?;
    let Saving { name, position, moved_from } =
        upkeep::places::add(&mut writer, name, text, radius_m)?;
    let (_, refreshed) = writer.commit_despite_views()?;
    let before = moved_from.map(|old| format!(" (it was at {old})")).unwrap_or_default();
    output::print_lines([format!("saved '{name}' at {position}{before}")])?;
    refreshed.map(|()| Status::Yes)
}

fn remove(name: &str, context: &Context) -> Result<Status> {
    let mut writer = context.begin(false)?;
    let name = upkeep::places::remove(&mut writer, name)?;
    let (_, refreshed) = writer.commit_despite_views()?;
    output::print_lines([format!("removed '{name}'")])?;
    refreshed.map(|()| Status::Yes)
}

fn list(json: bool, context: &Context) -> Result<Status> {
    layout::require_root(&context.root()?)?;
    let config = context.config()?;
    let rows: Vec<Listing> =
        config.places.iter().map(|(name, place)| Listing::saved(name, place)).collect();
    let none = "no places are saved: try `rides places add home LAT,LON`";
    print(&rows, json, none, context)
}

fn search(text: &str, limit: usize, json: bool, context: &Context) -> Result<Status> {
    let config = context.config()?;
    let riding = context.lazy_locator()?.riding()?;
    let saved = config.places.iter().filter(|(name, _)| places::resembles(text, name));
    let (mut towns, mut areas) = (places::towns_named(text), places::areas_named(text));
    riding.sort_towns(&mut towns);
    riding.sort_areas(&mut areas);
    if towns.is_empty() && areas.is_empty() && saved_place(&config, text).is_none() {
        (towns, areas) = (riding.suggest_towns(text), riding.suggest_areas(text));
        areas.truncate(limit.div_ceil(4));
    }
    let (near, far): (Vec<Area>, _) =
        areas.iter().partition(|area| !riding.is_far_from(&area.extents()));
    let rows = (saved.map(|(name, place)| Listing::saved(name, place)))
        .chain(near.iter().map(Listing::area))
        .chain(towns.iter().map(Listing::town))
        .chain(far.iter().map(Listing::area));
    let none = format!("no place has a name like '{text}'");
    print(&rows.take(limit).collect::<Vec<_>>(), json, &none, context)
}

#[derive(Default, Serialize)]
struct Listing {
    name: String,
    /// The text that asks for just this place.
    label: String,
    kind: &'static str,
    lat: Option<f64>,
    lon: Option<f64>,
    radius_m: Option<f64>,
    population: Option<u32>,
    country: Option<&'static str>,
}

impl Listing {
    fn saved(name: &str, place: &SavedPlace) -> Self {
        Self {
            name: name.to_owned(),
            label: name.to_owned(),
            kind: "saved",
            lat: Some(place.lat),
            lon: Some(place.lon),
            radius_m: Some(place.radius_m.unwrap_or(DEFAULT_RADIUS_M)),
            ..Self::default()
        }
    }

    fn town(town: &Town) -> Self {
        Self {
            name: town.name.clone(),
            label: town.label(),
            kind: "town",
            lat: Some(town.position.lat),
            lon: Some(town.position.lon),
            radius_m: Some(town.radius_m()),
            population: Some(town.population).filter(|&people| people > 0),
            country: Some(town.country_code()),
        }
    }

    fn area(area: &Area) -> Self {
        Self {
            name: area.name.to_owned(),
            label: area.label(),
            kind: area.kind,
            country: Some(area.country_code).filter(|code| !code.is_empty()),
            ..Self::default()
        }
    }

    fn cells(&self, units: Units) -> [String; 5] {
        let length = |metres| units.length(metres);
        [
            Some(self.label.clone()),
            self.lat.zip(self.lon).map(|(lat, lon)| format!("{lat},{lon}")),
            self.radius_m.map(length),
            Some(self.kind.to_owned()),
            self.population.map(|people| people.to_string()),
        ]
        .map(Option::unwrap_or_default)
    }
}

fn print(rows: &[Listing], json: bool, if_none: &str, context: &Context) -> Result<Status> {
    if json {
        output::print_json(&rows)?;
    } else if rows.is_empty() {
        context.console.note(if_none);
    } else {
        let columns = [
            ("place", Align::Text),
            ("position", Align::Left),
            ("radius", Align::Right),
            ("kind", Align::Left),
            ("people", Align::Right),
        ];
        let width = if rows.iter().all(|row| row.kind == "saved") { 3 } else { columns.len() };
        let (mut table, units) =
            (Table::new(columns.into_iter().take(width)), context.config()?.units);
        rows.iter().for_each(|row| table.row(row.cells(units).into_iter().take(width)));
        table.print()?;
    }
    Ok((!rows.is_empty()).into())
}
