//! Timing commands, and the table of results.

use std::io::{Seek, read_to_string};
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

pub struct Run {
    pub seconds: f64,
    pub peak_bytes: u64,
    pub matched: bool,
    pub stdout: String,
}

pub fn once(command: &mut Command) -> Run {
    // A file, since a second pipe could fill while the first is being read.
    let mut errors = tempfile::tempfile().unwrap();
    command.stdout(Stdio::piped()).stderr(errors.try_clone().unwrap());
    let started = Instant::now();
    let mut child = command.spawn().unwrap();
    let stdout = read_to_string(child.stdout.take().unwrap()).unwrap();
    let ended = child.wait4().unwrap();
    let seconds = started.elapsed().as_secs_f64();
    errors.rewind().unwrap();
    let stderr = read_to_string(errors).unwrap();
    assert!(
        matches!(ended.status.code(), Some(0 | 1)) && !stderr.contains("Traceback"),
        "{command:?}: {stderr}"
    );
    Run { seconds, peak_bytes: ended.rusage.maxrss, matched: ended.status.success(), stdout }
}

/// The median of several runs, with the greatest memory of any.
pub fn median(times: usize, run: impl FnMut() -> Run) -> Run {
    let mut runs: Vec<Run> = std::iter::repeat_with(run).take(times).collect();
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let peak_bytes = runs.iter().map(|run| run.peak_bytes).max().unwrap();
    Run { peak_bytes, ..runs.swap_remove(times / 2) }
}

/// The medians of two quick commands, run in turn so that the machine's moods fall on both alike.
pub fn in_turn(
    times: usize,
    mut ours: impl FnMut() -> Run,
    mut theirs: impl FnMut() -> Run,
) -> [Run; 2] {
    let runs: (Vec<Run>, Vec<Run>) = (0..times).map(|_| (ours(), theirs())).unzip();
    <[_; 2]>::from(runs).map(|mut runs| median(times, || runs.pop().unwrap()))
}

pub enum Goal {
    Faster(f64),
    AtMost(f64),
    None,
}

pub fn heading(group: &str) {
    println!("\n### {group}\n");
    println!("| work | rides | against | its time | result | goal |\n|---|--:|---|--:|--:|--:|");
}

/// The row of a peer that is not installed.
pub fn absent(work: &str, peer: &str) {
    println!("| {work} | | {peer} | | not installed, or no such files | |");
}

pub fn compare(work: &str, ours: f64, peer: &str, theirs: f64, goal: Goal) {
    let (result, goal, reached) = match goal {
        Goal::Faster(times) => (
            format!("{}× faster", figure(theirs / ours)),
            format!("{times}×"),
            theirs / ours >= times,
        ),
        Goal::None => (format!("{}× the time", figure(ours / theirs)), String::new(), true),
        Goal::AtMost(times) => (
            format!("{}× the time", figure(ours / theirs)),
            format!("≤ {times}×"),
            ours / theirs <= times,
        ),
    };
    println!(
        "| {work} | {} | {peer} | {} | {result} | {goal}{} |",
        duration(ours),
        duration(theirs),
        missed(reached)
    );
}

pub fn limit(what: &str, amount: f64, most: f64, unit: &str) {
    println!(
        "| {what} | | | | {} {unit} | ≤ {most} {unit}{} |",
        figure(amount),
        missed(amount <= most)
    );
}

fn missed(reached: bool) -> &'static str {
    if reached { "" } else { " **missed**" }
}

fn duration(seconds: f64) -> String {
    if seconds < 1.0 {
        format!("{} ms", figure(seconds * 1000.0))
    } else {
        format!("{} s", figure(seconds))
    }
}

fn figure(value: f64) -> String {
    format!("{value:.*}", if value < 1.0 { 2 } else { usize::from(value < 100.0) })
}
