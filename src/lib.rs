//! An organiser for a cyclist's whole ride history.

#![warn(missing_docs)]

#[doc(hidden)]
pub mod cli;
mod format;
mod geo;
mod import;
mod library;
mod map;
mod model;
mod places;
mod query;
mod report;
mod share;
mod sys;
mod timetable;
mod track;
mod upkeep;
mod view;
