//! Apple Health's export: the workouts in `export.xml`, and the GPX files that they name.

mod workouts;

use super::rows::{self, ListedActivity};
use crate::import::member::{Member, extension};
use crate::import::outing::Outing;
use crate::library::PendingRow;
use crate::sys::monitor::Monitor;
use memchr::memmem;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Read;
use workouts::Workout;

/// Its name is translated, so it is known by its first bytes.
pub fn is_summary(member: &Member) -> bool {
    if extension(&member.name) != "xml" {
        return false;
    }
    let mut head = Vec::new();
    let read = member.stored.stream(&mut |bytes| bytes.take(4096).read_to_end(&mut head).map(drop));
    let marks = ["<!DOCTYPE HealthData", "<HealthData"];
    read.is_ok() && marks.iter().any(|mark| memmem::find(&head, mark.as_bytes()).is_some())
}

pub fn join(members: &mut Vec<Member>, monitor: &dyn Monitor) {
    let summaries: Vec<Member> = members.extract_if(.., |member| is_summary(member)).collect();
    for summary in summaries {
        let mut workouts = Vec::new();
        // The workouts before any damage are as good as ever.
        if let Err(error) = summary.stored.stream(&mut |xml| workouts::read(xml, &mut workouts)) {
            rows::warn_of_broken(&summary, &error.into(), monitor);
        }
        let mut activities = Vec::new();
        for (number, Workout { row, routes }) in without_repeats(workouts, &summary, monitor) {
            let listed = |file| ListedActivity { number, file, row: row.clone() };
            if routes.is_empty() {
                activities.push(listed(None));
            }
            // A route's path starts with a slash, though it lies beside the summary.
            let files = routes.iter().map(|path| path.trim_start_matches('/').to_owned());
            activities.extend(files.map(Some).map(listed));
        }
        rows::join_by_name(activities, &summary, members, monitor);
        rows::drop_private(members, &summary.folder().to_lowercase());
    }
}

/// Numbers the workouts. Every app that saw a ride writes its own workout for it, so one with no
/// route is dropped if a fuller one covers the same outing.
fn without_repeats(
    workouts: Vec<Workout>,
    summary: &Member,
    monitor: &dyn Monitor,
) -> Vec<(u64, Workout)> {
    let mut workouts: Vec<(u64, Workout)> = (1..).zip(workouts).collect();
    let fullness = |row: &PendingRow| {
        (row.fields.distance_m.is_some(), row.fields.elapsed_s.map(|s| s as u64))
    };
    workouts
        .sort_by_key(|(_, workout)| Reverse((!workout.routes.is_empty(), fullness(&workout.row))));
    let mut kept = BTreeMap::new();
    workouts.retain(|(number, workout)| {
        let Some(outing) = Outing::of_row(&workout.row.fields) else {
            let label = &summary.label;
            monitor.warn(&format!("{label}: workout {number} has no start, and is passed over"));
            return false;
        };
        let mut nearby = kept.range(outing.nearby_starts());
        if workout.routes.is_empty()
            && nearby.any(|(_, other)| outing.disagreement(other).is_some())
        {
            return false;
        }
        kept.entry(outing.start).or_insert(outing);
        true
    });
    workouts.sort_by_key(|(number, _)| *number);
    workouts
}
