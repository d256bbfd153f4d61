//! What cannot be right about a ride, and which of its figures that spoils.

use super::Record;
use super::known::Origin;
use crate::model::sport::Sport;
use crate::track::CAR_M_PER_S;
use std::ops::Range;

/// No ride averages a car's speed over this distance.
const CAR_LEAST_M: f64 = 20_000.0;
/// Over less, a sprint or an error in one fix can give any speed.
const ON_FOOT_LEAST_M: f64 = 1000.0;
const WALKING_M_PER_S: f64 = 16.0 / 3.6;
/// The best racers gain about 1,900 m in an hour, and the best runners 2,100 m.
const MOST_CLIMB_M_PER_S: f64 = 2200.0 / 3600.0;
const STEEPEST_RIDE: f64 = 0.2;
const STEEPEST_ON_FOOT: f64 = 0.6;
/// A smaller climb is not worth doubting, however it was reached.
const LEAST_DOUBTFUL_CLIMB_M: f64 = 300.0;
/// Two ways of counting the same heights differ by less than this, and by less than twice.
const CLIMB_SLACK_M: f64 = 100.0;
/// A timer with no automatic pause gains up to this share of the moving time at traffic lights.
const SHORT_STOPS_SHARE: f64 = 0.25;
/// A longer wait before setting off, or after arriving, is a device left on.
pub const LONG_WAIT_S: f64 = 30.0 * 60.0;

/// A reason to think that a ride's record is wrong, though its file is sound.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// Stretches at a car's speed, in metres along the track.
    Driven(Vec<Range<f64>>),
    /// The whole ride averages a car's speed.
    TooFastToRide,
    /// A run or a walk at a cyclist's speed.
    TooFastOnFoot,
    AbsurdClimb,
    /// The device counted far more climb than its own heights hold, as when it recalibrates.
    ClimbNotInHeights,
    /// The moving time is that of a timer that ran on through long stops.
    TimerNotPaused,
    /// The file holds its track more than once.
    RepeatedTrack,
    /// The device was on for long before the start or after the finish.
    LongWait,
    /// It was imported as a ride, but is a plan with made-up times.
    Course,
}

/// A figure in which a record can be set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feat {
    Distance,
    Moving,
    Speed,
    Climb,
}

impl Doubt {
    /// True if the track is sound, and only a total that the device gave is in doubt.
    pub fn spares_the_track(&self) -> bool {
        matches!(self, Self::ClimbNotInHeights | Self::TimerNotPaused)
    }

    fn spoils(&self, feat: Feat) -> bool {
        match self {
            Self::Driven(_) | Self::TooFastToRide | Self::TooFastOnFoot | Self::Course => true,
            Self::AbsurdClimb | Self::ClimbNotInHeights => feat == Feat::Climb,
            Self::TimerNotPaused => feat == Feat::Moving,
            // The figures count the track once, and a timer that counted a wait has its own doubt.
            Self::RepeatedTrack | Self::LongWait => false,
        }
    }
}

