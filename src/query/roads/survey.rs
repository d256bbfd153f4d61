//! One ride set against the roads ridden before it.

use super::network::{Lie, Network};
use super::steps::Step;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A stretch off the known roads is new road once this many of its steps are beyond drift.
const FEWEST_STEPS_AWAY: usize = 3;
/// A new road may come within drift of a known one for so many steps in a row. Any more, and it
/// is the known one.
const MOST_STEPS_ALONGSIDE: usize = 8;

/// What one ride added to the roads ridden.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NewRoad {
    pub metres: f64,
    /// In metres along the track.
    pub stretches: Vec<Range<f64>>,
}

impl NewRoad {
    /// Finds the new road among a ride's steps, and adds it to the network. Each step is added
    /// at once, so that the way back finds the way out.
    pub fn survey(steps: &[Step], network: &mut Network) -> Self {
        let mut road = Self::default();
        // The stretch off the known roads that the ride is now on starts at `first`.
        let (mut first, mut steps_away, mut steps_alongside) = (0, 0, 0);
        for (index, step) in steps.iter().enumerate() {
            // A step always touches the one just before it.
            let lie = network.lie_of(step, usize::from(index > first));
            if lie == Lie::OnRoad || steps_alongside == MOST_STEPS_ALONGSIDE {
                let drift = if lie == Lie::OnRoad { 0 } else { steps_alongside };
                network.take_back(drift);
                road.settle(&steps[first..index - drift], steps_away, network);
                (first, steps_away, steps_alongside) = (index + 1, 0, 0);
                continue;
            }
            network.add(step);
            if lie == Lie::Away {
                (steps_away, steps_alongside) = (steps_away + 1, 0);
            } else {
                steps_alongside += 1;
            }
        }
        road.settle(&steps[first..], steps_away, network);
        road
    }

    /// Counts a stretch, or takes it for drift. Drift leaves the network, so that a road grows no
    /// wider however often it is ridden.
    fn settle(&mut self, stretch: &[Step], steps_away: usize, network: &mut Network) {
        if steps_away < FEWEST_STEPS_AWAY {
            network.take_back(stretch.len());
            return;
        }
        for unbroken in stretch.chunk_by(|a, b| a.along.end == b.along.start) {
            self.stretches.push(unbroken[0].along.start..unbroken[unbroken.len() - 1].along.end);
        }
        self.metres += stretch.iter().map(Step::ridden_m).sum::<f64>();
    }
}
