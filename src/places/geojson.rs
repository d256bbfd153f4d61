//! The polygons of a GeoJSON file (RFC 7946).

use super::shape::Shape;
use crate::geo::LatLon;
use geojson::{GeoJson, Geometry, GeometryValue, Position};
use serde::de::IgnoredAny;

/// The largest file that is read.
pub const GEOJSON_BYTES: u64 = 40_000_000;
/// What parsing one may take, by [`most_memory_for`].
const MEMORY_BYTES: usize = 200_000_000;
/// Starts each object in a GeoJSON text sequence (RFC 8142), as GDAL writes.
const RECORD_SEPARATOR: char = '\u{1e}';

#[derive(Debug, thiserror::Error)]
pub enum GeoJsonError {
    #[error("it is not valid JSON: {0}; export the area again as GeoJSON")]
    Json(serde_json::Error),
    #[error("{0}; export the area again as GeoJSON")]
    Malformed(String),
    #[error(
        "it holds no Polygon or MultiPolygon; draw the area as a polygon, not as a line or a point"
    )]
    NoPolygon,
    #[error("{0} is not [longitude, latitude] in degrees; export the area in WGS 84 (EPSG:4326)")]
    NotDegrees(String),
    #[error(
        "it is over the limit of about 500,000 positions or 50,000 features; simplify it, or export just the area that you need"
    )]
    TooDetailed,
}

/// Every polygon in the file, at any depth. Points and lines have no inside and are passed over.
pub fn read_geojson(text: &str) -> Result<Vec<Shape>, GeoJsonError> {
    if most_memory_for(text) > MEMORY_BYTES {
        return Err(GeoJsonError::TooDetailed);
    }
    let mut shapes = Vec::new();
    for record in text.split(RECORD_SEPARATOR) {
        let objects = parse(record).map_err(|error| explain(&error, record))?;
        for geometry in objects.into_iter().flat_map(geometries) {
            add_geometry(geometry, &mut shapes)?;
        }
    }
    if shapes.is_empty() { Err(GeoJsonError::NoPolygon) } else { Ok(shapes) }
}

/// The parser holds the whole file as a tree, in which an object, a list and a value each take far
/// more bytes than they do as text. So a limit on the file's size would not limit the memory.
fn most_memory_for(text: &str) -> usize {
    let cost = |byte| match byte {
        b'{' => 750,
        b'[' => 150,
        b',' => 70,
        _ => 3,
    };
    text.bytes().map(cost).sum()
}

/// One object, several in a row, or a list of them.
fn parse(text: &str) -> serde_json::Result<Vec<GeoJson>> {
    if text.trim_start().starts_with('[') {
        return serde_json::from_str(text);
    }
    serde_json::Deserializer::from_str(text).into_iter().collect()
}

/// Puts the parser's commonest complaints in a rider's words.
fn explain(error: &serde_json::Error, text: &str) -> GeoJsonError {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    if let Some(error) = values.find_map(Result::err) {
        return GeoJsonError::Json(error);
    }
    let message = error.to_string();
    let unknown_type = message.strip_prefix("unknown variant `").and_then(|m| m.split_once('`'));
    GeoJsonError::Malformed(match unknown_type {
        Some((name, _)) => format!("{name:?} is not a GeoJSON type"),
        None if message.contains("`coordinates`") => "\"coordinates\" is missing".to_owned(),
        None => format!("it is not valid GeoJSON: {message}"),
    })
}

fn geometries(object: GeoJson) -> Vec<Geometry> {
    match object {
        GeoJson::Geometry(geometry) => vec![geometry],
        GeoJson::Feature(feature) => Vec::from_iter(feature.geometry),
        GeoJson::FeatureCollection(all) => {
            all.features.into_iter().filter_map(|feature| feature.geometry).collect()
        }
    }
}

