//! The serial stage of an import: deciding what each prepared member means, a batch at a time.

mod carry;
mod home_zone;
mod take;
#[cfg(test)]
mod tests;

use super::failures::WaitingList;
use super::ledger::Ledger;
use super::member::Member;
use super::placement::Placement;
use super::prepare::Prepared;
use super::report::{Failure, Report};
use super::staging::Staged;
use crate::geo::zone::Zone;
use crate::library::{PendingRow, RideFile, Writer, layout};
use crate::sys::hash::Hash;
use anyhow::Result;
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// Fewer new entries than this are not worth the syncs of saving the catalog before the end.
const FEWEST_TO_SAVE: usize = 100;

pub struct Committer<'a, 'w> {
    writer: &'a mut Writer<'w>,
    /// Where files are staged. `None` for a dry run.
    staging: Option<&'a Path>,
    ledger: Ledger,
    waiting: WaitingList,
    placement: Placement,
    /// The batch's new files, for the index.
    arrived: Vec<RideFile>,
    report: Report,
    /// How many entries the library had. New ones follow them.
    earlier_entries: usize,
    /// The entries that the report has counted, and those of them that it counted as added.
    counted: HashSet<usize>,
    added: HashSet<usize>,
    /// The entries whose rows or edits have changed.
    updated: HashSet<usize>,
    /// Where each file of another library went, by that library's label and the file's path in it.
    carried: HashMap<(String, String), String>,
}

impl<'a, 'w> Committer<'a, 'w> {
    pub fn new(
        writer: &'a mut Writer<'w>,
        members: &[Member],
        staging: Option<&'a Path>,
    ) -> Result<Self> {
        let library = writer.library();
        let rows = members.iter().flat_map(|member| &member.rows).map(|row| &row.fields);
        Ok(Self {
            staging,
            ledger: Ledger::new(library, rows),
            waiting: WaitingList::load(library.root())?,
            placement: Placement::new(library.root()),
            arrived: Vec::new(),
            report: Report::default(),
            earlier_entries: library.catalog().len(),
            counted: HashSet::new(),
            added: HashSet::new(),
            updated: HashSet::new(),
            carried: HashMap::new(),
            writer,
        })
    }

