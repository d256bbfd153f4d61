//! From a member to its rides, and from a ride to GPX bytes. `import` and `convert` share this.

use super::member::{Member, Role};
use crate::format::{self, Content, Format, Parsed, ReadError, Reader, write_gpx};
use crate::library::catalog::{Strava, strava_url};
use crate::model::ride::Ride;
use crate::model::sport::Sport;
use anyhow::Result;
use std::io::{self, Write};

/// Whether there is any reason to read the member.
pub fn is_worth_reading(member: &Member) -> bool {
    member.role != Role::Unknown || member.looks_like_a_ride()
}

/// Whether the error only shows that the member never was a ride.
pub fn is_no_loss(member: &Member, error: &ReadError) -> bool {
    matches!(error, ReadError::NotAnActivity(_))
        || (member.role == Role::MaybeDump
            && matches!(
                error,
                ReadError::UnknownLogger(_) | ReadError::Foreign(_) | ReadError::Empty
            ))
}

/// Reads a member. A ride that will be written anew takes the name and sport of its row.
pub fn decode(member: &Member, content: &Content, reader: &Reader) -> Result<Parsed, ReadError> {
    let mut parsed = reader.read(content)?;
    if !keeps_its_bytes(&parsed)
        && let ([ride], [row, ..]) = (&mut parsed.rides[..], &member.rows[..])
    {
        ride.name = row.fields.name.clone().or(ride.name.take());
        let file_knows_better = ride
            .sport
            .as_ref()
            .is_some_and(|own| Sport::is_virtual(own) || !row.sport_is_understood);
        if !file_knows_better {
            ride.sport = row.fields.sport.clone().or(ride.sport.take());
        }
    }
    Ok(parsed)
}

pub fn keeps_its_bytes(parsed: &Parsed) -> bool {
    parsed.format == Format::Gpx && parsed.damage.is_none()
}

/// Writes one of the rides read from `content`, or with `None` the content as it is.
pub fn write(content: &Content, ride: Option<&Ride>, out: &mut dyn Write) -> Result<()> {
    match ride {
        Some(ride) => Ok(write_gpx(ride, out)?),
        None => Ok(content.copy_to(out)?),
    }
}

/// A ride with no positions, for a row that has no file.
pub fn placeholder(row: &Strava) -> Ride {
    Ride {
        name: row.name.clone(),
        sport: row.sport.clone(),
        time: row.start,
        link: row.id.as_deref().map(strava_url),
        ..Ride::default()
    }
}

/// Copies a member as it is stored, as far as it can be read.
pub fn copy_stored(member: &Member, out: &mut dyn Write) -> io::Result<()> {
    let mut written = Ok(());
    // Whatever stops the reading has already been reported as the file's fault.
    let _ = format::Source::read_with(&member.stored, &mut |bytes| {
        let mut buffer = vec![0; 64 << 10];
        while written.is_ok() {
            match bytes.read(&mut buffer)? {
                0 => break,
                read => written = out.write_all(&buffer[..read]),
            }
        }
        Ok(())
    });
    written
}
