//! From a choice of rides to a page, a picture or GeoJSON.

use super::page::Page;
use super::palette::Theme;
use super::picture::Picture;
use super::shown::{Facts, gather};
use super::{Frame, PictureSize, Sketch, geojson};
use crate::library::Library;
use crate::model::wording::counted;
use crate::query::{Chosen, Selection};
use crate::share::Hidden;
use crate::sys::monitor::Monitor;
use anyhow::{Context, Result};
use std::io::Write;
use std::path::Path;

/// The share of a picture that is left clear on each side, unless the rider gave exact bounds.
const MARGIN: f64 = 0.04;
const NOT_PLACED: &str = "virtual, or with no positions";
const ALL_HIDDEN: &str = "wholly within a hidden place";

/// The rides of one map, ready to be written.
pub struct Drawing(Medium);

enum Medium {
    Page(Box<Page>),
    Picture { rides: Vec<(Facts, Sketch)>, frame: Frame, size: PictureSize, theme: Theme },
    Geojson(Vec<(Facts, Sketch)>),
}

/// Which rides to draw, and what to keep back. Each way to draw them notes those it leaves out.
pub struct Subject<'a> {
    pub library: &'a Library,
    pub selection: &'a Selection,
    pub hidden: &'a Hidden,
    pub monitor: &'a dyn Monitor,
}

impl Subject<'_> {
    /// With `opens_on`, the page opens on that ride, and holds all that pass the filters. A page
    /// that is to be shared holds that ride alone.
    pub fn page(&self, frame: Frame, opens_on: Option<&Path>) -> Result<Drawing> {
        let mut selection = self.selection.clone();
        if let Some(ride) = opens_on.filter(|_| !self.hidden.is_empty()) {
            selection.query.limit_to([self.library.find_ride(ride)?.ride_id()].into_iter())?;
        }
        let page = Page::of(&Subject { selection: &selection, ..*self }, frame, opens_on)?;
        if page.drawn_count() > 0 {
            self.note("listed but did not draw", page.undrawn_count(), NOT_PLACED);
        } else {
            self.note("left out", page.undrawn_count(), NOT_PLACED);
        }
        self.note("left out", page.hidden_count, ALL_HIDDEN);
        Ok(Drawing(Medium::Page(Box::new(page))))
    }

    pub fn picture(&self, frame: Frame, size: PictureSize, theme: Theme) -> Result<Drawing> {
        Ok(Drawing(Medium::Picture { rides: self.sketched()?, frame, size, theme }))
    }

    pub fn geojson(&self) -> Result<Drawing> {
        Ok(Drawing(Medium::Geojson(self.sketched()?)))
    }

    fn sketched(&self) -> Result<Vec<(Facts, Sketch)>> {
        let Chosen { mut rides, filter } = self.selection.choose(self.library, self.monitor)?;
        let matched = rides.len();
        rides.retain(|ride| ride.has_positions() && filter.trusts_positions_of(ride));
        let sketched = gather(self.library, &rides, self.hidden, |shown| {
            Ok((shown.facts(), Sketch::of(&shown.lines(), &shown.waypoints())))
        })?;
        self.note("left out", matched - rides.len(), NOT_PLACED);
        self.note("left out", rides.len() - sketched.len(), ALL_HIDDEN);
        Ok(sketched)
    }

    fn note(&self, what_was_done: &str, rides: usize, reason: &str) {
        if rides > 0 {
            self.monitor.note(&format!("{what_was_done} {}: {reason}", counted(rides, "ride")));
        }
    }
}

impl Drawing {
    /// How many rides are drawn. With none, there is nothing to write.
    pub fn ride_count(&self) -> usize {
        match &self.0 {
            Medium::Page(page) => page.drawn_count(),
            Medium::Picture { rides, .. } | Medium::Geojson(rides) => rides.len(),
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        match &self.0 {
            Medium::Page(page) => page.write(out),
            Medium::Geojson(rides) => geojson::write(rides, out),
            Medium::Picture { rides, frame, size, theme } => {
                let sketches: Vec<_> = rides.iter().map(|(_, sketch)| sketch).collect();
                let bounds = frame.bounds(&sketches).context("there is no ride to draw")?;
                let margin = if matches!(frame, Frame::Exactly(_)) { 0.0 } else { MARGIN };
                Picture { size: *size, bounds, margin, palette: theme.palette() }
                    .write(&sketches, out)
            }
        }
    }
}
