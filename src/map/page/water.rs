//! The page's water is that of the pictures.

pub use crate::map::water::{Polygon, around};
