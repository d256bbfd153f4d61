//! Committing the files of another library.

use super::Committer;
use crate::import::ledger::Incoming;
use crate::import::member::Member;
use crate::import::other_catalog::OtherCatalog;
use crate::import::prepare::Converted;
use crate::import::staging::Staged;
use crate::library::catalog::Entry;
use crate::library::layout;
use crate::sys::hash::Hash;

impl Committer<'_, '_> {
    /// Copies an original or a route, and remembers where it went.
    pub(super) fn keep_as_it_is(
        &mut self,
        member: &Member,
        folder: &'static str,
        copy: Staged,
        hash: Hash,
    ) {
        let kept = self.placement.keep(folder, copy, member.file_name(), hash);
        self.report.routes += usize::from(kept.is_new && folder == layout::ROUTES);
        if let Some(catalog) = member.other_catalog() {
            let path = catalog.path_of(&member.name).to_owned();
            self.carried.insert((catalog.label.clone(), path), kept.path);
        }
    }

    /// Takes one of its rides, whose entry there is `other`.
    pub(super) fn take_carried(
        &mut self,
        member: &Member,
        catalog: &OtherCatalog,
        other: &Entry,
        converted: Converted,
    ) {
        let Converted { source, original, damage, undecodable, rides } = converted;
        for ride in rides {
            let incoming = Incoming {
                is_placeholder: other.placeholder,
                ..Self::incoming(member, source, 0, &ride)
            };
            let entry = match self.ledger.counterpart(other, source) {
                Some(entry) => entry,
                None => self.ledger.add_counterpart(other, &incoming),
            };
            let need = self.ledger.wants(entry, &incoming);
            if !self.ledger.is_removed(entry) && self.ledger.merge(entry, other) {
                self.updated.insert(entry);
            }
            let carried_original = self.carried_original(catalog, other);
            if let Some(need) = need {
                self.report.note_faults(&member.label, damage.clone(), undecodable);
                self.install(member, entry, need, ride);
                self.ledger.take_lineage(entry, other, carried_original);
            } else {
                self.count_as_held(entry, true);
            }
        }
        // A damaged GPX is written anew, and the file itself is still the rider's.
        if let Some((_, copy)) = original
            && !self.ledger.holds_gpx(source)
        {
            self.placement.keep(layout::REPLACED, copy, member.file_name(), source);
        }
    }

    /// Takes the entries that none of its files has brought.
    pub(super) fn take_rest_of_catalog(&mut self, catalog: &OtherCatalog) {
        for other in &catalog.entries {
            self.ledger.carry_without_file(other, self.carried_original(catalog, other));
        }
    }

    fn carried_original(&self, catalog: &OtherCatalog, other: &Entry) -> Option<String> {
        self.carried.get(&(catalog.label.clone(), other.original.clone()?)).cloned()
    }
}
