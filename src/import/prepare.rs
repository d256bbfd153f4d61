//! The parallel stage of an import: each member read, converted, measured and staged.

use super::decode;
use super::member::{Member, Role};
use super::placement::content_hash;
use super::staging::{Staged, Staging};
use super::storage::Storage;
use crate::format::{
    Content, Format, Parsed, ReadError, Reader, Source, round_as_written, write_gpx,
};
use crate::library::{PendingRow, RideFile};
use crate::model::ride::{DeviceFigures, Ride};
use crate::sys::decode::Undecodable;
use crate::sys::hash::{Hash, Hasher};
use crate::sys::limits;
use anyhow::Result;
use std::collections::{HashMap, HashSet};

pub enum Prepared {
    /// The library has all of this source's rides, or has had them removed.
    Known(Hash),
    Read(Converted),
    Skipped,
    /// Another library's original or route, and the hash of its content.
    Keepsake {
        folder: &'static str,
        copy: Staged,
        hash: Hash,
    },
    /// Another library's catalog, which has been read already.
    Catalog,
    Failed {
        source: Hash,
        cause: String,
        copy: Option<Staged>,
    },
}

pub struct Converted {
    pub source: Hash,
    /// What it was converted from, and a copy of that. `None` if the GPX is the source itself.
    pub original: Option<(Format, Staged)>,
    pub damage: Option<String>,
    pub undecodable: Option<Undecodable>,
    pub rides: Vec<StagedRide>,
}

/// One ride of a source, with its GPX written and measured.
pub struct StagedRide {
    pub gpx: Staged,
    pub file: RideFile,
    pub device: DeviceFigures,
    pub is_course: bool,
    /// True if the GPX was made from a file that is kept as its original.
    pub is_converted: bool,
    /// The row that describes it, if there can be no doubt which that is.
    pub row: Option<PendingRow>,
}

impl Prepared {
    /// The hash of the member's content, if it gave rides now or earlier.
    pub fn source(&self) -> Option<Hash> {
        match self {
            Self::Known(source) | Self::Read(Converted { source, .. }) => Some(*source),
            _ => None,
        }
    }

    pub fn rides(&self) -> &[StagedRide] {
        match self {
            Self::Read(converted) => &converted.rides,
            _ => &[],
        }
    }
}

pub struct Preparer<'a> {
    pub reader: &'a Reader,
    pub staging: &'a Staging,
    pub known: HashSet<Hash>,
    /// The source that each fingerprint turned out to be last time.
    pub fingerprints: HashMap<Hash, Hash>,
}

impl Preparer<'_> {
    /// An error is ours, such as a full disk, and ends the import. A file's fault is `Failed`.
    pub fn prepare(&self, member: &Member) -> Result<Prepared> {
        match member.role {
            Role::Keepsake(folder) => return self.copy_unread(member, folder),
            Role::Catalog => return Ok(Prepared::Catalog),
            _ => {}
        }
        if let Some(source) = self.source_without_reading(member)
            && self.is_known(member, &source)
        {
            return Ok(Prepared::Known(source));
        }
        if let (Storage::Nowhere(source), [row]) = (&member.stored, &member.rows[..]) {
            let ride = self.write_anew(decode::placeholder(&row.fields, *source))?;
            let rides = vec![StagedRide { is_converted: false, row: Some(row.clone()), ..ride }];
            let converted = Converted {
                source: *source,
                original: None,
                damage: None,
                undecodable: None,
                rides,
            };
            return Ok(Prepared::Read(converted));
        }
        if !member.is_worth_reading() {
            return Ok(Prepared::Skipped);
        }
        let content = match Content::load(&member.stored) {
            Ok(content) => content,
            Err(error) => return self.fail(member, None, &error),
        };
        if self.is_known(member, &content.hash) {
            return Ok(Prepared::Known(content.hash));
        }
        match decode::decode(member, &content, self.reader) {
            Ok(parsed) => self.stage(member, &content, parsed).map(Prepared::Read),
            Err(error) if decode::is_no_loss(member, &error) => Ok(Prepared::Skipped),
            Err(error) => self.fail(member, Some(content.hash), &error),
        }
    }

    fn source_without_reading(&self, member: &Member) -> Option<Hash> {
        match member.stored {
            Storage::Nowhere(source) => Some(source),
            _ => self.fingerprints.get(&member.fingerprint?).copied(),
        }
    }

    fn is_known(&self, member: &Member, source: &Hash) -> bool {
        // Another library may know more of a ride than this one does.
        member.role != Role::Route
            && member.other_catalog().is_none()
            && self.known.contains(source)
    }

    fn stage(&self, member: &Member, content: &Content, parsed: Parsed) -> Result<Converted> {
        let keeps_its_bytes = decode::keeps_its_bytes(&parsed);
        let mut rides = Vec::new();
        let is_one_of_several = parsed.rides.len() > 1;
        for ride in parsed.rides {
            let row = decode::row_of(member, &ride, is_one_of_several).cloned();
            let staged = if keeps_its_bytes {
                self.write_as_it_is(ride, content)
            } else {
                self.write_anew(ride)
            };
            rides.push(StagedRide { row, ..staged? });
        }
        let original =
            if keeps_its_bytes { None } else { Some((parsed.format, self.copy(member)?)) };
        Ok(Converted {
            source: content.hash,
            original,
            damage: parsed.damage,
            undecodable: parsed.undecodable,
            rides,
        })
    }

    fn write_as_it_is(&self, ride: Ride, content: &Content) -> Result<StagedRide> {
        let gpx = self.staging.write(|out| Ok(content.copy_to(out)?))?;
        let file = RideFile::of(ride, content.hash).with_zone();
        Ok(StagedRide {
            gpx,
            file,
            device: DeviceFigures::default(),
            is_course: false,
            is_converted: false,
            row: None,
        })
    }

    fn write_anew(&self, mut ride: Ride) -> Result<StagedRide> {
        round_as_written(&mut ride);
        let mut hasher = Hasher::default();
        let gpx = self.staging.write(|out| Ok(write_gpx(&ride, &mut hasher.watching(out))?))?;
        let (device, is_course) = (ride.device, ride.is_course);
        let file = RideFile::of(ride, hasher.finish()).with_zone();
        Ok(StagedRide { gpx, file, device, is_course, is_converted: true, row: None })
    }

    fn copy_unread(&self, member: &Member, folder: &'static str) -> Result<Prepared> {
        if let Err(error) = member.stored.read_with(&mut |_| Ok(())) {
            return self.fail(member, None, &error.into());
        }
        let copy = self.copy(member)?;
        Ok(Prepared::Keepsake { folder, hash: content_hash(&copy.0).unwrap_or_default(), copy })
    }

    fn copy(&self, member: &Member) -> Result<Staged> {
        self.staging.write(|out| Ok(member.stored.copy_to(out)?))
    }

    /// `source` is `None` if the member's bytes could not be loaded.
    fn fail(&self, member: &Member, source: Option<Hash>, error: &ReadError) -> Result<Prepared> {
        let cause = error.to_string();
        let cannot_be_opened = source.is_none() && matches!(error, ReadError::Io(_));
        if cannot_be_opened || member.stored.size_hint() > limits::FILE_BYTES {
            return Ok(Prepared::Failed { source: source.unwrap_or_default(), cause, copy: None });
        }
        let copy = self.copy(member)?;
        let source = match source {
            Some(source) => source,
            None => Hash::of_file(&copy.0)?,
        };
        Ok(Prepared::Failed { source, cause, copy: Some(copy) })
    }
}
