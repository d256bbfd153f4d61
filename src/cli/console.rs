//! Standard error: progress, notes, warnings and errors.

use super::output::shown_path;
use crate::sys::escape::terminal_safe;
use crate::sys::monitor::Monitor;
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A shorter job is over before a bar could be read.
const LEAST_STEPS_FOR_A_BAR: usize = 8;

#[derive(Default)]
pub struct Console {
    bar: Mutex<Option<ProgressBar>>,
    has_left_out: AtomicBool,
}

impl Console {
    /// Whether the command's answer lacks a ride that could not be read.
    pub fn has_left_out(&self) -> bool {
        self.has_left_out.load(Ordering::Relaxed)
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn say(&self, label: &str, style: Style, message: &str) {
        let style = style.bold();
        let line = format!("{style}{label}{style:#}{}\n", terminal_safe(message));
        // With standard error closed there is nobody left to tell.
        let write = || drop(anstream::stderr().write_all(line.as_bytes()));
        match self.bar().as_ref() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

impl Monitor for Console {
    fn begin(&self, task: &str, steps: usize) {
        if steps >= LEAST_STEPS_FOR_A_BAR && io::stderr().is_terminal() {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {eta}");
            let bar = ProgressBar::new(steps as u64)
                .with_message(task.to_owned())
                .with_finish(ProgressFinish::AndClear);
            *self.bar() = style.ok().map(|style| bar.with_style(style));
        }
    }

    fn step(&self) {
        self.bar().iter().for_each(|bar| bar.inc(1));
    }

    fn end(&self) {
        self.bar().take();
    }

    fn note(&self, message: &str) {
        self.say("", Style::new(), message);
    }

    fn hint(&self, message: &str) {
        if io::stderr().is_terminal() {
            self.note(message);
        }
    }

    fn error(&self, message: &str) {
        self.say("error: ", AnsiColor::Red.on_default(), message);
    }

    fn left_out(&self) {
        self.has_left_out.store(true, Ordering::Relaxed);
    }

    fn shown(&self, path: &Path) -> PathBuf {
        shown_path(path)
    }

    fn warn(&self, message: &str) {
        self.say("warning: ", AnsiColor::Yellow.on_default(), message);
    }
}

/// One line: what failed, then each cause.
pub fn print_error(error: &anyhow::Error) {
    Console::default().error(&format!("{error:#}"));
}
