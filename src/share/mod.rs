//! Copies of rides to hand to other people: stripped, cut round hidden places, and written out.

mod bundle;
mod copy;
mod hide;
mod places;
mod whole;

pub use bundle::{GpxCopy, is_earlier_zip, is_zip_name, other_rides_in, write_folder, write_zip};
pub use copy::Sharing;
pub use hide::{Hidden, Secret};
pub use places::circles_to_hide;
pub use whole::whole_ride;
