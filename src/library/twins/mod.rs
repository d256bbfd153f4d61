//! Two recordings of one ride: finding them, and choosing the one that counts.

mod shifted;
mod together;
mod trace;

use super::catalog::TwinChoice;
use super::record::Twin;
use super::{Record, Store};
use crate::sys::quick_map;
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::HashMap;

/// A recording with less than this share of another's riding covers less of the ride.
const FULL_SHARE: f64 = 0.95;
/// Two devices are started and stopped this far apart.
const SAME_TIME_S: f64 = 120.0;
const SAME_TIME_SHARE: f64 = 0.03;

/// Marks each poorer recording as counted by the richer, which takes on its metadata.
pub fn merge(records: &mut [Record], store: &Store) -> Result<()> {
    let mut groups = Groups::new(records.len());
    let mut timed: Vec<Timed> = Vec::with_capacity(records.len());
    for (index, record) in records.iter().enumerate() {
        if choice(record) != Some(TwinChoice::Separate) {
            timed.extend(Timed::of(record, index));
        }
    }
    timed.sort_unstable_by_key(|timed| (timed.start, timed.end, timed.index));

    for (twin, counted) in together::find(records, &timed, store)? {
        groups.better[twin] = Some(counted);
    }
    timed.retain(|timed| groups.better[timed.index].is_none());
    for (a, b) in shifted::find(records, &timed, store)?.into_iter().chain(said_to_be_one(records))
    {
        groups.join(a, b, records);
    }

    for twin in 0..records.len() {
        let counted = groups.counted(twin);
        if counted != twin {
            let covers_the_same_time = cover_the_same_time(&records[twin], &records[counted]);
            let entry = records[twin].entry;
            records[twin].counted_as = Some(records[counted].id.clone());
            records[counted].twins.extend(entry.map(|entry| Twin { entry, covers_the_same_time }));
        }
    }
    Ok(())
}

/// When a recording's points start and end, in milliseconds, by a clock that was set.
#[derive(Clone, Copy)]
struct Timed {
    start: i64,
    end: i64,
    /// Of its record.
    index: usize,
}

impl Timed {
    fn of(record: &Record, index: usize) -> Option<Self> {
        let figures = record.figures();
        let start = figures.start.filter(|start| !start.is_from_unset_clock())?.millis();
        let length = (figures.elapsed_s? * 1000.0) as i64;
        (length > 0 && record.has_positions()).then_some(Self { start, end: start + length, index })
    }

    fn length(self) -> i64 {
        self.end - self.start
    }
}

/// The recordings known so far to be one ride.
struct Groups {
    /// For each record, a richer one of the same ride.
    better: Vec<Option<usize>>,
}

impl Groups {
    fn new(records: usize) -> Self {
        Self { better: vec![None; records] }
    }

    fn counted(&mut self, index: usize) -> usize {
        let mut best = index;
        while let Some(better) = self.better[best] {
            best = better;
        }
        if best != index {
            self.better[index] = Some(best);
        }
        best
    }

    fn join(&mut self, a: usize, b: usize, records: &[Record]) {
        let (a, b) = (self.counted(a), self.counted(b));
        if a != b {
            let mut pair = [a, b];
            sort_richest_first(&mut pair, records);
            self.better[pair[1]] = Some(pair[0]);
        }
    }
}

/// The pairs that a provider lists as one activity, or that the rider has called the same.
fn said_to_be_one(records: &[Record]) -> Vec<(usize, usize)> {
    let (mut pairs, mut by_activity) = (Vec::new(), quick_map::with_capacity(records.len()));
    let mut by_id: Option<HashMap<&str, usize>> = None;
    for (index, record) in records.iter().enumerate() {
        let Some(entry) = record.entry else { continue };
        if choice(record) == Some(TwinChoice::Separate) {
            continue;
        }
        for activity in entry.rows().iter().filter_map(|row| row.activity()) {
            let first = *by_activity.entry(activity).or_insert(index);
            if first != index {
                pairs.push((first, index));
            }
        }
        if let Some(id) = entry.same_as() {
            let ids = records.iter().map(|record| record.id.as_ref());
            let by_id = by_id.get_or_insert_with(|| ids.zip(0..).collect());
            pairs.extend(by_id.get(id).map(|other| (*other, index)));
        }
    }
    pairs
}

fn choice(record: &Record) -> Option<TwinChoice> {
    record.entry?.twin_choice()
}

/// The rider's choice, then one that they have edited, then one that covers the whole ride, then
/// more sensors, sound heights and more points.
fn sort_richest_first(indices: &mut [usize], records: &[Record]) {
    let moving_s = |index: usize| records[index].figures().moving_s.unwrap_or(0.0);
    let metres = |index: usize| records[index].figures().track_distance_m.unwrap_or(0.0);
    let most = |figure: &dyn Fn(usize) -> f64| {
        indices.iter().map(|index| figure(*index)).fold(0.0, f64::max)
    };
    let (most_s, most_m) = (most(&moving_s), most(&metres));
    indices.sort_by_cached_key(|&index| {
        let (record, figures) = (&records[index], records[index].figures());
        // A noisy receiver overstates one of the two, but seldom both.
        let is_whole =
            moving_s(index) >= most_s * FULL_SHARE || metres(index) >= most_m * FULL_SHARE;
        let coverage = if is_whole { u64::MAX } else { metres(index) as u64 };
        Reverse((
            choice(record) == Some(TwinChoice::Preferred),
            record.is_edited(),
            coverage,
            figures.sensors.count_ones(),
            figures.has_sound_heights(),
            figures.points,
            record.entry.is_some_and(|entry| entry.original.is_some()),
            record.file.summary.hash,
        ))
    });
}

fn cover_the_same_time(twin: &Record, counted: &Record) -> bool {
    !twin.is_edited() && last_as_long(twin.figures().elapsed_s, counted.figures().elapsed_s)
}

/// The clocks may differ, so only the lengths of time are compared.
pub(super) fn last_as_long(twin_s: Option<f64>, counted_s: Option<f64>) -> bool {
    let Some((twin_s, counted_s)) = twin_s.zip(counted_s) else {
        // With no times in one of them, they were joined on the word of the rider or an export.
        return true;
    };
    let slack_s = SAME_TIME_S.max(counted_s * SAME_TIME_SHARE).min(counted_s / 4.0);
    (twin_s - counted_s).abs() <= slack_s
}
