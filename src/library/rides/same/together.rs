//! Recordings made side by side, as by a bike computer and a phone.

use super::Trail;
use super::trace::Trace;
use crate::geo::{LatLon, MEAN_DEGREE_M};
use crate::library::rides::Span;
use crate::library::rides::rules::SIDE_BY_SIDE;
use crate::library::{Store, Topic};
use crate::sys::hash::Hasher;
use anyhow::Result;
use foldhash::HashMap;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

/// A spot where more riders than this are at once, like a start line, tells none of them apart.
const CROWD: usize = 4;
const MOST_TICKS: i64 = 2000;

/// For each trail of a cluster, its leader's place in the cluster.
const LEADERS: Topic<Vec<usize>> = Topic::new("together", 3);

/// For each trail, the longest that it was made beside, which is often itself. `trails` is in
/// order of start.
pub fn leaders(trails: &[Trail], store: &Store) -> Result<Vec<usize>> {
    let clusters = overlapping(trails);
    let key = |cluster: &Range<usize>| {
        let mut hasher = Hasher::default();
        trails[cluster.clone()].iter().for_each(|it| hasher.update(&it.key().0.to_le_bytes()));
        hasher.finish()
    };
    let work_out = |cluster: &Range<usize>| leaders_within(&trails[cluster.clone()]);
    let found = store.answer_each(&LEADERS, &clusters, key, Vec::new, work_out)?;
    let mut leaders: Vec<usize> = (0..trails.len()).collect();
    for (cluster, places) in clusters.into_iter().zip(found) {
        let first = cluster.start;
        cluster.zip(places).for_each(|(trail, place)| leaders[trail] = first + place);
    }
    Ok(leaders)
}

/// The runs of two or more trails that each start before an earlier one of the run has ended.
fn overlapping(trails: &[Trail]) -> Vec<Range<usize>> {
    let (mut clusters, mut first) = (Vec::new(), 0);
    while first < trails.len() {
        let (mut after, mut end) = (first + 1, trails[first].span.end);
        while let Some(next) = trails.get(after).filter(|next| next.span.start < end) {
            (after, end) = (after + 1, end.max(next.span.end));
        }
        clusters.extend((after > first + 1).then_some(first..after));
        first = after;
    }
    clusters
}

fn leaders_within(cluster: &[Trail]) -> Result<Vec<usize>> {
    let mut leaders: Vec<usize> = (0..cluster.len()).collect();
    let mut longest_first = leaders.clone();
    longest_first.sort_by_key(|at| (Reverse(cluster[*at].distance_m() as u64), cluster[*at].key()));
    let mut sightings = Sightings::for_cluster(cluster);
    let mut leading: Vec<(usize, Trace)> = Vec::new();
    for place in longest_first {
        let (own, trace) = (&cluster[place], cluster[place].trace()?);
        // A footprint has too few positions to be seen on the way.
        let spots = own.footprint.is_none().then(|| sightings.spots_of(own.span, &trace));
        let candidates = match &spots {
            Some(spots) => sightings.seen_beside(spots),
            None => (0..leading.len()).collect(),
        };
        let is_beside = |(other, others_trace): &&(usize, Trace)| {
            let (span, shared) = (cluster[*other].span, own.span.shared_with(cluster[*other].span));
            own.span.mostly_overlaps(span)
                && trace.agrees_with(others_trace, shared, 0, &SIDE_BY_SIDE)
        };
        match candidates.into_iter().map(|index| &leading[index]).find(is_beside) {
            Some((leader, _)) => leaders[place] = *leader,
            None => {
                sightings.add(leading.len(), spots);
                leading.push((place, trace));
            }
        }
    }
    Ok(leaders)
}

/// A tick of the clock, and a cell of a grid.
type WhenAndWhere = (i64, i32, i32);

/// Who was where and when, so that a recording is compared only with those that came near it.
struct Sightings {
    tick_ms: i64,
    seen: HashMap<WhenAndWhere, Vec<usize>>,
    anywhere: BTreeSet<usize>,
}

impl Sightings {
    fn for_cluster(cluster: &[Trail]) -> Self {
        let lengths = || cluster.iter().map(|trail| trail.span.millis());
        let (shortest, longest) = (lengths().min().unwrap_or(0), lengths().max().unwrap_or(0));
        let tick_ms = (shortest / 10).max(longest / MOST_TICKS).max(1);
        Self { tick_ms, seen: HashMap::default(), anywhere: BTreeSet::new() }
    }

    fn spots_of(&self, span: Span, trace: &Trace) -> Vec<WhenAndWhere> {
        let ticks = span.start / self.tick_ms..=span.end / self.tick_ms + 1;
        let spot = |tick| {
            let (column, row) = cell_of(trace.position_at(tick * self.tick_ms)?);
            Some((tick, column, row))
        };
        ticks.filter_map(spot).collect()
    }

    /// With no `spots`, the recording may have been anywhere.
    fn add(&mut self, recording: usize, spots: Option<Vec<WhenAndWhere>>) {
        self.anywhere.extend(spots.is_none().then_some(recording));
        for spot in spots.into_iter().flatten() {
            let seen = self.seen.entry(spot).or_default();
            if seen.len() < CROWD {
                seen.push(recording);
            }
        }
    }

    fn seen_beside(&self, spots: &[WhenAndWhere]) -> BTreeSet<usize> {
        let mut beside = self.anywhere.clone();
        for &(tick, column, row) in spots {
            for (east, north) in (-1..=1).flat_map(|east| (-1..=1).map(move |north| (east, north)))
            {
                beside.extend(
                    self.seen.get(&(tick, column + east, row + north)).into_iter().flatten(),
                );
            }
        }
        beside
    }
}

/// Up to 70° north or south, positions that are side by side are in the same or touching cells.
fn cell_of(position: LatLon) -> (i32, i32) {
    let degrees = SIDE_BY_SIDE.within_m / MEAN_DEGREE_M;
    ((position.lon / (3.0 * degrees)).floor() as i32, (position.lat / degrees).floor() as i32)
}
