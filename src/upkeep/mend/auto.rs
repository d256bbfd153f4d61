//! The cuts that need no word from the rider: drives and waits at the ends, and overnight stops.

use super::cut::Numbered;
use crate::geo::{Ruler, distance};
use crate::library::LONG_WAIT_S;
use crate::track::{WAITING_M, measure};
use crate::upkeep::doubts::ridden_between_drives;
use std::ops::RangeInclusive;

/// A wait can hide a drive behind it, and a drive another wait.
const MOST_ROUNDS: usize = 4;
/// A rider who covers this in [`SETTING_OFF_S`] is on their way.
const SETTING_OFF_M: f64 = 20.0;
const SETTING_OFF_S: f64 = 30.0;

/// The points that are left without the drives and long waits at either end. `None` if it was
/// all driven.
pub fn without_doubtful_ends(track: &Numbered) -> Option<RangeInclusive<usize>> {
    let (mut first, mut last) = (0, track.last());
    for _ in 0..MOST_ROUNDS {
        let (before, figures) = ((first, last), measure(track.part(first..=last)).1);
        let (offset_m, length_m) = (track.along_m(first), figures.track_distance_m?);
        let ridden = ridden_between_drives(&figures.driven, length_m);
        if ridden.is_empty() {
            return None;
        }
        if ridden.start > 0.0 {
            first = past_the_stop(track, track.at_distance(offset_m + ridden.start)..=last, false);
        } else if figures.wait_at_start_s > LONG_WAIT_S {
            first = end_of_wait(track, first..=last);
        }
        if ridden.end < length_m {
            last = past_the_stop(track, first..=track.at_distance(offset_m + ridden.end), true);
        } else if figures.wait_at_end_s > LONG_WAIT_S {
            last = end_of_wait(track, (first..=last).rev());
        }
        if (first, last) == before || first >= last {
            break;
        }
    }
    (first < last).then_some(first..=last)
}

/// A car slows through the streets before it stops, and the bike comes out at that stop. This
/// looks for it just inside the ridden part, from its end if `backwards`.
fn past_the_stop(track: &Numbered, ridden: RangeInclusive<usize>, backwards: bool) -> usize {
    const STREETS_M: f64 = 1500.0;
    const UNLOADING_S: f64 = 120.0;
    let mut numbers: Vec<usize> = ridden.collect();
    if backwards {
        numbers.reverse();
    }
    let Some(&edge) = numbers.first() else { return if backwards { 0 } else { track.last() } };
    let is_near =
        |number: &usize| (track.along_m(*number) - track.along_m(edge)).abs() <= STREETS_M;
    for index in (0..numbers.len()).take_while(|index| is_near(&numbers[*index])) {
        let stay = stay_from(track, numbers[index..].iter().copied());
        if seconds_apart(track, numbers[index], stay) > UNLOADING_S {
            return end_of_wait(track, numbers[index..].iter().copied());
        }
    }
    edge
}

/// Of points listed from a wait outwards, the one at which the rider is about to move.
fn end_of_wait(track: &Numbered, numbers: impl Iterator<Item = usize> + Clone) -> usize {
    let edge = stay_from(track, numbers.clone());
    let mut waiting: Vec<usize> = numbers.take_while(|number| *number != edge).collect();
    // The way out to the edge of the waiting place was ridden, so it is given back.
    let mut moving = edge;
    while let Some(previous) = waiting.pop() {
        let (a, b) = (track.points[previous].0.position, track.points[moving].0.position);
        let (metres, seconds) = (distance(a, b), seconds_apart(track, previous, moving));
        if metres <= seconds * SETTING_OFF_M / SETTING_OFF_S {
            break;
        }
        moving = previous;
    }
    moving
}

/// The last of the points that stay near the first.
fn stay_from(track: &Numbered, mut numbers: impl Iterator<Item = usize>) -> usize {
    let first = numbers.next().unwrap_or_default();
    let (centre, mut ruler) = (track.points[first].0.position, Ruler::default());
    let stays =
        |number: &usize| ruler.distance(centre, track.points[*number].0.position) <= WAITING_M;
    numbers.take_while(stays).last().unwrap_or(first)
}

fn seconds_apart(track: &Numbered, a: usize, b: usize) -> f64 {
    track.time(a).zip(track.time(b)).map_or(0.0, |(a, b)| a.seconds_since(b).abs())
}

/// Each stop of at least so long, as the last point before it and the first after it. The device
/// may have been off, or recording where it lay.
pub fn long_stops(track: &Numbered, least_s: f64) -> Vec<(usize, usize)> {
    let (mut stops, mut arrived) = (Vec::new(), 0);
    while arrived < track.last() {
        let stayed = stay_from(track, arrived..=track.last());
        let step_s = |number: &usize| seconds_apart(track, *number, number + 1);
        let steps = arrived..(stayed + 1).min(track.last());
        let silences: Vec<usize> =
            steps.clone().filter(|number| step_s(number) >= least_s).collect();
        if silences.is_empty() && seconds_apart(track, arrived, stayed) >= least_s {
            let quietest = steps.max_by(|a, b| step_s(a).total_cmp(&step_s(b)));
            stops.extend(quietest.map(|number| (number, number + 1)));
        }
        stops.extend(silences.into_iter().map(|number| (number, number + 1)));
        arrived = stayed + 1;
    }
    stops
}
