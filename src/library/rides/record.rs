//! A ride as queries see it: the rider's edits, over the newest export, over the file.

use super::Span;
use super::counting::Adds;
use crate::geo::distance;
use crate::geo::zone::Zone;
use crate::library::catalog::{Edits, Entry, ExportRow, Provider, id_from};
use crate::library::{RideFile, Store, StoredTrack};
use crate::model::names::is_stock_name;
use crate::model::sport::Sport;
use crate::model::time::Timestamp;
use crate::track::Figures;
use chrono::{DateTime, NaiveDate};
use std::borrow::Cow;
use std::cmp::Reverse;
use std::path::PathBuf;

/// An indoor receiver's error stays within this.
const ROOM_M: f64 = 200.0;

/// Another account of a ride, for which the recording that counts stands.
#[derive(Clone, Copy)]
pub(super) struct Twin<'a> {
    pub entry: Option<&'a Entry>,
    pub file: &'a RideFile,
    pub adds: Adds,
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
    /// Each stretch of it that counts in another ride, with that ride's id.
    pub overlaps: Vec<(Span, Cow<'a, str>)>,
    /// False for a row that tells of less than another of the ride's rows does.
    pub(super) own_rows_are_whole: bool,
    /// True if its figures are to be our own measure, whatever else is known.
    pub(super) is_measured: bool,
    pub(super) home_zone: Zone,
    pub(super) store: &'a Store,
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
        Self {
            id,
            file,
            entry,
            counted_as: None,
            twins: Vec::new(),
            overlaps: Vec::new(),
            own_rows_are_whole: true,
            is_measured: false,
            home_zone,
            store,
        }
    }

    /// The ride as it would be with another file and entry.
    pub fn with<'b>(&self, file: &'b RideFile, entry: &'b Entry) -> Record<'b>
    where
        'a: 'b,
    {
        Record { file, entry: Some(entry), ..self.clone() }
    }

    /// The ride with the distance, moving time and climb of its track.
    pub fn measured(self) -> Self {
        Self { is_measured: true, ..self }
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

    /// Where to read the GPX, which a change that is not yet saved has not put at its path.
    pub fn readable_path(&self) -> PathBuf {
        self.file.staged_at.clone().unwrap_or_else(|| self.path())
    }

    /// The absolute path of the file that it was converted from.
    pub fn original(&self) -> Option<PathBuf> {
        Some(self.store.root.join(self.entry?.original.as_ref()?))
    }

    /// Whether the GPX has changed since it entered the library.
    pub fn is_edited(&self) -> bool {
        self.entry.is_some_and(|entry| entry.hash != self.file.summary.hash)
    }

    /// True if a trim, a split or a join made its GPX.
    pub fn is_mended(&self) -> bool {
        self.entry.is_some_and(|entry| entry.mended)
    }

    /// The id of the recording that counts for its ride, which is usually its own.
    pub fn ride_id(&self) -> &str {
        self.counted_as.as_ref().unwrap_or(&self.id)
    }

    /// The entries whose edits are this ride's, its own first.
    pub fn entries(&self) -> impl Iterator<Item = &'a Entry> + Clone {
        self.entries_that_add(|adds| adds.edits)
    }

    /// The entries of the ride's other recordings and rows, but not of the other parts of a split.
    pub fn twin_entries(&self) -> impl Iterator<Item = &'a Entry> {
        self.twins.iter().filter(|twin| !twin.adds.is_a_part).filter_map(|twin| twin.entry)
    }

    pub(super) fn entries_that_add(
        &self,
        wanted: fn(Adds) -> bool,
    ) -> impl Iterator<Item = &'a Entry> + Clone {
        let twins = self.twins.iter().filter(move |twin| wanted(twin.adds));
        self.entry.into_iter().chain(twins.filter_map(|twin| twin.entry))
    }

    pub(super) fn edited<T>(&self, field: impl Fn(&'a Edits) -> Option<T>) -> Option<T> {
        self.entries().find_map(|entry| field(entry.edits.as_ref()?))
    }

    pub(super) fn exported<T>(&self, field: impl Fn(&'a ExportRow) -> Option<T>) -> Option<T> {
        self.most_trusted(self.entries_that_add(|adds| adds.rows), field)
    }

    /// The field from the most trusted provider that gives it. Of one provider's rows, one that came
    /// with a recording is believed first, and then the fullest.
    pub(super) fn most_trusted<T>(
        &self,
        entries: impl Iterator<Item = &'a Entry>,
        field: impl Fn(&'a ExportRow) -> Option<T>,
    ) -> Option<T> {
        let mut best = None;
        for (entry, row) in entries.flat_map(|it| it.rows.current().map(move |row| (it, row))) {
            let fullness = Reverse((row.distance_m.is_some(), row.elapsed_s.map(|s| s as u64)));
            let rank = (row.provider, entry.placeholder.then_some((fullness, row.start, &row.id)));
            if best.as_ref().is_none_or(|(best, _)| rank < *best)
                && let Some(value) = field(row)
                && !self.has_a_newer(row)
            {
                best = Some((rank, value));
            }
        }
        best.map(|(_, value)| value)
    }

    fn has_a_newer(&self, row: &ExportRow) -> bool {
        let mut rows = self.entries_that_add(|_| true).flat_map(|entry| entry.rows.current());
        !self.twins.is_empty()
            && rows.any(|other| {
                other.is_newer_than(row)
                    && other.is_of_the_same_activity(row)
                    && !other.says_the_same_as(row)
            })
    }

    /// A name that the rider chose on any recording beats one that an app made up on another.
    pub fn name(&self) -> Option<&'a str> {
        if let Some(name) = self.edited(|edits| edits.name.as_deref()) {
            return Some(name);
        }
        let usual = self.exported(|row| row.name.as_deref()).or(self.file.summary.name.as_deref());
        let has_one_account =
            self.twins.is_empty() && self.entry.is_none_or(|it| it.rows.all().len() < 2);
        if has_one_account || usual.is_some_and(|name| !is_stock_name(name)) {
            return usual;
        }
        let chosen = |name: &'a Option<String>| name.as_deref().filter(|name| !is_stock_name(name));
        // A file's own name is out of date if an export has named that recording.
        let is_unlisted = |entry: Option<&Entry>| {
            entry.is_none_or(|entry| entry.rows.current().all(|row| row.name.is_none()))
        };
        let twins = self.twins.iter().filter(|twin| twin.adds.rows && !twin.adds.is_a_part);
        let recordings =
            [(self.entry, self.file)].into_iter().chain(twins.map(|it| (it.entry, it.file)));
        let mut unlisted = recordings.filter(|(entry, _)| is_unlisted(*entry));
        self.exported(|row| chosen(&row.name))
            .or_else(|| unlisted.find_map(|(_, file)| chosen(&file.summary.name)))
            .or(usual)
    }

    pub fn sport(&self) -> Option<&'a Sport> {
        let own = self.file.summary.sport.as_ref();
        let understood = |row: &'a ExportRow| row.sport.as_ref().filter(|_| !row.sport_is_foreign);
        self.edited(|edits| edits.sport.as_ref())
            .or_else(|| self.exported(understood))
            .or(own.filter(|_| !self.is_manual()))
            .or_else(|| self.exported(|row| row.sport.as_ref()))
            .or(own)
    }

    /// `None` if no sport is named.
    pub(super) fn is_on_a_bike(&self) -> Option<bool> {
        self.sport().map(|sport| sport.is_cycling() || *sport == Sport::made_virtual(None))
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
        self.exported(|row| row.id.as_deref().filter(|_| row.provider == Provider::Strava))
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
        self.entry.is_some_and(|entry| entry.device.indoor)
            || (!self.has_positions() && self.exported(|row| row.indoor.then_some(())).is_some())
    }

    /// False for a receiver that only wanders about a room.
    pub(super) fn goes_somewhere(&self) -> bool {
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
        // A mended GPX has in its times any start that was set before.
        let mut editors = self.entries().take(if self.is_mended() { 1 } else { usize::MAX });
        if let Some(start) = editors.find_map(|entry| entry.edits.as_ref()?.start) {
            return Some(start);
        }
        // A placeholder's time was copied from a row that a later export may have corrected.
        let is_placeholder = self.entry.is_some_and(|entry| entry.placeholder) && !self.is_edited();
        match self.figures().start {
            Some(own) if !own.is_from_unset_clock() && !is_placeholder => Some(own),
            own if self.is_mended() && own.is_some() => own,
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
