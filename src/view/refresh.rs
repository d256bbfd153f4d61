//! Refreshing saved views, with which every command that changes the library ends.

use super::holdings::Holdings;
use super::plan::plan;
use super::{Plan, View};
use crate::library::catalog::Entry;
use crate::library::config::SavedView;
use crate::library::{Library, Record};
use crate::query::{Locator, Query};
use crate::sys::monitor::Monitor;
use anyhow::{Context as _, Result, bail};
use std::path::Path;

const LIKE: &str = "--like=";

/// Plans views of one library as it stands.
pub struct Planner<'a> {
    monitor: &'a dyn Monitor,
    library: &'a Library,
    rides: Vec<Record<'a>>,
    holdings: Holdings<'a>,
}

impl<'a> Planner<'a> {
    /// It fails while any ride cannot be read, since a plan would take that ride for deleted.
    pub fn new(library: &'a Library, monitor: &'a dyn Monitor) -> Result<Self> {
        require_every_ride(library, monitor)?;
        Ok(Self { monitor, library, rides: library.rides()?, holdings: Holdings::new(library) })
    }

    /// Why a view must be left as it is for now, and what to do about it.
    pub fn obstacle(&self, name: &str, saved: &SavedView) -> Result<Option<String>> {
        let view = View::new(self.library, name, saved)?;
        if !view.is_reachable(self.library.root()) {
            return Ok(Some(format!(
                "{} is not there: plug in its disk, or give `rides view {name}` --out to build it \
                 again or --remove to forget it",
                view.folder.display()
            )));
        }
        let is_lost = |entry: &&Entry| self.file_in_trash(entry).is_none();
        let lost = saved.filters.iter().filter_map(|word| self.departed_model(word)).find(is_lost);
        Ok(lost.map(|entry| {
            format!(
                "the ride {} that it is --like is gone: give `rides view {name}` other filters, \
                 or --remove",
                entry.id
            )
        }))
    }

    /// `None`, with a warning, if the view has an [obstacle](Self::obstacle).
    pub fn plan(&self, name: &str, saved: &SavedView) -> Result<Option<Plan>> {
        if let Some(obstacle) = self.obstacle(name, saved)? {
            self.monitor.warn(&format!("view '{name}' is not refreshed: {obstacle}"));
            return Ok(None);
        }
        self.plan_view(&View::new(self.library, name, saved)?, saved).map(Some)
    }

    pub fn plan_view(&self, view: &View, saved: &SavedView) -> Result<Plan> {
        let root = self.library.root();
        if saved.filters.is_empty() {
            return plan(view, &self.rides, root, &self.holdings);
        }
        // A ride that a view is like still shows the way from the trash.
        let followed = |word: &String| {
            let file = self.departed_model(word).and_then(|entry| self.file_in_trash(entry));
            file.map_or_else(|| word.clone(), |file| format!("{LIKE}{}", file.display()))
        };
        let query = Query::from_words(&Vec::from_iter(saved.filters.iter().map(followed)))?;
        let filter = query.resolve_within(root, &Locator::of(self.library, self.monitor))?;
        plan(view, &filter.narrow(self.library, self.rides.clone())?, root, &self.holdings)
    }

    /// The entry of the ride that a saved `--like` names, if that is no longer among the rides.
    fn departed_model(&self, word: &str) -> Option<&'a Entry> {
        let (id, catalog) = (word.strip_prefix(LIKE)?, self.library.catalog());
        let index = catalog.iter().position(|entry| entry.id == id)?;
        let has_a_file = self.library.pairings().iter().any(|pair| pair.entry == Some(index));
        (!has_a_file).then(|| &catalog[index])
    }

    fn file_in_trash(&self, entry: &'a Entry) -> Option<&'a Path> {
        entry.place_in_trash().filter(|path| self.library.root().join(path).is_file())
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

/// The refresh that ends a change. A ride that cannot be read puts it off, and is no error here.
pub fn refresh_all(library: &Library, monitor: &dyn Monitor) -> Result<()> {
    if library.config().views.is_empty() {
        return Ok(());
    }
    if let Err(reason) = require_every_ride(library, monitor) {
        monitor.warn(&reason.to_string());
        return Ok(());
    }
    refresh_each(library, false, monitor, drop)
}

fn require_every_ride(library: &Library, monitor: &dyn Monitor) -> Result<()> {
    let Some(unreadable) = library.unreadable_ride() else { return Ok(()) };
    bail!(
        "the views are left as they are until {} can be read: see `rides doctor`",
        monitor.shown(&library.root().join(&unreadable.path)).display()
    )
}
