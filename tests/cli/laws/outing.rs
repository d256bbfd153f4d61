//! What truly happened: a steady ride along a geodesic, so that every distance is known.

use crate::support::travel;
use chrono::{DateTime, Utc};

/// 2021-01-09T09:00:00Z. In an English winter the rider's clock shows UTC.
pub const JANUARY_9: i64 = 1_610_182_800;
pub const HOUR: i64 = 3600;
pub const DAY: i64 = 24 * HOUR;

#[derive(Clone, Copy, Debug)]
pub struct Outing {
    /// In Unix seconds.
    pub start: i64,
    pub minutes: i64,
    pub from: (f64, f64),
    pub bearing: f64,
    pub metres_a_minute: f64,
}

/// 100 km from nine o'clock.
pub const CENTURY: Outing = Outing {
    start: JANUARY_9,
    minutes: 200,
    from: (52.2, -1.4),
    bearing: 0.0,
    metres_a_minute: 500.0,
};

/// The first 20 km of that road.
pub const SPIN: Outing = Outing { minutes: 40, ..CENTURY };

impl Outing {
    pub fn end(&self) -> i64 {
        self.start + self.minutes * 60
    }

    pub fn metres(&self) -> f64 {
        self.minutes as f64 * self.metres_a_minute
    }

    pub fn position_at(&self, time: i64) -> (f64, f64) {
        travel(self.from, self.bearing, (time - self.start) as f64 / 60.0 * self.metres_a_minute)
    }

    /// The stretch between two of its minutes.
    pub fn part(&self, from_minute: i64, to_minute: i64) -> Self {
        let start = self.start + from_minute * 60;
        Self { start, minutes: to_minute - from_minute, from: self.position_at(start), ..*self }
    }

    /// The same road at the same pace.
    pub fn later_by(&self, seconds: i64) -> Self {
        Self { start: self.start + seconds, ..*self }
    }
}

pub fn utc(time: i64) -> DateTime<Utc> {
    DateTime::from_timestamp(time, 0).unwrap()
}
