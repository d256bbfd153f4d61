//! The ride that a `RIDE` argument names.

mod routes;

use crate::format::Content;
use crate::library::catalog::Entry;
use crate::library::{Library, Record};
use crate::sys::disk;
use crate::sys::hash::Hash;
use anyhow::{Context, Result, anyhow, bail};
use chrono::NaiveDate;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// What the word for a ride or a route turns out to be. It is decided here for every command.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    File,
    /// A path with no file. It may still be the whole name of a route, such as "Out/back".
    LikeAPath,
    /// An id, a date, `last`, or words from a route's name.
    Name,
}

impl Wanted {
    /// A relative path is within `folder`.
    pub fn of(word: &Path, folder: &Path) -> Self {
        if word != Path::new("last") && folder.join(word).is_file() {
            return Self::File;
        }
        let is_an_extension = |it: &std::ffi::OsStr| {
            it.len() <= 7
                && it.to_str().is_some_and(|it| it.chars().all(|c| c.is_ascii_alphanumeric()))
        };
        let is_like_a_path =
            word.components().count() > 1 || word.extension().is_some_and(is_an_extension);
        if is_like_a_path { Self::LikeAPath } else { Self::Name }
    }
}

impl Library {
    /// `wanted` is an id, a path (in a view too), a date that names one ride, or `last`.
    pub fn find_ride(&self, wanted: &Path) -> Result<Record<'_>> {
        self.directory()?.find(wanted).cloned()
    }

    /// [`Self::find_ride`] for each, in time that grows only with their number.
    pub fn find_rides(&self, wanted: &[PathBuf]) -> Result<Vec<Record<'_>>> {
        let directory = self.directory()?;
        wanted.iter().map(|wanted| directory.find(wanted).cloned()).collect()
    }

    pub fn directory(&self) -> Result<Directory<'_>> {
        Ok(Directory {
            library: self,
            records: self.recordings()?,
            by_id: OnceLock::new(),
            by_day: OnceLock::new(),
            files: OnceLock::new(),
        })
    }
}

/// A library's recordings, with tables for looking them up. Each table is made when it is first
/// needed, and holds indices into `records`.
pub struct Directory<'a> {
    library: &'a Library,
    records: Vec<Record<'a>>,
    by_id: OnceLock<HashMap<String, usize>>,
    by_day: OnceLock<HashMap<NaiveDate, Vec<usize>>>,
    files: OnceLock<FileTables<'a>>,
}

#[derive(Default)]
struct FileTables<'a> {
    hash_at: HashMap<&'a Path, Hash>,
    by_content: HashMap<Hash, usize>,
    /// One file can give several rides.
    by_source: HashMap<Hash, Vec<usize>>,
}

