//! The ordinary accidents that befall a library.

mod damage;
mod guards;
mod identity;
