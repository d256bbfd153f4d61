//! Random mends among random imports, checked against the stretches that should count.

use super::rider::{Rider, metres_of, start_of};
use super::stretches::{Mend, TrueRide};
use super::world::{Account, Kind, ROW_ERROR, World, sources};
use crate::sequences::{Tally, run_sequences};
use fastrand::Rng;
use serde_json::Value;

const REQUIRED: [&str; 6] = [
    "trim with a twin",
    "split with a twin",
    "join with a twin",
    "remove of a part",
    "remove of a whole outing",
    "import after a mend",
];

#[test]
fn no_stretch_counts_twice_and_none_that_was_cut_comes_back() {
    run_sequences(3, &REQUIRED, |seed, tally| {
        let mut random = Rng::with_seed(seed);
        let world = World::draw(&mut random);
        let mut model = Model::new(&world, format!("seed {seed}\n{}", world.description));
        for batch in world.batches(&mut random) {
            model.import(&batch, tally);
            for _ in 0..random.usize(1..4) {
                if let Some(mend) = Mend::draw(&model.truth, &mut random) {
                    model.mend(&mend, tally);
                }
            }
        }

        let everything = Vec::from_iter(&world.accounts);
        let mut imported_first = Model::new(&world, "the same mends after every import".into());
        imported_first.import(&everything, &mut Tally::default());
        model.mends.iter().for_each(|mend| imported_first.mend(mend, &mut Tally::default()));
        assert_eq!(model.rider.texts("name"), imported_first.rider.texts("name"));

        let unmended = Rider::called("merging the mended library into one with no mends");
        unmended.import(&sources(&everything));
        unmended.merge(&model.rider);
        model.assert_true(&unmended.rides());
    });
}

struct Model<'a> {
    world: &'a World,
    rider: Rider,
    imported: Vec<&'a Account>,
    /// The rides of the outings whose computers have been imported, in order.
    truth: Vec<TrueRide>,
    mends: Vec<Mend>,
    /// The rides as the library last listed them.
    listed: Vec<Value>,
}

impl<'a> Model<'a> {
    fn new(world: &'a World, title: String) -> Self {
        let rider = Rider::called(title);
        Self { world, rider, imported: vec![], truth: vec![], mends: vec![], listed: vec![] }
    }

    fn import(&mut self, batch: &[&'a Account], tally: &mut Tally) {
        self.rider.import(&sources(batch));
        self.imported.extend(batch);
        for &&Account { outing, kind, .. } in batch {
            if kind == Kind::Computer {
                self.truth.push(TrueRide { stretches: vec![(outing, self.world.outings[outing])] });
            }
            if self.mends.iter().any(|mend| outings_of(mend).any(|mended| mended == outing)) {
                tally.count("import after a mend");
            }
        }
        self.truth.sort_by_key(TrueRide::start);
        let before = std::mem::replace(&mut self.listed, self.rider.rides());
        self.assert_true(&self.listed);
        self.world.assert_ids_are_kept(&before, &self.listed);
    }

    /// A mend that is refused fails the test, since each is drawn to suit its ride.
    fn mend(&mut self, mend: &Mend, tally: &mut Tally) {
        let id_of = |ride: &TrueRide| {
            let listed = self.listed.iter().find(|listed| start_of(listed) == ride.start());
            listed.unwrap()["id"].as_str().unwrap()
        };
        let ids = Vec::from_iter(mend.taken.iter().map(id_of)).join(" ");
        self.rider.change(&format!("{} {ids}{}", mend.verb, mend.flags));
        mend.apply_to(&mut self.truth);
        self.mends.push(mend.clone());
        self.listed = self.rider.rides();
        self.assert_true(&self.listed);

        let (outing, stretch) = mend.taken[0].stretches[0];
        let has_twin = outings_of(mend).any(|outing| self.has(outing, Kind::Watch));
        let detail = match mend.verb {
            "remove" if stretch.minutes < self.world.outings[outing].minutes => "of a part",
            "remove" => "of a whole outing",
            _ if has_twin => "with a twin",
            _ => "with no twin",
        };
        tally.count(format!("{} {detail}", mend.verb));
    }

    fn has(&self, outing: usize, kind: Kind) -> bool {
        self.imported.iter().any(|account| (account.outing, account.kind) == (outing, kind))
    }

    /// Until its computer comes, nothing need tie an outing's other accounts together, so those
    /// are not judged.
    #[track_caller]
    fn assert_true(&self, listed: &[Value]) {
        let judged =
            listed.iter().filter(|ride| self.has(self.world.outing_of(ride), Kind::Computer));
        let found = Vec::from_iter(judged.map(|ride| (start_of(ride), metres_of(ride))));
        let expected = Vec::from_iter(self.truth.iter().map(|ride| (ride.start(), ride.metres())));
        let agree = |(found, expected): (&(i64, f64), &(i64, f64))| {
            found.0 == expected.0 && (found.1 - expected.1).abs() <= expected.1 * ROW_ERROR + 1.0
        };
        assert!(
            found.len() == expected.len() && found.iter().zip(&expected).all(agree),
            "the rides' starts and metres\n   found: {found:?}\nexpected: {expected:?}"
        );
    }
}

fn outings_of(mend: &Mend) -> impl Iterator<Item = usize> {
    mend.taken.iter().flat_map(|ride| &ride.stretches).map(|(outing, _)| *outing)
}
