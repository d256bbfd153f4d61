//! First and last fixes from somewhere else, such as where the device was last switched off.

use super::{GAP_M, LONGEST_BURST, Leg};
use crate::geo::Ruler;
use crate::model::ride::Point;

const LEAST_JUMP_M: f64 = 100.0;
/// Nobody sets off, or comes to a stop, at 90 km/h.
const JUMP_M_PER_S: f64 = 25.0;

pub fn remove(segments: &mut Vec<Vec<Point>>) {
    let leading = count(segments.iter().flatten());
    segments.iter_mut().flatten().take(leading).for_each(|point| *point = Point::default());
    let total: usize = segments.iter().map(Vec::len).sum();
    let trailing = count(segments.iter().flatten().rev().take(total - leading));
    segments.iter_mut().flatten().rev().take(trailing).for_each(|point| *point = Point::default());
    if leading + trailing > 0 {
        super::keep_fixes(segments);
    }
}

/// How many points come before a jump to the ride proper, reading inwards from one end.
fn count<'a>(points: impl Iterator<Item = &'a Point> + Clone) -> usize {
    let mut ruler = Ruler::default();
    // A remembered position may be held for minutes, so only legs that move are counted.
    let legs = points.clone().zip(points.skip(1)).enumerate();
    let legs = legs.filter(|(_, (a, b))| a.position != b.position).take(4 * LONGEST_BURST);
    let legs: Vec<_> = legs.map(|(index, (a, b))| (index, is_jump(&mut ruler, a, b))).collect();
    let candidates = &legs[..LONGEST_BURST.min(legs.len().div_ceil(4))];
    let Some(last) = candidates.iter().rposition(|(_, jumps)| *jumps) else { return 0 };
    // Where the jumping goes on, it is how the track was made.
    let after = &legs[last + 1..];
    if after.len() < 2 || after.iter().filter(|(_, jumps)| *jumps).count() * 4 > after.len() {
        return 0;
    }
    legs[last].0 + 1
}

fn is_jump(ruler: &mut Ruler, a: &Point, b: &Point) -> bool {
    let metres = ruler.distance(a.position, b.position);
    match (a.time, b.time) {
        (Some(from), Some(to)) => {
            let (earlier, later) = if from <= to { (a, b) } else { (b, a) };
            metres > LEAST_JUMP_M.max(to.seconds_since(from).abs() * JUMP_M_PER_S)
                || Leg::between(ruler, earlier, later) == Leg::Carried
        }
        (None, Some(_)) => metres > GAP_M,
        (_, None) => false,
    }
}
