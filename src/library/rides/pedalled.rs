//! Which stretches of a ride were not pedalled. Every report that reads a track asks here.

use super::rules::SAME_START_S;
use super::{Record, Span};
use crate::library::catalog::Provider;
use crate::model::time::Timestamp;
use crate::sys::hash::Hash;
use crate::track::{Stretch, StretchKind, Totals};
use std::borrow::Cow;
use std::ops::Range;

/// A row's distance is that of some part of the track if the two agree to within this share.
const CROP_AGREEMENT: f64 = 0.03;

impl<'a> Record<'a> {
    /// In order. It is empty for a sport in which a vehicle may take part.
    pub fn unpedalled(&self) -> Cow<'a, [Stretch]> {
        let (found, kept) = (&self.figures().unpedalled, self.shorter_row());
        let has_any = !found.is_empty() || kept.is_some();
        if !has_any || !(self.is_outdoor_cycling() || self.is_on_foot()) || self.is_accepted() {
            return Cow::Borrowed(&[]);
        }
        kept.and_then(|(span, metres)| self.with_crop(span, metres))
            .map_or(found.into(), Cow::Owned)
    }

    /// [`Self::unpedalled`], in metres along the track.
    pub fn unpedalled_m(&self) -> Vec<Range<f64>> {
        self.unpedalled().iter().map(|stretch| stretch.along_m.clone()).collect()
    }

    /// What the track measures without those stretches.
    pub fn pedalled(&self) -> Totals {
        self.figures().totals_without(&self.unpedalled())
    }

    /// What the track says of the known figures. A device that was off in a gap counted nothing
    /// there, and one that had only lost its fix did, so its distance shows which measure to take.
    pub fn witness(&self) -> Totals {
        let (all, known_m) = (self.pedalled(), self.distance_m().unwrap_or(f64::MAX));
        let seen = all.less(self.figures().gaps);
        if known_m - seen.distance_m < all.distance_m - known_m { seen } else { all }
    }

    /// Stands for the track and its stretches, in the key of a cached answer.
    pub fn track_key(&self) -> Hash {
        let own = self.file.summary.hash;
        match &self.unpedalled_m()[..] {
            [] => own,
            stretches => Hash::of(format!("{own} {stretches:.0?}").as_bytes()),
        }
    }

    /// The time and the distance of Strava's row, if both fall short of the file's.
    fn shorter_row(&self) -> Option<(Span, f64)> {
        let row =
            self.entry?.rows.current().next().filter(|row| row.provider == Provider::Strava)?;
        let (metres, seconds) = (row.distance_m?, row.elapsed_s?);
        let is_shorter = metres < self.figures().track_distance_m? * (1.0 - CROP_AGREEMENT)
            && seconds < self.figures().elapsed_s? - SAME_START_S;
        (is_shorter && !self.is_edited())
            .then_some((Span::lasting(row.start, Some(seconds))?, metres))
    }

    /// Strava exports a cropped ride whole. The row then has the times of what the rider kept, and
    /// the track between those times has the row's distance.
    fn with_crop(&self, kept: Span, stated_m: f64) -> Option<Vec<Stretch>> {
        let (whole, segments) = (Span::of_file(self.file)?, self.track().geometry().ok()?.segments);
        let during = |kind, start: i64, end: i64| {
            Stretch::during(
                kind,
                Timestamp::from_millis(start)..Timestamp::from_millis(end),
                &segments,
            )
        };
        let kept_m = during(StretchKind::Cropped, kept.start, kept.end)?.within.distance_m;
        if (kept_m - stated_m).abs() > stated_m * CROP_AGREEMENT {
            return None;
        }
        let within = self.figures().unpedalled.iter().filter_map(|stretch| {
            let times = stretch.times.as_ref()?;
            let shared = Span::between(Some(times.start), Some(times.end))?.shared_with(kept);
            during(stretch.kind, shared.start, shared.end)
        });
        let before = during(StretchKind::Cropped, whole.start, kept.start);
        let after = during(StretchKind::Cropped, kept.end, whole.end);
        let all = before.into_iter().chain(within).chain(after);
        Some(all.filter(|stretch| stretch.within.distance_m > 0.0).collect())
    }
}
