//! Two recordings of one ride: finding them, and choosing the one that counts.

use super::Record;
use super::catalog::TwinChoice;
use super::store::Store;
use crate::geo::{Bounds, LatLon, distance};
use crate::sys::hash::Hash;
use anyhow::Result;
use std::collections::HashMap;

/// Of the shorter recording's time, and of the moments compared.
const LEAST_SHARE: f64 = 0.8;
const TOGETHER_M: f64 = 200.0;
const MOMENTS: i64 = 40;
/// Enough points to place a rider to within [`TOGETHER_M`].
const TRACE_STEP_MS: i64 = 10_000;

type Trace = Vec<(i64, LatLon)>;

/// Marks each poorer recording as counted by the richer, which takes on its metadata.
pub fn merge(records: &mut [Record], store: &Store) -> Result<()> {
    let mut comparer = Comparer { store, memos: None, learned: Vec::new(), traces: HashMap::new() };
    let mut better: Vec<Option<usize>> = vec![None; records.len()];
    let counted = |better: &[Option<usize>], index| {
        std::iter::successors(Some(index), |index| better[*index]).last().unwrap_or(index)
    };
    let join = |better: &mut [Option<usize>], a: usize, b: usize| {
        let (a, b) = (counted(better, a), counted(better, b));
        if a != b {
            let (winner, loser) = if is_richer(&records[b], &records[a]) { (b, a) } else { (a, b) };
            better[loser] = Some(winner);
        }
    };
    let eligible =
        (0..records.len()).filter(|index| choice(&records[*index]) != Some(TwinChoice::Separate));

    let mut timed: Vec<_> =
        eligible.clone().filter_map(|index| Some((span(&records[index])?, index))).collect();
    timed.sort_unstable();
    for (position, &((start, end), a)) in timed.iter().enumerate() {
        comparer
            .traces
            .retain(|index, _| span(&records[*index]).is_some_and(|(_, end)| end > start));
        for &((other_start, other_end), b) in
            timed[position + 1..].iter().take_while(|(other, _)| other.0 < end)
        {
            let shared = (other_start, end.min(other_end));
            let overlap =
                (shared.1 - shared.0) as f64 / (end - start).min(other_end - other_start) as f64;
            if overlap >= LEAST_SHARE
                && better[a].is_none()
                && better[b].is_none()
                && comparer.stay_together(records, [a, b], shared)?
            {
                join(&mut better, a, b);
            }
        }
    }
    let mut by_activity = HashMap::with_capacity(records.len());
    for index in eligible {
        if let Some(id) = records[index].strava_id() {
            join(&mut better, *by_activity.entry(id).or_insert(index), index);
        }
    }
    store.remember(&comparer.learned);

    for loser in (0..records.len()).filter(|index| better[*index].is_some()) {
        let winner = counted(&better, loser);
        records[loser].counted_as = Some(records[winner].id.clone());
        let entry = records[loser].entry;
        records[winner].twins.extend(entry);
    }
    Ok(())
}

fn choice(record: &Record) -> Option<TwinChoice> {
    record.entry?.edits.as_ref()?.recording
}

/// When its points start and end, in milliseconds, by a clock that was set.
fn span(record: &Record) -> Option<(i64, i64)> {
    let figures = record.figures();
    let start = figures.start.filter(|start| !start.is_from_unset_clock())?.millis();
    let length = (figures.elapsed_s? * 1000.0) as i64;
    (length > 0).then_some((start, start + length))
}

/// The rider's choice, then one that they have edited, then one that covers much more of the ride,
/// then more sensors, then more points.
fn is_richer(a: &Record, b: &Record) -> bool {
    let richness = |own: &Record, other: &Record| {
        let (figures, others) = (own.figures(), other.figures());
        let covers_more =
            others.elapsed_s.unwrap_or(0.0) < figures.elapsed_s.unwrap_or(0.0) * LEAST_SHARE;
        let preferred = choice(own) == Some(TwinChoice::Preferred);
        let is_original = own.entry.is_some_and(|entry| entry.original.is_some());
        (
            preferred,
            own.is_edited(),
            covers_more,
            figures.sensors.count_ones(),
            figures.points,
            is_original,
            own.file.summary.hash,
        )
    };
    richness(a, b) > richness(b, a)
}

struct Comparer<'a> {
    store: &'a Store,
    memos: Option<HashMap<Hash, Hash>>,
    learned: Vec<(Hash, Hash)>,
    traces: HashMap<usize, Trace>,
}

impl Comparer<'_> {
    fn stay_together(
        &mut self,
        records: &[Record],
        pair: [usize; 2],
        (start, end): (i64, i64),
    ) -> Result<bool> {
        let [a, b] = pair.map(|index| &records[index]);
        if !a.figures().bounds.zip(b.figures().bounds).is_some_and(|(a, b)| are_close(&a, &b)) {
            return Ok(false);
        }
        let question = Hash::of(
            format!("together {} {}", a.file.summary.hash, b.file.summary.hash).as_bytes(),
        );
        if let Some(answer) = self.memos.get_or_insert_with(|| self.store.memos()).get(&question) {
            return Ok(answer.0 == 1);
        }
        for index in pair {
            if let std::collections::hash_map::Entry::Vacant(slot) = self.traces.entry(index) {
                slot.insert(trace(&records[index])?);
            }
        }
        let close_at = |moment: &i64| {
            let time = start + (end - start) * moment / (MOMENTS - 1);
            let [a, b] = pair.map(|index| position_at(&self.traces[&index], time));
            a.zip(b).is_some_and(|(a, b)| distance(a, b) <= TOGETHER_M)
        };
        let together = (0..MOMENTS).filter(close_at).count() as f64 >= MOMENTS as f64 * LEAST_SHARE;
        self.learned.push((question, Hash(together.into())));
        Ok(together)
    }
}

fn are_close(a: &Bounds, b: &Bounds) -> bool {
    const MARGIN: f64 = 0.02;
    b.intersects(&Bounds {
        west: a.west - MARGIN,
        south: a.south - MARGIN,
        east: a.east + MARGIN,
        north: a.north + MARGIN,
    })
}

fn trace(record: &Record) -> Result<Trace> {
    let geometry = record.track().geometry()?;
    let mut trace: Trace = geometry
        .points()
        .filter_map(|point| Some((point.time?.millis(), point.position)))
        .collect();
    trace.sort_by_key(|(time, _)| *time);
    trace.dedup_by(|next, kept| next.0 - kept.0 < TRACE_STEP_MS);
    trace.shrink_to_fit();
    Ok(trace)
}

fn position_at(trace: &Trace, time: i64) -> Option<LatLon> {
    let next = trace.partition_point(|(at, _)| *at <= time);
    let (from_time, from) = *trace.get(next.saturating_sub(1))?;
    let onward = trace.get(next).filter(|(to_time, _)| *to_time > from_time);
    Some(onward.map_or(from, |(to_time, to)| {
        from.towards(*to, (time - from_time) as f64 / (to_time - from_time) as f64)
    }))
}