    pub fn writer(&self) -> &Writer<'w> {
        self.writer
    }

    pub fn is_dry_run(&self) -> bool {
        self.staging.is_none()
    }

    pub fn renew_outdated(&mut self) {
        self.ledger.renew_outdated();
    }

    /// The zone that the library's rides so far suggest, unless it has one already.
    pub fn settle_home_zone(&mut self) -> Result<Zone> {
        home_zone::settle(self.writer, &[])?;
        Ok(self.home_zone())
    }

    fn home_zone(&self) -> Zone {
        self.writer.library().config().timezone.unwrap_or_default()
    }

    pub fn known_sources(&self) -> HashSet<Hash> {
        self.ledger.known_sources()
    }

    /// The files that failed in earlier imports, and that this one has not come across.
    pub fn failures_not_met(&self) -> Vec<Member> {
        self.waiting.untried()
    }

    pub fn into_report(self) -> Report {
        Report {
            updated: self.updated.difference(&self.added).count(),
            brought_back: self.added.iter().filter(|entry| **entry < self.earlier_entries).count(),
            ..self.report
        }
    }

    pub fn commit(&mut self, batch: Vec<(&Member, Prepared)>) -> Result<()> {
        home_zone::settle(self.writer, &batch)?;
        for (member, prepared) in batch {
            match prepared {
                Prepared::Skipped => self.report.skipped += 1,
                Prepared::Known(source) => self.meet_again(member, source),
                Prepared::Read(converted) => {
                    let catalog = member.other_catalog();
                    let other = catalog.and_then(|it| it.entry_of(converted.source, &member.name));
                    match catalog.zip(other) {
                        Some((catalog, other)) => {
                            self.take_carried(member, catalog, other, converted)
                        }
                        None => self.take(member, converted),
                    }
                }
                Prepared::Keepsake { folder, copy, hash } => {
                    self.keep_as_it_is(member, folder, copy, hash)
                }
                Prepared::Catalog => {
                    if let Some(catalog) = member.other_catalog() {
                        self.take_rest_of_catalog(catalog);
                    }
                }
                Prepared::Failed { source, cause, copy } => self.fail(member, source, cause, copy),
            }
        }
        self.write_batch()
    }

    /// Writes the catalog, and then the waiting list, which holds rows until the catalog does.
    pub fn save(&mut self) -> Result<()> {
        self.writer.checkpoint(self.ledger.entries())?;
        self.waiting.save()
    }

    /// The files go first, because the index and the catalog can be made again from them.
    fn write_batch(&mut self) -> Result<()> {
        let arrived = std::mem::take(&mut self.arrived);
        let Some(staging) = self.staging else {
            self.placement.discard();
            return Ok(());
        };
        self.placement.apply(staging, self.writer)?;
        self.writer.admit(arrived)?;
        // Rewriting a large catalog for every batch would be quadratic, so it waits until it has
        // grown by a quarter. After a kill, the next import claims the files that it lacks.
        let saved = self.writer.library().catalog().len();
        if self.ledger.entries().len() > saved + (saved / 4).max(FEWEST_TO_SAVE) {
            self.save()?;
        }
        Ok(())
    }

    fn meet_again(&mut self, member: &Member, source: Hash) {
        let entries = self.ledger.entries_from(source).to_vec();
        for entry in &entries {
            self.count_as_held(*entry, entries.len() == 1 && member.has_file());
        }
        self.give_rows(member, source, &entries);
    }

    /// Counts a ride that the library had, or had removed. A second copy of a file counts again,
    /// but not the row of a file, nor a multisport file, which Strava exports once for each leg.
    fn count_as_held(&mut self, index: usize, counts_each_time: bool) {
        if !self.counted.insert(index) && !counts_each_time {
            return;
        }
        let entry = &self.ledger.entries()[index];
        if self.ledger.is_removed(index) {
            self.report.removed_earlier += 1;
        } else if entry.mended && self.ledger.gpx_of(index).is_none() {
            self.writer.monitor().warn(&format!(
                "ride {} has lost its file, and is not brought back because you had trimmed, \
                 split or joined it: its earlier file is in {}/",
                entry.id,
                layout::REPLACED
            ));
        } else {
            self.report.already_there += 1;
        }
    }

    /// Gives a source's rides their rows, with any that were waiting for it to be converted.
    fn give_rows(&mut self, member: &Member, source: Hash, entries: &[usize]) {
        for row in self.waiting.release(source).iter().chain(&member.rows) {
            self.give_row(member, entries, row);
        }
    }

    fn give_row(&mut self, member: &Member, entries: &[usize], row: &PendingRow) {
        self.updated.extend(self.ledger.attach(entries, row, member.has_file()));
    }

    fn fail(&mut self, member: &Member, source: Hash, cause: String, copy: Option<Staged>) {
        // It was read before, perhaps with other flags, and was only wanted again for mending.
        if self.ledger.entries_from(source).iter().any(|entry| self.ledger.gpx_of(*entry).is_some())
        {
            self.writer
                .monitor()
                .warn(&format!("{}: {cause}; its ride is left as it is", member.label));
            return self.meet_again(member, source);
        }
        if let Some(copy) = copy
            && !self.waiting.has(source)
        {
            let kept = self.placement.keep(layout::ORIGINALS, copy, member.file_name(), source);
            self.waiting.add(source, kept.path);
        }
        self.report.failed.push(Failure {
            file: member.label.clone(),
            kept: self.waiting.note_failure(source, &cause, &member.rows),
            failed_before: self.waiting.failed_before(source),
            cause,
        });
    }
}
