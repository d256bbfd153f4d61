//! Giving an export's rows to the catalog's entries.

use super::{Ledger, activity_of};
use crate::library::PendingRow;
use crate::library::catalog::ExportRow;
use crate::model::units::to_places;

impl Ledger {
    /// The entries that have a row for the same activity.
    pub(super) fn entries_of_activity(&self, row: &ExportRow) -> Vec<usize> {
        if let Some(activity) = activity_of(row) {
            return self.by_activity.get(&activity).cloned().unwrap_or_default();
        }
        // A spreadsheet has rounded the id, so the start and the name must serve.
        if row.start.is_none() {
            return Vec::new();
        }
        let is_same = |held: &ExportRow| held.start == row.start && held.name == row.name;
        let has_it = |entry: &usize| self.entries[*entry].row(row.provider).is_some_and(is_same);
        (0..self.entries.len()).filter(has_it).collect()
    }

    /// Gives a row to one of the `candidates`, which are the rides of the file that it names, and
    /// to the other recordings of its activity. Returns the candidate if its fields changed.
    pub fn attach(
        &mut self,
        candidates: &[usize],
        pending: &PendingRow,
        has_file: bool,
    ) -> Option<usize> {
        let mut row = pending.fields.clone();
        let entry = self.best_candidate(candidates, &row)?;
        if self.is_another_activitys(entry, &row) {
            return None;
        }
        let file_names_a_sport = self.gpx_of(entry).is_some_and(|gpx| gpx.summary.sport.is_some());
        if file_names_a_sport && !pending.sport_is_understood {
            row.sport = None;
        }
        if !has_file && self.is_only_a_part(entry, &row) {
            row = row.without_figures();
        }
        if row.id.is_none() {
            row.id = self.entries[entry].row(row.provider).and_then(|held| held.id.clone());
        }
        let changed = self.update(entry, &row);
        for recording in self.entries_of_activity(&row) {
            self.update(recording, &row);
        }
        changed.then_some(entry)
    }

    /// The one that has the activity already, else the one that starts nearest to it. A multisport
    /// file has a ride for each leg.
    fn best_candidate(&self, candidates: &[usize], row: &ExportRow) -> Option<usize> {
        let gap = |entry: &usize| match (self.entries[*entry].start, row.start) {
            (Some(a), Some(b)) => a.millis().abs_diff(b.millis()),
            _ => u64::MAX,
        };
        let candidates = candidates.iter().copied();
        let holder = candidates.clone().find(|entry| self.has_activity(*entry, row));
        holder.or_else(|| candidates.min_by_key(gap))
    }

    fn has_activity(&self, entry: usize, row: &ExportRow) -> bool {
        row.id.is_some()
            && self.entries[entry].row(row.provider).is_some_and(|held| held.id == row.id)
    }

    /// True if one file was uploaded twice, and the export still lists the activity that has it.
    fn is_another_activitys(&self, entry: usize, row: &ExportRow) -> bool {
        if row.id.is_none() || self.has_activity(entry, row) {
            return false;
        }
        let held = self.entries[entry].row(row.provider).and_then(activity_of);
        held.is_some_and(|activity| self.listed.contains(&activity))
    }

    /// The newest export wins. Returns whether a field changed.
    pub(super) fn update(&mut self, entry: usize, row: &ExportRow) -> bool {
        let changed = match self.entries[entry].row(row.provider) {
            Some(held) if is_from_an_older_export(row, held) => return false,
            Some(held) if says_the_same(row, held) => {
                // Zipping the same export again must not rewrite the catalog.
                if row.export_reaches == held.export_reaches {
                    return false;
                }
                false
            }
            _ => true,
        };
        if let Some(activity) = activity_of(row)
            && !self.has_activity(entry, row)
        {
            self.by_activity.entry(activity).or_default().push(entry);
        }
        self.entries[entry].set_row(row.clone());
        self.note_starts(entry);
        changed
    }
}

/// The newer export has the later last activity or, between equals, was zipped later.
fn is_from_an_older_export(row: &ExportRow, other: &ExportRow) -> bool {
    if row.export_reaches != other.export_reaches {
        return row.export_reaches < other.export_reaches;
    }
    row.export_zipped.zip(other.export_zipped).is_some_and(|(own, others)| own < others)
}

/// Whether two rows differ only in the age of their exports.
fn says_the_same(row: &ExportRow, other: &ExportRow) -> bool {
    // A figure of 17 digits does not come back from the catalog exactly as it was written.
    let rounded = |figure: Option<f64>| figure.map(|figure| to_places(figure, 3));
    let substance = |row: &ExportRow| ExportRow {
        distance_m: rounded(row.distance_m),
        elapsed_s: rounded(row.elapsed_s),
        moving_s: rounded(row.moving_s),
        climb_m: rounded(row.climb_m),
        export_reaches: None,
        export_zipped: None,
        ..row.clone()
    };
    substance(row) == substance(other)
}
