//! Real files from many devices. They are other people's, so they lie outside the project.

mod shared;
