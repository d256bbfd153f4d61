//! The heatmap as a PNG.

use super::Sketch;
use super::heat::{Pixel, Strip, brightest_count};
use super::palette::{Palette, mix};
use crate::geo::{Bounds, LatLon};
use anyhow::{Result, anyhow};
use rayon::prelude::*;
use std::f64::consts::TAU;
use std::io::Write;
use std::str::FromStr;

const LONGEST_SIDE: u32 = 16_384;
/// Counting a few rows at a time keeps a poster to a byte for each pixel.
const STRIP_ROWS: usize = 128;
/// The first colours of the 256 are for the soft edge of a single ride.
const EDGE_COLOURS: usize = 32;
const RAMP_COLOURS: usize = 256 - EDGE_COLOURS;
const MERCATOR_LIMIT: f64 = 85.051_129;
/// The least that a picture spans, as a share of the world's width: 400 m at the equator.
const LEAST_SPAN: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureSize {
    width: u32,
    height: u32,
}

impl PictureSize {
    pub const FULL_HD: Self = Self { width: 1920, height: 1080 };
}

impl FromStr for PictureSize {
    type Err = anyhow::Error;

    /// `1920x1080`, or `2000` for a square.
    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side =
            |text: &str| text.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
        let size = side(width).zip(side(height)).map(|(width, height)| Self { width, height });
        size.ok_or_else(|| anyhow!("give pixels as in 1920x1080, up to {LONGEST_SIDE} a side"))
    }
}

pub struct Picture<'a> {
    pub size: PictureSize,
    /// What to show. It is centred, and made as large as the margin allows.
    pub bounds: Bounds,
    /// The share of the picture to leave clear on each side.
    pub margin: f64,
    pub palette: &'a Palette,
}

impl Picture<'_> {
    pub fn write(&self, sketches: &[&Sketch], out: impl Write) -> Result<()> {
        let ramp = self.palette.ramp(RAMP_COLOURS);
        let edge = (0..EDGE_COLOURS)
            .map(|step| mix(self.palette.ground, ramp[0], step as f32 / EDGE_COLOURS as f32));
        let colours: Vec<u8> = edge.chain(ramp.iter().copied()).flatten().collect();

        let mut encoder = png::Encoder::new(out, self.size.width, self.size.height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(colours);
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.paint(sketches))?;
        Ok(writer.finish()?)
    }

    /// For each pixel, the index of its colour in the PNG's palette.
    fn paint(&self, sketches: &[&Sketch]) -> Vec<u8> {
        let (width, height) = (self.size.width as usize, self.size.height as usize);
        let line_width = (((width * height) as f64).sqrt() / 1100.0).max(1.2);
        let rides: Vec<_> = sketches.par_iter().map(|sketch| self.project(sketch)).collect();
        let steps_per_log = (RAMP_COLOURS - 1) as f32 / brightest_count(rides.len()).ln();

        let mut pixels = vec![0; width * height];
        pixels.par_chunks_mut(width * STRIP_ROWS).enumerate().for_each(|(index, pixels)| {
            let top = index * STRIP_ROWS;
            let mut strip = Strip::new(width, top..top + pixels.len() / width, line_width);
            for (ride, lines) in rides.iter().enumerate() {
                for leg in lines.iter().flat_map(|line| line.windows(2)) {
                    strip.add_leg(ride, leg[0], leg[1]);
                }
            }
            for (pixel, &count) in pixels.iter_mut().zip(strip.counts()) {
                let heat = if count > 1.0 { count.ln() * steps_per_log } else { 0.0 };
                *pixel = (count.min(1.0) * EDGE_COLOURS as f32 + heat + 0.5) as u8;
            }
        });
        pixels
    }

    fn project(&self, sketch: &Sketch) -> Vec<Vec<Pixel>> {
        let (width, height) = (f64::from(self.size.width), f64::from(self.size.height));
        let (left, top) = mercator(LatLon::new(self.bounds.north, self.bounds.west));
        let (right, bottom) = mercator(LatLon::new(self.bounds.south, self.bounds.east));
        let (centre_x, centre_y) = (left.midpoint(right), top.midpoint(bottom));
        let fit =
            (width / (right - left).max(LEAST_SPAN)).min(height / (bottom - top).max(LEAST_SPAN));
        let scale = fit * (1.0 - 2.0 * self.margin);

        let project_line = |line: &[LatLon]| {
            // The whole line goes to the copy of the world that is nearest the centre.
            let turns = (mercator(line[0]).0 - centre_x).round();
            let pixel = |&position: &LatLon| {
                let (x, y) = mercator(position);
                (
                    (x - turns - centre_x) * scale + (width - 1.0) / 2.0,
                    (y - centre_y) * scale + (height - 1.0) / 2.0,
                )
            };
            // A lone point is a leg from itself to itself.
            line.iter().cycle().take(line.len().max(2)).map(pixel).collect()
        };
        sketch.strokes().map(project_line).collect()
    }
}

/// Web Mercator, east and south of 0° 0°, in widths of the world.
fn mercator(position: LatLon) -> (f64, f64) {
    let lat = position.lat.clamp(-MERCATOR_LIMIT, MERCATOR_LIMIT);
    (position.lon / 360.0, -lat.to_radians().sin().atanh() / TAU)
}

#[cfg(test)]
mod tests {
    use super::super::palette::DARK;
    use super::*;

    #[test]
    fn sizes() {
        assert_eq!(
            "800x600".parse::<PictureSize>().unwrap(),
            PictureSize { width: 800, height: 600 }
        );
        assert_eq!("500".parse::<PictureSize>().unwrap(), PictureSize { width: 500, height: 500 });
        for text in ["", "0x5", "800x", "-1x4", "16385x1", "big"] {
            assert!(text.parse::<PictureSize>().is_err(), "{text}");
        }
    }

    #[test]
    fn north_is_up_and_a_road_ridden_more_often_is_brighter() {
        // At the equator the projection is square, so 0.001 degrees is 50 of these 300 pixels.
        let bounds = Bounds { west: 179.997, south: -0.003, east: 180.003, north: 0.003 };
        let picture = Picture {
            size: PictureSize { width: 301, height: 301 },
            bounds,
            margin: 0.5 / 301.0,
            palette: &DARK,
        };
        let north = Sketch::through(&[(0.002, 179.998), (0.002, -179.998)]);
        let south = Sketch::through(&[(-0.001, 179.998), (-0.001, 179.999)]);
        let mut file = Vec::new();
        picture.write(&[&north, &north, &south], &mut file).unwrap();

        let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut pixels = vec![[0; 3]; 301 * 301];
        decoder.read_info().unwrap().next_frame(pixels.as_flattened_mut()).unwrap();
        let light = |x: usize, y: usize| pixels[y * 301 + x].map(u32::from).iter().sum::<u32>();
        assert!(light(75, 50) > light(75, 200) && light(75, 200) > light(75, 125));
        assert_eq!(light(240, 50), light(75, 50));
        for (x, y) in [(75, 48), (75, 52), (260, 50), (110, 200)] {
            assert_eq!(pixels[y * 301 + x], DARK.ground, "{x}, {y}");
        }
    }
}
