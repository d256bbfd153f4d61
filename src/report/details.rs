//! What one ride's points say, beyond the figures that the index keeps.

use super::{hundredths, rounded};
use crate::library::Record;
use crate::library::catalog::strava_url;
use crate::places;
use crate::track::{PassFinder, Profile, Readings, Runs, Track, measure};
use anyhow::Result;
use serde::Serialize;

#[derive(Serialize)]
pub struct Details {
    pub speed_m_per_s: Option<f64>,
    pub lowest_m: Option<f64>,
    pub highest_m: Option<f64>,
    pub sensors: Readings,
    /// In the order ridden.
    pub towns: Vec<Town>,
    pub strava_url: Option<String>,
    #[serde(skip)]
    pub profile: Option<Profile>,
}

#[derive(Serialize)]
pub struct Town {
    pub name: String,
    /// Track distance from the start of the ride.
    #[serde(serialize_with = "rounded")]
    pub along_m: f64,
}

impl Details {
    pub fn of(ride: &Record) -> Result<Self> {
        let (geometry, sensors) = track_and_readings(ride)?;
        let profile = Profile::of(&geometry.segments);
        let strava_id = ride.strava_id().filter(|id| id.parse::<u64>().is_ok());
        Ok(Self {
            speed_m_per_s: ride.speed_m_per_s().map(super::thousandths),
            lowest_m: profile.as_ref().map(|profile| hundredths(profile.lowest_m)),
            highest_m: profile.as_ref().map(|profile| hundredths(profile.highest_m)),
            sensors,
            towns: if ride.is_virtual() { Vec::new() } else { towns(&geometry) },
            strava_url: strava_id.map(strava_url),
            profile,
        })
    }
}

/// The index lacks most sensor readings, so a ride that has some is read from its file.
fn track_and_readings(ride: &Record) -> Result<(Track, Readings)> {
    if ride.figures().sensors == 0 {
        return Ok((ride.track().geometry()?, Readings::default()));
    }
    let mut whole = ride.whole_ride()?;
    let samples = std::mem::take(&mut whole.samples);
    let (track, _) = measure(whole);
    let readings = track.readings(&samples);
    Ok((track, readings))
}

fn towns(track: &Track) -> Vec<Town> {
    let passed = places::towns_along(&Runs::new(&track.segments), PassFinder::new).into_iter();
    passed.map(|passed| Town { name: passed.town.name, along_m: passed.along_m }).collect()
}
