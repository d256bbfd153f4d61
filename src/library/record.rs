//! A ride as queries see it: the rider's edits, over the newest export, over the file.

use super::RideFile;
use super::catalog::{Edits, Entry, ExportRow, id_from};
use super::store::Store;
use super::stored_track::StoredTrack;
use crate::geo::distance;
use crate::geo::zone::Zone;
use crate::model::sport::Sport;
use crate::model::time::Timestamp;
use crate::track::Figures;
use chrono::{DateTime, NaiveDate};
use std::borrow::Cow;
use std::path::PathBuf;

/// An indoor receiver's error stays within this.
const ROOM_M: f64 = 200.0;

/// Another recording of a ride, for which the one that counts stands.
#[derive(Clone, Copy)]
pub(super) struct Twin<'a> {
    pub entry: &'a Entry,
    /// False if it recorded less of the ride or more, so that its figures are not this one's.
    pub covers_the_same_time: bool,
}

/// One recording, with all that the library knows of it.
#[derive(Clone)]
pub struct Record<'a> {
    pub id: Cow<'a, str>,
    pub file: &'a RideFile,
    pub entry: Option<&'a Entry>,
    /// The id of the recording that stands for this ride, if it is another.
    pub counted_as: Option<Cow<'a, str>>,
    pub(super) twins: Vec<Twin<'a>>,
    home_zone: Zone,
    store: &'a Store,
}

impl<'a> Record<'a> {
    pub fn new(
        file: &'a RideFile,
        entry: Option<&'a Entry>,
        home_zone: Zone,
        store: &'a Store,
    ) -> Self {
        let id = entry
            .map_or_else(|| id_from(file.summary.hash).into(), |entry| entry.id.as_str().into());
        Self { id, file, entry, counted_as: None, twins: Vec::new(), home_zone, store }
    }

