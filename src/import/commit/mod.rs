//! The serial stage of an import: adding each prepared member's facts, a batch at a time.

pub mod holdings;
mod home_zone;
mod photos;
mod take;
mod tally;

use super::member::Member;
use super::prepare::Prepared;
use super::report::{Failure, Report};
use super::storage::Storage;
use crate::library::catalog::{Entry, ExportRow};
use crate::library::{Arrivals, Library, Span, Staged, Staging, Writer, layout, remake};
use crate::sys::hash::Hash;
use anyhow::Result;
use foldhash::HashSet;
use holdings::Holdings;
use tally::Tally;

pub struct Committer<'a, 'w> {
    writer: &'a mut Writer<'w>,
    holdings: Holdings,
    renews_outdated: bool,
    arrivals: Arrivals,
    tally: Tally,
    /// The ids in the saved catalog. A file that had none gets the one that its source gives it.
    saved_ids: HashSet<String>,
    /// The sources that were waiting to be converted before this import, and that have failed in it.
    failed_before: HashSet<Hash>,
    failed_now: HashSet<Hash>,
}

impl<'a, 'w> Committer<'a, 'w> {
    pub fn new(writer: &'a mut Writer<'w>, renews_outdated: bool) -> Result<Self> {
        let saved_ids = writer.library().catalog().iter().map(|entry| entry.id.clone()).collect();
        writer.catalogue_files();
        let library = writer.library();
        let refused = library.catalog().iter().filter(|it| it.failure.is_some()).cloned();
        let failed = refused.filter(|it| it.original.is_none()).chain(library.unconverted()?);
        Ok(Self {
            holdings: Holdings::of(library, renews_outdated),
            renews_outdated,
            arrivals: Arrivals::to(library)?,
            tally: Tally::new(library),
            saved_ids,
            failed_before: failed.flat_map(|it| it.sources).collect(),
            failed_now: HashSet::default(),
            writer,
        })
    }

    pub fn library(&self) -> &Library {
        self.writer.library()
    }

    pub fn report(&mut self) -> &mut Report {
        &mut self.tally.report
    }

    fn entry(&self, index: usize) -> &Entry {
        &self.library().catalog()[index]
    }

    /// Every change to an entry goes through here, so that the holdings know of it.
    fn change<T>(&mut self, index: usize, change: impl FnOnce(&mut Entry) -> T) -> T {
        let entry = &mut self.writer.entries()[index];
        let result = change(entry);
        self.holdings.note(index, entry);
        result
    }

    fn add_entry(&mut self, source: Hash, part: usize) -> usize {
        let (id, entries) = (self.holdings.new_id(source, part), self.writer.entries());
        entries.push(Entry { id, part, ..Entry::default() });
        entries.len() - 1
    }

    pub fn known_sources(&self) -> HashSet<Hash> {
        self.holdings.known_sources(self.library())
    }

    pub fn merge(&mut self, other: &Library, staging: &Staging) -> Result<()> {
        let merged = self.writer.merge(other, staging)?;
        self.tally.note_merge(merged, self.writer.library());
        // The holdings look on the disk for originals, so the merged ones are saved first.
        self.take_in()?;
        self.writer.checkpoint()?;
        self.holdings = Holdings::of(self.library(), self.renews_outdated);
        Ok(())
    }

    /// The files that failed in earlier imports, and that this one has not come across.
    pub fn failures_not_met(&self) -> Result<Vec<Member>> {
        let mut entries = self.library().unconverted()?;
        entries
            .retain(|entry| !entry.sources.iter().any(|source| self.failed_now.contains(source)));
        Ok(entries.iter().filter_map(|entry| Member::original_of(entry, self.library())).collect())
    }

    pub fn commit(&mut self, batch: Vec<(&Member, Prepared)>) -> Result<()> {
        home_zone::fix(self.writer, &batch)?;
        for (member, prepared) in batch {
            match prepared {
                Prepared::Skipped => self.report().skipped += 1,
                Prepared::Known(source) => self.meet_again(member, source),
                Prepared::Read(converted) => self.take(member, converted),
                Prepared::Failed { source, cause, copy } => self.fail(member, source, cause, copy),
            }
        }
        if self.writer.has_much_to_save() {
            self.take_in()?;
            self.writer.checkpoint()?;
        }
        Ok(())
    }

    /// Adds the rows that name no file. They go last, when the files have shown where the rider lives.
    pub fn add_rows(&mut self, members: &[Member]) -> Result<()> {
        if members.iter().any(|member| matches!(member.stored, Storage::Nowhere(_))) {
            home_zone::fix(self.writer, &[])?;
        }
        for member in members {
            let (Storage::Nowhere(source), [row]) = (&member.stored, &member.rows[..]) else {
                continue;
            };
            let row = home_zone::with_start_placed(row, self.library());
            let index = self.entry_for_row(&row, *source)?;
            if self.entry(index).placeholder && self.holdings.need(self.library(), index).is_some()
            {
                self.writer.remake_placeholder(index)?;
                self.arrivals.placeholders.push(index);
            }
            self.give_row(index, &row);
            self.tally.rows.push(index);
        }
        Ok(())
    }

