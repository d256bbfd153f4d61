//! `places visited`, `places unvisited` and `places import`.

use crate::cli::selection::SelectionArgs;
use crate::cli::table::{Align, Table};
use crate::cli::{Context, Status, output};
use crate::library::{layout, remake};
use crate::model::wording::counted;
use crate::places::PlaceKind;
use crate::report::{counted_only, towns};
use crate::sys::disk;
use crate::sys::monitor::Monitor;
use crate::upkeep;
use anyhow::{Result, ensure};
use std::path::Path;

const USUAL_REACH_M: f64 = 30_000.0;

pub fn visited(selection: &SelectionArgs, json: bool, context: &Context) -> Result<Status> {
    let (selection, library) = (selection.selection()?, context.open()?);
    let rides = counted_only(selection.choose(&library, &context.console)?);
    let towns = towns::visited(&library, &rides)?;
    if json {
        output::print_json(&towns)?;
    } else if towns.is_empty() {
        context.console.note("no matching ride went through a town");
    } else {
        let mut table = Table::new([
            ("town", Align::Text),
            ("first", Align::Left),
            ("last", Align::Left),
            ("rides", Align::Right),
        ]);
        for town in &towns {
            let [first, last] = [town.first, town.last]
                .map(|start| start.map(|it| it.date_naive().to_string()).unwrap_or_default());
            table.row([town.place.label.clone(), first, last, town.count.to_string()]);
        }
        table.print()?;
    }
    Ok((!towns.is_empty()).into())
}

pub fn unvisited(
    place: &str,
    gpx: Option<&Path>,
    selection: &SelectionArgs,
    json: bool,
    context: &Context,
) -> Result<Status> {
    let (selection, library) = (selection.selection()?, context.open()?);
    let centre = context.locator(&library).place(place)?;
    let within = centre.circle(selection.query.radius_m().or(Some(USUAL_REACH_M)));
    let rides = counted_only(selection.choose(&library, &context.console)?);
    let (towns, units) = (towns::unvisited(&library, &rides, &within)?, library.config().units);
    if let Some(path) = gpx.filter(|_| !towns.is_empty()) {
        let is_gpx = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gpx"));
        ensure!(is_gpx, "-o: {} must end in .gpx", path.display());
        layout::refuse_to_overwrite(path, library.root())?;
        layout::refuse_to_add_rides(path, library.root())?;
        disk::replace_with(path, &remake::as_gpx(&towns::as_waypoints(&towns))?)?;
        let count = counted(towns.len(), "waypoint");
        context.console.note(&format!("wrote {count} to {}", path.display()));
    }
    if json {
        output::print_json(&towns)?;
    } else if towns.is_empty() {
        let reach = units.length(within.radius_m);
        context
            .console
            .note(&format!("no town within {reach} of {} is left to visit", centre.label));
    } else if gpx.is_none() {
        let columns = [("town", Align::Text), ("away", Align::Right), ("people", Align::Right)];
        let mut table = Table::new(columns);
        for town in &towns {
            let people = town.place.population.map(|it| it.to_string()).unwrap_or_default();
            table.row([town.place.label.clone(), units.distance(town.distance_m), people]);
        }
        table.print()?;
    }
    Ok((!towns.is_empty()).into())
}

pub fn import(path: &Path, context: &Context) -> Result<Status> {
    let mut writer = context.begin(false)?;
    let country = upkeep::places::import(&mut writer, path)?;
    let (_, refreshed) = writer.commit_despite_views()?;
    if country.unread_lines > 0 {
        let lines = counted(country.unread_lines, "line");
        context.console.warn(&format!("{}: {lines} could not be read", path.display()));
    }
    let [towns, passes, summits] =
        [PlaceKind::Town, PlaceKind::Pass, PlaceKind::Summit].map(|kind| country.count(kind));
    let name = country.country()?;
    output::print_lines([format!(
        "{name}: added settlements ({towns}), passes ({passes}) and summits ({summits})"
    )])?;
    refreshed.map(|()| Status::Yes)
}
