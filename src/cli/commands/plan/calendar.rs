//! Where a ride on a given date takes place, for its sun and its clocks.

use crate::cli::Context;
use crate::geo::LatLon;
use crate::geo::zone::Zone;
use crate::places::nearest_town;
use crate::timetable::{Calendar, Course, town_of_list};
use anyhow::{Context as _, Result};
use chrono::NaiveDate;

/// A town this near names the place better than "Start" does.
const NEAR_M: f64 = 10_000.0;

pub fn find(
    date: NaiveDate,
    at: Option<&str>,
    course: &Course,
    context: &Context,
) -> Result<Calendar> {
    let (place, place_name) = match at {
        Some(text) => {
            let place = context.lazy_locator()?.place(text).context("--at")?;
            (place.position, place.label)
        }
        None => guess(course, context)?
            .context("--date needs to know where the ride is: add --at with a town or LAT,LON")?,
    };
    Ok(Calendar {
        date,
        zone: crate::geo::zone::name_at(place).parse().unwrap_or(Zone::UTC),
        place,
        place_name,
    })
}

fn guess(course: &Course, context: &Context) -> Result<Option<(LatLon, String)>> {
    let placed = course.waypoints.iter().find_map(|waypoint| {
        let position = waypoint.position?;
        let town = nearest_town(position, NEAR_M);
        Some((position, town.map_or_else(|| waypoint.name.clone(), |town| town.name)))
    });
    let listed = || town_of_list(course).map(|town| (town.position, town.label()));
    let home = context.config()?.places.remove_entry("home");
    Ok(placed.or_else(listed).or(home.map(|(name, home)| (LatLon::new(home.lat, home.lon), name))))
}
