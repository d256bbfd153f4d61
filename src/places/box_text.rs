//! A box as people write it: `WEST,SOUTH,EAST,NORTH` in degrees, or GeoJSON's `bbox` in brackets.

use crate::geo::{Bounds, LatLon};
use anyhow::{Result, bail, ensure};

/// The sides are as they were written, so a box across the 180th meridian has `west` over `east`.
pub fn parse_box(text: &str) -> Result<Bounds> {
    let numbers =
        text.trim().trim_matches(['[', ']']).split(',').map(|number| number.trim().parse().ok());
    let Some(&[west, south, east, north]) = numbers.collect::<Option<Vec<f64>>>().as_deref() else {
        bail!("'{text}' is not a box: write WEST,SOUTH,EAST,NORTH, like -0.8,52.6,0.3,53.6");
    };
    ensure!(
        LatLon::new(south, west).is_on_globe()
            && LatLon::new(north, east).is_on_globe()
            && south <= north,
        "the box {text} is upside down or off the globe: write WEST,SOUTH,EAST,NORTH"
    );
    Ok(Bounds { west, south, east, north })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_is_four_sides_on_the_globe() {
        let fiji = Bounds { west: 179.0, south: -17.0, east: -179.0, north: -16.0 };
        for text in ["179,-17,-179,-16", " [179, -17, -179, -16] "] {
            assert_eq!(parse_box(text).unwrap(), fiji);
        }
        for text in ["", "1,2,3", "1,2,3,4,5", "0,53,1,52", "0,52,1,91", "nan,52,1,53"] {
            assert!(parse_box(text).is_err(), "{text}");
        }
    }
}
