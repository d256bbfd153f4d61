//! Reads Garmin's TCX: activities, multisport sessions and courses.

use super::reading::Reading;
use super::xml::{self, Handler};
use super::{ReadError, Salvage};
use crate::geo::LatLon;
use crate::model::ride::{Point, Ride, Waypoint, non_blank};
use crate::model::sport::{self, Sport};
use crate::model::time::Timestamp;
use quick_xml::events::BytesStart;
use std::io::Read;

/// Course point names are cut to this, which bounds their memory.
const NAME_CHARACTERS: usize = 100;

pub fn read(bytes: &mut dyn Read, head: &[u8]) -> Result<Salvage, ReadError> {
    let mut reader = TcxReader::default();
    let damage = xml::walk(bytes, head, &mut reader)?;
    let was_recording = reader.activity.first_time.is_some();
    reader.end_activity();
    let rides = reader.rides;
    match damage {
        Some(damage) if !was_recording && !rides.iter().any(Ride::has_positions) => {
            Err(ReadError::Damaged(damage))
        }
        _ if rides.is_empty() => {
            Err(ReadError::NotAnActivity("a TCX of workouts or settings".into()))
        }
        damage => Ok(Salvage { rides, damage }),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Tag {
    Root,
    Activity,
    Course,
    Transition,
    Lap,
    Track,
    Trackpoint,
    CoursePoint,
    Id,
    Name,
    Notes,
    Creator,
    Time,
    TotalTime,
    Distance,
    Latitude,
    Longitude,
    HeartRate,
    Value,
    Reading(Reading),
    Other,
}

#[derive(Default)]
struct TcxReader {
    rides: Vec<Ride>,
    activity: Activity,
    /// The point being read. Its position is NaN until it is given.
    open_point: Option<Waypoint>,
    points: usize,
    parts: usize,
}

#[derive(Default)]
struct Activity {
    is_open: bool,
    ride: Ride,
    line: Vec<Point>,
    tracks_in_lap: usize,
    laps_m: f64,
    laps_s: f64,
    odometer_m: f64,
    first_time: Option<Timestamp>,
    last_time: Option<Timestamp>,
}

impl Activity {
    fn end_line(&mut self) {
        if !self.line.is_empty() {
            self.line.shrink_to_fit();
            self.ride.segments.push(std::mem::take(&mut self.line));
        }
    }

    fn finish(mut self) -> Ride {
        self.end_line();
        let mut ride = self.ride;
        let recorded_s = self.first_time.zip(self.last_time).map(|(a, b)| b.seconds_since(a));
        let positive = |figure: &f64| *figure > 0.0 && figure.is_finite();
        ride.time = ride.time.or(self.first_time);
        ride.device.distance_m = [self.laps_m, self.odometer_m].into_iter().find(positive);
        ride.device.elapsed_s = recorded_s.into_iter().chain([self.laps_s]).find(positive);
        ride.device.indoor = self.first_time.is_some() && !ride.has_positions();
        ride
    }
}

impl TcxReader {
    fn end_activity(&mut self) {
        let activity = std::mem::take(&mut self.activity);
        if activity.is_open || !activity.line.is_empty() {
            self.rides.push(activity.finish());
        }
    }

    fn end_point(&mut self, tag: Tag) {
        let Some(waypoint) = self.open_point.take() else { return };
        let (activity, point) = (&mut self.activity, waypoint.point);
        if tag == Tag::Trackpoint {
            activity.first_time = activity.first_time.or(point.time);
            activity.last_time = point.time.or(activity.last_time);
        }
        if !point.position.is_fix() {
            return;
        }
        self.points += 1;
        if tag == Tag::Trackpoint {
            activity.line.push(point);
        } else {
            self.parts += 1;
            activity.ride.waypoints.push(waypoint);
        }
    }

    fn close_in_point(&mut self, tag: Tag, parent: Tag, text: &str) -> Option<()> {
        let Waypoint { point, name } = self.open_point.as_mut()?;
        match (parent, tag) {
            (Tag::Trackpoint | Tag::CoursePoint, Tag::Time) => {
                point.time = Timestamp::parse(text.as_bytes())
            }
            (Tag::CoursePoint, Tag::Name) => {
                *name = Some(text.chars().take(NAME_CHARACTERS).collect())
            }
            (_, Tag::Latitude) => point.position.lat = xml::number(text)?,
            (_, Tag::Longitude) => point.position.lon = xml::number(text)?,
            (_, Tag::Distance) => self.activity.odometer_m = xml::number(text)?,
            (_, Tag::Reading(reading)) => reading.set(point, xml::number(text)?),
            (Tag::HeartRate, Tag::Value) | (_, Tag::HeartRate) if !text.is_empty() => {
                Reading::HeartRate.set(point, xml::number(text)?);
            }
            _ => {}
        }
        Some(())
    }
}

impl Handler for TcxReader {
    type Tag = Tag;

    fn tag(local_name: &str) -> Tag {
        match local_name {
            "Trackpoint" => Tag::Trackpoint,
            "Time" => Tag::Time,
            "LatitudeDegrees" => Tag::Latitude,
            "LongitudeDegrees" => Tag::Longitude,
            "AltitudeMeters" => Tag::Reading(Reading::Elevation),
            "DistanceMeters" => Tag::Distance,
            "HeartRateBpm" => Tag::HeartRate,
            "Value" => Tag::Value,
            "Cadence" | "RunCadence" => Tag::Reading(Reading::Cadence),
            "Watts" => Tag::Reading(Reading::Power),
            "Temperature" => Tag::Reading(Reading::Temperature),
            "TrainingCenterDatabase" => Tag::Root,
            // The first version of TCX had runs for activities.
            "Activity" | "Run" => Tag::Activity,
            "Course" => Tag::Course,
            "Transition" => Tag::Transition,
            "Lap" => Tag::Lap,
            "Track" => Tag::Track,
            "CoursePoint" => Tag::CoursePoint,
            "Id" => Tag::Id,
            "Name" => Tag::Name,
            "Notes" => Tag::Notes,
            "Creator" => Tag::Creator,
            "TotalTimeSeconds" => Tag::TotalTime,
            _ => Tag::Other,
        }
    }

    fn open(&mut self, tag: Tag, _parents: &[Tag], element: &BytesStart) {
        match tag {
            Tag::Activity | Tag::Course | Tag::Transition => {
                self.end_activity();
                self.parts += 1;
                let named = if tag == Tag::Transition {
                    Some("transition".into())
                } else {
                    xml::attribute(element, "Sport")
                };
                self.activity.is_open = true;
                self.activity.ride.sport = named.as_deref().and_then(Sport::parse);
                self.activity.ride.time = xml::attribute(element, "StartTime")
                    .and_then(|time| Timestamp::parse(time.as_bytes()));
            }
            Tag::Lap => self.activity.tracks_in_lap = 0,
            Tag::Track => {
                // A new lap goes straight on, but a second track within one follows a pause.
                if self.activity.tracks_in_lap > 0 {
                    self.activity.end_line();
                    self.parts += 1;
                }
                self.activity.tracks_in_lap += 1;
            }
            Tag::Trackpoint | Tag::CoursePoint => {
                self.end_point(tag);
                let point = Point::at(LatLon::new(f64::NAN, f64::NAN));
                self.open_point = Some(Waypoint { point, name: None });
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: Tag, parents: &[Tag], text: &str) {
        let parent = parents.last().copied().unwrap_or(Tag::Other);
        let activity = &mut self.activity;
        match (parent, tag) {
            (_, Tag::Trackpoint | Tag::CoursePoint) => self.end_point(tag),
            _ if self.open_point.is_some() => drop(self.close_in_point(tag, parent, text)),
            (_, Tag::Activity | Tag::Course | Tag::Transition) => self.end_activity(),
            (Tag::Activity, Tag::Id) => activity.ride.time = Timestamp::parse(text.as_bytes()),
            (Tag::Course, Tag::Name) => activity.ride.name = non_blank(text),
            (Tag::Activity | Tag::Course, Tag::Notes) => {
                activity.ride.description = non_blank(text)
            }
            (Tag::Creator, Tag::Name) if sport::is_virtual_world(text) => {
                activity.ride.sport = Some(Sport::made_virtual(activity.ride.sport.as_ref()));
            }
            (Tag::Lap | Tag::Transition, Tag::Distance) => {
                activity.laps_m += xml::number(text).unwrap_or(0.0)
            }
            (Tag::Lap | Tag::Transition, Tag::TotalTime) => {
                activity.laps_s += xml::number(text).unwrap_or(0.0)
            }
            _ => {}
        }
    }

    fn check_limits(&self) -> Result<(), ReadError> {
        ReadError::check_activities(self.rides.len())?;
        ReadError::check_counts(self.points, self.parts)
    }
}
