//! A scratch folder, and timing `rides` in it.

use crate::peers;
use crate::timing::{Goal, Run, compare, in_turn, median, once};
use std::cell::Cell;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

pub struct Bench<'a> {
    folder: tempfile::TempDir,
    peak_bytes: &'a Cell<u64>,
}

impl<'a> Bench<'a> {
    pub fn new(peak_bytes: &'a Cell<u64>) -> Self {
        Self { folder: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(), peak_bytes }
    }

    pub fn with_history(rides: usize, scale: f64, peak_bytes: &'a Cell<u64>) -> Self {
        let bench = Self::new(peak_bytes);
        // In a process of its own: a child's peak memory starts from its parent's.
        once(&mut bench.own(&format!("make . {rides} {scale}")));
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        // Cargo's library path would slow the start of every process.
        command.args(line.split(' ')).current_dir(self.folder.path()).env_remove("LD_LIBRARY_PATH");
        command
    }

    pub fn own(&self, line: &str) -> Command {
        self.command(std::env::current_exe().unwrap(), line)
    }

    pub fn rides(&self, library: &str, line: &str) -> Run {
        self.ours(&mut self.command(binary(), &format!("--library {library} {line}")))
    }

    /// Times a command whose memory counts towards the peak.
    pub fn ours(&self, command: &mut Command) -> Run {
        let run = once(command);
        self.peak_bytes.set(self.peak_bytes.get().max(run.peak_bytes));
        run
    }

    pub fn quick(&self, library: &str, line: &str) -> Run {
        median(31, || self.rides(library, line))
    }

    pub fn beside_a_walk(&self, line: &str, folders: &str) -> [Run; 2] {
        in_turn(
            61,
            || self.rides("library", line),
            || once(&mut self.own(&format!("stat {folders}"))),
        )
    }

    /// Times work that starts from nothing, on a disk with no earlier writes left to flush.
    pub fn time_afresh(&self, leftovers: &str, library: &str, line: &str) -> f64 {
        let run = || {
            let _ = fs::remove_dir_all(self.path(leftovers));
            let _ = Command::new("sync").status();
            self.rides(library, line)
        };
        median(3, run).seconds
    }

    pub fn first_scan(&self) -> f64 {
        self.time_afresh("gpx/.rides", "gpx", "scan")
    }

    pub fn first_import(&self, source: &str) -> f64 {
        self.time_afresh("library", "library", &format!("import {source}"))
    }

    /// How fast the disk is in this run: an import waits for it, and gpsbabel syncs nothing.
    pub fn compare_with_the_disk(&self, import_s: f64) {
        let written = peers::stat_everything(&self.path("library/gpx"));
        let peer = format!("only writing and syncing its {:.0} MB", written as f64 / 1e6);
        compare("the same import", import_s, &peer, self.write_and_sync(written), Goal::None);
    }

    fn write_and_sync(&self, bytes: u64) -> f64 {
        let _ = Command::new("sync").status();
        let (started, mut file) =
            (Instant::now(), tempfile::tempfile_in(self.folder.path()).unwrap());
        let block = vec![b'x'; 1 << 16];
        (0..bytes >> 16).for_each(|_| file.write_all(&block).unwrap());
        file.sync_all().unwrap();
        started.elapsed().as_secs_f64()
    }
}

/// The `rides` that is timed. `RIDES_BENCH_BINARY` names another, such as an earlier release.
pub fn binary() -> PathBuf {
    std::env::var_os("RIDES_BENCH_BINARY").map_or(env!("CARGO_BIN_EXE_rides").into(), Into::into)
}
