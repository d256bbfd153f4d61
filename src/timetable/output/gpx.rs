//! The timetable as a course for a bike computer: the line, and the named waypoints on it.

use crate::model::ride::{Point, Ride, Waypoint};
use crate::timetable::{PlanError, Timetable};

pub fn to_ride(timetable: &Timetable) -> Result<Ride, PlanError> {
    let Timetable { course, segments, .. } = timetable;
    let placed = course.waypoints.iter().filter_map(|waypoint| {
        Some(Waypoint { point: Point::at(waypoint.position?), name: Some(waypoint.name.clone()) })
    });
    let waypoints: Vec<Waypoint> = placed.collect();
    if waypoints.is_empty() {
        return Err(PlanError::NoPositions);
    }
    let mut ride = Ride { name: Some(timetable.title.clone()), ..Ride::default() };
    if segments.is_empty() {
        ride.routes = vec![waypoints.iter().map(|waypoint| waypoint.point).collect()];
        ride.route_marks = waypoints.clone();
    } else {
        // The times and sensors belong to the day that it was recorded.
        let bare =
            |point: &Point| Point { elevation_m: point.elevation_m, ..Point::at(point.position) };
        ride.segments = segments.iter().map(|segment| segment.iter().map(bare).collect()).collect();
        if course.turn.is_some() {
            add_return(&mut ride.segments);
        }
    }
    Ok(Ride { waypoints, ..ride })
}

fn add_return(segments: &mut Vec<Vec<Point>>) {
    let mut back = segments.clone().into_iter().rev().map(|segment| segment.into_iter().rev());
    if let Some((last, first_back)) = segments.last_mut().zip(back.next()) {
        last.extend(first_back.skip(1));
    }
    segments.extend(back.map(Vec::from_iter));
}