    /// A row that some file has been given says nothing new, and needs no entry of its own.
    fn entry_for_row(&mut self, row: &ExportRow, source: Hash) -> Result<usize> {
        let own = self.holdings.with_source(source).iter().find(|at| self.entry(**at).placeholder);
        let holders = self.holdings.with_activity_of(row);
        if let Some(index) =
            own.or(holders.iter().find(|at| self.entry(**at).rows.has_one_like(row)))
        {
            return Ok(*index);
        }
        // Its GPX may have outlived the catalog.
        let outlived = self.holdings.with_gpx(Hash::of(&remake::placeholder(row, source)?));
        let index = outlived.unwrap_or_else(|| self.add_entry(source, 0));
        self.claim(index, source, 0);
        self.change(index, |entry| entry.placeholder = true);
        Ok(index)
    }

    /// Notes that a source gives this entry.
    fn claim(&mut self, index: usize, source: Hash, part: usize) {
        let entry = self.entry(index);
        if entry.sources.contains(&source) {
            return;
        }
        let is_unnamed =
            entry.is_bare() && !entry.path.is_empty() && !self.saved_ids.contains(&entry.id);
        let id = (is_unnamed && entry.hash != source).then(|| self.holdings.new_id(source, part));
        self.change(index, |entry| {
            entry.id = id.unwrap_or(entry.id.clone());
            entry.add_source(source);
        });
    }

    /// Doubts are counted as each batch is saved, while a dry run still has its tracks.
    fn take_in(&mut self) -> Result<()> {
        self.writer.take_in(&mut self.arrivals)?;
        self.tally.count_doubts(self.writer.library())
    }

    /// Returns the report, and leaves the rest of the change for the writer to commit.
    pub fn finish(mut self) -> Result<Report> {
        self.take_in()?;
        self.tally.into_report(&self.arrivals, self.writer)
    }

    fn meet_again(&mut self, member: &Member, source: Hash) {
        let entries = self.holdings.with_source(source).to_vec();
        entries.iter().for_each(|index| self.tally.meet(*index, entries.len() == 1));
        self.give_rows(&entries, &member.rows);
    }

    /// Gives each of a file's rows to one of its rides. A multisport file has a ride for each leg.
    fn give_rows(&mut self, entries: &[usize], rows: &[ExportRow]) {
        for row in rows {
            let gap = |index: &usize| {
                let starts = self.entry(*index).start.zip(row.start);
                let apart = starts.map_or(u64::MAX, |(a, b)| a.millis().abs_diff(b.millis()));
                (!self.holdings.with_activity_of(row).contains(index), apart)
            };
            let Some(index) = entries.iter().copied().min_by_key(gap) else { return };
            let is_covered = |other: &&usize| {
                let spans = Span::of_row(row).zip(Span::of_entry(self.entry(**other)));
                spans.is_some_and(|(row, ride)| row.mostly_overlaps(ride))
            };
            // The totals of a file that was divided are those of none of its rides.
            if entries.iter().filter(is_covered).count() > 1 {
                self.give_row(index, &row.without_totals());
            } else {
                self.give_row(index, row);
            }
        }
    }

    fn give_row(&mut self, index: usize, row: &ExportRow) {
        // Most rows are there already, and the library need not then work out its rides again.
        if !self.entry(index).rows.current().any(|held| held == row)
            && self.change(index, |entry| entry.rows.add(row.clone()))
        {
            self.tally.updated.insert(index);
        }
    }

    fn fail(&mut self, member: &Member, source: Hash, cause: String, copy: Option<Staged>) {
        let held = self.holdings.with_source(source);
        // It was read before, perhaps with other flags, and was only wanted again for mending.
        if held.iter().any(|index| self.holdings.gpx_of(*index).is_some()) {
            let label = &member.label;
            self.writer.monitor().warn(&format!("{label}: {cause}; its ride is left as it is"));
            return self.meet_again(member, source);
        }
        let mut waiting = held.iter().copied().find(|index| self.entry(*index).failure.is_some());
        if let Some(copy) = copy
            && waiting.is_none_or(|index| !self.library().has_original_of(self.entry(index)))
        {
            let (path, _) = self.writer.keep(layout::ORIGINALS, copy, member.file_name(), source);
            if waiting.is_some() || self.holdings.with_source(source).is_empty() {
                let index = *waiting.insert(waiting.unwrap_or_else(|| self.add_entry(source, 0)));
                self.change(index, |entry| {
                    (entry.sources, entry.original) = (vec![source], Some(path))
                });
            }
        }
        // A file that is not kept is still remembered, so that it is a new failure only once.
        if source != Hash::default() && self.holdings.with_source(source).is_empty() {
            let index = *waiting.insert(self.add_entry(source, 0));
            self.change(index, |entry| entry.sources = vec![source]);
        }
        if let Some(index) = waiting {
            self.change(index, |entry| {
                entry.failure = Some(cause.clone());
                member.rows.iter().for_each(|row| _ = entry.rows.add(row.clone()));
            });
        }
        self.failed_now.insert(source);
        let failure = Failure {
            file: member.label.clone(),
            kept: waiting.and_then(|index| self.entry(index).original.clone()),
            failed_before: self.failed_before.contains(&source),
            cause,
        };
        self.report().failed.push(failure);
    }
}
