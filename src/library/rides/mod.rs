//! From facts to rides. Nothing here is stored, and nothing depends on the order of the facts.
//!
//! 1. `pairing` finds each file's entry. A file, an entry, or the two together are an [`Account`].
//! 2. `same/` groups the accounts that tell of one outing.
//! 3. `counting` chooses those in each group that count, and what the others add to them.
//! 4. A [`Record`] then gives each field and figure of a ride.

mod counting;
mod doubts;
mod earned;
mod known;
pub mod lookup;
mod loose;
mod notes;
pub mod pairing;
mod pedalled;
mod record;
pub mod rules;
mod same;
mod span;
mod whole;

use super::catalog::{Entry, Footprint, TwinChoice};
use super::{Library, RideFile};
use anyhow::Result;
use counting::Standing;
pub use doubts::{Doubt, LONG_WAIT_S};
pub use earned::{Feat, agree};
use foldhash::HashMap;
pub use loose::LooseRide;
pub use record::Record;
use record::Twin;
pub use span::{Span, Spans};
use std::sync::LazyLock;

/// Stands in for the file of an entry that has none.
static NO_FILE: LazyLock<RideFile> = LazyLock::new(RideFile::default);

/// One telling of an outing: a recording that is among the rides, missing or removed, or an
/// export's row that came with no file.
struct Account<'a> {
    /// With only its own facts.
    record: Record<'a>,
    has_file: bool,
}

impl<'a> Account<'a> {
    fn says(&self, fact: impl Fn(&Entry) -> bool) -> bool {
        self.record.entry.is_some_and(fact)
    }

    fn is_chosen_as(&self, choice: TwinChoice) -> bool {
        self.says(|entry| entry.twin_choice() == Some(choice))
    }

    fn is_removed(&self) -> bool {
        !self.has_file && self.says(|entry| entry.removed.is_some())
    }

    /// True for an export's row with no recording behind it.
    fn is_a_row(&self) -> bool {
        self.record.is_manual()
    }

    /// What stands for its recording when it is compared, if its file does not.
    fn footprints(&self) -> &'a [Footprint] {
        match self.record.entry {
            Some(entry) if !entry.cut_from.is_empty() => &entry.cut_from,
            Some(entry) if !self.has_file => {
                entry.footprint.as_deref().map_or(&[], std::slice::from_ref)
            }
            _ => &[],
        }
    }
}

/// What has been worked out. It holds indices, so that the library can hold it.
pub struct Rides {
    /// The file and the entry of each account. Those with files come first.
    accounts: Vec<(Option<usize>, Option<usize>)>,
    /// The accounts with files, oldest first and the undated last.
    in_order: Vec<usize>,
    /// By file, for those with no entry yet.
    new_ids: HashMap<usize, String>,
    /// By account, for those that share an outing.
    standings: HashMap<usize, Standing>,
    /// Each has two accounts or more.
    outings: Vec<Vec<usize>>,
    overlaps: Vec<same::Overlap>,
}

impl Library {
    /// The rides, oldest first and the undated last. A ride recorded twice appears once.
    pub fn rides(&self) -> Result<Vec<Record<'_>>> {
        let mut records = self.recordings()?;
        records.retain(|record| record.counted_as.is_none());
        Ok(records)
    }

    /// [`Self::rides`], with every recording of a ride that was recorded more than once.
    pub fn recordings(&self) -> Result<Vec<Record<'_>>> {
        let (rides, blank) = (self.worked_out()?, self.blank_record());
        Ok(rides.in_order.iter().map(|account| rides.record(*account, self, &blank)).collect())
    }

    /// The entries of each outing that has several accounts, by their places in the catalog.
    pub fn outings(&self) -> Result<Vec<Vec<usize>>> {
        let rides = self.worked_out()?;
        let entries = |outing: &Vec<usize>| {
            outing.iter().filter_map(|account| rides.accounts[*account].1).collect()
        };
        Ok(rides.outings.iter().map(entries).collect())
    }

    fn worked_out(&self) -> Result<&Rides> {
        if let Some(rides) = self.rides.get() {
            return Ok(rides);
        }
        let rides = Rides::of(self)?;
        Ok(self.rides.get_or_init(|| rides))
    }

    fn blank_record(&self) -> Record<'_> {
        Record::new(&NO_FILE, None, self.home_zone(), &self.store)
    }
}

