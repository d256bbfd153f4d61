//! What the tests of random sequences share: their seeds, their tally and the story of a failure.
//!
//! `RIDES_TEST_SEQUENCES` sets how many are run, `RIDES_TEST_SEED` the first seed, and
//! `RIDES_TEST_BINARY` another build to run them on.

use crate::support::{Home, Ran};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// How many more sequences may be run, to reach an event that chance has left out so far.
const MOST_EXTRA_SEQUENCES: u64 = 20;

/// How often each kind of event has happened.
#[derive(Debug, Default)]
pub struct Tally(BTreeMap<String, usize>);

impl Tally {
    pub fn count(&mut self, event: impl Into<String>) {
        *self.0.entry(event.into()).or_default() += 1;
    }
}

/// Runs a sequence for each seed, and fails unless each of the `required` events has happened.
pub fn run_sequences(by_default: u64, required: &[&str], mut run: impl FnMut(u64, &mut Tally)) {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = setting("RIDES_TEST_SEED", 0);
    let end = first + setting("RIDES_TEST_SEQUENCES", by_default);
    let lacking = |tally: &Tally| required.iter().find(|event| !tally.0.contains_key(**event));
    let mut tally = Tally::default();
    for seed in first..end + MOST_EXTRA_SEQUENCES {
        if seed >= end && lacking(&tally).is_none() {
            break;
        }
        run(seed, &mut tally);
    }
    println!("{tally:#?}");
    assert_eq!(lacking(&tally), None, "this never happened");
}

/// What has been done to one library, which is printed if a check fails.
pub struct Story(RefCell<Vec<String>>);

impl Story {
    pub fn called(title: String) -> Self {
        Self(vec![format!("--- {title}")].into())
    }

    pub fn tell(&self, event: String) {
        self.0.borrow_mut().push(event);
    }

    pub fn run(&self, home: &Home, args: &[&str]) -> Ran {
        let output = home.command(args).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        self.tell(format!("rides {}: {} {}", args.join(" "), output.status, said.trim_end()));
        let ran = Ran::from(output);
        assert!(ran.code <= 2, "it crashed");
        ran
    }
}

impl Drop for Story {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0.borrow().join("\n"));
        }
    }
}
