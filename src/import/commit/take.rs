//! Committing the rides of one source.

use super::Committer;
use crate::format::CONVERTER_VERSION;
use crate::import::ledger::{Incoming, Need};
use crate::import::member::{Member, Role};
use crate::import::prepare::{Converted, StagedRide};
use crate::import::staging::Staged;
use crate::library::catalog::Entry;
use crate::library::{Record, layout, naming};
use crate::model::sport::Sport;
use crate::sys::hash::Hash;

/// What became of one of a source's rides.
enum Fate {
    Route,
    /// It is another recording of a removed ride.
    LeftOut,
    /// Its GPX is now this entry's.
    Installed(usize, Need),
    /// This entry has it already, or has been removed.
    Held(usize),
}

impl Committer<'_, '_> {
    pub(super) fn take(&mut self, member: &Member, converted: Converted) {
        let Converted { source, original, damage, undecodable, rides } = converted;
        let (is_alone, format) = (rides.len() == 1, original.as_ref().map(|(format, _)| *format));
        let (mut entries, mut installed, mut has_routes) = (Vec::new(), Vec::new(), false);
        // The entries that this source is to be the original of.
        let mut heirs = Vec::new();
        for (part, ride) in rides.into_iter().enumerate() {
            let row_by_start = ride.row.clone().filter(|_| member.rows.is_empty());
            let gpx = ride.file.summary.hash;
            let entry = match self.settle(member, source, part, ride, is_alone) {
                Fate::Route => {
                    has_routes = true;
                    continue;
                }
                Fate::LeftOut => continue,
                Fate::Held(entry) => entry,
                Fate::Installed(entry, need) => {
                    if let (Some(format), Need::Missing) = (format, need) {
                        *self.report.converted.entry(format).or_default() += 1;
                    }
                    installed.push(entry);
                    entry
                }
            };
            let is_new_source = !self.ledger.entries()[entry].sources.contains(&source);
            let made_its_gpx = installed.last() == Some(&entry);
            if (made_its_gpx && is_new_source) || self.ledger.lacks_original(entry, source, gpx) {
                heirs.push(entry);
            }
            self.ledger.note_source(entry, source);
            if let Some(row) = row_by_start {
                self.give_row(member, &[entry], &row);
            }
            entries.push(entry);
        }
        if installed.iter().any(|entry| self.added.contains(entry)) {
            self.report.note_faults(&member.label, damage, undecodable);
        }
        if let Some((_, copy)) = original
            && (has_routes || !heirs.is_empty())
        {
            self.keep_original(member, source, copy, &heirs);
        }
        self.give_rows(member, source, &entries);
        for entry in installed {
            self.ledger.link_to_other_providers(entry);
        }
    }

