//! Organises a cyclist's whole ride history as GPX files on their own disk.
//!
//! This crate is the library under the `rides` command. It reads a ride file and tests it
//! ([`RideFile`]), turns other formats into GPX ([`convert`]), and imports into and searches a
//! folder of rides ([`Library`]). A [`Query`] takes the same filters as the command line, as
//! text or as [`Filter`]s. A file or a library gives each ride's [`RideInfo`] and its [`Point`]s.
//!
//! ```
//! use rides::{Library, Query};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path().join("rides");
//! # let export = "fixtures/strava-export.zip";
//! Library::import(&folder, [export])?;
//!
//! let long_and_far_east = Query::new().with("distance", "200..")?.with("east-of", "-0.7")?;
//! let rides = Library::open(&folder)?.find(&long_and_far_east)?;
//! assert_eq!(rides[0].name.as_deref(), Some("Pode Hole and back"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Distances are in metres and times in seconds. Nothing here opens a network connection.
//!
//! # A tour of the source
//!
//! A ride flows one way: bytes, to `format`, to a `Ride`, to a cleaned `Track`, to the index, to a
//! query, to output or a view. Each module uses only those below it in this list.
//!
//! | module | job |
//! |---|---|
//! | `cli`, `public` | the command line, and the items on this page |
//! | `import` | from archives and files to a commit |
//! | `upkeep` | every other change to a library, and the doctor |
//! | `view`, `map`, `report`, `timetable`, `share` | what is made from rides |
//! | `query` | a question as data, and its answer |
//! | `library` | the settings, the catalog and the index, and the one way to change them |
//! | `places` | towns and areas |
//! | `format` | every reader, and the GPX writer |
//! | `track` | cleaning a recording, and measuring it |
//! | `geo`, `model`, `sys` | distances and zones; rides and quantities; files and threads |

#![warn(missing_docs)]

// Public only so that the binary can run it. It is no part of the promised interface.
#[doc(hidden)]
pub mod cli;
mod format;
mod geo;
mod import;
mod library;
mod map;
mod model;
mod places;
mod public;
mod query;
mod report;
mod share;
mod sys;
mod timetable;
mod track;
mod upkeep;
mod view;

pub use public::{
    Error, ErrorKind, Event, Filter, Library, Outcome, Point, Query, Result, RideFile, RideInfo,
    Sport, convert,
};

/// The crate whose dates and times this one uses.
pub use chrono;
