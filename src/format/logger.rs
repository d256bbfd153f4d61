//! GPS loggers' dumps: which logger wrote one, whether its reading makes sense, and its rides.

use super::{Gpsbabel, ReadError};
use crate::geo::distance;
use crate::model::ride::{Point, Ride};
use crate::model::time::Timestamp;
use chrono::{Datelike, Utc};
use memchr::memmem;

/// A longer silence ends a ride. An audax rider's sleep at a control is shorter.
const RIDE_GAP_S: f64 = 4.0 * 3600.0;
const SKYTRAQ: &str = "skytraq-bin,gps-week-rollover=1";
const SKYTRAQ_AFTER_2019: &str = "skytraq-bin,gps-week-rollover=2";
/// SkyTraq stores the week modulo 1,024. Its loggers are no older than this year.
const FIRST_SKYTRAQ_YEAR: i32 = 2008;
/// Loggers that write no header, with the size of their records.
const HEADERLESS: [(&str, usize); 3] =
    [("qstarz_bl-1000", 64), ("itracku-bin", 16), ("wbt-bin", 12)];
/// Fewer points could make sense by chance.
const LEAST_POINTS_FOR_A_GUESS: usize = 10;

/// Reads a dump as the `named` format, or else as the logger that its content points to.
pub fn read(
    bytes: &[u8],
    named: Option<&str>,
    gpsbabel: &Gpsbabel,
) -> Result<Vec<Ride>, ReadError> {
    let mut cause = "it has no known signature".to_owned();
    if let Some(format) = named.or_else(|| signature(bytes)) {
        cause = match read_as(format, bytes, named.is_none(), gpsbabel) {
            Ok(ride) if makes_sense(&ride, false) => return Ok(split_into_rides(ride)),
            Ok(_) => format!("as {format} its points make no sense"),
            Err(error @ ReadError::Gpsbabel(_)) => error.to_string(),
            Err(error) => return Err(error),
        };
    }
    for (format, record_bytes) in HEADERLESS {
        if named.is_none() && bytes.len().is_multiple_of(record_bytes) {
            match gpsbabel.read(format, bytes) {
                Ok(ride) if makes_sense(&ride, true) => return Ok(split_into_rides(ride)),
                Err(missing @ ReadError::NeedsGpsbabel) => {
                    return Err(ReadError::UnknownLogger(format!("{cause}, and {missing}")));
                }
                _ => {}
            }
        }
    }
    Err(ReadError::UnknownLogger(cause))
}

pub fn is_mtk(head: &[u8]) -> bool {
    head.get(508..512) == Some(&[0xBB; 4])
}

/// The gpsbabel format that the first bytes and the size of a dump point to.
fn signature(bytes: &[u8]) -> Option<&'static str> {
    let first_word = u32::from_le_bytes(*bytes.first_chunk()?);
    if is_mtk(bytes) {
        let is_holux = memmem::find(&bytes[..bytes.len().min(1024)], b"HOLUX").is_some();
        Some(if is_holux { "m241-bin" } else { "mtk-bin" })
    } else if bytes.len() as u64 == 8 + 8 * u64::from(first_word) {
        Some("navitel_trk")
    } else {
        (bytes[0] == 0x40).then_some(SKYTRAQ)
    }
}

fn read_as(
    format: &str,
    bytes: &[u8],
    may_adjust: bool,
    gpsbabel: &Gpsbabel,
) -> Result<Ride, ReadError> {
    let ride = gpsbabel.read(format, bytes)?;
    let too_early =
        |point: &Point| point.time.is_some_and(|time| time.utc().year() < FIRST_SKYTRAQ_YEAR);
    if may_adjust && format == SKYTRAQ && ride.all_points().all(too_early) {
        return gpsbabel.read(SKYTRAQ_AFTER_2019, bytes);
    }
    Ok(ride)
}

/// A wrong format gives points scattered over the globe and through time.
fn makes_sense(ride: &Ride, is_guess: bool) -> bool {
    let mut points: Vec<&Point> = ride.segments.iter().flatten().collect();
    if points.is_empty() && !is_guess {
        points = ride.all_points().collect();
    }
    let now = Timestamp::from(Utc::now());
    let follows = |leg: &&[&Point]| {
        let (a, b) = (leg[0], leg[1]);
        let in_order = match a.time.zip(b.time) {
            Some((a, b)) => {
                a <= b && (!is_guess || (a < b && b <= now && !a.is_from_unset_clock()))
            }
            None => !is_guess,
        };
        in_order
            && a.position.is_fix()
            && b.position.is_fix()
            && distance(a.position, b.position) < 20_000.0
    };
    let sound_legs = points.windows(2).filter(follows).count();
    points.len() >= if is_guess { LEAST_POINTS_FOR_A_GUESS } else { 2 }
        && sound_legs * 10 >= (points.len() - 1) * 8
}

fn split_into_rides(dump: Ride) -> Vec<Ride> {
    let mut rides: Vec<Ride> = Vec::new();
    let mut last_time: Option<Timestamp> = None;
    for segment in dump.segments {
        for (index, point) in
            segment.into_iter().filter(|point| point.position.is_fix()).enumerate()
        {
            let silence = point.time.zip(last_time).map(|(now, before)| now.seconds_since(before));
            if rides.is_empty() || silence.is_some_and(|seconds| seconds.abs() > RIDE_GAP_S) {
                rides.push(Ride { time: point.time, ..Ride::default() });
            }
            last_time = point.time.or(last_time);
            let Some(Ride { segments, .. }) = rides.last_mut() else { continue };
            match segments.last_mut().filter(|_| index > 0) {
                Some(segment) => segment.push(point),
                None => segments.push(vec![point]),
            }
        }
    }
    if rides.is_empty() {
        rides.push(Ride::default());
    }
    rides[0].routes = dump.routes;
    for waypoint in dump.waypoints {
        let during = rides.iter().rposition(|ride| ride.time <= waypoint.point.time);
        rides[during.unwrap_or(0)].waypoints.push(waypoint);
    }
    rides
}