impl Rides {
    fn of(library: &Library) -> Result<Self> {
        let (pairings, files) = (library.pairings(), library.file_of_each_entry());
        let with_files = pairings.iter().map(|pairing| (Some(pairing.file), pairing.entry));
        let without = (0..files.len())
            .filter(|entry| files[*entry].is_none() && library.catalog[*entry].failure.is_none());
        let mut rides = Self {
            accounts: with_files.chain(without.map(|entry| (None, Some(entry)))).collect(),
            in_order: Vec::new(),
            new_ids: library.ids_to_mint().into_iter().collect(),
            standings: HashMap::default(),
            outings: Vec::new(),
            overlaps: Vec::new(),
        };
        let blank = library.blank_record();
        let account = |index: usize| Account {
            record: rides.alone(index, library, &blank),
            has_file: index < pairings.len(),
        };
        let accounts: Vec<Account> = (0..rides.accounts.len()).map(account).collect();
        let mut standings = HashMap::default();
        let outings = same::outings(&accounts, &library.store)?;
        for outing in &outings {
            standings.extend(counting::standings(outing, &accounts)?);
        }
        let mut in_order: Vec<usize> = (0..pairings.len()).collect();
        let mut starts: Vec<_> = in_order.iter().map(|at| accounts[*at].record.start()).collect();
        let is_counted = |at: &usize| !matches!(standings.get(at), Some(Standing::Twin { .. }));
        let mut counted: Vec<usize> = in_order.iter().copied().filter(is_counted).collect();
        counted.sort_by_key(|account| accounts[*account].record.figures().start);
        let overlaps = same::overlaps(&accounts, &counted, &library.store)?;
        drop(accounts);
        rides.standings = standings;
        rides.outings = outings.into_iter().map(|outing| outing.accounts).collect();
        for account in rides.standings.keys().filter(|account| **account < pairings.len()) {
            starts[*account] = rides.record(*account, library, &blank).start();
        }
        in_order.sort_by_key(|account| {
            let path = &library.files[pairings[*account].file].found.path;
            (starts[*account].map_or(i64::MAX, |start| start.millis()), path)
        });
        Ok(Self { in_order, overlaps, ..rides })
    }

    fn alone<'a>(&'a self, account: usize, library: &'a Library, blank: &Record<'a>) -> Record<'a> {
        let (file, entry) = self.accounts[account];
        let entry = entry.map(|entry| &library.catalog[entry]);
        let new_id = || file.and_then(|file| self.new_ids.get(&file));
        let id = entry.map(|entry| &entry.id).or_else(new_id).map_or("", String::as_str);
        let file = file.map_or(blank.file, |file| &library.files[file]);
        Record { id: id.into(), file, entry, ..blank.clone() }
    }

    fn record<'a>(
        &'a self,
        account: usize,
        library: &'a Library,
        blank: &Record<'a>,
    ) -> Record<'a> {
        let mut record = self.alone(account, library, blank);
        for overlap in self.overlaps.iter().filter(|overlap| overlap.repeated_in == account) {
            record.overlaps.push((overlap.span, self.alone(overlap.counted_in, library, blank).id));
        }
        match self.standings.get(&account) {
            None => {}
            Some(Standing::Twin { of }) => {
                record.counted_as = Some(self.alone(*of, library, blank).id)
            }
            Some(Standing::Counts { twins, own_rows_are_whole }) => {
                record.own_rows_are_whole = *own_rows_are_whole;
                for (twin, adds) in twins {
                    let Record { entry, file, .. } = self.alone(*twin, library, blank);
                    record.twins.push(Twin { entry, file, adds: *adds });
                }
            }
        }
        record
    }
}
