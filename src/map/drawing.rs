//! From a choice of rides to a page, a picture or GeoJSON.

use super::palette::Theme;
use super::picture::Picture;
use super::{Frame, MapRide, PictureSize, gather, geojson, page, sketches};
use crate::library::{Library, layout};
use crate::model::wording::counted;
use crate::query::{Chosen, Locator, Selection};
use crate::share::Hidden;
use crate::sys::disk;
use crate::sys::monitor::Monitor;
use anyhow::{Context, Result, ensure};
use std::io::Write;

/// The share of a picture that is left clear on each side, unless the rider gave exact bounds.
const MARGIN: f64 = 0.04;

/// What to draw the rides as.
#[derive(Clone, Copy)]
pub enum Medium {
    Page { frame: Frame },
    Picture { frame: Frame, size: PictureSize, theme: Theme },
    Geojson,
}

/// The rides of one map, ready to be written. There is at least one.
pub struct Drawing<'a> {
    library: &'a Library,
    medium: Medium,
    rides: Vec<MapRide>,
    find_args: Vec<String>,
}

impl<'a> Drawing<'a> {
    /// Notes which rides it leaves out, and gives `None` if that is all of them.
    pub fn of(
        library: &'a Library,
        selection: &Selection,
        hidden: &Hidden,
        medium: Medium,
        monitor: &dyn Monitor,
    ) -> Result<Option<Self>> {
        let Chosen { rides: mut selected, filter } = selection.choose(library, monitor)?;
        let matched = selected.len();
        selected.retain(|ride| ride.has_positions() && filter.trusts_positions_of(ride));
        let rides = gather(library, &selected, hidden)?;

        for (count, reason) in [
            (matched - selected.len(), "virtual, or with no positions"),
            (selected.len() - rides.len(), "wholly within a hidden place"),
        ] {
            if count > 0 {
                monitor.note(&format!("left out {}: {reason}", counted(count, "ride")));
            }
        }
        if rides.is_empty() {
            return Ok(None);
        }

        // A page to share does not name the rider's folders, or the places in their filters.
        let find_args =
            if hidden.is_empty() { find_args(library, selection, monitor)? } else { Vec::new() };
        Ok(Some(Self { library, medium, rides, find_args }))
    }

    pub fn ride_count(&self) -> usize {
        self.rides.len()
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        let sketches = sketches(&self.rides);
        let bounds = |frame: Frame| frame.bounds(&sketches).context("there is no ride to draw");
        match self.medium {
            Medium::Geojson => geojson::write(&self.rides, out),
            Medium::Picture { frame, size, theme } => {
                let margin = if matches!(frame, Frame::Exactly(_)) { 0.0 } else { MARGIN };
                Picture { size, bounds: bounds(frame)?, margin, palette: theme.palette() }
                    .write(&sketches, out)
            }
            Medium::Page { frame } => {
                let settings = page::PageSettings {
                    opening: bounds(frame)?,
                    units: self.library.config().units,
                    street_style: street_style(self.library)?,
                    find_args: &self.find_args,
                };
                page::write(&self.rides, &settings, out)
            }
        }
    }
}

/// What `rides find` needs to select the same rides.
fn find_args(
    library: &Library,
    selection: &Selection,
    monitor: &dyn Monitor,
) -> Result<Vec<String>> {
    let mut args = selection.query.to_pinned_words(&Locator::of(library, monitor))?;
    let usual = std::env::home_dir().and_then(|home| disk::resolve(&home.join("rides")).ok());
    if usual.as_deref() != Some(library.root()) {
        args.push(format!("--library={}", library.root().display()));
    }
    Ok(args)
}

fn street_style(library: &Library) -> Result<Option<&str>> {
    let style = library.config().map_style.as_deref();
    ensure!(
        style.is_none_or(|style| style.starts_with("https://") || style.starts_with("http://")),
        "map_style in {} must be the address of a MapLibre style, starting with https://",
        library.root().join(layout::CONFIG).display()
    );
    Ok(style)
}
