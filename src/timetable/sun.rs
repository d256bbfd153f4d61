//! Sunrise, sunset and darkness, for the sun's upper edge on a sea-level horizon.

use super::PlanError;
use crate::geo::LatLon;
use crate::geo::zone::Zone;
use chrono::{DateTime, NaiveDate};
use solar_positioning::{Horizon, HorizonState, Location, SolarEvents, delta_t};

/// One local day at one place. Near the poles it can lack either event, or both.
#[derive(Clone, Debug)]
pub struct Daylight {
    pub date: NaiveDate,
    pub light_at_midnight: bool,
    rises: Vec<DateTime<Zone>>,
    sets: Vec<DateTime<Zone>>,
}

impl Daylight {
    pub fn on(date: NaiveDate, zone: Zone, place: LatLon) -> Result<Daylight, PlanError> {
        let location = Location { latitude: place.lat, longitude: place.lon };
        let events = delta_t::estimate_from_date_like(&date)
            .and_then(|delta_t| {
                SolarEvents::new().for_date(date, &zone, location, delta_t, Horizon::SunriseSunset)
            })
            .map_err(|_| PlanError::DateOutOfRange(date))?;
        Ok(Daylight {
            date,
            light_at_midnight: events.state_at_start == HorizonState::Above,
            rises: events.rises,
            sets: events.sets,
        })
    }

    pub fn sunrise(&self) -> Option<DateTime<Zone>> {
        self.rises.first().copied()
    }

    pub fn sunset(&self) -> Option<DateTime<Zone>> {
        self.sets.last().copied()
    }

    /// Whether the sun is down at a moment of this day.
    pub fn is_dark(&self, moment: DateTime<Zone>) -> bool {
        let crossings = self.rises.iter().chain(&self.sets).filter(|&&at| at <= moment).count();
        self.light_at_midnight == (crossings % 2 == 1)
    }
}
