//! Hills laid out for people.

use crate::cli::commands::show::chart;
use crate::cli::output::bold;
use crate::cli::table::{Align, Table};
use crate::model::units::Units;
use crate::model::wording::counted;
use crate::report::climbs::Hill;
use crate::report::wording::{day, percent, speed, stopwatch};
use crate::sys::escape::terminal_safe;

pub fn hills(hills: &[Hill], units: Units) -> Table {
    let figures = ["length", "gain", "gradient", "cat", "ascents", "best"];
    let figures = figures.map(|heading| (heading, Align::Right));
    let mut table =
        Table::new([("name", Align::Text)].into_iter().chain(figures).chain([("id", Align::Left)]));
    for hill in hills {
        table.row([
            hill.name.clone(),
            units.distance(hill.length_m),
            units.height(hill.gain_m),
            percent(hill.gradient),
            hill.category.unwrap_or_default().to_owned(),
            match hill.ascents.len() - hill.whole_ascents() {
                0 => hill.ascents.len().to_string(),
                parts => format!("{} + {parts} in part", hill.whole_ascents()),
            },
            hill.best_s.map(stopwatch).unwrap_or_default(),
            hill.id.clone(),
        ]);
    }
    table
}

/// `count` is the number of ascents, of which `hill` may hold only the fastest.
pub fn hill(hill: &Hill, count: usize, units: Units) -> String {
    let category = hill.category.map(|name| format!(", category {name}")).unwrap_or_default();
    let mut text = format!(
        "{}\n{} at {}, gaining {}{category}\nfrom {:.5},{:.5} to {:.5},{:.5}\n\n",
        bold(&terminal_safe(&hill.name)),
        units.distance(hill.length_m),
        percent(hill.gradient),
        units.height(hill.gain_m),
        hill.foot.lat,
        hill.foot.lon,
        hill.top.lat,
        hill.top.lon,
    );
    text.extend(hill.profile().map(|profile| chart::draw(&profile, units)));
    if count > 0 {
        text += &format!("\n{}\n{}.\n", ascents(hill, units).render(), counted(count, "ascent"));
    }
    text
}

fn ascents(hill: &Hill, units: Units) -> Table {
    let mut table = Table::new([
        ("#", Align::Right),
        ("took", Align::Right),
        ("speed", Align::Right),
        ("date", Align::Left),
        ("into ride", Align::Right),
        ("id", Align::Left),
        ("name", Align::Text),
    ]);
    for ascent in &hill.ascents {
        table.row([
            ascent.rank.map(|rank| rank.to_string()).unwrap_or_default(),
            ascent
                .elapsed_s
                .map(stopwatch)
                .or(ascent.partial.then(|| "in part".into()))
                .unwrap_or_default(),
            ascent.elapsed_s.map(|took| speed(units, hill.length_m / took)).unwrap_or_default(),
            day(ascent.ride.start),
            units.distance(ascent.along_m),
            ascent.ride.id.clone(),
            ascent.ride.caption.to_string(),
        ]);
    }
    table
}
