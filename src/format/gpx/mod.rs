//! GPX, the format that the library keeps.

mod digits;
mod labels;
mod read;
mod write;

#[cfg(test)]
pub use read::GpxReader;
pub use read::read;
pub use write::{GpxStyle, round_as_written, writable, write_gpx, write_gpx_as};
