//! `catalog.jsonl`: one line a ride, for what its GPX cannot hold.

mod export_row;
mod states;

use super::jsonl::{Version, is_default};
use crate::model::ride::DeviceFigures;
use crate::model::sport::Sport;
use crate::model::time::Timestamp;
use crate::sys::hash::Hash;
pub use export_row::{ExportRow, ExportRows, Provider};
use serde::{Deserialize, Serialize};
pub use states::{GearEdit, Removed};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub format: Version,
    pub id: String,
    /// Where the GPX was last seen, within the library.
    pub path: String,
    /// Of the GPX as it entered the library.
    pub hash: Hash,
    /// Of the GPX as last seen, if it has been edited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edited_hash: Option<Hash>,
    /// The GPX's own start, by which it is known after both a rename and an edit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Timestamp>,
    /// When the GPX ends, by which a cropped copy is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<Timestamp>,
    /// The files that gave this ride, by their gunzipped bytes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sources: Vec<Hash>,
    /// Which of its source's rides this is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub part: usize,
    /// Made from a row with no file, and replaced if the file turns up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub placeholder: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
    /// The version of the converter that made the GPX from the original. Format 1 did not say.
    #[serde(default, skip_serializing_if = "is_default")]
    pub converter: u32,
    /// True once it has been trimmed, split or joined, so that its source must not replace it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mended: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub device: DeviceFigures,
    /// The kind of bike that its original names, for a GPX written before that was kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sub_sport: Option<Sport>,
    /// True if its original is a course, from before those were imported as routes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub course: bool,
    /// Format 1 had one row, under the key `strava`.
    #[serde(default, alias = "strava", skip_serializing_if = "is_default")]
    pub rows: ExportRows,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edits: Option<Box<Edits>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed: Option<Removed>,
}

/// What the rider has set. It wins over everything else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edits {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sport: Option<Sport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gear: Option<GearEdit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance_m: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moving_s: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub climb_m: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<TwinChoice>,
    /// The id of another recording of the same ride.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
}

/// The rider's word on a recording that has a twin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TwinChoice {
    /// It stands for the ride.
    Preferred,
    /// It is a ride of its own.
    Separate,
}

impl Edits {
    /// Takes each of another's edits for which it has none of its own, and all its tags.
    pub fn fill_from(&mut self, other: &Self) {
        let Self {
            name,
            sport,
            gear,
            distance_m,
            moving_s,
            climb_m,
            start,
            tags,
            recording,
            same_as,
        } = other.clone();
        self.name = self.name.take().or(name);
        self.sport = self.sport.take().or(sport);
        self.gear = self.gear.take().or(gear);
        self.distance_m = self.distance_m.or(distance_m);
        self.moving_s = self.moving_s.or(moving_s);
        self.climb_m = self.climb_m.or(climb_m);
        self.start = self.start.or(start);
        self.recording = self.recording.or(recording);
        self.same_as = self.same_as.take().or(same_as);
        self.add_tags(tags);
    }

    /// The tags stay in order, and a tag that it has in another case is not added.
    pub fn add_tags(&mut self, tags: impl IntoIterator<Item = String>) {
        self.tags.extend(tags);
        self.tags.sort_by_key(|tag| tag.to_lowercase());
        self.tags.dedup_by_key(|tag| tag.to_lowercase());
    }
}

impl Entry {
    pub fn edit(&mut self, change: impl FnOnce(&mut Edits)) {
        change(self.edits.get_or_insert_default());
        self.edits.take_if(|edits| is_default(edits));
    }

    /// What the rider has said of it as one of several recordings.
    pub fn twin_choice(&self) -> Option<TwinChoice> {
        self.edits.as_ref()?.recording
    }

    /// The id of the recording that it is tied to, as another of the same ride.
    pub fn same_as(&self) -> Option<&str> {
        self.edits.as_ref()?.same_as.as_deref()
    }

    /// A row for each provider that knows the ride, the most trusted first.
    pub fn rows(&self) -> &[ExportRow] {
        self.rows.as_slice()
    }

    pub fn row(&self, provider: Provider) -> Option<&ExportRow> {
        self.rows().iter().find(|row| row.provider == provider)
    }

    /// Adds a row, in place of any from the same provider.
    pub fn set_row(&mut self, row: ExportRow) {
        self.rows.set(row);
    }

    pub fn strava_id(&self) -> Option<&str> {
        self.row(Provider::Strava)?.id.as_deref()
    }
}

pub fn strava_url(activity_id: &str) -> String {
    format!("https://www.strava.com/activities/{activity_id}")
}

/// Eight characters from a hash. The first is a letter, so that no id reads as a number or a date.
pub fn id_from(hash: Hash) -> String {
    const ALPHABET: &[u8; 32] = b"abcdefghjkmnpqrstvwxyz0123456789";
    let symbol = |place: usize| {
        let bits = if place == 0 { 15 } else { 31 };
        char::from(ALPHABET[(hash.0 >> (place * 5)) as usize & bits])
    };
    (0..8).map(symbol).collect()
}

/// The id for one of a source's rides, drawn again for as long as it `is_taken`.
pub fn mint_id(source: Hash, part: usize, is_taken: impl Fn(&str) -> bool) -> String {
    let redrawn = |hash: Hash| Hash::of(format!("{hash}/{part}").as_bytes());
    let mut hash = if part == 0 { source } else { redrawn(source) };
    while is_taken(&id_from(hash)) {
        hash = redrawn(hash);
    }
    id_from(hash)
}
