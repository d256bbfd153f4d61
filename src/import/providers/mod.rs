//! The services whose exports list their activities.
//!
//! A provider looks through a source's members for its own export. It gives each activity's file
//! its [`ExportRow`](crate::library::catalog::ExportRow), adds a member for each row that has no
//! file, and drops the account's private files unopened.

mod rows;
mod strava;

use super::member::Member;
use crate::sys::monitor::Monitor;

const PROVIDERS: [fn(&mut Vec<Member>, &dyn Monitor); 1] = [strava::join];

/// Lets every provider join its rows to the members of one folder or archive.
pub fn join(members: &mut Vec<Member>, monitor: &dyn Monitor) {
    for join in PROVIDERS {
        join(members, monitor);
    }
}

/// Whether a file of this name lists the activities of the export that it lies in.
pub fn is_summary(file_name: &str) -> bool {
    file_name.eq_ignore_ascii_case(strava::SUMMARY)
}
