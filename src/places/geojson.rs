//! The polygons of a GeoJSON file (RFC 7946).

use super::shape::Shape;
use crate::geo::LatLon;
use crate::sys::decode::decode;
use serde_json::Value;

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
}

/// Every polygon in the file, at any depth. Points and lines have no inside and are passed over.
pub fn read_geojson(bytes: &[u8]) -> Result<Vec<Shape>, GeoJsonError> {
    let text = decode(bytes);
    let mut shapes = Vec::new();
    // Several objects in a row are a GeoJSON sequence, as GDAL writes.
    for object in serde_json::Deserializer::from_str(&text.replace('\u{1e}', " ")).into_iter() {
        collect(&object.map_err(GeoJsonError::Json)?, &mut shapes)?;
    }
    if shapes.is_empty() { Err(GeoJsonError::NoPolygon) } else { Ok(shapes) }
}

fn collect(object: &Value, shapes: &mut Vec<Shape>) -> Result<(), GeoJsonError> {
    let members = |key: &str| list(&object[key], &format!("\"{key}\""));
    let mut collect_all =
        |objects: &[Value]| objects.iter().try_for_each(|each| collect(each, shapes));
    match object["type"].as_str() {
        Some("FeatureCollection") => collect_all(members("features")?),
        Some("GeometryCollection") => collect_all(members("geometries")?),
        Some("Feature") if object["geometry"].is_null() => Ok(()),
        Some("Feature") => collect(&object["geometry"], shapes),
        Some("Polygon") => add_polygon(&object["coordinates"], shapes),
        Some("MultiPolygon") => {
            members("coordinates")?.iter().try_for_each(|rings| add_polygon(rings, shapes))
        }
        Some("Point" | "MultiPoint" | "LineString" | "MultiLineString") => Ok(()),
        Some(other) => Err(GeoJsonError::Malformed(format!("{other:?} is not a GeoJSON type"))),
        None => match object.as_array() {
            Some(objects) => collect_all(objects),
            None => Err(GeoJsonError::Malformed("an object has no \"type\"".into())),
        },
    }
}

fn list<'a>(value: &'a Value, what: &str) -> Result<&'a [Value], GeoJsonError> {
    let not_a_list = || GeoJsonError::Malformed(format!("{what} is missing or is not a list"));
    value.as_array().map(Vec::as_slice).ok_or_else(not_a_list)
}

fn add_polygon(rings: &Value, shapes: &mut Vec<Shape>) -> Result<(), GeoJsonError> {
    let rings = list(rings, "a polygon's \"coordinates\"")?.iter().map(ring);
    let rings = rings.collect::<Result<Vec<_>, _>>()?;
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

fn ring(corners: &Value) -> Result<Vec<LatLon>, GeoJsonError> {
    let corners = list(corners, "a polygon's ring")?.iter().map(corner);
    let corners = corners.collect::<Result<Vec<_>, _>>()?;
    let closed = corners.first() == corners.last();
    if corners.len() < 3 + usize::from(closed) {
        return Err(GeoJsonError::Malformed(
            "a polygon's ring has fewer than three corners".into(),
        ));
    }
    Ok(corners)
}

fn corner(position: &Value) -> Result<LatLon, GeoJsonError> {
    let shown = || position.to_string().chars().take(60).collect::<String>();
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    match (number(&position[0]), number(&position[1])) {
        (Some(lon), Some(lat)) if lon.abs() <= 540.0 && lat.abs() <= 90.0 => {
            Ok(LatLon { lat, lon })
        }
        (Some(_), Some(_)) => Err(GeoJsonError::NotDegrees(shown())),
        _ => Err(GeoJsonError::Malformed(format!(
            "found {} where [longitude, latitude] should be",
            shown()
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SQUARE: &str = r#"{"type":"Polygon","coordinates":[[[0,0],[4,0],[4,4,99],[0,4]]]}"#;

    fn holds(bytes: &[u8], lat: f64, lon: f64) -> bool {
        let point = LatLon { lat, lon };
        read_geojson(bytes).unwrap().iter().any(|shape| shape.meets(&[(point, point)]))
    }

    #[test]
    fn a_polygon_is_found_however_it_is_wrapped_or_saved() {
        let feature = format!(r#"{{"type":"Feature","geometry":{SQUARE}}}"#);
        let utf16 = format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts = [
            format!("\u{feff}{SQUARE}\r\n"),
            format!("\u{1e}{feature}\n\u{1e}{feature}\n"),
            format!(r#"[{feature},{{"type":"Feature","geometry":null}}]"#),
            format!(
                r#"{{"type":"GeometryCollection","geometries":[{{"type":"Point"}},{SQUARE}]}}"#
            ),
        ];
        for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
            assert!(holds(&bytes, 1.0, 3.0) && !holds(&bytes, 5.0, 3.0));
        }
    }

    #[test]
    fn a_drawing_may_run_past_the_180th_meridian() {
        let text = br#"{"type":"Polygon","coordinates":[[[179,0],[181,0],[181,2],[179,2]]]}"#;
        assert!(holds(text, 1.0, 179.5) && holds(text, 1.0, -179.5) && !holds(text, 1.0, 0.0));
    }
}
