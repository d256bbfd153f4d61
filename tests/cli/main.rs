//! The real binary, run as a rider would run it.

mod areas;
mod convert;
mod corpus;
mod crashes;
mod docs;
mod export;
mod find;
mod gpsbabel;
mod histories;
mod hostile;
mod import;
mod like;
mod map;
mod near;
mod passes;
mod places;
mod plan;
mod readings;
mod show;
mod stats;
mod storage;
mod support;
mod tiles;
mod upkeep;
mod views;
