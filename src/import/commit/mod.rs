//! The serial stage of an import: deciding what each prepared member means, a batch at a time.

mod home_zone;
#[cfg(test)]
mod tests;

use super::failures::WaitingList;
use super::ledger::{Incoming, Ledger};
use super::member::{Member, Role};
use super::placement::Placement;
use super::prepare::{Converted, Prepared, StagedRide};
use super::report::{Failure, Report};
use super::staging::Staged;
use crate::library::catalog::Entry;
use crate::library::{Record, RideFile, Writer, layout, naming};
use crate::model::sport::Sport;
use crate::sys::hash::Hash;
use anyhow::Result;
use std::collections::HashSet;
use std::path::Path;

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
    /// The entries that the report has counted, and those of them that it counted as added.
    counted: HashSet<usize>,
    added: HashSet<usize>,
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
            counted: HashSet::new(),
            added: HashSet::new(),
            writer,
        })
    }

    pub fn writer(&self) -> &Writer<'w> {
        self.writer
    }

    pub fn is_dry_run(&self) -> bool {
        self.staging.is_none()
    }

    pub fn known_sources(&self) -> HashSet<Hash> {
        self.ledger.known_sources()
    }

    /// The files that failed in earlier imports, and that this one has not come across.
    pub fn failures_not_met(&self) -> Vec<Member> {
        self.waiting.untried()
    }

    pub fn into_report(self) -> Report {
        self.report
    }

    pub fn commit(&mut self, batch: Vec<(&Member, Prepared)>) -> Result<()> {
        if !self.is_dry_run() {
            home_zone::settle(self.writer, &batch)?;
        }
        for (member, prepared) in batch {
            match prepared {
                Prepared::Skipped => self.report.skipped += 1,
                Prepared::Known(source) => self.meet_again(member, source),
                Prepared::Read(converted) => self.take(member, converted)?,
                Prepared::Failed { source, cause, copy } => {
                    self.fail(member, source, cause, copy)?
                }
            }
        }
        self.write_batch()
    }

    /// Writes the catalog, and then the waiting list, which holds rows until the catalog does.
    pub fn save(&mut self) -> Result<()> {
        self.writer.checkpoint(self.ledger.entries())?;
        self.waiting.save()
    }

    /// Files go first, then the catalog, then the index. Each can be made again from those before.
    fn write_batch(&mut self) -> Result<()> {
        let arrived = std::mem::take(&mut self.arrived);
        let Some(staging) = self.staging else {
            self.placement.discard();
            return Ok(());
        };
        self.writer.forget(&self.placement.superseded);
        self.placement.apply(staging)?;
        // Rewriting a large catalog for every batch would be quadratic, so it waits until it has
        // grown by a quarter. After a kill, the next import claims the files that it lacks.
        if self.ledger.entries().len() * 4 > self.writer.library().catalog().len() * 5 {
            self.save()?;
        }
        self.writer.admit(arrived)
    }

    fn meet_again(&mut self, member: &Member, source: Hash) {
        let entries = self.ledger.entries_from(source).to_vec();
        for entry in &entries {
            self.count_as_held(*entry, entries.len());
        }
        self.give_rows(member, source, &entries);
    }

    fn take(&mut self, member: &Member, converted: Converted) -> Result<()> {
        let Converted { source, original, damage, undecodable, rides } = converted;
        let ride_count = rides.len();
        let (mut entries, mut installed, mut has_routes) = (Vec::new(), Vec::new(), false);
        for (part, ride) in rides.into_iter().enumerate() {
            let incoming = Incoming {
                source,
                part,
                summary: &ride.file.summary,
                row: member.rows.first().filter(|_| ride_count == 1).map(|row| &row.fields),
                is_placeholder: !member.has_file(),
            };
            let owner = self.ledger.owner(&incoming);
            // A course stays a ride if the library or an export already has it as one.
            let is_course = ride.is_course && owner.is_none() && member.rows.is_empty();
            if is_course || member.role == Role::Route {
                self.keep_route(member, ride)?;
                has_routes = true;
                continue;
            }
            let entry = owner.unwrap_or_else(|| self.ledger.add_entry(&incoming));
            if self.ledger.wants(entry, &incoming) {
                self.install(member, entry, ride);
                installed.push(entry);
            } else {
                self.count_as_held(entry, ride_count);
            }
            self.ledger.note_source(entry, source);
            entries.push(entry);
        }
        if !installed.is_empty() {
            self.report.note_faults(&member.label, damage, undecodable);
        }
        if let Some((format, copy)) = original
            && (has_routes || !installed.is_empty())
        {
            let kept = self.placement.keep(layout::ORIGINALS, copy, member.file_name())?;
            for entry in installed {
                self.ledger.note_original(entry, &kept.path);
                *self.report.converted.entry(format).or_default() += 1;
            }
        }
        self.give_rows(member, source, &entries);
        Ok(())
    }

    /// Makes a staged ride the entry's GPX.
    fn install(&mut self, member: &Member, entry: usize, ride: StagedRide) {
        let StagedRide { gpx, mut file, device, .. } = ride;
        let in_place = self.ledger.path_holding(entry, file.summary.hash).map(str::to_owned);
        let is_new_file = in_place.is_none();
        let path = match (in_place, self.ledger.gpx_of(entry)) {
            (Some(path), _) => path,
            (None, Some(held)) => self.placement.supersede(gpx, &held.path),
            (None, None) => {
                let name = self.file_name(member, &self.ledger.entries()[entry], &file);
                self.placement.add_gpx(gpx, &name)
            }
        };
        let installed = self.ledger.install(entry, path.clone(), &file.summary);
        installed.device = device;
        installed.placeholder = !member.has_file();

        self.report.added += 1;
        self.report.without_positions += usize::from(file.summary.figures.points == 0);
        self.counted.insert(entry);
        self.added.insert(entry);
        if is_new_file {
            file.found.path = path.into();
            self.arrived.push(file);
        }
    }

    /// The ride's local start and its name, as they will be once it has the member's row.
    fn file_name(&self, member: &Member, entry: &Entry, file: &RideFile) -> String {
        let mut entry = Entry { placeholder: false, ..entry.clone() };
        if let Some(row) = member.rows.first()
            && entry.row(row.fields.provider).is_none()
        {
            entry.set_row(row.fields.clone());
        }
        let library = self.writer.library();
        let home_zone = library.config().timezone.unwrap_or_default();
        let ride = Record::new(file, Some(&entry), home_zone, library.store());
        let stem = ride.start().is_none().then(|| naming::split_extension(member.file_name()).0);
        let name = naming::name_part([ride.name(), stem, ride.sport().map(Sport::as_str)]);
        format!("{}_{name}.gpx", naming::date_part(ride.local_start()))
    }

    /// Counts a ride that the library had, or had removed. Its file holds `ride_count` rides.
    fn count_as_held(&mut self, entry: usize, ride_count: usize) {
        let is_first_time = self.counted.insert(entry);
        // Strava exports a multisport file once for each of its legs.
        if ride_count > 1 && !is_first_time {
            return;
        }
        if self.ledger.is_removed(entry) {
            self.report.removed_earlier += 1;
        } else {
            self.report.already_there += 1;
        }
    }

    /// Gives a source's rides their rows, with any that were waiting for it to be converted.
    fn give_rows(&mut self, member: &Member, source: Hash, entries: &[usize]) {
        for row in self.waiting.release(source).iter().chain(&member.rows) {
            if let Some(changed) = self.ledger.attach(entries, row)
                && !self.added.contains(&changed)
            {
                self.report.updated += 1;
            }
        }
    }

    fn keep_route(&mut self, member: &Member, route: StagedRide) -> Result<()> {
        let stem = naming::split_extension(member.file_name()).0;
        let name = naming::name_part([route.file.summary.name.as_deref(), Some(stem)]) + ".gpx";
        let kept = self.placement.keep(layout::ROUTES, route.gpx, &name)?;
        self.report.routes += usize::from(kept.is_new);
        Ok(())
    }

    fn fail(
        &mut self,
        member: &Member,
        source: Hash,
        cause: String,
        copy: Option<Staged>,
    ) -> Result<()> {
        if let Some(copy) = copy
            && !self.waiting.has(source)
        {
            let kept = self.placement.keep(layout::ORIGINALS, copy, member.file_name())?;
            self.waiting.add(source, kept.path);
        }
        self.report.failed.push(Failure {
            file: member.label.clone(),
            kept: self.waiting.note_failure(source, &cause, &member.rows),
            failed_before: self.waiting.failed_before(source),
            cause,
        });
        Ok(())
    }
}
