//! Strava's export: the rows of `activities.csv`, joined to the files that they name.

mod dates;
mod table;

use super::member::{Member, Role, Storage, without_gz};
use crate::format::Content;
use crate::library::WaitingRow as Row;
use crate::library::catalog::Strava;
use crate::sys::decode::decode;
use crate::sys::hash::Hash;
use crate::sys::monitor::Monitor;
use std::collections::{BTreeSet, HashMap};

pub const CSV: &str = "activities.csv";
const ACTIVITIES: &str = "activities/";

/// Gives each activity's file its rows, and adds a member for each row that has no file.
/// The rest of an export is private and of no use to us, so it is dropped unopened.
pub fn join(mut members: Vec<Member>, monitor: &dyn Monitor) -> Vec<Member> {
    let roots: BTreeSet<String> = members.iter().filter_map(export_root).collect();
    for root in &roots {
        let within = |member: &Member| {
            without_gz(&member.name).strip_prefix(root.as_str()).map(str::to_owned)
        };
        let mut by_name = HashMap::new();
        for (index, member) in members.iter_mut().enumerate() {
            let Some(name) = within(member) else { continue };
            if name.starts_with(ACTIVITIES)
                && member.role == Role::Unknown
                && is_stravas_name(&name)
            {
                member.role = Role::Ride;
            }
            by_name.entry(name).or_insert(index);
        }
        let Some(&csv) = by_name.get(CSV) else { continue };
        let label = members[csv].label.clone();
        let lines = read_csv(&members[csv], monitor).unwrap_or_else(|error| {
            monitor
                .warn(&format!("{label}: {error}; names and distances will come from the files"));
            Vec::new()
        });
        for table::Line { number, file, row } in lines {
            let place = format!("{label}, row {number}");
            match file.as_ref().map(|file| (file, by_name.get(&without_gz(file)))) {
                Some((_, Some(&index))) if index != csv => {
                    members[index].role = Role::Ride;
                    members[index].rows.push(row);
                    continue;
                }
                Some((file, _)) => monitor.warn(&format!(
                    "{place}: {file} is not in the export, so this ride has no positions"
                )),
                None => {}
            }
            if row.fields.start.is_none() {
                monitor.warn(&format!("{place}: the date is not understood, or could be read two ways, so this ride is undated"));
            }
            members.push(without_a_file(row, place));
        }
    }
    let is_private = |member: &Member| {
        let name = member.name.to_lowercase();
        let in_export = |root: &String| {
            name.strip_prefix(root).is_some_and(|rest| !rest.starts_with(ACTIVITIES))
        };
        member.role == Role::Unknown && !name.ends_with(".zip") && roots.iter().any(in_export)
    };
    members.retain(|member| !is_private(member));
    members
}

/// The folder, in lower case, of the export that this member shows there to be.
fn export_root(member: &Member) -> Option<String> {
    let name = member.name.to_lowercase();
    let file_name = name.rsplit('/').next()?;
    let folder = name.strip_suffix(file_name)?;
    let root = if file_name == CSV {
        folder
    } else {
        folder.strip_suffix(ACTIVITIES).filter(|_| is_stravas_name(file_name))?
    };
    (root.is_empty() || root.ends_with('/')).then(|| root.to_owned())
}

fn is_stravas_name(name: &str) -> bool {
    let stem = name.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    !stem.is_empty() && stem.bytes().all(|byte| byte.is_ascii_digit())
}

fn read_csv(member: &Member, monitor: &dyn Monitor) -> anyhow::Result<Vec<table::Line>> {
    let text = decode(&Content::load(&member.stored)?.whole()?);
    let (mut lines, unread) = table::parse(&text).map_err(anyhow::Error::msg)?;
    for number in unread {
        monitor.warn(&format!(
            "{}, row {number}: this is not an activity, and is passed over",
            member.label
        ));
    }
    let reaches = lines.iter().filter_map(|line| line.row.fields.start).max();
    let zipped = if let Storage::Zipped(archive, index) = &member.stored {
        archive.entry_date(*index)
    } else {
        None
    };
    for line in &mut lines {
        (line.row.fields.export_reaches, line.row.fields.export_zipped) = (reaches, zipped);
    }
    Ok(lines)
}

fn without_a_file(row: Row, label: String) -> Member {
    let Strava { id, start, name, .. } = &row.fields;
    let key = id.clone().unwrap_or_else(|| {
        format!(
            "{} {}",
            start.map(|start| start.to_string()).unwrap_or_default(),
            name.as_deref().unwrap_or_default()
        )
    });
    let stored = Storage::Nowhere(Hash::of(format!("strava {key}").as_bytes()));
    Member { role: Role::Ride, rows: vec![row], ..Member::new(String::new(), label, stored) }
}
