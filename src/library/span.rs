//! The time that a recording covers, by which its other versions are found.

use super::RideFile;
use super::catalog::Entry;
use crate::model::time::Timestamp;

/// From a start to an end, in milliseconds, by a clock that was set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    start: i64,
    end: i64,
}

impl Span {
    pub fn of_file(file: &RideFile) -> Option<Self> {
        let figures = &file.summary.figures;
        let start = figures.start.filter(|start| !start.is_from_unset_clock())?.millis();
        Some(Self { start, end: start + (figures.elapsed_s.unwrap_or(0.0) * 1000.0) as i64 })
    }

    pub fn of_entry(entry: &Entry) -> Option<Self> {
        let start = entry.start.filter(|start| !start.is_from_unset_clock())?;
        Some(Self { start: start.millis(), end: entry.end.unwrap_or(start).max(start).millis() })
    }

    pub fn end(self) -> Timestamp {
        Timestamp::from_millis(self.end)
    }

    pub fn seconds(self) -> f64 {
        (self.end - self.start) as f64 / 1000.0
    }

    pub fn shared_seconds(self, other: Self) -> f64 {
        (self.end.min(other.end) - self.start.max(other.start)).max(0) as f64 / 1000.0
    }

    /// False for two that only touch, as the parts of a split ride do.
    pub fn meets(self, other: Self) -> bool {
        self.start == other.start || (self.start < other.end && other.start < self.end)
    }

    pub fn holds(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// Spans in order, each with an index into some list, to be searched by time.
pub(super) struct Spans {
    sorted: Vec<(Span, usize)>,
    /// For each, the latest end of it and of all before it.
    reach: Vec<i64>,
}

impl Spans {
    pub fn new(mut sorted: Vec<(Span, usize)>) -> Self {
        sorted.sort_unstable();
        let mut latest = i64::MIN;
        let reach = sorted.iter().map(|(span, _)| {
            latest = latest.max(span.end);
            latest
        });
        Self { reach: reach.collect(), sorted }
    }

    /// Those that meet `span`, the latest first.
    pub fn meeting(&self, span: Span) -> impl Iterator<Item = (Span, usize)> {
        let first = self.reach.partition_point(|reach| *reach < span.start);
        let after = self.sorted.partition_point(|(other, _)| other.start <= span.end);
        let near = self.sorted[first..after.max(first)].iter().rev().copied();
        near.filter(move |(other, _)| other.meets(span))
    }
}
