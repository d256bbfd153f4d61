//! When one of a ride's recordings goes, the one that is left inherits its name, tags and fields.

use super::catalog::{Entry, TwinChoice};
use super::identity::Pairing;
use super::record::Twin;
use super::span::{Span, Spans};
use super::{Library, Record};
use std::collections::HashMap;

/// A missing recording was of the same ride as one that shares this much of the shorter's time.
const LEAST_SHARE: f64 = 0.8;

impl Library {
    /// Adds each departed twin's entry to the record that counts. `rides remove` names the heir in
    /// the entry. For a file that was deleted by hand, the heir is found by its time.
    pub(super) fn bequeath<'a>(&'a self, records: &mut [Record<'a>], pairings: &[Pairing]) {
        let has_a_file = self.which_have_files(pairings);
        let departed = self.catalog.iter().zip(has_a_file).filter(|(entry, has_a_file)| {
            !has_a_file && (entry.same_as().is_some() || entry.removed.is_none())
        });
        let departed: Vec<&Entry> = departed.map(|(entry, _)| entry).collect();
        if departed.is_empty() {
            return;
        }
        let by_id: HashMap<String, usize> =
            records.iter().map(|record| record.id.to_string()).zip(0..).collect();
        let timed = |(index, record): (usize, &Record)| Some((Span::of_file(record.file)?, index));
        let spans = Spans::new(records.iter().enumerate().filter_map(timed).collect());
        for entry in departed {
            let named = entry.same_as().and_then(|id| by_id.get(id).copied());
            let Some(heir) = named.or_else(|| heir_by_time(entry, &spans)) else { continue };
            let counted = records[heir].counted_as.as_ref().and_then(|id| by_id.get(id.as_ref()));
            let heir = &mut records[counted.copied().unwrap_or(heir)];
            let elapsed_s = Span::of_entry(entry).map(Span::seconds);
            let covers_the_same_time = entry.edited_hash.is_none()
                && super::twins::last_as_long(elapsed_s, heir.figures().elapsed_s);
            heir.twins.push(Twin { entry, covers_the_same_time });
        }
    }
}

fn heir_by_time(entry: &Entry, records: &Spans) -> Option<usize> {
    let was_set_apart = entry.twin_choice() == Some(TwinChoice::Separate);
    if entry.removed.is_some() || was_set_apart {
        return None;
    }
    let own = Span::of_entry(entry).filter(|span| span.seconds() > 0.0)?;
    let is_same_ride = |(other, _): &(Span, usize)| {
        let shared_s = own.shared_seconds(*other);
        shared_s > 0.0 && shared_s >= own.seconds().min(other.seconds()) * LEAST_SHARE
    };
    records.meeting(own).find(is_same_ride).map(|(_, index)| index)
}
