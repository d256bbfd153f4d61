//! From the climbs of every ride to the hills, each of which appears once.

use super::rises;
use super::slopes::Slopes;
use super::trail::Trail;
use crate::geo::{Grid, LatLon, Ruler, distance};
use rayon::prelude::*;
use std::collections::HashMap;
use std::ops::Range;

/// Climbs whose feet and tops are both this close take the same course.
const SAME_END_M: f64 = 150.0;
const SAME_ROAD_M: f64 = 45.0;
/// Two courses are one hill if they share this much of either.
const SAME_HILL: f64 = 0.3;
/// Noise makes smaller hills than this, so one known only from noisy altimeters must be bigger.
const LEAST_HEARSAY_GAIN_M: f64 = 150.0;

/// One way up a hill, at even steps from the foot to the top.
pub struct WayUp {
    pub line: Vec<LatLon>,
    /// Above the foot.
    pub heights: Vec<f32>,
}

impl WayUp {
    fn gain_m(&self) -> f64 {
        self.heights[self.heights.len() - 1].into()
    }

    fn top(&self) -> LatLon {
        self.line[self.line.len() - 1]
    }
}

/// Rides join and leave a hill at different places. Of such courses the biggest stands for the
/// hill, unless a smaller one is ridden far more often.
pub fn hills(trails: &[Trail], slopes: &Slopes) -> Vec<WayUp> {
    let climbs = trails.par_iter().enumerate();
    let climbs = climbs.flat_map_iter(|(index, trail)| climbs_of(trail, index, slopes)).collect();
    let mut courses: Vec<_> = grouped(climbs).into_iter().map(typical).collect();
    courses.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let mut taken = Taken { hills: Vec::new(), steps: Vec::new(), grid: Grid::new(SAME_ROAD_M) };
    for (course, _) in courses {
        if !taken.holds(&course) {
            taken.add(course);
        }
    }
    taken.hills
}

fn climbs_of(trail: &Trail, index: usize, slopes: &Slopes) -> Vec<WayUp> {
    let slopes = slopes.along(index);
    let mut heights = vec![0.0];
    for (a, b) in slopes.iter().zip(&slopes[1..]) {
        let rise = f64::from(a.gradient.midpoint(b.gradient)) * super::trail::STEP_M;
        heights.push(heights[heights.len() - 1] + rise);
    }
    let mut courses = Vec::new();
    for climb in
        rises::find(&heights).into_iter().flat_map(|climb| with_seen_ends(climb, trail, &heights))
    {
        let steps = climb.start..=climb.end;
        let above_foot = |height: &f64| (height - heights[climb.start]) as f32;
        let course = WayUp {
            line: trail.steps[steps.clone()].iter().map(|step| step.position()).collect(),
            heights: heights[steps.clone()].iter().map(above_foot).collect(),
        };
        let hearsay = slopes[steps].iter().filter(|slope| slope.is_hearsay).count();
        if hearsay * 4 <= climb.len() || course.gain_m() >= LEAST_HEARSAY_GAIN_M {
            courses.push(course);
        }
    }
    courses
}

/// No other ride would pass through a foot or a top that is only a guess.
fn with_seen_ends(climb: Range<usize>, trail: &Trail, heights: &[f64]) -> Vec<Range<usize>> {
    let mut seen = (climb.start..=climb.end).filter(|step| trail.is_seen(*step));
    let Some((foot, top)) = seen.next().zip(seen.next_back()) else { return Vec::new() };
    if (foot..top) == climb {
        return vec![climb];
    }
    let within = rises::find(&heights[foot..=top]).into_iter();
    within.map(|climb| foot + climb.start..foot + climb.end).collect()
}

fn grouped(climbs: Vec<WayUp>) -> Vec<Vec<WayUp>> {
    let (mut groups, mut feet) = (Vec::<Vec<WayUp>>::new(), Grid::new(SAME_END_M));
    for climb in climbs {
        let is_like = |group: &usize| {
            let first = &groups[*group][0];
            distance(first.line[0], climb.line[0]) <= SAME_END_M
                && distance(first.top(), climb.top()) <= SAME_END_M
        };
        let group = feet.around(climb.line[0]).find(is_like);
        match group {
            Some(group) => groups[group].push(climb),
            None => {
                feet.add(climb.line[0]);
                groups.push(vec![climb]);
            }
        }
    }
    groups
}

/// The course of middling length, and its claim to stand for its hill.
fn typical(mut group: Vec<WayUp>) -> (WayUp, f64) {
    let popularity = 1.0 + (group.len() as f64).ln() / 3.0;
    group.sort_by_key(|course| course.line.len());
    let course = group.swap_remove((group.len() - 1) / 2);
    let claim = course.gain_m() * popularity;
    (course, claim)
}

/// The hills so far, with each of their steps filed by position.
struct Taken {
    hills: Vec<WayUp>,
    steps: Vec<(usize, LatLon)>,
    grid: Grid,
}

impl Taken {
    fn add(&mut self, hill: WayUp) {
        for position in &hill.line {
            self.grid.add(*position);
            self.steps.push((self.hills.len(), *position));
        }
        self.hills.push(hill);
    }

    /// A road is uphill in one direction only, so direction need not be compared.
    fn holds(&self, course: &WayUp) -> bool {
        let mut ruler = Ruler::default();
        let (mut shared, mut shared_with_any) = (HashMap::<usize, f64>::new(), 0.0);
        for position in &course.line {
            let near = self.grid.around(*position).map(|step| self.steps[step]);
            let near = near.filter(|(_, other)| ruler.distance(*position, *other) <= SAME_ROAD_M);
            if let Some(hill) = near.map(|(hill, _)| hill).min() {
                *shared.entry(hill).or_default() += 1.0;
                shared_with_any += 1.0;
            }
        }
        let is_much_of = |course: &WayUp, steps: f64| steps > course.line.len() as f64 * SAME_HILL;
        is_much_of(course, shared_with_any)
            || shared.into_iter().any(|(hill, steps)| is_much_of(&self.hills[hill], steps))
    }
}
