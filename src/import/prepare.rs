//! The parallel stage of an import: each member read, converted, measured and staged.

use super::decode;
use super::member::{Member, Role, Storage};
use super::staging::{Staged, Staging};
use crate::format::{Content, Format, ReadError, Reader, Source, round_as_written, write_gpx};
use crate::library::RideFile;
use crate::model::ride::{DeviceFigures, Ride};
use crate::sys::hash::{Hash, Hasher};
use crate::sys::limits;
use anyhow::Result;
use std::collections::{HashMap, HashSet};

pub enum Prepared {
    /// The library has all of this source's rides, or has had them removed.
    Known(Hash),
    Read(Converted),
    Skipped,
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
    pub parts: Vec<Part>,
}

pub struct Part {
    pub gpx: Staged,
    pub file: RideFile,
    pub device: DeviceFigures,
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
        let remembered =
            member.fingerprint.and_then(|fingerprint| self.fingerprints.get(&fingerprint));
        if let Some(source) = remembered.filter(|source| self.is_known(member, source)) {
            return Ok(Prepared::Known(*source));
        }
        if let (Storage::Nowhere(source), [row]) = (&member.stored, &member.rows[..]) {
            if self.is_known(member, source) {
                return Ok(Prepared::Known(*source));
            }
            let parts = vec![self.write_anew(decode::placeholder(&row.fields))?];
            return Ok(Prepared::Read(Converted {
                source: *source,
                original: None,
                damage: None,
                parts,
            }));
        }
        if !decode::is_worth_reading(member) {
            return Ok(Prepared::Skipped);
        }
        let content = match Content::load(&member.stored) {
            Ok(content) if self.is_known(member, &content.hash) => {
                return Ok(Prepared::Known(content.hash));
            }
            Ok(content) => content,
            Err(error) => return self.fail(member, None, &error),
        };
        let parsed = match decode::decode(member, &content, self.reader) {
            Ok(parsed) => parsed,
            Err(error) if decode::is_no_loss(member, &error) => return Ok(Prepared::Skipped),
            Err(error) => return self.fail(member, Some(content.hash), &error),
        };
        let (original, parts) = if decode::keeps_its_bytes(&parsed) {
            let as_it_is = |ride| {
                let gpx = self.staging.write(|out| decode::write(&content, None, out))?;
                Ok(Part {
                    gpx,
                    file: RideFile::of(ride, content.hash).with_zone(),
                    device: DeviceFigures::default(),
                })
            };
            (None, parsed.rides.into_iter().map(as_it_is).collect::<Result<_>>()?)
        } else {
            let parts = parsed
                .rides
                .into_iter()
                .map(|ride| self.write_anew(ride))
                .collect::<Result<_>>()?;
            (Some((parsed.format, self.copy(member)?)), parts)
        };
        Ok(Prepared::Read(Converted {
            source: content.hash,
            original,
            damage: parsed.damage,
            parts,
        }))
    }

    fn is_known(&self, member: &Member, source: &Hash) -> bool {
        member.role != Role::Route && self.known.contains(source)
    }

    fn write_anew(&self, mut ride: Ride) -> Result<Part> {
        round_as_written(&mut ride);
        let mut hasher = Hasher::default();
        let gpx = self.staging.write(|out| Ok(write_gpx(&ride, &mut hasher.watching(out))?))?;
        Ok(Part { gpx, device: ride.device, file: RideFile::of(ride, hasher.finish()).with_zone() })
    }

    fn copy(&self, member: &Member) -> Result<Staged> {
        self.staging.write(|out| Ok(decode::copy_stored(member, out)?))
    }

    fn fail(&self, member: &Member, source: Option<Hash>, error: &ReadError) -> Result<Prepared> {
        let can_be_kept = (source.is_some() || !matches!(error, ReadError::Io(_)))
            && member.stored.size_hint() <= limits::FILE_BYTES;
        let copy = can_be_kept.then(|| self.copy(member)).transpose()?;
        let of_copy = || Hash::of_file(&copy.as_ref()?.0).ok();
        let source = source.or_else(of_copy).unwrap_or_default();
        Ok(Prepared::Failed { source, cause: error.to_string(), copy })
    }
}
