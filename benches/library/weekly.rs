//! One more ride in a long history: the first question after an import, against the same again.

use crate::bench::Bench;
use crate::peers;
use crate::timing::{Goal, compare, heading, in_turn};
use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

const WEEKS: usize = 7;
const QUESTIONS: [&str; 2] = ["show last", "stats"];

pub fn run(rides: usize, peak: &Cell<u64>) {
    heading("One more ride");
    let bench = Bench::with_history(rides + WEEKS * QUESTIONS.len(), 0.5, peak);
    fs::create_dir(bench.path("new")).unwrap();
    let set_aside = |file: PathBuf| {
        let moved = Path::new("new").join(file.file_name().unwrap());
        fs::rename(file, bench.path("").join(&moved)).unwrap();
        moved
    };
    let later = peers::files_in(&bench.path("gpx")).split_off(rides);
    let mut later = Vec::from_iter(later.into_iter().map(set_aside)).into_iter();
    bench.rides("library", "import gpx");
    for line in QUESTIONS {
        bench.rides("library", line);
        let after_an_import = || {
            bench.rides("library", &format!("import {}", later.next().unwrap().display()));
            bench.rides("library", line)
        };
        let [first, warm] = in_turn(WEEKS, after_an_import, || bench.rides("library", line));
        let work = format!("`{line}` after importing one more ride, among {rides}");
        compare(&work, first.seconds, "the same command warm", warm.seconds, Goal::AtMost(4.0));
    }
}
