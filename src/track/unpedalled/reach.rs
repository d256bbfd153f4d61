//! From the fast part of a journey out to where the vehicle set off, and to where it stopped.

use super::StretchKind;
use super::evidence::{DESCENT, FAST_M_PER_S};
use crate::geo::Ruler;
use crate::track::WAITING_M;
use crate::track::marks::Mark;
use std::ops::Range;

/// Walking with the bike is part of a halt.
const HALT_M_PER_S: f64 = 1.8;
/// A vehicle that keeps this speed on the level for this long has not yet arrived.
const STILL_DRIVING_M_PER_S: f64 = 55.0 / 3.6;
const STILL_DRIVING_S: f64 = 30.0;

/// How far the slow part of a journey may go on.
struct Reach {
    /// The bike comes out at a stop this long, within this distance.
    stop_s: f64,
    to_stop_m: f64,
    /// With no such stop, the journey reaches an end of the track that is this near.
    to_end_m: f64,
}

const STREETS: Reach = Reach { stop_s: 120.0, to_stop_m: 1500.0, to_end_m: 3000.0 };
const TAXIWAYS: Reach = Reach { stop_s: 1200.0, to_stop_m: 10_000.0, to_end_m: 10_000.0 };

/// Time spent in one place, which may be broken by wheeling the bike about.
struct Halt {
    first_step: usize,
    at_m: f64,
    seconds: f64,
}

pub fn extended(kind: StretchKind, span: Range<usize>, marks: &[Mark]) -> Range<usize> {
    let reach = match kind {
        StretchKind::Driven => STREETS,
        StretchKind::Flown => TAXIWAYS,
        StretchKind::Lifted | StretchKind::Cropped | StretchKind::Repeated => return span,
    };
    let length_m = marks[marks.len() - 1].travelled_m - marks[0].travelled_m;
    // On a short track, the last few kilometres may be the ride itself.
    let reach = Reach { to_end_m: reach.to_end_m.min(length_m / 5.0), ..reach };
    let before = steps_taken(marks[..=span.start].windows(2).rev(), &reach);
    span.start - before..span.end + steps_taken(marks[span.end..].windows(2), &reach)
}

/// True for a pair of marks between which the rider stood or walked.
pub fn is_halt(step: &[Mark]) -> bool {
    let (a, b) = (&step[0], &step[1]);
    a.metres_to(b, &mut Ruler::at(a.point.position.lat)) < a.seconds_to(b) * HALT_M_PER_S
}

/// How many of the steps, listed from the fast part outwards, belong to the journey.
fn steps_taken<'a>(
    steps: impl ExactSizeIterator<Item = &'a [Mark<'a>]> + Clone,
    reach: &Reach,
) -> usize {
    // The steps that are surely driven, and the way since them.
    let (mut driven, mut slow_m, mut fast_s) = (0, 0.0, 0.0);
    let (mut first_halt, mut halt) = (None, None::<Halt>);
    for (index, step) in steps.clone().enumerate() {
        let seconds = step[0].seconds_to(&step[1]);
        let is_near = slow_m <= reach.to_stop_m;
        // The device may have been off from the stop until some way into the ride.
        let is_silence = seconds >= reach.stop_s && step[0].speed_to(&step[1]) < FAST_M_PER_S;
        if is_near && (is_halt(step) || is_silence) {
            halt.take_if(|halt| slow_m - halt.at_m > WAITING_M);
            let halt = halt.get_or_insert(Halt { first_step: index, at_m: slow_m, seconds: 0.0 });
            halt.seconds += seconds;
            if halt.seconds >= reach.stop_s {
                let never_leaves = stays_put(steps.clone().skip(halt.first_step));
                return if never_leaves { steps.len() } else { halt.first_step };
            }
            first_halt = first_halt.or(Some(index));
        } else {
            slow_m += step[1].travelled_m - step[0].travelled_m;
        }
        fast_s = if is_still_driving(step) { fast_s + seconds } else { 0.0 };
        if is_near && fast_s >= STILL_DRIVING_S {
            (driven, slow_m, first_halt, halt) = (index + 1, 0.0, None, None);
        } else if slow_m > reach.to_stop_m.max(reach.to_end_m) {
            break;
        }
    }
    // A train stops only briefly, but nobody gets off before it does.
    if slow_m <= reach.to_end_m { steps.len() } else { first_halt.unwrap_or(driven) }
}

fn is_still_driving(step: &[Mark]) -> bool {
    let (a, b) = (&step[0], &step[1]);
    let metres = a.metres_to(b, &mut Ruler::at(a.point.position.lat));
    metres > a.seconds_to(b) * STILL_DRIVING_M_PER_S
        && a.rise_to(b).is_some_and(|rise_m| rise_m > -metres * DESCENT)
}

fn stays_put<'a>(mut steps: impl Iterator<Item = &'a [Mark<'a>]>) -> bool {
    let (Some([place, _]), mut ruler) = (steps.next(), Ruler::default()) else { return true };
    steps.flatten().all(|mark| place.metres_to(mark, &mut ruler) <= 2.0 * WAITING_M)
}
