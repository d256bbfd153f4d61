//! The course of a ride or a route: its waypoints, measured along its line.

use super::line::{CourseLine, Spot};
use super::{Checkpoint, Course, PlanError, towns};
use crate::geo::{Circle, LatLon};
use crate::model::ride::{Point, Ride, Waypoint};
use std::collections::HashMap;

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

/// One of the rides or routes that a line is made of.
pub struct PartOfLine {
    pub title: String,
    pub length_m: f64,
    /// The file's own.
    pub waypoints: Vec<Via>,
}

pub struct MeasuredCourse {
    pub course: Course,
    /// The files' own waypoints that lie far off the line.
    pub left_out: Vec<String>,
}

/// The towns on the way are added to any part that has no waypoints, or `with_towns` to all.
pub fn measure_course(
    segments: &[Vec<Point>],
    parts: &[PartOfLine],
    vias: &[Via],
    with_towns: bool,
) -> Result<MeasuredCourse, PlanError> {
    let line = CourseLine::new(segments).ok_or(PlanError::NoLine)?;
    let mut passes: Vec<(String, Spot)> = Vec::new();
    let mut add = |via: &Via| {
        let mut found = via.places.iter().map(|place| line.passes(place, OFF_ROUTE_M));
        let found = found.find(|passes| !passes.is_empty()).unwrap_or_default();
        passes.extend(found.iter().map(|pass| (via.name.clone(), *pass)));
        !found.is_empty()
    };
    let own = parts.iter().flat_map(|part| &part.waypoints);
    let left_out = own.filter(|via| !add(via)).map(|via| via.name.clone()).collect();
    if let Some(via) = vias.iter().find(|via| !add(via)) {
        let distances = via.places.iter().map(|place| line.distance_to(place.centre));
        let off_m = distances.fold(f64::INFINITY, f64::min);
        return Err(PlanError::OffRoute { name: via.name.clone(), off_m });
    }

    let (mut joins, mut bare, mut start_m) = (Vec::new(), Vec::new(), 0.0);
    for part in parts {
        let end_m = start_m + part.length_m;
        let inside = start_m + SAME_SPOT_M..end_m - SAME_SPOT_M;
        let has_waypoints = match parts {
            [_] => !passes.is_empty(),
            _ => passes.iter().any(|(_, spot)| inside.contains(&spot.along_m)),
        };
        if with_towns || !has_waypoints {
            bare.push(start_m - SAME_SPOT_M..end_m + SAME_SPOT_M);
        }
        joins.push((format!("End of {}", part.title), line.at(end_m)));
        start_m = end_m;
    }
    joins.pop();
    joins.retain(|(_, join)| !passes.iter().any(|(_, pass)| is_at(pass, join)));
    passes.extend(joins);
    if !bare.is_empty() {
        let mut towns = towns::spaced_along(&line, &passes);
        towns.retain(|(_, spot)| bare.iter().any(|part| part.contains(&spot.along_m)));
        passes.extend(towns);
    }
    Ok(MeasuredCourse { course: course(&line, passes), left_out })
}

fn is_at(a: &Spot, b: &Spot) -> bool {
    (a.along_m - b.along_m).abs() < SAME_SPOT_M
}

/// A file's named waypoints, route points and course points.
pub fn own_waypoints(ride: &Ride) -> Vec<Via> {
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
    passes.sort_by(|a, b| a.1.along_m.total_cmp(&b.1.along_m));
    let mut rows: Vec<(String, Spot)> = Vec::new();
    let mut last_listed: HashMap<String, Spot> = HashMap::new();
    for (name, pass) in passes {
        // A loop's "Start" and "Finish" share a spot, and so both are passed at both ends.
        let is_wrong_end = match name.to_lowercase().as_str() {
            "start" => is_at(&pass, &finish),
            "finish" | "end" => is_at(&pass, &start),
            _ => false,
        };
        let is_repeat = last_listed.get(&name).is_some_and(|last| is_at(last, &pass));
        if !is_wrong_end && !is_repeat {
            last_listed.insert(name.clone(), pass);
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