impl Record<'_> {
    pub fn doubts(&self) -> Vec<Doubt> {
        let figures = self.figures();
        if self.entry.is_some_and(|entry| entry.course) && !self.is_edited() {
            return vec![Doubt::Course];
        }
        let mut doubts = Vec::from_iter(self.doubt_of_speed());
        if self.has_absurd_climb() {
            doubts.push(Doubt::AbsurdClimb);
        } else if self.has_climb_beyond_its_heights() {
            doubts.push(Doubt::ClimbNotInHeights);
        }
        if self.has_a_timer_that_counted_stops() {
            doubts.push(Doubt::TimerNotPaused);
        }
        if figures.repeats {
            doubts.push(Doubt::RepeatedTrack);
        }
        let wait_s = figures.wait_at_start_s.max(figures.wait_at_end_s);
        if wait_s > LONG_WAIT_S && (self.is_outdoor_cycling() || self.is_on_foot()) {
            doubts.push(Doubt::LongWait);
        }
        doubts
    }

    /// False for a manual entry, and for a figure that a doubt spoils.
    pub fn may_set_record(&self, feat: Feat) -> bool {
        if self.is_manual() {
            return false;
        }
        let is_rough = matches!(self.known_climb(), Some((_, Origin::Track)));
        if feat == Feat::Climb && is_rough && self.figures().noisy_heights {
            return false;
        }
        !self.doubts().iter().any(|doubt| doubt.spoils(feat))
    }

    fn doubt_of_speed(&self) -> Option<Doubt> {
        let is_ridden = self.is_outdoor_cycling();
        if !is_ridden && !self.is_on_foot() {
            return None;
        }
        let (metres, speed) = (self.distance_m()?, self.speed_m_per_s().unwrap_or(0.0));
        let driven = &self.figures().driven;
        // A rider who has set the distance has had their say on what was ridden.
        let is_vouched_for = matches!(self.known_distance(), Some((_, Origin::Edit)));
        if !driven.is_empty() && !is_vouched_for {
            return Some(Doubt::Driven(driven.clone()));
        }
        if is_ridden {
            return (metres >= CAR_LEAST_M && speed > CAR_M_PER_S).then_some(Doubt::TooFastToRide);
        }
        let is_run = self.sport().is_some_and(|sport| sport.as_str().ends_with("run"));
        let fastest = if is_run { fastest_run_m_per_s(metres) } else { WALKING_M_PER_S };
        (metres >= ON_FOOT_LEAST_M && speed > fastest).then_some(Doubt::TooFastOnFoot)
    }

    fn has_absurd_climb(&self) -> bool {
        let steepest = match (self.is_outdoor_cycling(), self.is_on_foot()) {
            (true, _) => STEEPEST_RIDE,
            (_, true) => STEEPEST_ON_FOOT,
            // A lift or an aeroplane is part of some sports.
            _ => return false,
        };
        let Some((climb, origin)) = self.known_climb() else { return false };
        if origin == Origin::Edit || climb < LEAST_DOUBTFUL_CLIMB_M {
            return false;
        }
        let exceeds = |figure: Option<f64>, rate: f64| {
            figure.is_some_and(|figure| figure > 0.0 && climb > figure * rate)
        };
        exceeds(self.distance_m(), steepest) || exceeds(self.moving_s(), MOST_CLIMB_M_PER_S)
    }

    fn has_climb_beyond_its_heights(&self) -> bool {
        let figures = self.figures();
        let Some((stated, measured)) = self.device_beside(self.known_climb(), figures.climb_m)
        else {
            return false;
        };
        figures.has_sound_heights() && stated - measured > CLIMB_SLACK_M.max(measured)
    }

    fn has_a_timer_that_counted_stops(&self) -> bool {
        self.device_beside(self.known_moving(), self.figures().moving_s).is_some_and(
            |(timer, moving)| timer - moving > LONG_WAIT_S.max(moving * SHORT_STOPS_SHARE),
        )
    }

    /// A figure that is the device's, with the track's, for a ride whose track shows all of it.
    fn device_beside(
        &self,
        known: Option<(f64, Origin)>,
        measured: Option<f64>,
    ) -> Option<(f64, f64)> {
        let Some((stated, Origin::Device)) = known else { return None };
        if !self.is_outdoor_cycling() || self.device_outran_the_track() {
            return None;
        }
        Some((stated, measured?))
    }

    fn is_on_foot(&self) -> bool {
        let name = self.sport().map(Sport::as_str);
        matches!(name, Some("run" | "trail-run" | "walk" | "hike")) && !self.is_indoor()
    }
}

/// The world records, by Riegel's rule from 1,500 m in 3:26. From 10 km on it is a tenth slower,
/// where a few hundred people can run and most cyclists ride.
fn fastest_run_m_per_s(metres: f64) -> f64 {
    let record_s = 206.0 * (metres / 1500.0).powf(1.07);
    metres / if metres >= 10_000.0 { record_s * 1.1 } else { record_s }
}
