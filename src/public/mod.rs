//! The crate's promised interface. Each type wraps an inner one, which is then free to change.

mod error;
mod file;
mod library;
mod outcome;
mod query;
mod ride_info;

pub use error::{Error, Result};
pub use file::{RideFile, convert};
pub use library::Library;
pub use outcome::Outcome;
pub use query::Query;
pub use ride_info::RideInfo;
