//! Finding the entry for the same outing, where no source, bytes or activity id links the two.

use super::{Incoming, Ledger};
use crate::import::outing::Outing;
use crate::library::RideFile;
use crate::library::catalog::ExportRow;
use crate::model::time::Timestamp;
use std::collections::BTreeSet;

/// An account with less than this share of a track's riding is of only a part of it.
const WHOLE_SHARE: f64 = 0.8;

/// Entries by each start that they have had.
#[derive(Default)]
pub(super) struct Starts {
    all: BTreeSet<(Timestamp, usize)>,
    /// Those with no track in the library. They are few, and are all that a recording can match.
    trackless: BTreeSet<(Timestamp, usize)>,
}

impl Ledger {
    /// Makes an entry findable by its present starts.
    pub(super) fn note_starts(&mut self, index: usize) {
        let entry = &self.entries[index];
        let is_trackless = !self.has_track(index);
        for start in entry.rows().iter().filter_map(|row| row.start).chain(entry.start) {
            self.starts.all.insert((start, index));
            if is_trackless {
                self.starts.trackless.insert((start, index));
            }
        }
    }

    /// For a row with no file, any entry of its outing. For a file, a placeholder for its outing.
    pub fn owner_by_outing(&self, incoming: &Incoming) -> Option<usize> {
        if incoming.is_placeholder {
            return self.best_match(&self.starts.all, incoming.outing()?, incoming.row, |_| true);
        }
        let is_waiting = |index: usize| {
            let (entry, held) = (&self.entries[index], self.gpx_of(index));
            entry.placeholder && held.is_some_and(|held| held.summary.hash == entry.hash)
        };
        self.best_match(&self.starts.trackless, incoming.outing()?, incoming.row, is_waiting)
    }

    /// The removed ride of which an incoming file is another recording.
    pub fn removed_twin(&self, incoming: &Incoming) -> Option<usize> {
        let outing = incoming.outing()?;
        let mut candidates = self.candidates(&self.starts.trackless, &outing, incoming.row);
        candidates.find(|index| {
            if !self.is_removed(*index) {
                return false;
            }
            // Format 1 did not note when a ride ends, so then only its file can say.
            let by_the_catalog =
                self.outings(*index).any(|other| outing.covers_the_time_of(&other));
            if !by_the_catalog && self.entries[*index].end.is_some() {
                return false;
            }
            let Some(removed) = self.removed_recording(*index) else { return by_the_catalog };
            let bounds = removed.summary.figures.bounds.zip(incoming.summary.figures.bounds);
            let other = Outing::of_recording(&removed.summary, &self.entries[*index].device);
            bounds.is_none_or(|(a, b)| a.intersects(&b))
                && other.is_some_and(|other| outing.covers_the_time_of(&other))
        })
    }

    /// Two providers may each have a file for one ride. If either file has no track, nothing else
    /// shows them to be twins, so that entry is given the other's row as well as its own.
    pub fn link_to_other_providers(&mut self, entry: usize) {
        let Some(row) = self.entries[entry].rows().first().cloned() else { return };
        let Some(outing) = self.outings(entry).next() else { return };
        let starts = if self.has_track(entry) { &self.starts.trackless } else { &self.starts.all };
        let is_listed = |other: usize| {
            let either_is_trackless = !self.has_track(entry) || !self.has_track(other);
            either_is_trackless
                && self.gpx_of(other).is_some()
                && !self.entries[other].rows().is_empty()
        };
        let Some(other) = self.best_match(starts, outing, Some(&row), is_listed) else { return };
        if self.has_track(other) {
            let others_row = self.entries[other].rows()[0].clone();
            if self.entries[entry].row(others_row.provider).is_none() {
                self.update(entry, &others_row);
            }
        } else {
            self.update(other, &row);
        }
    }

    /// True if a row that has no file tells of only a part of the entry's track, as when a watch
    /// was stopped early. Its figures would then be wrong for the ride.
    pub(super) fn is_only_a_part(&self, entry: usize, row: &ExportRow) -> bool {
        if self.entries[entry].row(row.provider).is_some_and(|held| held.distance_m.is_some()) {
            return false;
        }
        let Some(figures) = self.gpx_of(entry).map(|held| &held.summary.figures) else {
            return false;
        };
        let falls_short = |own: Option<f64>, whole: Option<f64>| {
            whole.is_some_and(|whole| own.unwrap_or(0.0) < whole * WHOLE_SHARE)
        };
        falls_short(row.elapsed_s.or(row.moving_s), figures.moving_s)
            && falls_short(row.distance_m, figures.track_distance_m)
    }

    fn has_track(&self, entry: usize) -> bool {
        self.gpx_of(entry).is_some_and(|held| held.summary.figures.points > 0)
    }

    /// A ride that is in the library comes before one that was removed.
    fn best_match(
        &self,
        starts: &BTreeSet<(Timestamp, usize)>,
        outing: Outing,
        row: Option<&ExportRow>,
        is_eligible: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let ranked = |index: usize| {
            let disagreement = self.outings(index).filter_map(|other| outing.disagreement(&other));
            Some((self.is_removed(index), disagreement.min()?, index))
        };
        let eligible = self.candidates(starts, &outing, row).filter(|index| is_eligible(*index));
        eligible.filter_map(ranked).min().map(|(.., index)| index)
    }

    /// The entries that start near an outing. Those that its own provider lists are other activities.
    fn candidates(
        &self,
        starts: &BTreeSet<(Timestamp, usize)>,
        outing: &Outing,
        row: Option<&ExportRow>,
    ) -> impl Iterator<Item = usize> {
        let (first, last) = outing.nearby_starts().into_inner();
        let nearby = starts.range((first, 0)..=(last, usize::MAX)).map(|(_, index)| *index);
        nearby.filter(move |index| {
            row.is_none_or(|row| self.entries[*index].row(row.provider).is_none())
        })
    }

    /// Each account that an entry has of its outing. Its rows know the sport better than its file.
    fn outings(&self, index: usize) -> impl Iterator<Item = Outing> {
        let entry = &self.entries[index];
        let rows = entry.rows().iter();
        let recording = match self.gpx_of(index) {
            _ if entry.placeholder => None,
            Some(held) => Outing::of_recording(&held.summary, &entry.device),
            None => entry.start.map(|start| Outing {
                start,
                length_s: entry.end.map(|end| end.seconds_since(start)).or(entry.device.elapsed_s),
                distance_m: entry.device.distance_m,
                is_on_a_bike: None,
            }),
        };
        let recording = recording.map(|outing| outing.with_sport_of(entry.rows().first()));
        recording.into_iter().chain(rows.filter_map(Outing::of_row))
    }

    /// A removed ride's track, if it is still in the trash.
    fn removed_recording(&self, entry: usize) -> Option<RideFile> {
        let path = self.entries[entry].place_in_trash()?;
        RideFile::read(&self.root.join(path)).ok().filter(|file| file.summary.figures.points > 0)
    }
}

impl Incoming<'_> {
    fn outing(&self) -> Option<Outing> {
        if self.is_placeholder {
            return Outing::of_row(self.row?);
        }
        Some(Outing::of_recording(self.summary, &self.device)?.with_sport_of(self.row))
    }
}
