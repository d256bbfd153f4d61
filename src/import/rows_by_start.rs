//! An export's rows that name no files, so that only the start joins a row to its recording.

use crate::library::PendingRow;
use crate::model::ride::Ride;
use crate::model::time::Timestamp;

const SAME_START_MS: u64 = 60_000;
/// The legs of a multisport file can start within a minute of each other.
const SAME_LEG_MS: u64 = 2000;

pub struct RowsByStart(Vec<(Timestamp, PendingRow)>);

impl RowsByStart {
    pub fn new<'a>(rows: impl Iterator<Item = &'a PendingRow>) -> Self {
        let mut rows: Vec<_> =
            rows.filter_map(|row| Some((row.fields.start?, row.clone()))).collect();
        rows.sort_by_key(|(start, _)| *start);
        Self(rows)
    }

    /// The row that starts when the device was started, or else at the first point.
    pub fn row_for(&self, ride: &Ride, is_one_of_several: bool) -> Option<&PendingRow> {
        let most_ms = if is_one_of_several { SAME_LEG_MS } else { SAME_START_MS };
        let first_point = ride.segments.iter().flatten().find_map(|point| point.time);
        [ride.time, first_point].into_iter().flatten().find_map(|time| self.nearest(time, most_ms))
    }

    fn nearest(&self, time: Timestamp, most_ms: u64) -> Option<&PendingRow> {
        let gap_ms = |start: &Timestamp| start.millis().abs_diff(time.millis());
        let next = self.0.partition_point(|(start, _)| *start < time);
        let either_side = self.0[next.saturating_sub(1)..].iter().take(2);
        let (start, row) = either_side.min_by_key(|(start, _)| gap_ms(start))?;
        (gap_ms(start) <= most_ms).then_some(row)
    }
}
