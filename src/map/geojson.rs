//! Rides as a GeoJSON `FeatureCollection` (RFC 7946), with each ride on a line of its own.

use super::Sketch;
use super::shown::Facts;
use crate::geo::LatLon;
use crate::model::units::to_places;
use anyhow::Result;
use geojson::GeometryValue;
use serde::Serialize;
use std::io::Write;

/// `geojson::Feature` would sort the properties by name, and scripts know them in this order.
#[derive(Serialize)]
#[serde(tag = "type", rename = "Feature")]
struct RideFeature<'a> {
    properties: &'a Facts,
    geometry: GeometryValue,
}

pub fn write(rides: &[(Facts, Sketch)], mut out: impl Write) -> Result<()> {
    out.write_all(br#"{"type":"FeatureCollection","features":["#)?;
    for (index, (facts, sketch)) in rides.iter().enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        let feature = RideFeature { properties: facts, geometry: geometry(sketch) };
        out.write_all(&serde_json::to_vec(&feature)?)?;
    }
    Ok(out.write_all(b"\n]}\n")?)
}

/// Always a `MultiLineString` if there is a line at all, so that a GIS makes one layer of them.
fn geometry(sketch: &Sketch) -> GeometryValue {
    let pair = |at: LatLon| [at.lon, at.lat].map(|degrees| to_places(degrees, 6));
    let lines = sketch.lines.iter().map(|line| line.iter().copied().map(pair).collect());
    let mut lines: Vec<Vec<_>> = lines.collect();
    // A line that goes nowhere is invalid.
    lines.retain(|line| line.iter().any(|position| *position != line[0]));
    if lines.is_empty() {
        GeometryValue::new_multi_point(sketch.positions().map(pair))
    } else {
        GeometryValue::new_multi_line_string(lines)
    }
}
