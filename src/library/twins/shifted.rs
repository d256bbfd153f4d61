//! A ride uploaded again with its clock in the wrong time zone: the same line at the same pace,
//! whole or half hours earlier or later.

use super::Timed;
use super::trace::{Agreement, Trace};
use crate::library::{Record, Store, Topic};
use crate::sys::hash::Hash;
use anyhow::Result;

const HALF_HOUR_MS: i64 = 30 * 60_000;
/// No zone is further from UTC, and the next day's commute is well beyond it.
const GREATEST_SHIFT_MS: i64 = 14 * 2 * HALF_HOUR_MS;
/// Some programs drop the seconds of the start, or its first points.
const SLACK_MS: i64 = 120_000;
/// Nobody rides a road twice and is within this of their earlier self all the way.
const SAME_RECORDING: Agreement = Agreement { within_m: 25.0, most_misses: 2 };
/// Over a shorter way somebody might, and fewer points show no pace.
const LEAST_DISTANCE_M: f64 = 1000.0;
const LEAST_POINTS: usize = 25;
const LEAST_LIKENESS: f64 = 0.95;
/// Bounds the work where thousands of rides share a few hours.
const MOST_COMPARED: usize = 32;

const IS_COPY: Topic<bool> = Topic::new("shifted", 1);

/// The pairs of records that are one recording. `timed` is in order of start.
pub fn find(records: &[Record], timed: &[Timed], store: &Store) -> Result<Vec<(usize, usize)>> {
    let (mut known, mut learned, mut pairs) = (None, Vec::new(), Vec::new());
    let mut first_later = 0;
    for earlier in timed {
        let too_soon = |later: &Timed| later.start < earlier.start + HALF_HOUR_MS - SLACK_MS;
        while timed.get(first_later).is_some_and(too_soon) {
            first_later += 1;
        }
        for later in timed[first_later..].iter().take(MOST_COMPARED) {
            if later.start > earlier.start + GREATEST_SHIFT_MS + SLACK_MS {
                break;
            }
            let (a, b) = (&records[earlier.index], &records[later.index]);
            let Some(shift) = zone_shift(*earlier, *later).filter(|_| look_alike(a, b)) else {
                continue;
            };
            let hashes = [a, b].map(|record| record.file.summary.hash.0.to_le_bytes());
            let key = Hash::of(hashes.as_flattened());
            let is_copy = match known.get_or_insert_with(|| store.answers(&IS_COPY)).get(&key) {
                Some(is_copy) => *is_copy,
                None => {
                    let is_copy =
                        is_copy((Trace::of(a)?, *earlier), (Trace::of(b)?, *later), shift);
                    learned.push((key, is_copy));
                    is_copy
                }
            };
            if is_copy {
                pairs.push((earlier.index, later.index));
            }
        }
    }
    store.keep_answers(&IS_COPY, learned);
    Ok(pairs)
}

/// The whole number of half hours between their starts, if there is one, in milliseconds.
fn zone_shift(earlier: Timed, later: Timed) -> Option<i64> {
    let apart = later.start - earlier.start;
    let shift = (apart + HALF_HOUR_MS / 2) / HALF_HOUR_MS * HALF_HOUR_MS;
    ((apart - shift).abs() <= SLACK_MS).then_some(shift)
}

/// By their figures alone. A trainer can replay a virtual route at one pace, so those are left.
fn look_alike(a: &Record, b: &Record) -> bool {
    let are_alike = |a: Option<f64>, b: Option<f64>| {
        a.zip(b).is_some_and(|(a, b)| a.min(b) >= a.max(b) * LEAST_LIKENESS)
    };
    let (own, other) = (a.figures(), b.figures());
    own.track_distance_m >= Some(LEAST_DISTANCE_M)
        && own.points.min(other.points) >= LEAST_POINTS
        && are_alike(own.track_distance_m, other.track_distance_m)
        && are_alike(own.elapsed_s, other.elapsed_s)
        && own.bounds.zip(other.bounds).is_some_and(|(own, other)| own.intersects(&other))
        && !a.is_virtual()
        && !b.is_virtual()
}

/// Either every time was moved by the zone's offset, or the start was rounded as well.
fn is_copy((a, earlier): (Trace, Timed), (b, later): (Trace, Timed), zone_shift: i64) -> bool {
    [zone_shift, later.start - earlier.start].into_iter().any(|shift| {
        let shared = (earlier.start.max(later.start - shift), earlier.end.min(later.end - shift));
        shared.0 < shared.1 && a.agrees_with(&b, shared, shift, &SAME_RECORDING)
    })
}
