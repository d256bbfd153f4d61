//! The crate's promised interface. Each type wraps an inner one, which is then free to change.

mod error;
mod file;
mod filter;
mod library;
mod outcome;
mod point;
mod query;
mod ride_info;
mod sport;

pub use error::{Error, ErrorKind, Result};
pub use file::{RideFile, convert};
pub use filter::Filter;
pub use library::Library;
pub use outcome::{Event, Outcome};
pub use point::Point;
pub use query::Query;
pub use ride_info::RideInfo;
pub use sport::Sport;
