//! Where a rider was at any moment of a recording.

use crate::geo::{LatLon, SHORTEST_DEGREE_M, distance};
use crate::library::Record;
use anyhow::Result;

/// Enough points to place a rider to within a few metres on most roads.
const STEP_MS: i64 = 5_000;
const MOMENTS: i64 = 40;

/// Times in milliseconds, in order, with the position at each.
pub struct Trace(Vec<(i64, LatLon)>);

/// How closely two recordings must agree to be of one ride.
pub struct Agreement {
    pub within_m: f64,
    /// Of the [`MOMENTS`] compared.
    pub most_misses: usize,
}

impl Trace {
    pub fn of(record: &Record) -> Result<Self> {
        let track = record.track().geometry()?;
        let timed = track.points().filter_map(|point| Some((point.time?.millis(), point.position)));
        let mut points: Vec<(i64, LatLon)> = timed.collect();
        points.sort_by_key(|(time, _)| *time);
        // The two sides of a pause are both kept, or the rider would seem to creep across it.
        let mut kept: Vec<(i64, LatLon)> = Vec::new();
        for (index, point) in points.iter().enumerate() {
            let next_time = points.get(index + 1).map_or(i64::MAX, |next| next.0);
            if kept.last().is_none_or(|last| next_time > last.0 + STEP_MS) {
                kept.push(*point);
            }
        }
        Ok(Self(kept))
    }

    /// Before the first point and after the last, the rider is taken to be there.
    pub fn position_at(&self, time: i64) -> Option<LatLon> {
        let next = self.0.partition_point(|(at, _)| *at <= time);
        let (from_time, from) = *self.0.get(next.saturating_sub(1))?;
        match self.0.get(next) {
            Some(&(to_time, to)) if to_time > from_time => {
                Some(from.towards(to, (time - from_time) as f64 / (to_time - from_time) as f64))
            }
            _ => Some(from),
        }
    }

    /// Compares them from `start` to `end` on this one's clock. The other's is `shift` ahead.
    pub fn agrees_with(
        &self,
        other: &Self,
        (start, end): (i64, i64),
        shift: i64,
        agreement: &Agreement,
    ) -> bool {
        let is_apart = |moment: &i64| {
            let time = start + (end - start) * moment / (MOMENTS - 1);
            let positions = self.position_at(time).zip(other.position_at(time + shift));
            positions.is_none_or(|(a, b)| {
                // Latitude alone settles most cases, and spares a slow geodesic.
                (a.lat - b.lat).abs() * SHORTEST_DEGREE_M > agreement.within_m
                    || distance(a, b) > agreement.within_m
            })
        };
        // Rides from one door part later, so the last moments settle it soonest.
        (0..MOMENTS).rev().filter(is_apart).nth(agreement.most_misses).is_none()
    }
}