impl<'a> Directory<'a> {
    pub fn find(&self, wanted: &Path) -> Result<&Record<'a>> {
        let text = wanted.to_string_lossy();
        if text.trim() == "last" {
            return self.last();
        }
        if let Some(record) = self.with_id(text.trim()) {
            return Ok(record);
        }
        if Wanted::of(wanted, "".as_ref()) == Wanted::File {
            let hash = self.hash_of(wanted).with_context(|| format!("cannot read {text}"))?;
            return (self.recordings_of(hash).first().copied()).with_context(|| {
                format!("{text} is not in the library: add it with `rides import`")
            });
        }
        let day = match text.trim() {
            "today" => Some(self.library.home_zone().today()),
            "yesterday" => self.library.home_zone().today().pred_opt(),
            date => date.parse().ok(),
        };
        self.only_ride_on(day.ok_or_else(|| self.unknown(&text))?)
    }

    fn last(&self) -> Result<&Record<'a>> {
        let mut rides = self.records.iter().filter(|record| record.counted_as.is_none());
        let last = rides.clone().rfind(|ride| ride.start().is_some()).or_else(|| rides.next_back());
        self.refuse_unreadable(|entry| entry.start > last.and_then(Record::start))?;
        last.context("the library has no rides yet")
    }

    /// A ride that cannot be read may be the one that is meant, so no other is taken for it.
    fn refuse_unreadable(&self, may_be_meant: impl Fn(&Entry) -> bool) -> Result<()> {
        let library = self.library;
        let unreadable = library
            .missing_entries()
            .filter(|entry| library.unreadable_around(entry.path.as_ref()).is_some());
        let undated = self.records.iter().rev().take_while(|record| record.start().is_none());
        let emptied =
            undated.filter(|it| it.file.summary.damage.is_some()).filter_map(|it| it.entry);
        match unreadable
            .chain(emptied)
            .filter(|entry| may_be_meant(entry))
            .max_by_key(|entry| entry.start)
        {
            Some(Entry { id, path, .. }) => {
                bail!(
                    "that may be ride {id}, whose file {path} cannot be read: name a ride by its id, or see `rides doctor`"
                )
            }
            None => Ok(()),
        }
    }

    /// By its own id in any case, or by Strava's.
    fn with_id(&self, id: &str) -> Option<&Record<'a>> {
        let by_id = self.by_id.get_or_init(|| {
            let mut by_id = HashMap::with_capacity(2 * self.records.len());
            for (index, record) in self.records.iter().enumerate() {
                by_id.entry(record.id.to_ascii_lowercase()).or_insert(index);
                if let (Some(id), None) = (record.strava_id(), &record.counted_as) {
                    by_id.entry(id.to_ascii_lowercase()).or_insert(index);
                }
                for row in record.twin_entries().filter(|entry| entry.path.is_empty()) {
                    by_id.entry(row.id.to_ascii_lowercase()).or_insert(index);
                }
            }
            by_id
        });
        by_id.get(&id.to_ascii_lowercase()).map(|index| &self.records[*index])
    }

    /// The recording that stands for this one's ride, which is usually itself.
    pub fn counted<'r>(&'r self, record: &'r Record<'a>) -> &'r Record<'a> {
        record.counted_as.as_ref().and_then(|id| self.with_id(id)).unwrap_or(record)
    }

    fn file_tables(&self) -> &FileTables<'a> {
        self.files.get_or_init(|| {
            let mut tables = FileTables::default();
            for file in self.library.files() {
                tables.hash_at.insert(&file.found.path, file.summary.hash);
            }
            for (index, record) in self.records.iter().enumerate() {
                tables.by_content.insert(record.file.summary.hash, index);
                let Some(entry) = record.entry else { continue };
                for source in entry.sources.iter().chain([&entry.hash]) {
                    tables.by_source.entry(*source).or_default().push(index);
                }
            }
            tables
        })
    }

    /// The path within the library and the hash of a GPX that the library has read.
    pub fn own_file(&self, path: &Path) -> Option<(&'a Path, Hash)> {
        let look_up = |absolute: PathBuf| {
            let within = absolute.strip_prefix(self.library.root()).ok()?;
            let (path, hash) = self.file_tables().hash_at.get_key_value(within)?;
            Some((*path, *hash))
        };
        look_up(std::path::absolute(path).ok()?).or_else(|| look_up(disk::resolve(path).ok()?))
    }

    /// This reads the file only if the library has not.
    pub fn hash_of(&self, path: &Path) -> Result<Hash> {
        match self.own_file(path) {
            Some((_, hash)) => Ok(hash),
            None => Ok(Content::load(&path.to_owned())?.hash),
        }
    }

    /// The recording that has these bytes, or else those that were made from them.
    pub fn recordings_of(&self, hash: Hash) -> Vec<&Record<'a>> {
        let tables = self.file_tables();
        let own = tables.by_content.get(&hash).map(std::slice::from_ref);
        let indices = own.or_else(|| tables.by_source.get(&hash).map(Vec::as_slice));
        indices.into_iter().flatten().map(|index| &self.records[*index]).collect()
    }

    fn only_ride_on(&self, day: NaiveDate) -> Result<&Record<'a>> {
        let by_day = self.by_day.get_or_init(|| {
            let mut by_day: HashMap<_, Vec<_>> = HashMap::new();
            for (index, record) in self.records.iter().enumerate() {
                if let (Some(day), None) = (record.local_day(), &record.counted_as) {
                    by_day.entry(day).or_default().push(index);
                }
            }
            by_day
        });
        let zone = self.library.home_zone();
        self.refuse_unreadable(|entry| {
            entry.start.is_some_and(|it| it.utc().with_timezone(&zone).date_naive() == day)
        })?;
        let indices = by_day.get(&day).into_iter().flatten();
        let rides: Vec<&Record> = indices.map(|index| &self.records[*index]).collect();
        match rides[..] {
            [only] => Ok(only),
            [] => bail!(
                "no ride starts on {day}: `rides list --date {}` shows that month",
                day.format("%Y-%m")
            ),
            _ => bail!("{} rides start on {day}: choose by id from {}", rides.len(), listed(rides)),
        }
    }

    fn unknown(&self, text: &str) -> anyhow::Error {
        let entry = self.library.catalog().iter().find(|entry| entry.id.eq_ignore_ascii_case(text));
        let advice = match entry {
            Some(entry) if entry.removed.is_some() => {
                format!("it was removed, and `rides restore {text}` brings it back")
            }
            Some(Entry { failure: Some(cause), .. }) => format!("its file gave no ride: {cause}"),
            Some(entry) => format!("its file {} is missing or cannot be read", entry.path),
            None => "give an id from `rides list`, a path, a date like 2019-06-15, or last".into(),
        };
        anyhow!("no ride is called '{text}': {advice}")
    }
}

/// Each by its id and name, for a message that asks which was meant.
fn listed<'r>(rides: impl IntoIterator<Item = &'r Record<'r>>) -> String {
    let describe = |ride: &Record| match (ride.name(), ride.local_start()) {
        (Some(name), _) => format!("{} ({name})", ride.id),
        (None, Some(start)) => format!("{} (at {})", ride.id, start.format("%H:%M")),
        (None, None) => ride.id.to_string(),
    };
    rides.into_iter().map(describe).collect::<Vec<_>>().join(", ")
}
