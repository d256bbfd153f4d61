//! Looking a library over for faults.

use crate::library::config::SavedView;
use crate::library::{Library, Record, Unconverted, layout};
use crate::model::time::{DAY_S, Timestamp};
use crate::sys::monitor::Monitor;
use crate::view::Planner;
use anyhow::Result;
use chrono::{Datelike, Utc};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// GPS counts weeks modulo 1,024, and a receiver that misses the wrap is this far behind.
const ROLLOVER_DAYS: i64 = 7168;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Unreadable,
    Damaged,
    Missing,
    Changed,
    Unconverted,
    ImpossibleDate,
    StaleView,
    BrokenView,
}

#[derive(Debug)]
pub struct Finding {
    pub kind: Kind,
    /// Absolute.
    pub path: PathBuf,
    /// What is wrong, and what to do about it.
    pub detail: String,
}

/// Opens a library for reading, with every file's bytes checked against the index.
pub fn open_verified(root: &Path, monitor: &dyn Monitor) -> Result<Library> {
    let mut library = Library::open(root, monitor)?;
    library.verify(monitor)?;
    Ok(library)
}

/// The faults of a library's files and rides. It should have been verified first.
pub fn examine(library: &Library, monitor: &dyn Monitor) -> Result<Vec<Finding>> {
    let root = library.root();
    let mut findings = Vec::new();
    let mut report = |kind, path: &Path, detail: String| {
        findings.push(Finding { kind, path: root.join(path), detail })
    };
    for file in library.unreadable() {
        report(Kind::Unreadable, &file.path, file.cause.clone());
    }
    for entry in
        library.entries_without_files(&library.pairings()).map(|entry| &library.catalog()[entry])
    {
        if !library.unreadable().iter().any(|file| file.path == Path::new(&entry.path)) {
            let advice = format!(
                "put it back (look in {}/) or import it again; `rides remove {}` lets it go",
                layout::RESCUED,
                entry.id
            );
            report(
                Kind::Missing,
                entry.path.as_ref(),
                format!("this ride's file is gone: {advice}"),
            );
        }
    }
    for file in Unconverted::load(root)? {
        report(Kind::Unconverted, file.path.as_ref(), file.cause);
    }
    let rides = library.recordings()?;
    let usual_year =
        rides.get(rides.len() / 2).and_then(Record::start).map(|start| start.utc().year());
    for ride in &rides {
        let path = &ride.file.found.path;
        if let Some(damage) = &ride.file.summary.damage {
            report(
                Kind::Damaged,
                path,
                format!("{damage}; `rides convert` writes what can be read as a sound GPX"),
            );
        }
        if ride
            .entry
            .is_some_and(|entry| entry.edited_hash.unwrap_or(entry.hash) != ride.file.summary.hash)
        {
            report(
                Kind::Changed,
                path,
                "its bytes have changed: if you edited it, --fix accepts that".to_owned(),
            );
        }
        if let Some(original) = ride.original().filter(|original| !original.exists()) {
            report(
                Kind::Missing,
                &original,
                format!("the original of ride {} is gone; its GPX is sound", ride.id),
            );
        }
        if let Some(detail) =
            ride.start().and_then(|start| impossible_date(&ride.id, start, usual_year))
        {
            report(Kind::ImpossibleDate, path, detail);
        }
    }
    findings.extend(view_findings(library, monitor)?);
    Ok(findings)
}

fn view_findings(library: &Library, monitor: &dyn Monitor) -> Result<Vec<Finding>> {
    let planner = Planner::new(library, monitor)?;
    let finding = |(name, saved): (&String, &SavedView)| {
        let (kind, detail) = match planner.plan(name, saved) {
            Ok(Some(plan)) if plan.changes_nothing() => return None,
            Ok(Some(plan)) => {
                let (link, remove, rescue) =
                    (plan.create.len(), plan.delete.len(), plan.rescue.len());
                (
                    Kind::StaleView,
                    format!(
                        "{link} to link, {remove} to remove, {rescue} to rescue: --fix does that"
                    ),
                )
            }
            Ok(None) => (
                Kind::BrokenView,
                format!("its disk is not there: plug it in, or `rides view {name} --remove`"),
            ),
            Err(error) => (Kind::BrokenView, format!("{error:#}")),
        };
        Some(Finding { kind, path: saved.folder(library.root(), name), detail })
    };
    Ok(library.config().views.iter().filter_map(finding).collect())
}

fn impossible_date(id: &str, start: Timestamp, usual_year: Option<i32>) -> Option<String> {
    let now = Timestamp::from(Utc::now());
    let (day, year) = (start.utc().date_naive(), start.utc().year());
    let rolled_on = Timestamp::from_millis(start.millis() + ROLLOVER_DAYS * DAY_S * 1000);
    // Nobody logged rides by GPS before 2000. Later ones are suspect only far from all the others.
    let is_early = year < 2000 || usual_year.is_some_and(|usual| usual - year >= 12);
    if start.is_from_unset_clock() || start.seconds_since(now) > DAY_S as f64 {
        Some(format!(
            "it cannot have started on {day}: set the date with `rides edit {id} --set-start TIME`"
        ))
    } else if is_early && rolled_on <= now {
        Some(format!(
            "{day} looks like a GPS week rollover, {ROLLOVER_DAYS} days early: mend it with `rides edit {id} --set-start {rolled_on}`"
        ))
    } else {
        None
    }
}
