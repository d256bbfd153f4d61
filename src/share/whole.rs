//! A ride read afresh from its file, since the index keeps no waypoint names.

use crate::format::read_as_one;
use crate::library::Record;
use crate::model::ride::Ride;
use anyhow::{Context, Result};

/// With the name and sport that the library knows it by.
pub fn whole_ride(record: &Record) -> Result<Ride> {
    let path = record.path();
    let ride = read_as_one(&path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Ride { name: record.name().map(str::to_owned), sport: record.sport().cloned(), ..ride })
}
