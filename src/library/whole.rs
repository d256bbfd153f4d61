//! A ride read afresh from its file, since the index keeps no sensors and no waypoint names.

use super::Record;
use crate::format::read_as_one;
use crate::model::ride::Ride;
use anyhow::{Context, Result};

impl Record<'_> {
    /// With the name and sport that the library knows it by.
    pub fn whole_ride(&self) -> Result<Ride> {
        let path = self.path();
        let ride = read_as_one(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Ride { name: self.name().map(str::to_owned), sport: self.sport().cloned(), ..ride })
    }
}
