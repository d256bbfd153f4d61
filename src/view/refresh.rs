//! Refreshing saved views, with which every command that changes the library ends.

use super::holdings::Holdings;
use super::plan::plan;
use super::{Plan, View};
use crate::library::config::SavedView;
use crate::library::{Library, Record};
use crate::query::{Locator, Query};
use crate::sys::monitor::Monitor;
use anyhow::{Context as _, Result};

/// Plans views of one library as it stands.
pub struct Planner<'a> {
    monitor: &'a dyn Monitor,
    library: &'a Library,
    rides: Vec<Record<'a>>,
    holdings: Holdings<'a>,
}

impl<'a> Planner<'a> {
    pub fn new(library: &'a Library, monitor: &'a dyn Monitor) -> Result<Self> {
        Ok(Self { monitor, library, rides: library.rides()?, holdings: Holdings::new(library) })
    }

    /// `None`, with a warning, if the view's disk is not there.
    pub fn plan(&self, name: &str, saved: &SavedView) -> Result<Option<Plan>> {
        let view = View::new(self.library, name, saved)?;
        if !view.is_reachable(self.library.root()) {
            self.monitor.warn(&format!(
                "view '{name}' is not refreshed: the folder that {} lies in is not there",
                view.folder.display()
            ));
            return Ok(None);
        }
        self.plan_view(&view, saved).map(Some)
    }

    pub fn plan_view(&self, view: &View, saved: &SavedView) -> Result<Plan> {
        let narrowed;
        let rides = if saved.filters.is_empty() {
            &self.rides
        } else {
            let locator = Locator::of(self.library, self.monitor);
            let query = Query::from_words(&saved.filters)?;
            let filter = query.resolve_within(self.library.root(), &locator)?;
            narrowed = filter.narrow(self.library, self.rides.clone())?;
            &narrowed
        };
        plan(view, rides, self.library.root(), &self.holdings)
    }

    /// The plan that leaves nothing of ours in the view's folder.
    pub fn plan_emptying(&self, view: &View) -> Result<Plan> {
        plan(view, &[], self.library.root(), &self.holdings)
    }
}

/// Refreshes every saved view, telling `done` of each. One that fails does not stop the others.
pub fn refresh_each(
    library: &Library,
    dry_run: bool,
    monitor: &dyn Monitor,
    mut done: impl FnMut(Plan),
) -> Result<()> {
    let mut planner = Planner::new(library, monitor)?;
    let mut outcome = Ok(());
    for (name, saved) in &library.config().views {
        let refreshed = planner.plan(name, saved).and_then(|plan| {
            let Some(plan) = plan else { return Ok(()) };
            if !dry_run {
                plan.apply(library.root(), monitor)?;
            }
            done(plan);
            Ok(())
        });
        if let Err(error) = refreshed.with_context(|| format!("view '{name}'")) {
            // What that plan meant to rescue may not have been, so no other may count on it.
            planner.holdings = Holdings::new(library);
            if let Err(earlier) = std::mem::replace(&mut outcome, Err(error)) {
                monitor.error(&format!("{earlier:#}"));
            }
        }
    }
    outcome
}

pub fn refresh_all(library: &Library, monitor: &dyn Monitor) -> Result<()> {
    refresh_each(library, false, monitor, drop)
}
