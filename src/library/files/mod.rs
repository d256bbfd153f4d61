//! A library's files: where they lie, what they are called, and which have gone.

pub mod layout;
pub mod losses;
pub mod naming;
pub mod remake;
pub mod ride_file;
mod trash;
pub mod walk;
