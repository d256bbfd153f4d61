//! The serial stage of an import: deciding what each prepared member means, a batch at a time.

use super::ledger::Ledger;
use super::member::{Member, Role, Storage};
use super::placement::Placement;
use super::prepare::{Converted, Part, Prepared};
use super::report::{Failure, Fault, Report};
use super::staging::Staged;
use crate::library::jsonl::Version;
use crate::library::{self, Record, RideFile, Unconverted, Writer, layout, naming};
use crate::model::sport::Sport;
use crate::sys::hash::Hash;
use anyhow::Result;
use std::collections::HashSet;
use std::path::Path;

pub struct Committer<'a, 'w> {
    pub writer: &'a mut Writer<'w>,
    pub ledger: Ledger,
    pub unconverted: Vec<Unconverted>,
    saved_unconverted: Vec<Unconverted>,
    /// The sources met in this import.
    pub met: HashSet<Hash>,
    pub report: Report,
    /// The activity ids in the exports being imported.
    listed: HashSet<String>,
    placement: Placement,
    arrived: Vec<RideFile>,
    counted: HashSet<usize>,
    added: HashSet<usize>,
    /// Where files are staged. `None` for a dry run.
    staging: Option<&'a Path>,
}

impl<'a, 'w> Committer<'a, 'w> {
    pub fn new(
        writer: &'a mut Writer<'w>,
        members: &[Member],
        staging: Option<&'a Path>,
    ) -> Result<Self> {
        let library = writer.library();
        let unconverted = Unconverted::load(library.root())?;
        Ok(Self {
            ledger: Ledger::new(library),
            saved_unconverted: unconverted.clone(),
            unconverted,
            met: HashSet::new(),
            report: Report::default(),
            listed: members
                .iter()
                .flat_map(|member| &member.rows)
                .filter_map(|row| row.fields.id.clone())
                .collect(),
            placement: Placement::new(library.root()),
            arrived: Vec::new(),
            counted: HashSet::new(),
            added: HashSet::new(),
            writer,
            staging,
        })
    }

    pub fn is_dry_run(&self) -> bool {
        self.staging.is_none()
    }

    pub fn commit(&mut self, batch: Vec<(&Member, Prepared)>) -> Result<()> {
        self.settle_home_zone(&batch)?;
        for (member, prepared) in batch {
            match prepared {
                Prepared::Skipped => self.report.skipped += 1,
                Prepared::Failed { source, cause, copy } => {
                    self.fail(member, source, cause, copy)?
                }
                Prepared::Read(converted) if member.role == Role::Route => {
                    self.keep_routes(member, converted)?
                }
                Prepared::Read(converted) => self.take(member, converted)?,
                Prepared::Known(source) => {
                    let entries = self.ledger.entries_from(source);
                    entries.iter().for_each(|entry| self.count_as_held(*entry, entries.len()));
                    self.finish(member, source, &entries);
                }
            }
        }
        let arrived = std::mem::take(&mut self.arrived);
        let Some(staging) = self.staging else {
            self.placement.discard();
            return Ok(());
        };
        // Files, then the catalog, then the index: each step can be made again from those before.
        self.writer.forget(&self.placement.superseded);
        self.placement.apply(staging)?;
        // Rewriting a large catalog for every batch would be quadratic. Files that it does not
        // have yet are claimed by the next import.
        if self.ledger.entries.len() * 4 > self.writer.library().catalog().len() * 5 {
            self.save()?;
        }
        self.writer.admit(arrived)
    }

    /// Writes the catalog, and then the list of failures, which holds rows until the catalog does.
    pub fn save(&mut self) -> Result<()> {
        self.writer.checkpoint(&self.ledger.entries)?;
        if self.unconverted != self.saved_unconverted {
            Unconverted::save(self.writer.library().root(), &self.unconverted)?;
            self.saved_unconverted.clone_from(&self.unconverted);
        }
        Ok(())
    }

    /// File names hold local times, so the home zone is fixed before the first is chosen.
    fn settle_home_zone(&mut self, batch: &[(&Member, Prepared)]) -> Result<()> {
        if self.writer.library().config().timezone.is_some() {
            return Ok(());
        }
        let incoming = batch.iter().filter_map(|(_, prepared)| {
            if let Prepared::Read(read) = prepared { Some(&read.parts) } else { None }
        });
        let files =
            self.writer.library().files().iter().chain(incoming.flatten().map(|part| &part.file));
        match library::guess_home_zone(files.map(|file| &file.summary))
            .filter(|_| !self.is_dry_run())
        {
            Some(zone) => self.writer.change_settings(|settings| {
                let mut name = toml_edit::Value::from(zone.name());
                name.decor_mut().set_suffix(" # for rides with no real position");
                settings["timezone"] = name.into();
                Ok(())
            }),
            None => Ok(()),
        }
    }

