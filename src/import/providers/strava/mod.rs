//! Strava's export: the rows of `activities.csv`, joined to the files that they name.

mod dates;
mod table;

use super::rows;
use crate::import::member::{Member, Role, without_gz};
use crate::sys::monitor::Monitor;
use anyhow::Result;
use std::collections::{BTreeSet, HashMap};
use table::ListedActivity;

pub const SUMMARY: &str = "activities.csv";
const ACTIVITIES: &str = "activities/";

pub fn join(members: &mut Vec<Member>, monitor: &dyn Monitor) {
    let roots: BTreeSet<String> = members.iter().filter_map(export_root).collect();
    for root in &roots {
        join_export(root, members, monitor);
    }
    members.retain(|member| !roots.iter().any(|root| is_private(member, root)));
}

fn join_export(root: &str, members: &mut Vec<Member>, monitor: &dyn Monitor) {
    let mut by_name = HashMap::new();
    for (index, member) in members.iter_mut().enumerate() {
        let name = without_gz(&member.name);
        let Some(name) = name.strip_prefix(root) else { continue };
        if name.starts_with(ACTIVITIES) && member.role == Role::Unknown && is_stravas_name(name) {
            member.role = Role::Ride;
        }
        by_name.entry(name.to_owned()).or_insert(index);
    }
    let Some(summary) = by_name.remove(SUMMARY) else { return };
    let activities = match read_summary(&members[summary], monitor) {
        Ok(activities) => activities,
        Err(error) => return rows::warn_of_broken(&members[summary], &error, monitor),
    };
    for ListedActivity { number, file, row } in activities {
        let place = format!("{}, row {number}", members[summary].label);
        if let Some(file) = file {
            if let Some(&index) = by_name.get(&without_gz(&file)) {
                members[index].role = Role::Ride;
                members[index].rows.push(row);
                continue;
            }
            monitor.warn(&format!(
                "{place}: {file} is not in the export, so this ride has no positions"
            ));
        }
        if row.fields.start.is_none() {
            monitor.warn(&format!(
                "{place}: the date is not understood, or could be read two ways, \
                 so this ride is undated"
            ));
        }
        members.push(rows::without_a_file(row, place));
    }
}

/// True for the export's other files, such as its logins and contacts.
fn is_private(member: &Member, root: &str) -> bool {
    if member.role != Role::Unknown {
        return false;
    }
    let name = member.name.to_lowercase();
    let Some(name) = name.strip_prefix(root) else { return false };
    !name.starts_with(ACTIVITIES) && !name.ends_with(".zip")
}

/// The export's folder, in lower case, if this member is a sign of an export.
fn export_root(member: &Member) -> Option<String> {
    let name = member.name.to_lowercase();
    let file_name = name.rsplit('/').next()?;
    let folder = name.strip_suffix(file_name)?;
    let root = if file_name == SUMMARY {
        folder
    } else if is_stravas_name(file_name) {
        folder.strip_suffix(ACTIVITIES)?
    } else {
        return None;
    };
    (root.is_empty() || root.ends_with('/')).then(|| root.to_owned())
}

/// Strava names each activity's file with a number.
fn is_stravas_name(name: &str) -> bool {
    let stem = name.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    !stem.is_empty() && stem.bytes().all(|byte| byte.is_ascii_digit())
}

fn read_summary(summary: &Member, monitor: &dyn Monitor) -> Result<Vec<ListedActivity>> {
    let text = rows::text_of(summary, monitor)?;
    let (mut activities, unread) = table::parse(&text).map_err(anyhow::Error::msg)?;
    for number in unread {
        let label = &summary.label;
        monitor
            .warn(&format!("{label}, row {number}: this is not an activity, and is passed over"));
    }
    rows::note_age(activities.iter_mut().map(|activity| &mut activity.row.fields), summary);
    Ok(activities)
}
