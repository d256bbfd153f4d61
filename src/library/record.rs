//! A ride as queries see it: the rider's edits, over the newest export, over the file.

use super::RideFile;
use super::catalog::{Edits, Entry, Strava, id_from};
use super::store::Store;
use super::stored_track::StoredTrack;
use crate::geo::zone::Zone;
use crate::model::sport::Sport;
use crate::model::time::Timestamp;
use crate::track::Figures;
use chrono::{DateTime, NaiveDate};
use std::borrow::Cow;
use std::path::PathBuf;

#[derive(Clone)]
pub struct Record<'a> {
    pub id: Cow<'a, str>,
    pub file: &'a RideFile,
    pub entry: Option<&'a Entry>,
    /// The id of the recording that stands for this ride, if it is another.
    pub counted_as: Option<Cow<'a, str>>,
    /// The entries of the other recordings that this one stands for.
    pub(super) twins: Vec<&'a Entry>,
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

    /// Its own entry, then those of the recordings that it stands for.
    pub fn entries(&self) -> impl Iterator<Item = &'a Entry> {
        self.entry.into_iter().chain(self.twins.iter().copied())
    }

    fn edited<T>(&self, field: impl Fn(&'a Edits) -> Option<T>) -> Option<T> {
        self.entries().find_map(|entry| field(entry.edits.as_ref()?))
    }

    fn exported<T>(&self, field: impl Fn(&'a Strava) -> Option<T>) -> Option<T> {
        self.entries().find_map(|entry| field(entry.strava.as_ref()?))
    }

    pub fn name(&self) -> Option<&'a str> {
        let given = self
            .edited(|edits| edits.name.as_deref())
            .or_else(|| self.exported(|strava| strava.name.as_deref()));
        given.or(self.file.summary.name.as_deref())
    }

    pub fn description(&self) -> Option<&'a str> {
        self.exported(|strava| strava.description.as_deref()).or(self
            .file
            .summary
            .description
            .as_deref())
    }

    pub fn sport(&self) -> Option<&'a Sport> {
        let given = self
            .edited(|edits| edits.sport.as_ref())
            .or_else(|| self.exported(|strava| strava.sport.as_ref()));
        given.or(self.file.summary.sport.as_ref())
    }

    /// The kind of bike, where a recording says.
    pub fn sub_sport(&self) -> Option<&'a Sport> {
        self.file.summary.sub_sport.as_ref()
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
            None => self.exported(|strava| strava.gear.as_deref()),
        }
    }

    pub fn commute(&self) -> Option<bool> {
        self.exported(|strava| strava.commute)
    }

    pub fn strava_id(&self) -> Option<&'a str> {
        self.exported(|strava| strava.id.as_deref())
    }

    pub fn tags(&self) -> Vec<&'a str> {
        let edits = self.entries().filter_map(|entry| entry.edits.as_ref());
        let mut tags: Vec<&str> = edits.flat_map(|edits| &edits.tags).map(String::as_str).collect();
        tags.sort_unstable();
        tags.dedup();
        tags
    }

    /// Whether its positions are made up. Unless the rider says, either the export or the file may.
    pub fn is_virtual(&self) -> bool {
        match self.edited(|edits| edits.sport.as_ref()) {
            Some(sport) => Sport::is_virtual(sport),
            None => self.sport().is_some_and(Sport::is_virtual) || self.file.summary.is_virtual(),
        }
    }

    /// A virtual ride, or one whose device recorded no travel.
    pub fn is_indoor(&self) -> bool {
        self.is_virtual() || self.entry.is_some_and(|entry| entry.device.indoor)
    }

    /// In a cyclist's library, a file that names no sport is taken for a ride.
    pub fn is_outdoor_cycling(&self) -> bool {
        self.sport().is_none_or(Sport::is_cycling) && !self.is_indoor()
    }

    pub fn start(&self) -> Option<Timestamp> {
        self.edited(|edits| edits.start).or_else(|| {
            let is_placeholder =
                self.entry.is_some_and(|entry| entry.placeholder) && !self.is_edited();
            let own = self.figures().start;
            let trusted = own.filter(|start| !start.is_from_unset_clock() && !is_placeholder);
            trusted.or_else(|| self.exported(|strava| strava.start)).or(own)
        })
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

    /// The distance that the rider already knows, else the track's.
    pub fn distance_m(&self) -> Option<f64> {
        let track = self.figures().track_distance_m;
        let recorded = || {
            // Strava gives 0 for a track that it takes to be indoors.
            let exported = self
                .exported(|strava| strava.distance_m)
                .filter(|metres| *metres > 0.0 || track.is_none());
            // A dead speed sensor records next to nothing of a real track.
            let device = self
                .entry?
                .device
                .distance_m
                .filter(|metres| *metres * 20.0 >= track.unwrap_or(0.0));
            exported.or(device).filter(|_| track.is_none() || !self.is_edited())
        };
        self.edited(|edits| edits.distance_m).or_else(recorded).or(track)
    }

    pub fn elapsed_s(&self) -> Option<f64> {
        let recorded = || self.exported(|strava| strava.elapsed_s).or(self.entry?.device.elapsed_s);
        self.figures().elapsed_s.or_else(recorded)
    }

    pub fn moving_s(&self) -> Option<f64> {
        self.figures().moving_s.or_else(|| self.exported(|strava| strava.moving_s))
    }

    pub fn climb_m(&self) -> Option<f64> {
        self.figures().climb_m.or_else(|| self.exported(|strava| strava.climb_m))
    }
}