    fn take(
        &mut self,
        member: &Member,
        Converted { source, original, damage, parts }: Converted,
    ) -> Result<()> {
        let is_placeholder = matches!(member.stored, Storage::Nowhere(_));
        let (part_count, mut entries, mut installed) = (parts.len(), Vec::new(), Vec::new());
        for (number, part) in parts.into_iter().enumerate() {
            let summary = &part.file.summary;
            let owner = self.ledger.owner(
                source,
                number,
                summary,
                member.rows.first().filter(|_| part_count == 1),
            );
            let entry =
                owner.unwrap_or_else(|| self.ledger.new_entry(source, number, summary.hash));
            let held = &self.ledger.entries[entry];
            let is_wanted = match self.ledger.file_of(entry) {
                Some((_, file)) => {
                    held.placeholder
                        && !is_placeholder
                        && [held.hash, summary.hash].contains(&file.hash)
                }
                None => {
                    held.removed.is_none()
                        && (owner.is_none() || held.placeholder || !is_placeholder)
                }
            };
            if is_wanted {
                self.report.without_positions += usize::from(summary.figures.points == 0);
                self.install(member, entry, part);
                self.ledger.entries[entry].placeholder = is_placeholder;
                installed.push(entry);
            } else {
                self.count_as_held(entry, part_count);
            }
            self.ledger.note_source(entry, source);
            entries.push(entry);
        }
        if !installed.is_empty() {
            self.report.added += installed.len();
            self.report
                .damaged
                .extend(damage.map(|cause| Fault { file: member.label.clone(), cause }));
            if let Some((format, copy)) = original {
                *self.report.converted.entry(format).or_default() += installed.len();
                let (path, _) = self.placement.keep(layout::ORIGINALS, copy, member.file_name())?;
                installed
                    .iter()
                    .for_each(|entry| self.ledger.entries[*entry].original = Some(path.clone()));
            }
        }
        self.counted.extend(&installed);
        self.added.extend(installed);
        self.finish(member, source, &entries);
        Ok(())
    }

    fn install(&mut self, member: &Member, index: usize, Part { gpx, mut file, device }: Part) {
        let path = match (self.ledger.file_of(index), self.ledger.unclaimed.get(&file.summary.hash))
        {
            (Some((path, held)), _) if held.hash == file.summary.hash => Some(path.clone()),
            (None, Some(path)) => Some(path.clone()),
            _ => None,
        };
        let is_in_place = path.is_some();
        let path = path.unwrap_or_else(|| match self.ledger.file_of(index) {
            Some((path, _)) => {
                self.placement.supersede(gpx, path);
                path.clone()
            }
            None => self.placement.add_gpx(gpx, &self.file_name(member, index, &file)),
        });
        self.ledger.note_file(index, path.clone(), &file.summary);
        let entry = &mut self.ledger.entries[index];
        (entry.hash, entry.edited_hash, entry.start) =
            (file.summary.hash, None, file.summary.figures.start);
        (entry.path, entry.device) = (path.clone(), device);
        if !is_in_place {
            file.found.path = path.into();
            self.arrived.push(file);
        }
    }

    fn file_name(&self, member: &Member, index: usize, file: &RideFile) -> String {
        let mut entry = self.ledger.entries[index].clone();
        entry.strava = entry.strava.or(member.rows.first().map(|row| row.fields.clone()));
        let ride = Record::new(
            file,
            Some(&entry),
            self.writer.library().config().timezone.unwrap_or_default(),
            self.writer.library().store(),
        );
        let stem = ride.start().is_none().then(|| naming::split_extension(member.file_name()).0);
        format!(
            "{}_{}.gpx",
            naming::date_part(ride.local_start()),
            naming::name_part([ride.name(), stem, ride.sport().map(Sport::as_str)])
        )
    }

    fn count_as_held(&mut self, entry: usize, parts: usize) {
        // Strava exports a multisport file once for each of its legs.
        if self.counted.insert(entry) || parts == 1 {
            let is_removed = self.ledger.is_removed(entry);
            *if is_removed {
                &mut self.report.removed_earlier
            } else {
                &mut self.report.already_there
            } += 1;
        }
    }

    /// Gives a source's rides their rows, with any that were waiting for it to be converted.
    fn finish(&mut self, member: &Member, source: Hash, entries: &[usize]) {
        self.met.insert(source);
        let waiting = self
            .unconverted
            .extract_if(.., |file| file.source == source)
            .flat_map(|file| file.rows);
        for row in waiting.collect::<Vec<_>>().iter().chain(&member.rows) {
            match self.ledger.attach(entries, row, &self.listed) {
                Some((entry, true)) if !self.added.contains(&entry) => self.report.updated += 1,
                _ => {}
            }
        }
    }

    fn keep_routes(&mut self, member: &Member, converted: Converted) -> Result<()> {
        for Part { gpx, file, .. } in converted.parts {
            let stem = naming::split_extension(member.file_name()).0;
            let name = naming::name_part([file.summary.name.as_deref(), Some(stem)]) + ".gpx";
            self.report.routes += usize::from(self.placement.keep(layout::ROUTES, gpx, &name)?.1);
        }
        Ok(())
    }

    fn fail(
        &mut self,
        member: &Member,
        source: Hash,
        cause: String,
        copy: Option<Staged>,
    ) -> Result<()> {
        let is_new = !self.unconverted.iter().any(|file| file.source == source);
        if let Some(copy) = copy.filter(|_| is_new) {
            let (path, _) = self.placement.keep(layout::ORIGINALS, copy, member.file_name())?;
            self.unconverted.push(Unconverted {
                format: Version::CURRENT,
                source,
                path,
                cause: String::new(),
                rows: Vec::new(),
            });
        }
        let met_already = !self.met.insert(source);
        let kept = self.unconverted.iter_mut().find(|file| file.source == source).map(|file| {
            file.cause.clone_from(&cause);
            file.rows.retain(|held| member.rows.iter().all(|row| row.fields.id != held.fields.id));
            file.rows.extend(member.rows.iter().cloned());
            file.path.clone()
        });
        let twin_is_new = met_already
            && self.report.failed.iter().any(|other| other.kept == kept && !other.failed_before);
        self.report.failed.push(Failure {
            file: member.label.clone(),
            cause,
            kept,
            failed_before: !is_new && !twin_is_new,
        });
        Ok(())
    }
}
