//! Random sequences of commands, hand edits, kills and undos, checked against a model.

mod steps;
mod world;

use crate::sequences::{Tally, run_sequences};
use std::collections::{BTreeMap, BTreeSet};
use steps::{Command, Effect};
use world::{State, World};

const STEPS: usize = 25;

#[test]
fn no_ride_is_lost_and_undo_returns_to_the_state_before() {
    run_sequences(3, &["undo checked", "trim", "split", "join"], |seed, tally| {
        let mut model = Model::new(seed, tally);
        (0..STEPS).for_each(|_| model.step());
        model.finish();
    });
}

/// What an undo must return to.
struct Snapshot {
    /// `None` after something that an undo does not take back, such as a killed import.
    state: Option<State>,
    /// Whether a hand has since changed a file, so that the undo may refuse.
    is_disturbed: bool,
}

struct Model<'a> {
    world: World,
    random: fastrand::Rng,
    now: State,
    /// One for each change in the log, but for the first import.
    snapshots: Vec<Snapshot>,
    /// The bytes of every GPX that was ever a ride, less those that a hand wrote over.
    ever_held: BTreeSet<Vec<u8>>,
    /// The rides that have left, as they last were.
    departed: BTreeMap<String, world::Ride>,
    /// Those of them that were removed, and not joined to another.
    removed: BTreeSet<String>,
    tally: &'a mut Tally,
}

impl<'a> Model<'a> {
    fn new(seed: u64, tally: &'a mut Tally) -> Self {
        let world = World::new(seed);
        Self {
            now: world.state(),
            world,
            random: fastrand::Rng::with_seed(seed),
            snapshots: Vec::new(),
            ever_held: BTreeSet::new(),
            departed: BTreeMap::new(),
            removed: BTreeSet::new(),
            tally,
        }
    }

    fn step(&mut self) {
        self.ever_held.extend(self.now.rides.values().map(|ride| ride.bytes.clone()));
        let before = self.now.clone();
        match self.random.usize(..10) {
            0 if !self.removed.is_empty() && self.random.bool() => self.restore_by_hand(),
            0 | 1 => self.by_hand(),
            2 | 3 if !self.snapshots.is_empty() => self.undo(),
            _ => {
                let command =
                    steps::command(&mut self.random, &self.now, &self.removed, &self.world);
                self.run(&command);
            }
        }
        self.departed.extend(before.rides);
        // The rides of an undone import or split are no longer the library's to restore.
        let catalog = self.world.catalog();
        self.departed
            .retain(|id, _| !self.now.rides.contains_key(id) && catalog.contains(id.as_str()));
        self.removed.retain(|id| self.departed.contains_key(id));
        let kept = self.world.all_bytes();
        assert!(self.ever_held.is_subset(&kept), "a ride's bytes have vanished");
    }

    /// Runs a command line, and kills one in four. Returns its status, if it lived to give one.
    fn launch(&mut self, line: &str) -> Option<i32> {
        let status = match self.random.usize(..4) {
            0 => self.world.run_and_kill(line, &mut self.random),
            _ => Some(self.world.run(line).code),
        };
        if status.is_none() {
            self.tally.count("killed");
            assert!(self.world.run("find -q").code < 2);
            if self.world.run("scan").expect(0).stderr.contains("taken back") {
                self.tally.count("killed and taken back");
            }
        }
        status
    }

    fn run(&mut self, Command { line, effect }: &Command) {
        let (before, logged) = (self.now.clone(), self.snapshots.len());
        let status = self.launch(line);
        let is_half_an_import = status.is_none() && *effect == Effect::Import;
        if is_half_an_import {
            self.world.run(line).expect(0);
        }
        self.now = self.world.state();
        let changes = self.world.log_length() - 1 - logged;
        if is_half_an_import {
            self.snapshots
                .resize_with(logged + changes, || Snapshot { state: None, is_disturbed: true });
            self.forget_snapshots();
        } else if changes == 0 {
            assert_eq!(self.now, before, "a change was not logged");
            assert!(status != Some(2) || effect.may_be_refused(), "the command failed");
            return;
        } else {
            assert!(
                changes == 1 && status.is_none_or(|status| status == 0),
                "{changes} {status:?}"
            );
            self.snapshots.push(Snapshot { state: Some(before.clone()), is_disturbed: false });
        }
        self.tally.count(line.split(' ').next().unwrap());
        if let Effect::Remove(id) = effect {
            self.removed.insert(id.clone());
        }
        effect.check(&before, &self.now, &self.departed);
    }

    fn undo(&mut self) {
        let before = self.now.clone();
        let status = self.launch("undo");
        self.now = self.world.state();
        if self.world.log_length() > self.snapshots.len() {
            assert_eq!(self.now, before, "an undo that did not happen changed something");
            if status.is_some() {
                assert!(status == Some(2) && self.snapshots.pop().unwrap().is_disturbed);
                self.tally.count("undo refused");
                self.world.run("undo --skip").expect(0);
                self.forget_snapshots();
            }
        } else if let Some(expected) = self.snapshots.pop().unwrap().state {
            assert_eq!(self.now, expected, "undo did not return to the state before");
            self.tally.count("undo checked");
        }
    }

    fn forget_snapshots(&mut self) {
        self.snapshots.fill_with(|| Snapshot { state: None, is_disturbed: true });
    }

    fn by_hand(&mut self) {
        let Some(id) = steps::single_ride(&mut self.random, &self.now) else { return };
        let (mut expected, tag) = (self.now.clone(), self.random.u32(..));
        let (renames, edits) =
            self.random.choice([(true, false), (false, true), (true, true)]).unwrap();
        let mut path = self.world.path_of(&id);
        if renames {
            path = self.world.rename(&path, tag);
        }
        if edits {
            let old = self.now.rides[&id].bytes.clone();
            let new = self.world.append(&path, tag);
            self.ever_held.remove(&old);
            self.snapshots.iter_mut().for_each(|snapshot| snapshot.is_disturbed = true);
            let states = self.snapshots.iter_mut().filter_map(|snapshot| snapshot.state.as_mut());
            for ride in states.chain([&mut expected]).filter_map(|state| state.rides.get_mut(&id)) {
                if ride.bytes == old {
                    ride.bytes.clone_from(&new);
                }
            }
        }
        if self.random.usize(..4) == 0 {
            self.world.delete_the_index();
        }
        self.tally.count("by hand");
        self.now = self.world.state();
        assert_eq!(self.now, expected, "a ride lost its identity to a hand edit");
    }

    /// Moves a ride out of the trash under a new name, and perhaps edits it.
    fn restore_by_hand(&mut self) {
        let id = self.random.choice(&self.removed).unwrap().clone();
        if id == world::TWIN {
            return;
        }
        let (mut ride, tag) = (self.departed[&id].clone(), self.random.u32(..));
        let path = self.world.rename(&self.world.path_in_trash(&id), tag);
        if self.random.bool() {
            self.ever_held.remove(&ride.bytes);
            ride.bytes = self.world.append(&path, tag);
        }
        let mut expected = self.now.clone();
        expected.rides.insert(id, ride);
        self.forget_snapshots();
        self.tally.count("restored by hand");
        self.now = self.world.state();
        assert_eq!(self.now, expected, "a ride lost its identity in the trash");
    }

    /// The views catch up, and the doctor then finds nothing wrong.
    fn finish(&mut self) {
        self.world.run("view").expect(0);
        self.world.run("doctor").expect(0);
        assert_eq!(self.world.entries_in("views/year"), self.now.rides.len());
    }
}
