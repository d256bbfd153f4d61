//! Apple Health's export: the workouts in `export.xml`, and the GPX files that they name.

mod workouts;

use super::rows::{self, ListedActivity};
use crate::import::member::{Member, extension};
use crate::sys::monitor::Monitor;
use memchr::memmem;
use std::cmp::Reverse;
use std::collections::HashSet;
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

/// Numbers the workouts. Two that start in one second have one id, so one with no route gives way
/// to a fuller one.
fn without_repeats(
    workouts: Vec<Workout>,
    summary: &Member,
    monitor: &dyn Monitor,
) -> Vec<(u64, Workout)> {
    let mut workouts: Vec<(u64, Workout)> = (1..).zip(workouts).collect();
    workouts.sort_by_key(|(_, Workout { row, routes })| {
        Reverse((!routes.is_empty(), row.distance_m.is_some(), row.elapsed_s.map(|s| s as u64)))
    });
    let mut ids = HashSet::new();
    workouts.retain(|(number, Workout { row, routes })| {
        let Some(id) = &row.id else {
            let label = &summary.label;
            monitor.warn(&format!("{label}: workout {number} has no start, and is passed over"));
            return false;
        };
        ids.insert(id.clone()) || !routes.is_empty()
    });
    workouts.sort_by_key(|(number, _)| *number);
    workouts
}
