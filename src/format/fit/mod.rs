//! Decodes FIT into a [`FitContents`]. Only this file knows the FIT library and the field numbers.

mod rides;
pub mod ruby;

use super::device::positive;
use super::reading::Reading;
use super::{Format, Parsed, ReadError};
use crate::geo::LatLon;
use crate::model::ride::{Point, Waypoint, non_blank};
use crate::model::sport::{self, Sport};
use crate::model::time::Timestamp;
use crc::{CRC_16_ARC, Crc, Table};
use rides::{FitContents, Session};
use rustyfit::profile::typedef::{File, Manufacturer, MesgNum, Sport as FitSport, SubSport};
use rustyfit::proto::{Message, Value};
use rustyfit::{Decoder, DecoderError, DecoderEvent, StreamingIterator};

static CRC: Crc<u16, Table<16>> = Crc::<u16, Table<16>>::new(&CRC_16_ARC);

const FIT_EPOCH: i64 = 631_065_600;
/// Smaller timestamps count from when the device was switched on.
const FIRST_DATE: i64 = 0x1000_0000;
const DEGREES_PER_SEMICIRCLE: f64 = 180.0 / 2_147_483_648.0;
const TIMESTAMP: u8 = 253;

const VIRTUAL_MAKERS: [Manufacturer; 5] = [
    Manufacturer::ZWIFT,
    Manufacturer::BKOOL,
    Manufacturer::VIRTUALTRAINING,
    Manufacturer::RGT_CYCLING,
    Manufacturer::MYWHOOSH,
];

pub fn read(mut bytes: Vec<u8>) -> Result<Parsed, ReadError> {
    let mut decoding = Decoding::default();
    let mut rest = &mut bytes[..];
    // Devices chain several files into one.
    while !rest.is_empty() {
        let Some(length) = decoding.check_frame(rest) else { break };
        let file;
        (file, rest) = rest.split_at_mut(length);
        decoding.decode(file)?;
    }
    let Decoding { recording, damage, other_kind, .. } = decoding;
    match (recording.is_empty(), other_kind, damage) {
        (true, Some(kind), _) => Err(ReadError::NotAnActivity(format!("a FIT {kind} file"))),
        (true, None, Some(damage)) => Err(ReadError::Damaged(damage)),
        (_, _, damage) => {
            Ok(Parsed::new(Format::Fit, recording.into_rides(damage.is_none()), damage))
        }
    }
}

#[derive(Default)]
struct Decoding {
    recording: FitContents,
    damage: Option<String>,
    /// The kind of a file in the chain that is no activity.
    other_kind: Option<String>,
    in_other_kind: bool,
}

impl Decoding {
    fn damaged(&mut self, fault: &str) {
        self.damage.get_or_insert_with(|| fault.to_owned());
    }

    /// Checks the size and checksum of the file that starts `bytes`, and returns its length.
    fn check_frame(&mut self, bytes: &mut [u8]) -> Option<usize> {
        let [header @ (12 | 14), _, _, _, a, b, c, d, b'.', b'F', b'I', b'T', ..] = *bytes else {
            self.damaged("stray bytes follow it");
            return None;
        };
        let data = u32::from_le_bytes([a, b, c, d]) as usize;
        let length = data.saturating_add(usize::from(header) + 2);
        if data == 0 {
            // The device writes the size last. With the greatest, the decoder reads all there is.
            bytes[4..8].fill(0xFF);
            self.damaged("the device never closed it");
        } else if length > bytes.len() {
            self.damaged("it is cut off");
        } else {
            if CRC.checksum(&bytes[..length]) != 0 {
                self.damaged("its checksum is wrong");
            }
            return Some(length);
        }
        Some(bytes.len())
    }

