//! Cuts what a FIT file recorded into rides, one a session, and segments, at each timer stop.

use crate::format::ReadError;
use crate::format::device::believable;
use crate::format::sport::mark_if_virtual;
use crate::model::ride::{DeviceFigures, Point, Ride, Waypoint};
use crate::model::sport::Sport;
use crate::model::time::Timestamp;

#[derive(Default)]
pub struct FitContents {
    pub name: Option<String>,
    pub created: Option<Timestamp>,
    pub from_virtual_world: bool,
    pub is_course: bool,
    /// The sport chosen on the device, for a file that ends before its session is written.
    pub profile: Session,
    pub sessions: Vec<Session>,
    pub stops: Vec<Timestamp>,
    pub waypoints: Vec<Waypoint>,
    points: Vec<Point>,
    has_records: bool,
    first_time: Option<Timestamp>,
    last_time: Option<Timestamp>,
    odometer_m: Option<f64>,
}

#[derive(Clone, Default)]
pub struct Session {
    pub start: Option<Timestamp>,
    pub elapsed_s: Option<f64>,
    pub distance_m: Option<f64>,
    pub moving_s: Option<f64>,
    pub climb_m: Option<f64>,
    pub sport: Option<Sport>,
    pub sub_sport: Option<Sport>,
    pub indoor: bool,
}

impl FitContents {
    pub fn add_record(&mut self, point: Point, odometer_m: Option<f64>) {
        self.has_records = true;
        self.first_time = self.first_time.or(point.time);
        self.last_time = point.time.or(self.last_time);
        self.odometer_m = odometer_m.or(self.odometer_m);
        if point.position.is_fix() {
            self.points.push(point);
        }
    }

    pub fn is_empty(&self) -> bool {
        !self.has_records && self.sessions.is_empty()
    }

    pub fn check_limits(&self) -> Result<(), ReadError> {
        ReadError::check_activities(self.sessions.len())?;
        ReadError::check_counts(self.points.len(), self.stops.len() + self.waypoints.len())
    }

    /// `whole` is false for a damaged file, whose last odometer reading may be anything.
    pub fn into_rides(mut self, whole: bool) -> Vec<Ride> {
        self.stops.sort_unstable();
        let sessions = self.distinct_sessions(whole);
        let mut points = std::mem::take(&mut self.points);
        let mut rides = Vec::new();
        for (index, session) in sessions.into_iter().enumerate().rev() {
            let before =
                points.iter().rposition(|point| point.time.is_some() && point.time < session.start);
            let own = match before.filter(|_| index > 0) {
                Some(last_before) => points.split_off(last_before + 1),
                None => std::mem::take(&mut points),
            };
            rides.push(self.ride(session, own));
        }
        rides.reverse();
        if let Some(first) = rides.first_mut() {
            first.waypoints = self.waypoints;
        }
        rides
    }

    /// The sessions in order, at least one. A lone one is completed from the records.
    fn distinct_sessions(&mut self, whole: bool) -> Vec<Session> {
        let mut sessions = std::mem::take(&mut self.sessions);
        if sessions.iter().any(|session| session.start.is_some()) {
            sessions.retain(|session| session.start.is_some());
        }
        sessions.sort_by_key(|session| session.start);
        sessions.dedup_by_key(|session| session.start);
        if sessions.len() > 1 {
            return sessions;
        }
        let session = sessions.pop().unwrap_or_else(|| self.profile.clone());
        let recorded_s = self.first_time.zip(self.last_time).map(|(a, b)| b.seconds_since(a));
        let odometer_m = self.odometer_m.filter(|_| whole || self.points.is_empty());
        vec![Session {
            start: session.start.or(self.first_time).or(self.created),
            elapsed_s: session.elapsed_s.or(recorded_s.filter(|seconds| *seconds >= 0.0)),
            distance_m: session.distance_m.or(odometer_m),
            sport: session.sport.or(self.profile.sport.take()),
            sub_sport: session.sub_sport.or(self.profile.sub_sport.take()),
            ..session
        }]
    }

    fn ride(&self, session: Session, points: Vec<Point>) -> Ride {
        let mut ride = Ride {
            name: self.name.clone(),
            sport: session.sport,
            sub_sport: session.sub_sport,
            is_course: self.is_course,
            time: session.start,
            device: believable(DeviceFigures {
                distance_m: session.distance_m,
                elapsed_s: session.elapsed_s,
                moving_s: session.moving_s,
                climb_m: session.climb_m,
                indoor: session.indoor || points.is_empty(),
            }),
            segments: self.split_at_stops(points),
            ..Ride::default()
        };
        mark_if_virtual(&mut ride, self.from_virtual_world);
        ride
    }

    fn split_at_stops(&self, points: Vec<Point>) -> Vec<Vec<Point>> {
        let runs_on = |a: &Point, b: &Point| {
            let Some((from, to)) = a.time.zip(b.time) else { return true };
            let next_stop = self.stops.get(self.stops.partition_point(|stop| *stop < from));
            next_stop.is_none_or(|stop| *stop >= to)
        };
        points.chunk_by(runs_on).map(<[Point]>::to_vec).collect()
    }
}
