//! A ride read afresh from its file, since the index keeps no sensors and no waypoint names.

use super::Record;
use crate::format::read_as_one;
use crate::model::ride::Ride;
use crate::model::time::Timestamp;
use anyhow::{Context, Result};

impl Record<'_> {
    /// With the name, description, sport and start that the library knows it by.
    pub fn whole_ride(&self) -> Result<Ride> {
        let path = self.readable_path();
        let ride = read_as_one(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut ride = Ride {
            name: self.name().map(str::to_owned),
            description: self.description().map(str::to_owned),
            sport: self.sport().cloned(),
            ..ride
        };
        match (self.figures().start, self.start()) {
            (Some(recorded), Some(known)) if recorded != known => {
                move_start(&mut ride, recorded, known);
            }
            (None, Some(known)) => ride.time = Some(known),
            _ => {}
        }
        Ok(ride)
    }
}

/// Moves every time in the ride by as much as its start has moved.
fn move_start(ride: &mut Ride, recorded: Timestamp, known: Timestamp) {
    let marks = ride.waypoints.iter_mut().chain(&mut ride.route_marks).map(|mark| &mut mark.point);
    let lines = ride.segments.iter_mut().chain(&mut ride.routes).flatten();
    let points = lines.chain(&mut ride.samples).chain(marks).map(|point| &mut point.time);
    let laps = ride.laps.iter_mut().map(|lap| &mut lap.start);
    for time in points.chain(laps).chain([&mut ride.time]).flatten() {
        // A time from before the device had set its clock must stay recognisable as one.
        if time.is_from_unset_clock() == recorded.is_from_unset_clock() {
            *time = Timestamp::from_millis(time.millis() + known.millis() - recorded.millis());
        }
    }
}
