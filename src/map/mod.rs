//! Many rides at once: as a page to explore, a picture, or GeoJSON.

mod bearings;
mod drawing;
mod frame;
mod geojson;
mod heat;
mod html;
mod map_ride;
mod page;
mod palette;
mod picture;
mod sketch;

pub use drawing::{Drawing, Medium};
pub use frame::Frame;
use map_ride::{Facts, MapRide, gather, sketches};
pub use palette::Theme;
pub use picture::PictureSize;
use sketch::Sketch;
