//! What another library has to offer: which of its entries we have, and whose version is the later.

use crate::library::catalog::{Entry, mint_id};
use crate::library::{Library, RideFile};
use crate::sys::hash::Hash;
use foldhash::{HashMap, HashSet};

/// One of their entries, and what is to become of it.
pub struct Offer<'a> {
    pub theirs: &'a Entry,
    pub file: Option<&'a RideFile>,
    pub ours: Option<usize>,
    pub ours_is_sound: bool,
    pub version: Version,
    pub needs_original: bool,
}

/// Whose GPX of a recording is the later.
#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Same,
    Ours,
    Theirs,
    /// Both libraries have changed it.
    Conflict,
}

impl Library {
    pub(super) fn offers_from<'a>(&self, other: &'a Library) -> Vec<Offer<'a>> {
        let (our_files, their_files) = (self.file_of_each_entry(), other.file_of_each_entry());
        let (mut by_gpx, mut by_source) = (HashMap::default(), HashMap::default());
        for (index, entry) in self.catalog.iter().enumerate() {
            by_gpx.insert(entry.present_hash(), index);
            for source in entry.sources.iter().chain([&entry.hash]) {
                by_source.entry((*source, entry.part, entry.placeholder)).or_insert(index);
            }
        }
        let mut offers = Vec::new();
        for (theirs, file) in other.catalog.iter().zip(their_files) {
            let is_a_hash = |hash: &Hash| *hash != Hash::default();
            let mut origins =
                theirs.sources.first().copied().into_iter().chain([theirs.hash]).filter(is_a_hash);
            let same_bytes =
                Some(theirs.present_hash()).filter(is_a_hash).and_then(|it| by_gpx.get(&it));
            let same_origin =
                || origins.find_map(|it| by_source.get(&(it, theirs.part, theirs.placeholder)));
            let ours = same_bytes.or_else(same_origin).copied();
            let is_sound =
                |file: Option<&RideFile>| file.is_some_and(|it| it.summary.damage.is_none());
            let ours_is_sound = ours.is_some_and(|ours| is_sound(our_files[ours]));
            let version = match ours.map(|ours| &self.catalog[ours]) {
                // A row is given its GPX again, if it needs one here.
                _ if theirs.placeholder && theirs.edited_hash.is_none() => Version::Same,
                None => Version::Theirs,
                Some(_) if file.is_some() && !is_sound(file) => Version::Ours,
                Some(ours) => later_version(
                    ours,
                    theirs,
                    ours.removed.is_none() && !ours_is_sound && file.is_some(),
                ),
            };
            let has_original = ours.is_some_and(|ours| self.has_original_of(&self.catalog[ours]));
            let needs_original = !has_original && other.has_original_of(theirs);
            // They have given up on a file that gave no ride, or we have read it.
            if theirs.failure.is_none() || (needs_original && ours.is_none()) {
                offers.push(Offer { theirs, file, ours, ours_is_sound, version, needs_original });
            }
        }
        // The parts of a split or a join stand or fall together.
        let wholes =
            |entry: &'a Entry| entry.cut_from.iter().map(|whole| whole.hash).chain([entry.hash]);
        let conflicts = offers.iter().filter(|offer| offer.version == Version::Conflict);
        let disputed: HashSet<Hash> = conflicts.flat_map(|offer| wholes(offer.theirs)).collect();
        for offer in
            offers.iter_mut().filter(|offer| wholes(offer.theirs).any(|it| disputed.contains(&it)))
        {
            if offer.version == Version::Theirs || offer.theirs.joined_to.is_some() {
                offer.version = Version::Conflict;
            }
        }
        offers
    }

    /// By their id, the id that each is to have here. It keeps its own if that is free, unless we
    /// know more of it than its file says.
    pub(super) fn ids_for<'a>(&self, offers: &[Offer<'a>]) -> HashMap<&'a str, String> {
        let mut taken: HashSet<String> =
            self.catalog.iter().map(|entry| entry.id.clone()).collect();
        let id_for = |Offer { theirs, ours, version, .. }: &Offer<'a>| {
            let is_free = !theirs.id.is_empty() && !taken.contains(&theirs.id);
            let id = match ours.map(|ours| &self.catalog[ours]) {
                Some(ours) if !(is_free && ours.is_bare() && *version == Version::Same) => {
                    ours.id.clone()
                }
                _ if is_free => theirs.id.clone(),
                _ => mint_id(*theirs.sources.first().unwrap_or(&theirs.hash), theirs.part, |id| {
                    taken.contains(id)
                }),
            };
            taken.insert(id.clone());
            (theirs.id.as_str(), id)
        };
        offers.iter().map(id_for).collect()
    }
}

/// `ours_is_lost` if our file is damaged or missing, and theirs could take its place.
fn later_version(ours: &Entry, theirs: &Entry, ours_is_lost: bool) -> Version {
    let has_had = |entry: &Entry, gpx: Hash| entry.hash == gpx || entry.sources.contains(&gpx);
    let is_same = ours.present_hash() == theirs.present_hash()
        || (ours.edited_hash.is_none() && theirs.edited_hash.is_none());
    if ours_is_lost && (is_same || !ours.mended) {
        return Version::Theirs;
    }
    if is_same {
        return Version::Same;
    }
    if theirs.edited_hash.is_none() || has_had(ours, theirs.present_hash()) {
        // They have removed a ride that we have since changed.
        let is_disputed =
            theirs.removed.is_some() && ours.removed.is_none() && theirs.restores >= ours.restores;
        return if is_disputed { Version::Conflict } else { Version::Ours };
    }
    let is_behind = ours.edited_hash.is_none() || has_had(theirs, ours.present_hash());
    if is_behind && (ours.removed.is_none() || theirs.removed.is_some()) {
        Version::Theirs
    } else {
        Version::Conflict
    }
}
