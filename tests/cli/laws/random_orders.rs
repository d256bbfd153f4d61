//! Random worlds, imported in shuffled orders and batches, merged, and undone.

use super::rider::{Rider, assert_same_rides, metres_of};
use super::world::{Account, ROW_ERROR, World, sources};
use crate::sequences::run_sequences;
use fastrand::Rng;
use serde_json::Value;

/// Imports each batch in turn. Returns the rides at the start, and after each.
fn import_all(world: &World, rider: &Rider, batches: &[Vec<&Account>]) -> Vec<Vec<Value>> {
    let mut history = vec![rider.rides()];
    for batch in batches {
        rider.import(&sources(batch));
        let rides = rider.rides();
        world.assert_ids_are_kept(history.last().unwrap(), &rides);
        history.push(rides);
    }
    history
}

/// Each outing that any source tells of is one ride, of its true length.
#[track_caller]
fn assert_true_to(world: &World, rides: &[Value]) {
    let mut told = Vec::from_iter(world.accounts.iter().map(|account| account.outing));
    told.dedup();
    let found = Vec::from_iter(rides.iter().map(|ride| world.outing_of(ride)));
    assert_eq!(found, told, "the outing of each ride");
    for (ride, outing) in rides.iter().zip(told) {
        let truth = world.outings[outing].metres();
        assert!((metres_of(ride) - truth).abs() <= truth * ROW_ERROR + 1.0, "{truth} m: {ride}");
    }
}

#[test]
fn the_same_sources_give_the_same_rides_in_any_order_and_after_a_merge() {
    run_sequences(3, &[], |seed, _| {
        let mut random = Rng::with_seed(seed);
        let world = World::draw(&mut random);
        let at_once = Rider::called(format!("seed {seed}, all at once\n{}", world.description));
        at_once.import(&sources(&Vec::from_iter(&world.accounts)));
        let expected = at_once.rides();
        assert_true_to(&world, &expected);

        let shuffled = Rider::called("shuffled");
        let history = import_all(&world, &shuffled, &world.batches(&mut random));
        assert_same_rides(history.last().unwrap(), &expected);

        // Some batches go to both libraries.
        let (ours, theirs) = (Rider::called("ours"), Rider::called("theirs"));
        let batches = world.batches(&mut random);
        let (half, shared) = (batches.len() / 2, random.usize(..2));
        let before = import_all(&world, &ours, &batches[..half + shared]).pop().unwrap();
        import_all(&world, &theirs, &batches[half..]);
        ours.merge(&theirs);
        let merged = ours.rides();
        world.assert_ids_are_kept(&before, &merged);
        assert_same_rides(&merged, &expected);
    });
}

#[test]
fn undone_imports_leave_the_rides_as_they_were_and_can_be_imported_again() {
    run_sequences(2, &[], |seed, _| {
        let mut random = Rng::with_seed(seed);
        let world = World::draw(&mut random);
        let rider = Rider::called(format!("seed {seed}\n{}", world.description));
        let batches = world.batches(&mut random);
        let history = import_all(&world, &rider, &batches);
        for before in history.iter().rev().skip(1).take(random.usize(1..=batches.len())) {
            rider.change("undo");
            assert_eq!(&rider.rides(), before, "undo did not return to the rides before");
        }
        rider.change("import rides/trash/undone");
        assert_same_rides(&rider.rides(), history.last().unwrap());
    });
}
