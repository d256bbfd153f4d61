//! What a ride's sensors read.

use super::rounded;
use crate::model::ride::{Point, Sensors};
use serde::Serialize;

/// A longer wait for the next point is a pause, over which a reading does not hold.
const LONGEST_READING_S: f64 = 30.0;

#[derive(Debug, Default, Serialize)]
pub struct Readings {
    pub heart_rate_bpm: Option<Spread>,
    pub cadence_rpm: Option<Spread>,
    pub power_w: Option<Spread>,
    pub temperature_c: Option<Spread>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    #[serde(serialize_with = "rounded")]
    pub min: f64,
    /// Over time, not over points: devices record more often where the road bends.
    #[serde(serialize_with = "rounded")]
    pub average: f64,
    #[serde(serialize_with = "rounded")]
    pub max: f64,
}

impl Readings {
    pub fn of(segments: &[Vec<Point>]) -> Self {
        // No pulse is a loose strap, and no cadence is freewheeling. No power is a true reading.
        let unless_zero = |value: Option<u8>| value.filter(|value| *value > 0).map(f64::from);
        Self {
            heart_rate_bpm: summarise(segments, |sensors| unless_zero(sensors.heart_rate_bpm)),
            cadence_rpm: summarise(segments, |sensors| unless_zero(sensors.cadence_rpm)),
            power_w: summarise(segments, |sensors| sensors.power_w.map(f64::from)),
            temperature_c: summarise(segments, |sensors| sensors.temperature_c.map(f64::from)),
        }
    }
}

fn summarise(segments: &[Vec<Point>], read: impl Fn(&Sensors) -> Option<f64>) -> Option<Spread> {
    let (mut min, mut max, mut sum, mut total_s) = (f64::INFINITY, f64::NEG_INFINITY, 0.0, 0.0);
    for segment in segments {
        let mut held_s = 1.0;
        for (index, point) in segment.iter().enumerate() {
            let times = segment.get(index + 1).and_then(|next| next.time.zip(point.time));
            let wait_s = times.map(|(next, this)| next.seconds_since(this));
            held_s = wait_s.filter(|s| *s > 0.0 && *s <= LONGEST_READING_S).unwrap_or(held_s);
            if let Some(value) = read(&point.sensors) {
                (min, max) = (min.min(value), max.max(value));
                sum += value * held_s;
                total_s += held_s;
            }
        }
    }
    (total_s > 0.0).then(|| Spread { min, average: sum / total_s, max })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::time::Timestamp;

    #[test]
    fn averages_are_over_time_and_leave_out_pauses() {
        let point = |(second, value): (i64, u8)| Point {
            time: Some(Timestamp::from_seconds(second)),
            sensors: Sensors {
                cadence_rpm: Some(value),
                power_w: Some(value.into()),
                ..Sensors::default()
            },
            ..Point::default()
        };
        let readings = Readings::of(&[[(0, 100), (8, 0), (9, 50), (3600, 0)].map(point).to_vec()]);
        // 100 for 8 s, then 0, 50 and 0 for 1 s each.
        assert_eq!(readings.power_w, Some(Spread { min: 0.0, average: 850.0 / 11.0, max: 100.0 }));
        assert_eq!(readings.cadence_rpm.unwrap().average, 850.0 / 9.0);
        assert_eq!(readings.heart_rate_bpm, None);
    }
}