    fn decode(&mut self, mut file: &[u8]) -> Result<(), ReadError> {
        let mut decoder = Decoder::builder().checksum(false).expand_components(false).build();
        let mut events = decoder.stream(&mut file);
        self.in_other_kind = false;
        while let Some(event) = events.next() {
            match event {
                Ok(DecoderEvent::Message(message)) => {
                    self.add(Fields(message));
                    self.recording.check_limits()?;
                }
                Ok(DecoderEvent::Crc(_)) => break,
                Ok(_) => {}
                Err(error) => {
                    let cut_off = matches!(error, DecoderError::UnexpectedEof);
                    self.damaged(if cut_off { "it is cut off" } else { "its data is corrupt" });
                    break;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, fields: Fields) {
        let recording = &mut self.recording;
        match fields.0.num {
            MesgNum::FILE_ID => self.identify(&fields),
            _ if self.in_other_kind => {}
            MesgNum::RECORD => {
                let (point, odometer_m) = fields.record();
                recording.add_record(point, odometer_m);
            }
            MesgNum::EVENT => {
                const TIMER: i64 = 0;
                let stopped = matches!(fields.integer(1), Some(1 | 4 | 8 | 9));
                if stopped && fields.integer(0) == Some(TIMER) {
                    recording.stops.extend(fields.time(TIMESTAMP));
                }
            }
            MesgNum::SESSION => recording.sessions.push(Session {
                start: fields.time(2),
                elapsed_s: fields.scaled(7, 1000.0),
                distance_m: fields.scaled(9, 100.0),
                // Few devices write a moving time. The timer, which pauses, is what the rest show.
                moving_s: positive(fields.scaled(59, 1000.0)).or(fields.scaled(8, 1000.0)),
                climb_m: fields.scaled(22, 1.0),
                ..fields.sport(5, 6)
            }),
            MesgNum::SPORT => recording.profile = fields.sport(0, 1),
            MesgNum::COURSE => {
                recording.name = fields.text(5);
                recording.profile = fields.sport(4, 7);
            }
            MesgNum::COURSE_POINT => {
                let position = fields.integer(2).zip(fields.integer(3)).map(position);
                let waypoint =
                    |position| Waypoint { point: Point::at(position), name: fields.text(6) };
                recording.waypoints.extend(position.map(waypoint));
            }
            _ => {}
        }
    }

    fn identify(&mut self, fields: &Fields) {
        let kind = fields.integer(0).map(|kind| File(kind as u8));
        let is_ride = |kind| matches!(kind, File::ACTIVITY | File::COURSE | File::ACTIVITY_SUMMARY);
        self.in_other_kind = kind.is_some_and(|kind| !is_ride(kind));
        if self.in_other_kind {
            let name = kind.and_then(profile_name).unwrap_or_else(|| "device".to_owned());
            self.other_kind =
                Some(name.trim_end_matches("_a").trim_end_matches("_b").replace('_', " "));
            return;
        }
        self.recording.is_course |= kind == Some(File::COURSE);
        self.recording.created = self.recording.created.or(fields.time(4));
        let maker = fields.integer(1).map(|maker| Manufacturer(maker as u16));
        self.recording.from_virtual_world |=
            maker.is_some_and(|maker| VIRTUAL_MAKERS.contains(&maker));
    }
}

struct Fields<'a>(&'a Message);

impl Fields<'_> {
    fn value(&self, number: u8) -> Option<&Value> {
        self.0.fields.iter().find(|field| field.num == number).map(|field| &field.value)
    }

    fn integer(&self, number: u8) -> Option<i64> {
        integer(self.value(number)?)
    }

    fn scaled(&self, number: u8, scale: f64) -> Option<f64> {
        self.integer(number).map(|value| value as f64 / scale)
    }

    fn time(&self, number: u8) -> Option<Timestamp> {
        time(self.integer(number)?)
    }

    fn text(&self, number: u8) -> Option<String> {
        match self.value(number)? {
            Value::String(text) => non_blank(text),
            _ => None,
        }
    }

    /// A session with only its sport filled in.
    fn sport(&self, sport_field: u8, sub_sport_field: u8) -> Session {
        let named = self.integer(sport_field).and_then(|sport| profile_name(FitSport(sport as u8)));
        let sport = named.as_deref().and_then(Sport::parse);
        let sub_sport = SubSport(self.integer(sub_sport_field).unwrap_or(0) as u8);
        let word = profile_name(sub_sport).unwrap_or_default();
        let sport = match sub_sport {
            SubSport::VIRTUAL_ACTIVITY => Some(Sport::made_virtual(sport.as_ref())),
            SubSport::E_BIKE_FITNESS | SubSport::E_BIKE_MOUNTAIN => Some(Sport::E_BIKE_RIDE),
            _ => sport,
        };
        let is_cycling = sport.as_ref().is_some_and(Sport::is_cycling);
        let sub_sport = if is_cycling { Sport::kind_of_bike(&word) } else { None };
        Session { sport, sub_sport, indoor: sport::is_done_indoors(&word), ..Session::default() }
    }

    /// The point, at (0, 0) if it has no fix, and the device's distance so far.
    fn record(&self) -> (Point, Option<f64>) {
        let mut point = Point::default();
        let (mut lat, mut lon, mut altitude, mut enhanced_altitude, mut odometer_m) =
            Default::default();
        for field in &self.0.fields {
            let Some(value) = integer(&field.value) else { continue };
            match field.num {
                TIMESTAMP => point.time = time(value),
                0 => lat = Some(value),
                1 => lon = Some(value),
                2 => altitude = Some(value),
                78 => enhanced_altitude = Some(value),
                5 => odometer_m = Some(value as f64 / 100.0),
                3 => Reading::HeartRate.set(&mut point, value as f64),
                4 => Reading::Cadence.set(&mut point, value as f64),
                7 => Reading::Power.set(&mut point, value as f64),
                13 => Reading::Temperature.set(&mut point, value as f64),
                _ => {}
            }
        }
        if let Some(altitude) = Option::or(enhanced_altitude, altitude) {
            Reading::Elevation.set(&mut point, altitude as f64 / 5.0 - 500.0);
        }
        point.position = Option::zip(lat, lon).map(position).unwrap_or_default();
        (point, odometer_m)
    }
}

/// A value that the FIT profile does not name prints as `Kind(number)`.
fn profile_name(value: impl ToString) -> Option<String> {
    Some(value.to_string()).filter(|name| !name.contains('('))
}

/// The greatest value of each type means "none".
fn integer(value: &Value) -> Option<i64> {
    match *value {
        Value::Int8(value) if value != i8::MAX => Some(value.into()),
        Value::Uint8(value) if value != u8::MAX => Some(value.into()),
        Value::Uint16(value) if value != u16::MAX => Some(value.into()),
        Value::Int32(value) if value != i32::MAX => Some(value.into()),
        Value::Uint32(value) if value != u32::MAX => Some(value.into()),
        _ => None,
    }
}

fn time(seconds: i64) -> Option<Timestamp> {
    (seconds >= FIRST_DATE).then(|| Timestamp::from_seconds(seconds + FIT_EPOCH))
}

fn position((lat, lon): (i64, i64)) -> LatLon {
    LatLon::new(lat as f64 * DEGREES_PER_SEMICIRCLE, lon as f64 * DEGREES_PER_SEMICIRCLE)
}
