//! What any program needs of the system: files, threads, hashes, text and limits.

pub mod decode;
pub mod disk;
pub mod escape;
pub mod hash;
pub mod jobs;
pub mod limits;
pub mod monitor;
pub mod platform;
pub mod varint;
