//! How `trim`, `split` and `join` end.

use super::table::{Align, Table};
use super::{Context, Status};
use crate::library::Writer;
use crate::model::units::{Units, hours_and_minutes};
use crate::sys::monitor::Monitor;
use crate::upkeep::mend::{Mended, RideSummary};
use anyhow::Result;

/// Commits, and prints the figures before and after.
pub fn finish(writer: Writer, mended: &Mended, dry_run: bool, context: &Context) -> Result<Status> {
    let units = writer.library().config().units;
    let refreshed = writer.commit_despite_views()?.1;
    before_and_after(std::slice::from_ref(&mended), units).print()?;
    if dry_run {
        context.console.note("this was a dry run, so nothing has changed");
    }
    refreshed.map(|()| Status::Yes)
}

pub fn before_and_after(all: &[&Mended], units: Units) -> Table {
    let headings = ["", "id", "start"].map(|heading| (heading, Align::Left));
    let figures = ["distance", "moving", "elapsed", "climb"].map(|heading| (heading, Align::Right));
    let rows = all.iter().flat_map(|mended| [("before", &mended.before), ("after", &mended.after)]);
    // The sport is shown only where it is what changes.
    let changes_a_sport =
        all.iter().any(|it| it.after.iter().any(|after| after.sport != it.before[0].sport));
    let sport_column = changes_a_sport.then_some(("sport", Align::Left));
    let mut table = Table::new(
        headings.into_iter().chain([("name", Align::Text)]).chain(figures).chain(sport_column),
    );
    for (when, rides) in rows {
        if rides.is_empty() {
            table.row([when, "", "", "(a route, and no ride)"]);
        }
        for RideSummary { id, title, sport, start, distance_m, moving_s, elapsed_s, climb_m } in
            rides
        {
            table.row(
                [
                    when.to_owned(),
                    id.clone(),
                    start.map_or("undated".to_owned(), |start| start.format("%F %R").to_string()),
                    title.clone(),
                    distance_m.map(|metres| units.distance(metres)).unwrap_or_default(),
                    moving_s.map(hours_and_minutes).unwrap_or_default(),
                    elapsed_s.map(hours_and_minutes).unwrap_or_default(),
                    climb_m.map(|metres| units.height(metres)).unwrap_or_default(),
                ]
                .into_iter()
                .chain(changes_a_sport.then(|| sport.to_string())),
            );
        }
    }
    table
}
