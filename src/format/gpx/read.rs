//! Reads GPX 1.0 and 1.1.

use crate::format::reading::Reading;
use crate::format::sport::{mark_if_virtual, name_sport};
use crate::format::xml::{self, Handler, OpenPoint, Slot, XmlText};
use crate::format::{Format, Parsed, ReadError};
use crate::geo::LatLon;
use crate::model::ride::{Lap, Point, Ride, Waypoint, non_blank};
use crate::model::sport::{self, Sport};
use crate::model::time::Timestamp;
use crate::sys::limits;
use quick_xml::events::BytesStart;

/// A point with a height and a time takes at least this much text.
const USUAL_POINT_BYTES: usize = 90;

pub fn read(text: &mut XmlText) -> Result<Parsed, ReadError> {
    let mut reader = GpxReader::default();
    let damage = xml::walk(text, &mut reader)?;
    let (ride, undecodable) = (reader.finish(), text.undecodable);
    match damage {
        Some(damage) if !ride.has_positions() => Err(ReadError::Damaged(damage)),
        damage => Ok(Parsed { format: Format::Gpx, rides: vec![ride], damage, undecodable }),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tag {
    Gpx,
    Metadata,
    Track,
    Segment,
    Route,
    TrackPoint,
    RoutePoint,
    /// Garmin's extension for a point on the road between two route points.
    RoadPoint,
    Waypoint,
    Elevation,
    Time,
    Name,
    Description,
    Type,
    Extensions,
    /// Our own extension, which holds what GPX has no place for.
    Recording,
    SubSport,
    Sample,
    /// Ours, or ClueTrust's `gpxdata:lap`.
    Lap,
    LapStart,
    LapTime,
    LapDistance,
    Sensor(Reading),
    Other,
}

impl Tag {
    fn is_point(self) -> bool {
        matches!(self, Self::TrackPoint | Self::RoutePoint | Self::Waypoint)
    }
}

#[derive(Default)]
pub struct GpxReader {
    ride: Ride,
    /// The file's or a route's, for use if no track has them.
    other_name: Option<String>,
    other_description: Option<String>,
    from_virtual_world: bool,
    from_runkeeper: bool,
    line: Vec<Point>,
    line_is_route: bool,
    open_point: Option<OpenPoint>,
    open_name: Option<String>,
    /// The road from the open route point to the next.
    road: Vec<Point>,
    /// The time of the first point that had no position.
    first_unplaced: Option<Timestamp>,
    points: usize,
    text_bytes: usize,
}

/// False if the position is missing, or is the (0, 0) that devices write for none.
fn is_placed(point: &Point) -> bool {
    let LatLon { lat, lon } = point.position;
    !lat.is_nan() && !lon.is_nan() && (lat, lon) != (0.0, 0.0)
}

fn from_attributes(tag: Tag, element: &BytesStart) -> OpenPoint {
    let mut open = OpenPoint::default();
    for (name, slot) in GpxReader::attributes(tag) {
        if let Some(value) = xml::attribute(element, name) {
            open.set_text(*slot, value.trim());
        }
    }
    open
}

impl GpxReader {
    fn end_line(&mut self) {
        if !self.line.is_empty() {
            let lines =
                if self.line_is_route { &mut self.ride.routes } else { &mut self.ride.segments };
            self.line.shrink_to_fit();
            lines.push(std::mem::take(&mut self.line));
        }
    }

    #[inline(always)]
    fn add_to_line(&mut self, point: &Point) {
        if is_placed(point) {
            self.points += 1;
            self.line.push(*point);
        } else {
            self.add_sample(point);
        }
    }

    fn add_sample(&mut self, point: &Point) {
        self.points += 1;
        self.first_unplaced = self.first_unplaced.or(point.time);
        self.ride.samples.extend(point.as_sample());
    }

    fn end_point(&mut self, tag: Tag) {
        let Some(OpenPoint { point, .. }) = self.open_point.take() else { return };
        let name = self.open_name.take();
        if tag != Tag::Waypoint {
            self.add_to_line(&point);
        }
        self.line.append(&mut self.road);
        let list = match tag {
            _ if !is_placed(&point) => return,
            Tag::Waypoint => &mut self.ride.waypoints,
            Tag::RoutePoint if name.is_some() => &mut self.ride.route_marks,
            _ => return,
        };
        self.text_bytes += name.as_ref().map_or(0, String::len);
        list.push(Waypoint { point, name });
    }

    fn set_in_lap(&mut self, tag: Tag, text: &str) {
        let Some(lap) = self.ride.laps.last_mut() else { return };
        let figure = xml::number(text).filter(|figure| *figure >= 0.0);
        match tag {
            Tag::LapStart => lap.start = Timestamp::parse(text.as_bytes()),
            Tag::LapTime => lap.timer_s = figure,
            Tag::LapDistance => lap.distance_m = figure,
            _ => {}
        }
    }

    fn finish(mut self) -> Ride {
        self.end_line();
        let mut ride = self.ride;
        ride.name = ride.name.or(self.other_name);
        ride.description = ride.description.or(self.other_description);
        if self.from_runkeeper && ride.sport.is_none() {
            // Runkeeper gives no type, but names a track like "Mountain Biking 5/3/14 9:12 am".
            let name = ride.name.clone().unwrap_or_default();
            if let Some((word, _date)) = name.split_once(|c: char| c.is_ascii_digit()) {
                name_sport(&mut ride, word);
            }
        }
        if self.first_unplaced.is_some() && !ride.has_positions() {
            ride.time = ride.time.into_iter().chain(self.first_unplaced).min();
            ride.device.indoor = true;
        }
        mark_if_virtual(&mut ride, self.from_virtual_world);
        ride
    }
}

impl Handler for GpxReader {
    type Tag = Tag;

    fn tag(local_name: &str) -> Tag {
        match local_name {
            "trkpt" => Tag::TrackPoint,
            "ele" => Tag::Elevation,
            "time" => Tag::Time,
            "extensions" => Tag::Extensions,
            "gpx" => Tag::Gpx,
            "metadata" => Tag::Metadata,
            "trk" => Tag::Track,
            "trkseg" => Tag::Segment,
            "rte" => Tag::Route,
            "rtept" => Tag::RoutePoint,
            "rpt" => Tag::RoadPoint,
            "wpt" => Tag::Waypoint,
            "name" => Tag::Name,
            "desc" => Tag::Description,
            "type" => Tag::Type,
            "recording" => Tag::Recording,
            "subSport" => Tag::SubSport,
            "sample" => Tag::Sample,
            "lap" => Tag::Lap,
            "startTime" => Tag::LapStart,
            "elapsedTime" | "timerTime" => Tag::LapTime,
            "distance" => Tag::LapDistance,
            _ => Reading::of_extension(local_name.as_bytes()).map_or(Tag::Other, Tag::Sensor),
        }
    }

    fn slot(parent: Tag, tag: Tag) -> Option<Slot> {
        match tag {
            // A sample has only attributes.
            _ if parent == Tag::Sample || tag.is_point() => None,
            Tag::Gpx | Tag::Track | Tag::Segment | Tag::Route => None,
            Tag::Sensor(reading) => Some(Slot::Reading(reading)),
            Tag::Elevation if parent.is_point() => Some(Slot::Reading(Reading::Elevation)),
            Tag::Time if parent.is_point() => Some(Slot::Time),
            _ => Some(Slot::Ignored),
        }
    }

    fn attributes(point: Tag) -> &'static [(&'static str, Slot)] {
        if point != Tag::Sample {
            return &[("lat", Slot::Latitude), ("lon", Slot::Longitude)];
        }
        &[
            ("time", Slot::Time),
            ("ele", Slot::Reading(Reading::Elevation)),
            ("hr", Slot::Reading(Reading::HeartRate)),
            ("cad", Slot::Reading(Reading::Cadence)),
            ("temp", Slot::Reading(Reading::Temperature)),
            ("power", Slot::Reading(Reading::Power)),
        ]
    }

    fn open(&mut self, tag: Tag, parents: &[Tag], element: &BytesStart) {
        let in_point = self.open_point.is_some();
        match tag {
            Tag::Gpx => {
                let creator = xml::attribute(element, "creator").unwrap_or_default();
                self.from_virtual_world = sport::is_virtual_world(&creator);
                self.from_runkeeper = creator.to_lowercase().starts_with("runkeeper");
            }
            Tag::RoadPoint if in_point && parents.contains(&Tag::RoutePoint) => {
                self.points += 1;
                self.road.extend(Some(from_attributes(tag, element).point).filter(is_placed));
            }
            Tag::Sample if !in_point && parents.last() == Some(&Tag::Recording) => {
                self.add_sample(&from_attributes(tag, element).point);
            }
            Tag::Lap if !in_point => self.ride.laps.push(Lap::default()),
            // Some apps keep a planned route among the extensions.
            _ if parents.contains(&Tag::Extensions) => {}
            Tag::Track | Tag::Segment | Tag::Route => {
                self.end_line();
                self.line_is_route = tag == Tag::Route;
            }
            _ if tag.is_point() => {
                // The last point's end tag may have been lost.
                self.end_point(tag);
                self.open_point = Some(from_attributes(tag, element));
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: Tag, parents: &[Tag], text: &str) {
        let parent = parents.last().copied().unwrap_or(Tag::Other);
        if tag.is_point() {
            if !parents.contains(&Tag::Extensions) {
                self.end_point(tag);
            }
            return;
        }
        if let Some(open) = &mut self.open_point {
            if tag == Tag::Name && parent.is_point() {
                self.open_name = non_blank(text);
            }
            return open.set_text(Self::slot(parent, tag).unwrap_or(Slot::Ignored), text);
        }
        let field = match (parent, tag) {
            (Tag::Track, Tag::Name) => &mut self.ride.name,
            (Tag::Track, Tag::Description) => &mut self.ride.description,
            (Tag::Gpx | Tag::Metadata | Tag::Route, Tag::Name) => &mut self.other_name,
            (Tag::Gpx | Tag::Metadata | Tag::Route, Tag::Description) => {
                &mut self.other_description
            }
            (Tag::Track | Tag::Route, Tag::Type) if self.ride.sport.is_none() => {
                return name_sport(&mut self.ride, text);
            }
            (Tag::Recording, Tag::SubSport) => return self.ride.sub_sport = Sport::parse(text),
            (Tag::Lap, _) => return self.set_in_lap(tag, text),
            (Tag::Gpx | Tag::Metadata, Tag::Time) => {
                return self.ride.time = Timestamp::parse(text.as_bytes());
            }
            _ => return,
        };
        if field.is_none() {
            *field = non_blank(text);
        }
    }

    fn check_limits(&self) -> Result<(), ReadError> {
        if self.text_bytes > limits::TEXT_BYTES {
            let limit = limits::megabytes(limits::TEXT_BYTES as u64);
            return Err(ReadError::OverLimit(format!("its names take over {limit}")));
        }
        let Ride { segments, routes, route_marks, waypoints, laps, .. } = &self.ride;
        let lines = segments.len() + routes.len();
        ReadError::check_counts(
            self.points,
            lines + route_marks.len() + waypoints.len() + laps.len(),
        )
    }

    fn skim(&mut self, parents: &[Tag], upcoming: &[u8]) -> usize {
        match parents {
            _ if self.open_point.is_some() => 0,
            [Tag::Gpx, Tag::Track, Tag::Segment] => {
                // Most files have one segment. Making room for it once saves copying it as it grows.
                if self.points == 0 {
                    self.line.reserve(upcoming.len() / USUAL_POINT_BYTES);
                }
                xml::skim_points::<Self>(upcoming, Tag::TrackPoint, |open| {
                    self.add_to_line(&open.point)
                })
            }
            [Tag::Gpx, Tag::Extensions, Tag::Recording] => {
                xml::skim_points::<Self>(upcoming, Tag::Sample, |open| self.add_sample(&open.point))
            }
            _ => 0,
        }
    }
}