    pub(super) fn incoming<'r>(
        member: &Member,
        source: Hash,
        part: usize,
        ride: &'r StagedRide,
    ) -> Incoming<'r> {
        Incoming {
            source,
            part,
            summary: &ride.file.summary,
            device: ride.device,
            row: ride.row.as_ref().map(|row| &row.fields),
            is_placeholder: !member.has_file(),
        }
    }

    fn settle(
        &mut self,
        member: &Member,
        source: Hash,
        part: usize,
        ride: StagedRide,
        is_alone: bool,
    ) -> Fate {
        let incoming = Self::incoming(member, source, part, &ride);
        let owner = self.ledger.owner(&incoming);
        // A course stays a ride if the library or an export already has it as one.
        let is_course = ride.is_course && owner.is_none() && member.rows.is_empty();
        if is_course || member.role == Role::Route {
            self.keep_route(member, ride);
            return Fate::Route;
        }
        let owner = owner.or_else(|| self.ledger.owner_by_outing(&incoming));
        if owner.is_none()
            && let Some(removed) = self.ledger.removed_twin(&incoming)
        {
            self.leave_out(member, removed);
            return Fate::LeftOut;
        }
        let entry = owner.unwrap_or_else(|| self.ledger.add_entry(&incoming));
        if let Some(need) = self.ledger.wants(entry, &incoming) {
            self.install(member, entry, need, ride);
            return Fate::Installed(entry, need);
        }
        self.ledger.complete(entry, &incoming, ride.is_converted);
        self.count_as_held(entry, is_alone && member.has_file());
        Fate::Held(entry)
    }

    /// The source is not noted in the catalog, so it can come in if the ride is ever restored.
    fn leave_out(&mut self, member: &Member, removed: usize) {
        self.report.removed_earlier += 1;
        let (label, id) = (&member.label, &self.ledger.entries()[removed].id);
        self.writer.monitor().note(&format!(
            "{label} is another recording of ride {id}, which you removed: \
             to bring it in, restore that ride and import again"
        ));
    }

    /// Makes a staged ride the entry's GPX.
    pub(super) fn install(&mut self, member: &Member, entry: usize, need: Need, ride: StagedRide) {
        let name = self.file_name(member, &self.ledger.entries()[entry], &ride);
        let StagedRide { gpx, mut file, device, is_course, is_converted, .. } = ride;
        let in_place = self.ledger.path_holding(entry, file.summary.hash).map(str::to_owned);
        let is_new_file = in_place.is_none();
        let path = match (in_place, self.ledger.file_in_the_way(entry)) {
            (Some(path), _) => path,
            (None, Some((path, old))) => self.placement.supersede(gpx, path, old),
            (None, None) => self.placement.add_gpx(gpx, &name),
        };
        let installed = self.ledger.install(entry, path.clone(), &file.summary);
        installed.device = device;
        installed.placeholder = !member.has_file();
        installed.converter = if is_converted { CONVERTER_VERSION } else { 0 };
        installed.course = is_course;
        installed.sub_sport = None;

        self.counted.insert(entry);
        match need {
            Need::Missing => {
                self.report.added += usize::from(self.added.insert(entry));
                self.report.without_positions += usize::from(file.summary.figures.points == 0);
            }
            Need::Damaged => {
                self.report.restored += 1;
                let monitor = self.writer.monitor();
                let path = monitor.shown(&self.writer.library().root().join(&path));
                let (path, trash) = (path.display(), layout::TRASH);
                monitor.note(&format!(
                    "{path} was damaged and is restored; the damaged copy goes to {trash}/"
                ));
            }
            Need::Outdated => self.report.renewed += usize::from(is_new_file),
        }
        if is_new_file {
            file.found.path = path.into();
            if need == Need::Missing {
                self.arrived.retain(|earlier| earlier.found.path != file.found.path);
            }
            self.arrived.push(file);
        }
    }

    /// The ride's local start and its name, as they will be once it has its row.
    fn file_name(&self, member: &Member, entry: &Entry, ride: &StagedRide) -> String {
        let mut entry = Entry { placeholder: false, ..entry.clone() };
        if let Some(row) = ride.row.as_ref().or(member.rows.first())
            && entry.row(row.fields.provider).is_none()
        {
            entry.set_row(row.fields.clone());
        }
        let library = self.writer.library();
        let ride = Record::new(&ride.file, Some(&entry), self.home_zone(), library.store());
        let stem = ride.start().is_none().then(|| naming::split_extension(member.file_name()).0);
        let name = naming::name_part([ride.name(), stem, ride.sport().map(Sport::as_str)]);
        format!("{}_{name}.gpx", naming::date_part(ride.local_start()))
    }

    fn keep_original(&mut self, member: &Member, source: Hash, copy: Staged, heirs: &[usize]) {
        let lost = heirs.iter().find(|entry| self.ledger.has_lost_its_original(**entry));
        let lost = lost.and_then(|entry| self.ledger.entries()[*entry].original.as_deref());
        // A lost original gets its old name back, unless it now comes gzipped or gunzipped.
        let same_kind = |name: &&str| {
            naming::split_extension(name).1 == naming::split_extension(member.file_name()).1
        };
        let old_name = lost.and_then(|path| path.rsplit('/').next()).filter(same_kind);
        let name = old_name.unwrap_or(member.file_name());
        let kept = self.placement.keep(layout::ORIGINALS, copy, name, source);
        self.report.restored += usize::from(lost.is_some());
        for entry in heirs {
            self.ledger.note_original(*entry, &kept.path);
        }
    }

    fn keep_route(&mut self, member: &Member, route: StagedRide) {
        let (stem, summary) = (naming::split_extension(member.file_name()).0, &route.file.summary);
        let name = naming::name_part([summary.name.as_deref(), Some(stem)]) + ".gpx";
        let kept = self.placement.keep(layout::ROUTES, route.gpx, &name, summary.hash);
        self.report.routes += usize::from(kept.is_new);
    }
}
