//! The places that a rider asks to hide.

use super::hide::DEFAULT_RADIUS_M;
use crate::geo::Circle;
use crate::library::Library;
use crate::query::locate::{Locator, Place};
use crate::sys::monitor::Monitor;
use anyhow::{Context, Result, ensure};

/// A quarter of the way round the globe; a circle means little beyond it.
const LARGEST_RADIUS_M: f64 = 10_000_000.0;

/// A radius that was set for searching may widen a circle, and never narrows it.
pub fn circles_to_hide(
    places: &[String],
    search_radius_m: Option<f64>,
    library: &Library,
    monitor: &dyn Monitor,
) -> Result<Vec<Circle>> {
    let mut circles = Vec::new();
    for text in places {
        let place = Locator::of(library, monitor).place(text).context("--hide")?;
        let wider = [search_radius_m, place.own_radius_m].into_iter().flatten();
        let circle = place.circle(Some(wider.fold(DEFAULT_RADIUS_M, f64::max)));
        ensure!(
            circle.radius_m > 0.0 && circle.radius_m <= LARGEST_RADIUS_M,
            "--hide {text}: give a radius between 1m and 10000km"
        );
        check_is_ridden(&place, &circle, library, monitor)?;
        circles.push(circle);
    }
    Ok(circles)
}

/// Hiding the wrong place would share the real one, so a place far from every ride is queried.
fn check_is_ridden(
    place: &Place,
    circle: &Circle,
    library: &Library,
    monitor: &dyn Monitor,
) -> Result<()> {
    let mut bounds = library.files().iter().filter_map(|file| file.summary.figures.bounds);
    if !bounds.any(|bounds| circle.may_touch(&bounds)) {
        let is_saved = library
            .config()
            .places
            .values()
            .any(|saved| (saved.lat, saved.lon) == (place.position.lat, place.position.lon));
        let is_town = place.own_radius_m.is_some() && !is_saved;
        ensure!(
            !is_town,
            "--hide: no ride comes near {}: save the place that you mean with `rides places add`, or give LAT,LON",
            place.label
        );
        monitor
            .warn(&format!("no ride comes near {}: check the place given to --hide", place.label));
    }
    Ok(())
}
