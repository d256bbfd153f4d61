//! The doctor's findings laid out for people.

use crate::cli::output::shown_path;
use crate::model::wording::counted;
use crate::sys::platform;
use crate::upkeep::doctor::Finding;
use crate::upkeep::doubts::{DoubtKind, DoubtReport};
use serde::Serialize;
use std::path::Path;

/// More doubts than this, of one kind and with no mend, are summed up in one line.
const MOST_LISTED: usize = 5;

pub fn faults(faults: &[Finding]) -> Vec<String> {
    faults.iter().map(|fault| line(fault.kind, &fault.path, &fault.detail)).collect()
}

pub fn doubts(doubts: &[DoubtReport]) -> Vec<String> {
    let mut crowds: Vec<(DoubtKind, Vec<&DoubtReport>)> = Vec::new();
    for doubt in doubts.iter().filter(|doubt| doubt.fix.is_none()) {
        match crowds.iter_mut().find(|(kind, _)| *kind == doubt.kind) {
            Some((_, crowd)) => crowd.push(doubt),
            None => crowds.push((doubt.kind, vec![doubt])),
        }
    }
    crowds.retain(|(_, crowd)| crowd.len() > MOST_LISTED);
    let mut lines = Vec::new();
    for DoubtReport { kind, path, detail, fix, advice, .. } in doubts {
        if fix.is_some() || crowds.iter().all(|(crowded, _)| crowded != kind) {
            lines.push(format!("doubt: {}", line(kind, path, detail)));
            lines.extend(fix.as_ref().map(|fix| format!("       to mend it: {fix}")));
            lines.extend(advice.as_ref().map(|advice| format!("       to settle it: {advice}")));
        }
    }
    for (kind, crowd) in crowds {
        let (rides, DoubtReport { id, detail, .. }) = (counted(crowd.len(), "ride"), crowd[0]);
        let strict = if kind == DoubtKind::NotStrict { " --strict" } else { "" };
        lines.push(format!(
            "doubt: {}: {rides} with no sure mend, such as {id}: {detail}; `rides doctor{strict} {id}` \
             says what to do, and --json lists them all",
            name(kind)
        ));
    }
    lines
}

/// The end of the last line.
pub fn count(doubts: &[DoubtReport]) -> String {
    let all = counted(doubts.len(), "doubt");
    match doubts.iter().filter(|doubt| doubt.fix.is_some()).count() {
        _ if doubts.is_empty() => String::new(),
        0 => format!(", {all} with no sure mend"),
        sure => format!(", {all}: `rides doctor --mend` mends {sure}"),
    }
}

pub fn gpsbabel(is_installed: bool) -> String {
    if is_installed {
        return "gpsbabel is installed".to_owned();
    }
    format!("gpsbabel is not installed; only logger dumps need it: {}", platform::INSTALL_GPSBABEL)
}

fn line(kind: impl Serialize, path: &Path, detail: &str) -> String {
    format!("{}: {}: {detail}", name(kind), shown_path(path).display())
}

fn name(kind: impl Serialize) -> String {
    serde_json::json!(kind).as_str().unwrap_or_default().to_owned()
}