fn add_geometry(geometry: Geometry, shapes: &mut Vec<Shape>) -> Result<(), GeoJsonError> {
    match geometry.value {
        GeometryValue::Polygon { coordinates } => add_polygon(coordinates, shapes),
        GeometryValue::MultiPolygon { coordinates } => {
            coordinates.into_iter().try_for_each(|rings| add_polygon(rings, shapes))
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.into_iter().try_for_each(|each| add_geometry(each, shapes))
        }
        _ => Ok(()),
    }
}

fn add_polygon(rings: Vec<Vec<Position>>, shapes: &mut Vec<Shape>) -> Result<(), GeoJsonError> {
    let rings = rings.into_iter().map(ring).collect::<Result<Vec<_>, _>>()?;
    shapes.extend(Shape::new(&rings));
    // Web maps let a drawing run on past the 180th meridian.
    for turn in [-360.0_f64, 360.0] {
        if rings.iter().flatten().any(|corner| (corner.lon + turn).abs() < 180.0) {
            let shift = |corner: &LatLon| LatLon { lat: corner.lat, lon: corner.lon + turn };
            let shifted: Vec<Vec<LatLon>> =
                rings.iter().map(|ring| ring.iter().map(shift).collect()).collect();
            shapes.extend(Shape::new(&shifted));
        }
    }
    Ok(())
}

fn ring(positions: Vec<Position>) -> Result<Vec<LatLon>, GeoJsonError> {
    let corners = positions.iter().map(corner).collect::<Result<Vec<_>, _>>()?;
    let closed = corners.first() == corners.last();
    if corners.len() < 3 + usize::from(closed) {
        return Err(GeoJsonError::Malformed(
            "a polygon's ring has fewer than three corners".into(),
        ));
    }
    Ok(corners)
}

fn corner(position: &Position) -> Result<LatLon, GeoJsonError> {
    match *position.as_slice() {
        [lon, lat, ..] if lon.abs() <= 540.0 && lat.abs() <= 90.0 => Ok(LatLon { lat, lon }),
        [lon, lat, ..] => Err(GeoJsonError::NotDegrees(format!("[{lon},{lat}]"))),
        ref short => Err(GeoJsonError::Malformed(format!(
            "found {short:?} where [longitude, latitude] should be"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SQUARE: &str = r#"{"type":"Polygon","coordinates":[[[0,0],[4,0],[4,4,99],[0,4]]]}"#;

    fn holds(text: &str, lat: f64, lon: f64) -> bool {
        let point = LatLon { lat, lon };
        read_geojson(text).unwrap().iter().any(|shape| shape.meets(&[(point, point)]))
    }

    #[test]
    fn a_polygon_is_found_however_it_is_wrapped() {
        let feature = format!(r#"{{"type":"Feature","geometry":{SQUARE}}}"#);
        let texts = [
            format!("{SQUARE}\r\n"),
            format!("\u{1e}{feature}\n\u{1e}{feature}\n"),
            format!(r#"[{feature},{{"type":"Feature","geometry":null}}]"#),
            format!(
                r#"{{"type":"GeometryCollection","geometries":[{{"type":"Point","coordinates":[3,5]}},{SQUARE}]}}"#
            ),
        ];
        for text in texts {
            assert!(holds(&text, 1.0, 3.0) && !holds(&text, 5.0, 3.0));
        }
    }

    #[test]
    fn a_drawing_may_run_past_the_180th_meridian() {
        let text = r#"{"type":"Polygon","coordinates":[[[179,0],[181,0],[181,2],[179,2]]]}"#;
        assert!(holds(text, 1.0, 179.5) && holds(text, 1.0, -179.5) && !holds(text, 1.0, 0.0));
    }

    #[test]
    fn a_file_that_would_fill_the_memory_is_refused_unread() {
        let text = format!("[{}]", "{},".repeat(300_000));
        assert!(matches!(read_geojson(&text), Err(GeoJsonError::TooDetailed)));
    }
}
