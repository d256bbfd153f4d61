//! Copies of rides to hand to other people: stripped, cut round hidden places, and written out.

mod bundle;
mod copy;
mod export;
mod hide;
mod places;

pub use copy::{Sharing, tells_the_time};
pub use export::ExportTarget;
pub use hide::{Hidden, Secret};
pub use places::circles_to_hide;
