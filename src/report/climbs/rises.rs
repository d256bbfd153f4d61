//! The stretches of one profile that count as climbs.
//!
//! The thresholds are those of GoldenCheetah, and the categories are Strava's.

use super::trail::STEP_M;
use std::ops::Range;

const SHORTEST_M: f64 = 500.0;
/// A climb is over once the road has dropped this share of its gain.
const ENDING_DROP: f64 = 0.2;
/// Ends flatter than the first are trimmed. If what is left is too gentle for its length, the
/// others are tried, since it may hold a shorter and steeper climb.
const TRIMS: [f64; 4] = [0.02, 0.03, 0.04, 0.05];
/// The least length in metres times gradient in per cent, from the hardest down.
const CATEGORIES: [(f64, &str); 5] =
    [(80_000.0, "HC"), (64_000.0, "1"), (32_000.0, "2"), (16_000.0, "3"), (8000.0, "4")];

/// `None` for a climb too small to have one.
pub fn category(gain_m: f64) -> Option<&'static str> {
    CATEGORIES.iter().find(|(least, _)| gain_m * 100.0 >= *least).map(|(_, name)| *name)
}

/// Each climb, as the indices from its foot to its top, given the height at every step.
pub fn find(heights: &[f64]) -> Vec<Range<usize>> {
    let mut climbs = Vec::new();
    let (mut foot, mut top) = (0, 0);
    let mut index = 1;
    while index <= heights.len() {
        let gain = heights[top] - heights[foot];
        match heights.get(index) {
            Some(height) if *height > heights[top] => top = index,
            Some(height) if heights[top] - height < gain * ENDING_DROP => {}
            _ => {
                trim(heights, foot..top, &TRIMS, &mut climbs);
                // A smaller climb may lie in the dip that followed the top.
                index = top + 1;
                (foot, top) = (index, index);
                if index >= heights.len() {
                    break;
                }
            }
        }
        index += 1;
    }
    climbs
}

fn trim(heights: &[f64], rise: Range<usize>, trims: &[f64], climbs: &mut Vec<Range<usize>>) {
    let Some((flattest, steeper)) = trims.split_first() else { return };
    if length_m(&rise) < SHORTEST_M {
        return;
    }
    let core = steepest_core(heights, rise.clone(), *flattest);
    // If the best part is only a bump, there is no climb.
    if gain_m(heights, &core) < SHORTEST_M * TRIMS[0] {
        return;
    }
    trim(heights, rise.start..core.start, trims, climbs);
    if qualifies(heights, &core) {
        climbs.push(core.clone());
    } else {
        trim(heights, core.clone(), steeper, climbs);
    }
    trim(heights, core.end..rise.end, trims, climbs);
}

/// The part that gains most over a road of gradient `flattest`. No end of it is flatter than that.
fn steepest_core(heights: &[f64], rise: Range<usize>, flattest: f64) -> Range<usize> {
    let excess = |index: usize| heights[index] - index as f64 * STEP_M * flattest;
    let (mut core, mut most, mut lowest) = (rise.start..rise.start, 0.0, rise.start);
    for index in rise.start..=rise.end {
        if excess(index) <= excess(lowest) {
            lowest = index;
        } else if excess(index) - excess(lowest) > most {
            (core, most) = (lowest..index, excess(index) - excess(lowest));
        }
    }
    core
}

/// A short climb must be steep: (6 − km)% under 4 km, and 2% beyond.
fn qualifies(heights: &[f64], climb: &Range<usize>) -> bool {
    let metres = length_m(climb);
    let least_percent = (6.0 - metres / 1000.0).max(2.0);
    metres >= SHORTEST_M && gain_m(heights, climb) * 100.0 >= metres * least_percent
}

fn gain_m(heights: &[f64], climb: &Range<usize>) -> f64 {
    heights[climb.end] - heights[climb.start]
}

pub fn length_m(climb: &Range<usize>) -> f64 {
    climb.len() as f64 * STEP_M
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The climbs, in metres along, of a road given as lengths and gradients in per cent.
    fn climbs(road: &[(usize, f64)]) -> Vec<(usize, usize)> {
        let mut heights = vec![0.0];
        for (metres, percent) in road {
            for _ in 0..metres / 25 {
                heights.push(heights[heights.len() - 1] + percent / 4.0);
            }
        }
        find(&heights).into_iter().map(|climb| (climb.start * 25, climb.end * 25)).collect()
    }

    #[test]
    fn flat_ends_are_trimmed() {
        assert_eq!(climbs(&[(3000, 1.0), (2000, 6.0), (3000, 1.5)]), [(3000, 5000)]);
        assert_eq!(climbs(&[(1000, 6.0)]), [(0, 1000)]);
    }

    #[test]
    fn a_short_climb_must_be_steep() {
        assert_eq!(climbs(&[(475, 15.0), (1000, -9.0), (1000, 4.9), (900, -9.0)]), []);
        assert_eq!(climbs(&[(500, 5.6), (500, -9.0), (4000, 2.1)]), [(0, 500), (1000, 5000)]);
        assert_eq!(climbs(&[(9000, 1.9)]), []);
    }

    #[test]
    fn a_dip_ends_a_climb_once_it_takes_a_fifth_of_the_gain() {
        assert_eq!(climbs(&[(1000, 10.0), (200, -9.0), (1000, 10.0)]), [(0, 2200)]);
        assert_eq!(climbs(&[(1000, 10.0), (200, -11.0), (1000, 10.0)]), [(0, 1000), (1200, 2200)]);
    }

    #[test]
    fn a_long_plateau_parts_two_climbs_and_a_drag_does_not_hide_a_wall() {
        assert_eq!(climbs(&[(1000, 8.0), (8000, 0.1), (1000, 7.0)]), [(0, 1000), (9000, 10_000)]);
        assert_eq!(climbs(&[(1500, 2.2), (600, 6.0)]), [(1500, 2100)]);
    }

    #[test]
    fn categories_begin_where_stravas_do() {
        let found = [79.9, 80.0, 160.0, 320.0, 640.0, 800.0].map(category);
        assert_eq!(found, [None, Some("4"), Some("3"), Some("2"), Some("1"), Some("HC")]);
    }
}
