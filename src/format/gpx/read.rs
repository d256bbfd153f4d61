//! Reads GPX 1.0 and 1.1.

use super::skim;
use crate::format::reading::Reading;
use crate::format::sport::{mark_if_virtual, name_sport};
use crate::format::xml::{self, Handler, XmlText};
use crate::format::{Format, Parsed, ReadError};
use crate::geo::LatLon;
use crate::model::ride::{Point, Ride, Waypoint, non_blank};
use crate::model::sport::{self, Sport};
use crate::model::time::Timestamp;
use crate::sys::limits;
use quick_xml::events::BytesStart;

pub fn read(text: &mut XmlText) -> Result<Parsed, ReadError> {
    read_with(GpxReader { skims: true, ..GpxReader::default() }, text)
}

#[cfg(test)]
pub fn read_without_skimming(text: &mut XmlText) -> Result<Parsed, ReadError> {
    read_with(GpxReader::default(), text)
}

fn read_with(mut reader: GpxReader, text: &mut XmlText) -> Result<Parsed, ReadError> {
    let damage = xml::walk(text, &mut reader)?;
    let (ride, undecodable) = (reader.finish(), text.undecodable);
    match damage {
        Some(damage) if !ride.has_positions() => Err(ReadError::Damaged(damage)),
        damage => Ok(Parsed { format: Format::Gpx, rides: vec![ride], damage, undecodable }),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Tag {
    Gpx,
    Metadata,
    Track,
    Segment,
    Route,
    TrackPoint,
    RoutePoint,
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
    Sensor(Reading),
    Other,
}

#[derive(Default)]
struct GpxReader {
    skims: bool,
    ride: Ride,
    /// The file's or a route's, for use if no track has them.
    other_name: Option<String>,
    other_description: Option<String>,
    from_virtual_world: bool,
    line: Vec<Point>,
    line_is_route: bool,
    /// The point being read. Its position is NaN if it has none.
    open_point: Option<Waypoint>,
    points: usize,
    text_bytes: usize,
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

    fn end_point(&mut self, tag: Tag) {
        let Some(waypoint) = self.open_point.take() else { return };
        if waypoint.point.position.lat.is_nan() {
            // An indoor session's points still say when it was.
            self.ride.time = self.ride.time.or(waypoint.point.time);
            return;
        }
        self.points += 1;
        if tag != Tag::Waypoint {
            self.line.push(waypoint.point);
        }
        let name_bytes = waypoint.name.as_ref().map_or(0, String::len);
        match tag {
            Tag::Waypoint => self.ride.waypoints.push(waypoint),
            Tag::RoutePoint if name_bytes > 0 => self.ride.route_marks.push(waypoint),
            _ => return,
        }
        self.text_bytes += name_bytes;
    }

    fn close_in_point(waypoint: &mut Waypoint, tag: Tag, parent: Tag, text: &str) {
        let is_child = matches!(parent, Tag::TrackPoint | Tag::RoutePoint | Tag::Waypoint);
        let mut set = |reading: Reading| {
            xml::number(text).inspect(|value| reading.set(&mut waypoint.point, *value));
        };
        match tag {
            Tag::Sensor(reading) => set(reading),
            Tag::Elevation if is_child => set(Reading::Elevation),
            Tag::Time if is_child => waypoint.point.time = Timestamp::parse(text.as_bytes()),
            Tag::Name if is_child => waypoint.name = non_blank(text),
            _ => {}
        }
    }

    fn finish(mut self) -> Ride {
        self.end_line();
        let mut ride = self.ride;
        ride.name = ride.name.or(self.other_name);
        ride.description = ride.description.or(self.other_description);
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
            "wpt" => Tag::Waypoint,
            "name" => Tag::Name,
            "desc" => Tag::Description,
            "type" => Tag::Type,
            "recording" => Tag::Recording,
            "subSport" => Tag::SubSport,
            _ => Reading::of_extension(local_name.as_bytes()).map_or(Tag::Other, Tag::Sensor),
        }
    }

    fn open(&mut self, tag: Tag, parents: &[Tag], element: &BytesStart) {
        match tag {
            Tag::Gpx => {
                let creator = xml::attribute(element, "creator").unwrap_or_default();
                self.from_virtual_world = sport::is_virtual_world(&creator);
            }
            // Some apps keep a planned route among the extensions.
            _ if parents.contains(&Tag::Extensions) => {}
            Tag::Track | Tag::Segment | Tag::Route => {
                self.end_line();
                self.line_is_route = tag == Tag::Route;
            }
            Tag::TrackPoint | Tag::RoutePoint | Tag::Waypoint => {
                // The last point's end tag may have been lost.
                self.end_point(tag);
                let degrees = |name| xml::number(&xml::attribute(element, name)?);
                let (lat, lon) = degrees("lat").zip(degrees("lon")).unwrap_or((f64::NAN, f64::NAN));
                self.open_point =
                    Some(Waypoint { point: Point::at(LatLon { lat, lon }), name: None });
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: Tag, parents: &[Tag], text: &str) {
        let parent = parents.last().copied().unwrap_or(Tag::Other);
        if matches!(tag, Tag::TrackPoint | Tag::RoutePoint | Tag::Waypoint) {
            if !parents.contains(&Tag::Extensions) {
                self.end_point(tag);
            }
            return;
        }
        if let Some(waypoint) = &mut self.open_point {
            return Self::close_in_point(waypoint, tag, parent, text);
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
        let Ride { segments, routes, route_marks, waypoints, .. } = &self.ride;
        let parts = segments.len() + routes.len() + route_marks.len() + waypoints.len();
        ReadError::check_counts(self.points, parts)
    }

    fn skim(&mut self, parents: &[Tag], upcoming: &[u8]) -> usize {
        if !self.skims || parents != [Tag::Gpx, Tag::Track, Tag::Segment] {
            return 0;
        }
        let before = self.line.len();
        let taken = skim::plain_points(upcoming, &mut self.line);
        self.points += self.line.len() - before;
        taken
    }
}
