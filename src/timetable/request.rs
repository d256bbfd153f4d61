//! What a rider asks of `plan`, and the steps from that to a timetable.

use super::input::{NamedCourse, read_course};
use super::{Anchor, Calendar, Detour, Rest, Timetable};
use crate::format::Reader;
use crate::library::Library;
use crate::query::Locator;
use crate::sys::monitor::Monitor;
use anyhow::{Context, Result};
use chrono::NaiveDate;
use std::cell::OnceCell;
use std::path::PathBuf;

/// A timetable that is still to be made, with its places and rides by name.
pub struct TimetableRequest {
    /// A list of legs, a ride or route file, or a ride in the library.
    pub source: PathBuf,
    /// Places to add to a line, each as `PLACE` or `NAME=PLACE`.
    pub vias: Vec<String>,
    /// Whether the towns on the way replace a file's own waypoints.
    pub with_towns: bool,
    pub detours: Vec<Detour>,
    pub with_return: bool,
    pub rests: Vec<Rest>,
    /// At least one.
    pub anchors: Vec<Anchor>,
    /// At least one.
    pub speeds_kmh: Vec<f64>,
    /// The day of the start.
    pub date: Option<NaiveDate>,
    /// Where the ride is, if the course cannot tell.
    pub place: Option<String>,
}

/// What a timetable can draw on. The library may not exist, and is opened only if it is needed.
pub struct PlanContext<'a> {
    root: PathBuf,
    library: OnceCell<Library>,
    pub(super) reader: Reader,
    pub(super) monitor: &'a dyn Monitor,
}

impl<'a> PlanContext<'a> {
    pub fn new(root: PathBuf, reader: Reader, monitor: &'a dyn Monitor) -> Self {
        Self { root, library: OnceCell::new(), reader, monitor }
    }

    pub(super) fn library(&self) -> Result<&Library> {
        if let Some(library) = self.library.get() {
            return Ok(library);
        }
        let library = Library::open(&self.root, self.monitor)?;
        library.warn_of_unreadable(self.monitor);
        Ok(self.library.get_or_init(|| library))
    }

    pub(super) fn locator(&self) -> Locator<'_> {
        match self.library.get() {
            Some(library) => Locator::of(library, self.monitor),
            None => Locator::at(self.root.clone(), self.monitor),
        }
    }
}

impl TimetableRequest {
    pub fn timetable(&self, context: &PlanContext) -> Result<Timetable> {
        let NamedCourse { title, mut course, segments } = read_course(self, context)?;
        // The towns of a list are matched by their distances, so this comes before any detour.
        let find_calendar =
            |date| Calendar::find(date, self.place.as_deref(), &course, &context.locator());
        let calendar = self.date.map(find_calendar).transpose()?;
        for detour in &self.detours {
            course.add_detour(detour).context("--detour")?;
        }
        if self.with_return {
            course.add_return();
        }
        for rest in &self.rests {
            course.add_rest(rest).context("--stop")?;
        }
        let timetable = Timetable::new(title, course, &self.anchors, &self.speeds_kmh, calendar)?;
        Ok(Timetable { segments, ..timetable })
    }
}
