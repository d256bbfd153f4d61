//! Bringing rides in. An import is a row of stages:
//!
//! 1. [`gather`] lists each source's files as members, and `providers` adds the rows that a
//!    service's export holds about them.
//! 2. `prepare` reads, converts and measures the members in parallel, into a staging folder.
//! 3. `commit` gives the library's writer their files and their facts, by batches.

mod archive;
mod commit;
pub mod convert;
mod decode;
mod entered;
mod gather;
mod member;
mod pipeline;
mod prepare;
mod providers;
mod repair;
mod report;
mod rows_by_start;
mod slice;
mod sources;
mod storage;
mod tarball;

pub use entered::entered;
pub use gather::gather;
pub use member::Member;
pub use pipeline::{Imported, Options, import};
pub use repair::{outdated_conversions, repair};
pub use report::Report;
pub use sources::Sources;
