//! The course of a ride or a route: its waypoints, measured along its line.

use super::line::{CourseLine, Spot};
use super::{Checkpoint, Course, PlanError, towns};
use crate::geo::{Circle, LatLon};
use crate::model::ride::{Point, Ride, Waypoint};
use crate::track::measure;

/// A place further than this from the line is not on the way.
const OFF_ROUTE_M: f64 = 2000.0;
/// A file's waypoints stand at the roadside.
const WAYPOINT_REACH_M: f64 = 100.0;
/// A waypoint this close to an end, along the line, is that end.
const SAME_SPOT_M: f64 = 100.0;
/// More names than this that differ only in their digits are a program's numbering.
const MOST_NUMBERED: usize = 30;

/// A place to put in the timetable, wherever the line comes within its radius.
pub struct Via {
    pub name: String,
    /// Where it may be, as towns share names. The first that is on the way counts.
    pub places: Vec<Circle>,
}

pub struct MeasuredCourse {
    pub course: Course,
    pub segments: Vec<Vec<Point>>,
    /// The file's own waypoints that lie far off its line.
    pub left_out: Vec<String>,
}

/// With `with_towns`, or with no waypoints at all, the towns take the place of the file's own.
pub fn measure_course(
    ride: Ride,
    vias: &[Via],
    with_towns: bool,
) -> Result<MeasuredCourse, PlanError> {
    let own = if with_towns { Vec::new() } else { own_waypoints(&ride) };
    let segments = measure(ride).0.segments;
    let line = CourseLine::new(&segments).ok_or(PlanError::NoLine)?;

    let mut passes: Vec<(String, Spot)> = Vec::new();
    let mut add = |via: &Via| {
        let mut found = via.places.iter().map(|place| line.passes(place, OFF_ROUTE_M));
        let found = found.find(|passes| !passes.is_empty()).unwrap_or_default();
        passes.extend(found.iter().map(|pass| (via.name.clone(), *pass)));
        !found.is_empty()
    };
    let left_out = own.into_iter().filter(|via| !add(via)).map(|via| via.name).collect();
    if let Some(via) = vias.iter().find(|via| !add(via)) {
        let distances = via.places.iter().map(|place| line.distance_to(place.centre));
        let off_m = distances.fold(f64::INFINITY, f64::min);
        return Err(PlanError::OffRoute { name: via.name.clone(), off_m });
    }
    if with_towns || passes.is_empty() {
        let towns = towns::spaced_along(&line, &passes);
        passes.extend(towns);
    }
    let course = course(&line, passes);
    Ok(MeasuredCourse { course, segments, left_out })
}

fn own_waypoints(ride: &Ride) -> Vec<Via> {
    let named = |waypoints: &[Waypoint]| -> Vec<(String, LatLon)> {
        let placed = waypoints.iter().filter(|waypoint| waypoint.point.position.is_fix());
        placed
            .filter_map(|waypoint| Some((waypoint.name.clone()?, waypoint.point.position)))
            .collect()
    };
    let mut marks = named(&ride.route_marks);
    let stem = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    if marks.len() > MOST_NUMBERED
        && marks.windows(2).all(|pair| stem(&pair[0].0) == stem(&pair[1].0))
    {
        marks.clear();
    }
    let all = named(&ride.waypoints).into_iter().chain(marks);
    all.map(|(name, position)| Via { name, places: vec![Circle::new(position, WAYPOINT_REACH_M)] })
        .collect()
}

fn course(line: &CourseLine, mut passes: Vec<(String, Spot)>) -> Course {
    let (start, finish) = (line.start(), line.finish());
    let is_at = |a: &Spot, b: &Spot| (a.along_m - b.along_m).abs() < SAME_SPOT_M;
    passes.sort_by(|a, b| a.1.along_m.total_cmp(&b.1.along_m));
    let mut rows: Vec<(String, Spot)> = Vec::new();
    for (name, pass) in passes {
        // A loop's "Start" and "Finish" share a spot, and so both are passed at both ends.
        let is_wrong_end = match name.to_lowercase().as_str() {
            "start" => is_at(&pass, &finish),
            "finish" | "end" => is_at(&pass, &start),
            _ => false,
        };
        let mut here = rows.iter().rev().take_while(|row| is_at(&row.1, &pass));
        if !is_wrong_end && !here.any(|row| row.0 == name) {
            rows.push((name, pass));
        }
    }
    match rows.first_mut() {
        Some((_, spot)) if is_at(spot, &start) => *spot = start,
        _ => rows.insert(0, ("Start".to_owned(), start)),
    }
    match rows[1..].last_mut() {
        Some((_, spot)) if is_at(spot, &finish) => *spot = finish,
        _ => rows.push(("Finish".to_owned(), finish)),
    }

    let mut before_m = 0.0;
    let waypoints = rows.iter().map(|(name, pass)| {
        let leg_m = pass.along_m - std::mem::replace(&mut before_m, pass.along_m);
        Checkpoint::new(name, leg_m, Some(pass.position))
    });
    Course::new(waypoints.collect())
}
