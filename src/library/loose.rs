//! A ride in a file that no library holds.

use super::catalog::{Entry, id_from};
use super::{Record, RideFile, Store, Summary};
use crate::geo::zone::Zone;
use crate::model::ride::{DeviceFigures, Ride};
use crate::sys::hash::Hash;

/// It has the figures that it would have in a library, since it is read as a [`Record`] too.
pub struct LooseRide {
    file: RideFile,
    entry: Entry,
    store: Store,
}

impl LooseRide {
    /// `hash` is of the bytes that `ride` was read from.
    pub fn new(ride: Ride, hash: Hash) -> Self {
        let device = ride.device;
        Self::of(RideFile::of(ride, hash), device)
    }

    /// Quicker than [`Self::new`], but its record has only figures, and no track to read.
    pub fn without_points(ride: Ride, hash: Hash) -> Self {
        let device = ride.device;
        Self::of(RideFile { summary: Summary::of(ride, hash).0, ..RideFile::default() }, device)
    }

    fn of(file: RideFile, device: DeviceFigures) -> Self {
        let hash = file.summary.hash;
        let entry = Entry { id: id_from(hash), device, hash, ..Entry::default() };
        Self { file, entry, store: Store::default() }
    }

    /// Looks up the time zone where it starts, which costs more than reading the file.
    pub fn with_zone(self) -> Self {
        Self { file: self.file.with_zone(), ..self }
    }

    pub fn record(&self, home_zone: Zone) -> Record<'_> {
        Record::new(&self.file, Some(&self.entry), home_zone, &self.store)
    }
}
