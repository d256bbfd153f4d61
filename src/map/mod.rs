//! Many rides at once: as a page to explore, a picture, or GeoJSON.

mod bearings;
pub mod frame;
pub mod geojson;
mod heat;
mod html;
mod map_ride;
mod page;
pub mod palette;
mod picture;
mod polyline;
mod profile;
mod sketch;

use map_ride::Facts;
pub use map_ride::{MapRide, gather, sketches};
pub use page::Page;
pub use picture::{Picture, Size};
use sketch::Sketch;
