//! Telling the rider what an import or a conversion did.

use super::console::Console;
use super::output::shown_path;
use crate::import::Report;
use crate::model::wording::counted;
use crate::sys::monitor::Monitor;
use std::path::Path;

/// Names each damaged and failed file on standard error. `root` is where kept files are.
pub fn print_faults(report: &Report, root: Option<&Path>, console: &Console) {
    for fault in &report.damaged {
        console.warn(&format!(
            "{}: {}; every point that could be read is kept",
            fault.file, fault.cause
        ));
    }
    for failure in &report.failed {
        let kept = failure
            .kept
            .as_ref()
            .zip(root)
            .map(|(kept, root)| root.join(kept))
            .filter(|kept| *kept != Path::new(&failure.file));
        let kept = kept
            .map(|kept| format!(" (kept as {})", shown_path(&kept).display()))
            .unwrap_or_default();
        let message = format!("{}: {}{kept}", failure.file, failure.cause);
        if failure.failed_before {
            console.warn(&format!("as before, {message}"))
        } else {
            console.error(&message)
        }
    }
}

/// The lines of the closing summary. `added` is the first line's verb.
pub fn lines(report: &Report, added: &str) -> Vec<String> {
    let converted: Vec<String> =
        report.converted.iter().map(|(format, count)| format!("{count} from {format}")).collect();
    let unless_none = |count: usize, text: String| (count > 0).then_some(text);
    let mut lines = vec![
        (added, Some(counted(report.added, "ride"))),
        ("  converted", unless_none(converted.len(), converted.join(", "))),
        (
            "  without positions",
            unless_none(report.without_positions, report.without_positions.to_string()),
        ),
        (
            "  damaged",
            unless_none(
                report.damaged.len(),
                format!("{}, read as far as possible", counted(report.damaged.len(), "file")),
            ),
        ),
        ("already there", Some(report.already_there.to_string())),
        ("  updated", unless_none(report.updated, report.updated.to_string())),
        (
            "removed earlier",
            unless_none(report.removed_earlier, format!("{}, left out", report.removed_earlier)),
        ),
        ("routes", unless_none(report.routes, report.routes.to_string())),
        (
            "skipped",
            unless_none(
                report.skipped,
                format!("{} with no activity", counted(report.skipped, "file")),
            ),
        ),
        ("failed", Some(report.failed.len().to_string())),
    ];
    lines.retain(|(_, text)| text.is_some());
    lines
        .into_iter()
        .map(|(label, text)| format!("{label:<21}{}", text.unwrap_or_default()))
        .collect()
}