    pub fn track(&self) -> StoredTrack<'a> {
        StoredTrack { file: self.file, store: self.store }
    }

    /// What the points alone give. The methods below add what the catalog knows.
    pub fn figures(&self) -> &'a Figures {
        &self.file.summary.figures
    }

    pub fn has_positions(&self) -> bool {
        self.figures().points > 0
    }

    /// The GPX's absolute path.
    pub fn path(&self) -> PathBuf {
        self.store.root.join(&self.file.found.path)
    }

    /// The absolute path of the file that it was converted from.
    pub fn original(&self) -> Option<PathBuf> {
        Some(self.store.root.join(self.entry?.original.as_ref()?))
    }

    /// Whether the GPX has changed since it entered the library.
    pub fn is_edited(&self) -> bool {
        self.entry.is_some_and(|entry| entry.hash != self.file.summary.hash)
    }

    /// The id of the recording that counts for its ride, which is usually its own.
    pub fn ride_id(&self) -> &str {
        self.counted_as.as_ref().unwrap_or(&self.id)
    }

    /// Its own entry, then those of the recordings that it stands for.
    pub fn entries(&self) -> impl Iterator<Item = &'a Entry> {
        self.entry.into_iter().chain(self.twins.iter().map(|twin| twin.entry))
    }

    pub(super) fn edited<T>(&self, field: impl Fn(&'a Edits) -> Option<T>) -> Option<T> {
        self.entries().find_map(|entry| field(entry.edits.as_ref()?))
    }

    fn exported<T>(&self, field: impl Fn(&'a ExportRow) -> Option<T>) -> Option<T> {
        most_trusted(self.entries(), field)
    }

    pub fn name(&self) -> Option<&'a str> {
        self.edited(|edits| edits.name.as_deref())
            .or_else(|| self.exported(|row| row.name.as_deref()))
            .or(self.file.summary.name.as_deref())
    }

    pub fn description(&self) -> Option<&'a str> {
        self.exported(|row| row.description.as_deref()).or(self.file.summary.description.as_deref())
    }

    pub fn sport(&self) -> Option<&'a Sport> {
        self.edited(|edits| edits.sport.as_ref())
            .or_else(|| self.exported(|row| row.sport.as_ref()))
            .or(self.file.summary.sport.as_ref())
    }

    /// The kind of bike, where a recording says and the activity is still taken for cycling.
    pub fn sub_sport(&self) -> Option<&'a Sport> {
        if self.sport().is_some_and(|sport| !sport.is_cycling()) {
            return None;
        }
        let own = self.file.summary.sub_sport.as_ref();
        own.or_else(|| self.entries().find_map(|entry| entry.sub_sport.as_ref()))
    }

    /// The one name under which totals count it: `indoor-ride` for a `ride` on a turbo.
    pub fn counted_sport(&self) -> Sport {
        let sport = self.sport().cloned().unwrap_or(Sport::RIDE);
        if self.is_virtual() {
            return Sport::made_virtual(Some(&sport));
        }
        if self.is_indoor() && sport.is_cycling() {
            return sport.indoors();
        }
        sport
    }

    /// Every name that selects it in a filter, and so every folder that has it in a view.
    pub fn sports(&self) -> Vec<Sport> {
        let mut sports =
            vec![self.sport().cloned().unwrap_or(Sport::UNKNOWN), self.counted_sport()];
        sports.extend(self.sub_sport().cloned());
        sports.sort();
        sports.dedup();
        sports
    }

    pub fn gear(&self) -> Option<&'a str> {
        match self.edited(|edits| edits.gear.as_ref()) {
            Some(edit) => edit.name(),
            None => self.exported(|row| row.gear.as_deref()),
        }
    }

    pub fn commute(&self) -> Option<bool> {
        self.exported(|row| row.commute)
    }

    pub fn strava_id(&self) -> Option<&'a str> {
        self.entries().find_map(Entry::strava_id)
    }

    pub fn tags(&self) -> Vec<&'a str> {
        let edits = self.entries().filter_map(|entry| entry.edits.as_ref());
        let mut tags: Vec<&str> = edits.flat_map(|edits| &edits.tags).map(String::as_str).collect();
        tags.sort_unstable();
        tags.dedup();
        tags
    }

    /// True for a Zwift-style ride. The rider's edit decides; otherwise the export, the file or a
    /// trainer can mark it.
    pub fn is_virtual(&self) -> bool {
        if let Some(sport) = self.edited(|edits| edits.sport.as_ref()) {
            return sport.is_virtual();
        }
        let travels_indoors = self.was_recorded_indoors() && self.goes_somewhere();
        travels_indoors
            || self.sport().is_some_and(Sport::is_virtual)
            || self.file.summary.is_virtual()
    }

    /// True for a virtual ride or a turbo session.
    pub fn is_indoor(&self) -> bool {
        self.is_virtual() || (self.was_recorded_indoors() && !self.goes_somewhere())
    }

    fn was_recorded_indoors(&self) -> bool {
        let by_export =
            |entry: &Entry| !self.has_positions() && entry.rows().iter().any(|row| row.indoor);
        self.entry.is_some_and(|entry| entry.device.indoor || by_export(entry))
    }

    /// False for a receiver that only wanders about a room.
    fn goes_somewhere(&self) -> bool {
        let Figures { ends, farthest, .. } = self.figures();
        ends.zip(*farthest).is_some_and(|((first, _), far)| distance(first, far) > ROOM_M)
    }

    /// True for a ride that an export lists with no recording behind it.
    pub fn is_manual(&self) -> bool {
        self.entry.is_some_and(|entry| entry.placeholder) && !self.has_positions()
    }

    /// In a cyclist's library, a file that names no sport is taken for a ride.
    pub fn is_outdoor_cycling(&self) -> bool {
        self.sport().is_none_or(Sport::is_cycling) && !self.is_indoor()
    }

    pub fn start(&self) -> Option<Timestamp> {
        if let Some(start) = self.edited(|edits| edits.start) {
            return Some(start);
        }
        // A placeholder's time was copied from a row that a later export may have corrected.
        let is_placeholder = self.entry.is_some_and(|entry| entry.placeholder) && !self.is_edited();
        match self.figures().start {
            Some(own) if !own.is_from_unset_clock() && !is_placeholder => Some(own),
            own => self.exported(|row| row.start).or(own),
        }
    }

    pub fn zone(&self) -> Zone {
        let own = self.file.summary.zone.as_deref().filter(|_| !self.is_virtual());
        own.and_then(|name| name.parse().ok()).unwrap_or(self.home_zone)
    }

    pub fn local_start(&self) -> Option<DateTime<Zone>> {
        Some(self.start()?.utc().with_timezone(&self.zone()))
    }

    pub fn local_day(&self) -> Option<NaiveDate> {
        self.local_start().map(|start| start.date_naive())
    }
}

/// The field from the most trusted provider that gives it. Of equals, the first entry's is taken.
pub(super) fn most_trusted<'a, T>(
    entries: impl Iterator<Item = &'a Entry>,
    field: impl Fn(&'a ExportRow) -> Option<T>,
) -> Option<T> {
    let given = entries.flat_map(Entry::rows).filter_map(|row| Some((row.provider, field(row)?)));
    given.min_by_key(|(provider, _)| *provider).map(|(_, value)| value)
}
