//! Putting rides in the order of one field.

use super::{Field, cell};
use crate::library::Record;
use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use std::cmp::Ordering;

/// Short names that a sort key may have, besides those of the fields.
const SHORT_NAMES: [(&str, &str); 7] = [
    ("date", "start"),
    ("distance", "distance_m"),
    ("climb", "climb_m"),
    ("duration", "elapsed_s"),
    ("elapsed", "elapsed_s"),
    ("moving", "moving_s"),
    ("track_distance", "track_distance_m"),
];

/// The field that rides are sorted by.
#[derive(Clone, Copy)]
pub struct SortKey(Field);

impl SortKey {
    pub fn parse(text: &str) -> Result<Self> {
        let short = SHORT_NAMES.iter().find(|(short, _)| *short == text);
        Field::named(short.map_or(text, |(_, name)| name)).map(Self).map_err(|_| {
            anyhow!(
                "'{text}' is not a sort key: choose date, distance, climb, duration, moving, name, sport or gear"
            )
        })
    }

    /// Least first, or with `reverse` greatest first. Rides that lack the field are always last.
    pub fn sort<'a>(self, rides: Vec<Record<'a>>, reverse: bool) -> Vec<Record<'a>> {
        let mut keyed: Vec<(Value, Record)> =
            rides.into_iter().map(|ride| (self.value(&ride), ride)).collect();
        keyed.sort_by(|(a, _), (b, _)| compare(a, b));
        if reverse {
            let known = keyed.partition_point(|(value, _)| !value.is_null());
            keyed[..known].reverse();
        }
        keyed.into_iter().map(|(_, ride)| ride).collect()
    }

    fn value(self, ride: &Record) -> Value {
        if self.0.name == "start" {
            // Local times in different zones do not sort as text.
            return json!(ride.start().map(|start| start.millis()));
        }
        self.0.value(ride)
    }
}

fn compare(a: &Value, b: &Value) -> Ordering {
    if let (Some(a), Some(b)) = (a.as_f64(), b.as_f64()) {
        return a.total_cmp(&b);
    }
    if a.is_null() || b.is_null() {
        return a.is_null().cmp(&b.is_null());
    }
    cell(a).to_lowercase().cmp(&cell(b).to_lowercase())
}
