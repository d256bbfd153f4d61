//! The oracle: which stretches of the outings should count, as the rider mends them.

use super::outing::{Outing, utc};
use fastrand::Rng;

/// No mend leaves less of a stretch, so that a part which is wrongly counted is always noticed.
const SHORTEST_MINUTES: i64 = 8;

/// A ride as it should be listed. It has several stretches once it has been joined.
#[derive(Clone, Debug)]
pub struct TrueRide {
    /// Each with the number of its outing, in the order ridden.
    pub stretches: Vec<(usize, Outing)>,
}

impl TrueRide {
    pub fn start(&self) -> i64 {
        self.stretches[0].1.start
    }

    pub fn metres(&self) -> f64 {
        self.stretches.iter().map(|(_, stretch)| stretch.metres()).sum()
    }

    /// A time on the clock that is well within one of its stretches, and the ride either side.
    fn cut(&self, random: &mut Rng) -> Option<(String, Self, Self)> {
        let place = random.usize(..self.stretches.len());
        let (outing, stretch) = self.stretches[place];
        let latest = stretch.minutes - SHORTEST_MINUTES;
        let minute = (latest >= SHORTEST_MINUTES).then(|| random.i64(SHORTEST_MINUTES..=latest))?;
        let (head, tail) = (stretch.part(0, minute), stretch.part(minute, stretch.minutes));
        let before = Self { stretches: [&self.stretches[..place], &[(outing, head)]].concat() };
        let after = Self { stretches: [&[(outing, tail)], &self.stretches[place + 1..]].concat() };
        Some((utc(tail.start).format("%R").to_string(), before, after))
    }
}

/// A command, and what it does to the true rides.
#[derive(Clone)]
pub struct Mend {
    pub verb: &'static str,
    pub flags: String,
    /// The rides that it is given, which are neighbours.
    pub taken: Vec<TrueRide>,
    pub made: Vec<TrueRide>,
}

impl Mend {
    /// `None` if the mend that was drawn does not suit the ride that was drawn.
    pub fn draw(rides: &[TrueRide], random: &mut Rng) -> Option<Self> {
        let place = random.choice(0..rides.len())?;
        let mut taken = vec![rides[place].clone()];
        let (verb, flags, made) = match random.u8(..10) {
            0..3 => {
                let (time, before, after) = taken[0].cut(random)?;
                let (flag, kept) = if random.bool() { ("from", after) } else { ("to", before) };
                ("trim", format!(" --{flag} {time}"), vec![kept])
            }
            3..6 => {
                let (time, before, after) = taken[0].cut(random)?;
                ("split", format!(" --at {time}"), vec![before, after])
            }
            6..9 => {
                let day = |ride: &TrueRide| utc(ride.start()).date_naive();
                taken
                    .push(rides.get(place + 1).filter(|next| day(next) == day(&taken[0]))?.clone());
                let stretches = taken.iter().flat_map(|ride| ride.stretches.clone()).collect();
                ("join", String::new(), vec![TrueRide { stretches }])
            }
            _ => ("remove", String::new(), Vec::new()),
        };
        Some(Self { verb, flags, taken, made })
    }

    pub fn apply_to(&self, rides: &mut Vec<TrueRide>) {
        rides.retain(|ride| self.taken.iter().all(|taken| taken.start() != ride.start()));
        rides.extend(self.made.iter().cloned());
        rides.sort_by_key(TrueRide::start);
    }
}
