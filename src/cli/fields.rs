//! A ride's fields as scripts see them in JSON, CSV and `--fields`: metres and seconds, always.

use super::output::shown_path;
use crate::library::Record;
use crate::model::time::with_offset;
use crate::model::units::to_places;
use anyhow::{Context, Result};
use serde::Serialize;
use serde::ser::SerializeMap;
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub value: fn(&Record) -> Value,
}

const fn field(name: &'static str, value: fn(&Record) -> Value) -> Field {
    Field { name, value }
}

/// New fields go at the end, so that no CSV column moves.
pub const FIELDS: &[Field] = &[
    field("id", |ride| json!(ride.id)),
    field("path", |ride| path(ride.path())),
    field("name", |ride| json!(ride.name())),
    field("description", |ride| json!(ride.description())),
    field("sport", |ride| json!(ride.sport())),
    field("start", |ride| json!(ride.local_start().map(with_offset))),
    field("timezone", |ride| json!(ride.zone().name())),
    field("distance_m", |ride| rounded(ride.distance_m(), 2)),
    field("track_distance_m", |ride| rounded(ride.figures().track_distance_m, 2)),
    field("moving_s", |ride| rounded(ride.moving_s(), 0)),
    field("elapsed_s", |ride| rounded(ride.elapsed_s(), 0)),
    field("climb_m", |ride| rounded(ride.climb_m(), 1)),
    field("points", |ride| json!(ride.figures().points)),
    field("bounds", |ride| {
        json!(ride.figures().bounds.map(|b| [b.west, b.south, b.east, b.north]))
    }),
    field("gear", |ride| json!(ride.gear())),
    field("commute", |ride| json!(ride.commute())),
    field("tags", |ride| json!(ride.tags())),
    field("strava_id", |ride| json!(ride.strava_id())),
    field("original", |ride| ride.original().map_or(Value::Null, path)),
];

pub fn by_name(name: &str) -> Result<Field> {
    FIELDS.iter().copied().find(|field| field.name == name.trim()).with_context(|| {
        let names: Vec<&str> = FIELDS.iter().map(|field| field.name).collect();
        format!("'{name}' is not a field: choose from {}", names.join(", "))
    })
}

fn path(path: PathBuf) -> Value {
    json!(shown_path(&path).to_string_lossy())
}

/// A figure to so many decimal places, or null. With none, it is a JSON integer.
pub fn rounded(figure: Option<f64>, places: i32) -> Value {
    match figure {
        Some(figure) if places == 0 => json!(figure.round() as i64),
        figure => json!(figure.map(|figure| to_places(figure, places))),
    }
}

/// A value as the text of one cell: nothing for null, and a list joined by commas.
pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// Serialises as an object with these fields, in their order.
pub struct Described<'a>(pub &'a Record<'a>, pub &'a [Field]);

impl Serialize for Described<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(Some(self.1.len()))?;
        self.1
            .iter()
            .try_for_each(|field| object.serialize_entry(field.name, &(field.value)(self.0)))?;
        object.end()
    }
}

/// `2019-06-15 08:32`, in the ride's own zone.
pub fn start_for_people(ride: &Record) -> String {
    ride.local_start()
        .map_or_else(|| "undated".to_owned(), |start| start.format("%Y-%m-%d %H:%M").to_string())
}
