//! A ride in a file that is read with no library open.

use crate::geo::zone::Zone;
use crate::library::catalog::{Entry, id_from};
use crate::library::{Library, Record, RideFile, Stamp, Store, Summary, Topic};
use crate::model::ride::{DeviceFigures, Ride};
use crate::sys::hash::Hash;
use anyhow::Result;
use std::path::Path;

/// For the bytes of each GPX, in order, whether its ride is virtual.
const VIRTUAL_RIDES: Topic<Vec<(u64, bool)>> = Topic::new("virtual rides", 1);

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

/// Where a ride went depends on its library only in whether it is virtual. Remembering that spares
/// a question about one file the opening of the library.
impl Library {
    pub fn remember_virtual_rides(&self) -> Result<()> {
        let work_out = || {
            let directory = self.directory()?;
            let recordings = self.recordings()?;
            let hashes = recordings.iter().map(|it| it.file.summary.hash.0 as u64);
            let are_virtual = recordings.iter().map(|it| directory.counted(it).is_virtual());
            let mut verdicts: Vec<_> = hashes.zip(are_virtual).collect();
            verdicts.sort_unstable();
            Ok(verdicts)
        };
        self.store.sole_answer(&VIRTUAL_RIDES, key_of(self.catalog_stamp), work_out).map(drop)
    }

    /// `None` unless the library at `root` has had this GPX, and its catalog is as it was then.
    pub fn took_for_virtual(root: &Path, gpx: Hash) -> Option<bool> {
        let verdicts =
            Store::of_index(root).answer(&VIRTUAL_RIDES, key_of(Self::stamp_of_catalog(root)))?;
        let found = verdicts.binary_search_by_key(&(gpx.0 as u64), |(gpx, _)| *gpx);
        Some(verdicts[found.ok()?].1)
    }
}

fn key_of(catalog: Option<Stamp>) -> Hash {
    Hash::of(format!("{catalog:?}").as_bytes())
}
