//! Recordings made side by side, as by a bike computer and a phone.

use super::trace::{Agreement, Trace};
use super::{Timed, choice, sort_richest_first};
use crate::geo::{LatLon, MEAN_DEGREE_M};
use crate::library::catalog::TwinChoice;
use crate::library::{Record, Store, Topic};
use crate::sys::hash::{Hash, Hasher};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap, HashSet};

/// Of the shorter recording's time.
const LEAST_OVERLAP: f64 = 0.8;
const SIDE_BY_SIDE: Agreement = Agreement { within_m: 200.0, most_misses: 8 };
/// A spot where more riders than this are at once, like a start line, tells none of them apart.
const CROWD: usize = 4;
const MOST_TICKS: i64 = 2000;

/// For a cluster with its richest first: each twin's place in it, and that of the one that counts.
const TWINS: Topic<Vec<(usize, usize)>> = Topic::new("together", 2);

/// Each twin, with the record that counts for it. `timed` is in order of start.
pub fn find(records: &[Record], timed: &[Timed], store: &Store) -> Result<Vec<(usize, usize)>> {
    let clusters = overlapping(timed);
    if clusters.is_empty() {
        return Ok(Vec::new());
    }
    let known = store.answers(&TWINS);
    let (mut pairs, mut learned, mut wanted) = (Vec::new(), Vec::new(), HashSet::new());
    for cluster in clusters {
        let cluster = richest_first(cluster, records);
        let key = key_of(&cluster, records);
        wanted.insert(key);
        let twins = match known.get(&key) {
            Some(twins) => twins.clone(),
            None => {
                let twins = twins_within(&cluster, records)?;
                learned.push((key, twins.clone()));
                twins
            }
        };
        pairs.extend(twins.into_iter().map(|(a, b)| (cluster[a].index, cluster[b].index)));
    }
    if !learned.is_empty() {
        store.keep_answers(&TWINS, learned);
        store.retain_answers(&TWINS, |key| wanted.contains(&key));
    }
    Ok(pairs)
}

/// The runs of two or more recordings that each start before an earlier one of the run has ended.
fn overlapping(timed: &[Timed]) -> Vec<&[Timed]> {
    let (mut clusters, mut rest) = (Vec::new(), timed);
    while let Some(first) = rest.first() {
        let (mut length, mut end) = (1, first.end);
        while let Some(next) = rest.get(length).filter(|next| next.start < end) {
            (length, end) = (length + 1, end.max(next.end));
        }
        if length > 1 {
            clusters.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    clusters
}

fn richest_first(cluster: &[Timed], records: &[Record]) -> Vec<Timed> {
    let by_index: HashMap<usize, Timed> = cluster.iter().map(|own| (own.index, *own)).collect();
    let mut indices: Vec<usize> = cluster.iter().map(|timed| timed.index).collect();
    sort_richest_first(&mut indices, records);
    indices.iter().map(|index| by_index[index]).collect()
}

fn key_of(cluster: &[Timed], records: &[Record]) -> Hash {
    let mut hasher = Hasher::default();
    for record in cluster.iter().map(|timed| &records[timed.index]) {
        hasher.update(&record.file.summary.hash.0.to_le_bytes());
        hasher.update(&[u8::from(choice(record) == Some(TwinChoice::Preferred))]);
    }
    hasher.finish()
}

/// A recording is a twin only of one that counts. So if the rider prefers two halves of a ride to
/// the whole, both halves count.
fn twins_within(cluster: &[Timed], records: &[Record]) -> Result<Vec<(usize, usize)>> {
    let mut sightings = Sightings::for_cluster(cluster);
    let mut counting: HashMap<usize, Trace> = HashMap::new();
    let mut twins = Vec::new();
    for (place, own) in cluster.iter().enumerate() {
        let trace = Trace::of(&records[own.index])?;
        let spots = sightings.spots_of(*own, &trace);
        let is_twin = |other: &usize| {
            let (start, end) =
                (own.start.max(cluster[*other].start), own.end.min(cluster[*other].end));
            let shorter = own.length().min(cluster[*other].length());
            (end - start) as f64 >= shorter as f64 * LEAST_OVERLAP
                && trace.agrees_with(&counting[other], (start, end), 0, &SIDE_BY_SIDE)
        };
        match sightings.seen_beside(&spots).into_iter().find(is_twin) {
            Some(counted) => twins.push((place, counted)),
            None => {
                sightings.add(place, &spots);
                counting.insert(place, trace);
            }
        }
    }
    Ok(twins)
}

/// A tick of the clock, and a cell of a grid.
type WhenAndWhere = (i64, i32, i32);

/// Who was where and when, so that a recording is compared only with those that came near it.
struct Sightings {
    tick_ms: i64,
    seen: HashMap<WhenAndWhere, Vec<usize>>,
}

impl Sightings {
    fn for_cluster(cluster: &[Timed]) -> Self {
        let lengths = || cluster.iter().map(|timed| timed.length());
        let (shortest, longest) = (lengths().min().unwrap_or(0), lengths().max().unwrap_or(0));
        Self { tick_ms: (shortest / 10).max(longest / MOST_TICKS).max(1), seen: HashMap::new() }
    }

    fn spots_of(&self, timed: Timed, trace: &Trace) -> Vec<WhenAndWhere> {
        let ticks = timed.start / self.tick_ms..=timed.end / self.tick_ms + 1;
        let spot = |tick| {
            let (column, row) = cell_of(trace.position_at(tick * self.tick_ms)?);
            Some((tick, column, row))
        };
        ticks.filter_map(spot).collect()
    }

    fn add(&mut self, recording: usize, spots: &[WhenAndWhere]) {
        for spot in spots {
            let seen = self.seen.entry(*spot).or_default();
            if seen.len() < CROWD {
                seen.push(recording);
            }
        }
    }

    fn seen_beside(&self, spots: &[WhenAndWhere]) -> BTreeSet<usize> {
        let mut beside = BTreeSet::new();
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
