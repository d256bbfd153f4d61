//! What `rides` is measured against. Each runs as a process, as `rides` does.

use crate::timing::Run;
use rayon::prelude::*;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    // A scan leaves its catalog and index beside the rides.
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension == "gpx" || extension == "fit")
    });
    files.sort();
    files
}

/// A parallel scanner on the `gpx` crate. Prints each file's point count, in order.
pub fn scan_with_the_gpx_crate(folder: &Path) {
    let points = |path: &PathBuf| {
        let tracks = gpx::read(BufReader::new(File::open(path).unwrap())).unwrap().tracks;
        format!(
            "{}\n",
            tracks
                .iter()
                .flat_map(|track| &track.segments)
                .map(|segment| segment.points.len())
                .sum::<usize>()
        )
    };
    print!("{}", files_in(folder).par_iter().map(points).collect::<String>());
}

/// The least that a query can do if it is to notice a changed file. Returns the bytes seen.
pub fn stat_everything(folder: &Path) -> u64 {
    let size = |entry: fs::DirEntry| {
        if entry.file_type().unwrap().is_dir() {
            stat_everything(&entry.path())
        } else {
            entry.metadata().unwrap().len()
        }
    };
    fs::read_dir(folder).unwrap().map(|entry| size(entry.unwrap())).sum()
}

/// One gpsbabel a file, as many at once as `rides` has threads. Returns the seconds that it took,
/// and each file's point count.
pub fn convert_with_gpsbabel(files: &[PathBuf], into: &Path) -> (f64, Vec<usize>) {
    fs::create_dir_all(into).unwrap();
    let output = |file: &PathBuf| into.join(file.file_name().unwrap());
    let started = Instant::now();
    files.par_iter().with_max_len(1).for_each(|file| {
        let mut gpsbabel = Command::new("gpsbabel");
        gpsbabel.args(["-i", "garmin_fit", "-f"]).arg(file);
        gpsbabel.args(["-o", "gpx,garminextensions", "-F"]).arg(output(file));
        gpsbabel.output().expect("gpsbabel is not installed");
    });
    let seconds = started.elapsed().as_secs_f64();
    let points =
        |file| fs::read_to_string(output(file)).map_or(0, |gpx| gpx.matches("<trkpt").count());
    (seconds, files.iter().map(points).collect())
}

/// As many `gzip -dc` at once as `rides` has threads. They write nothing to the disk.
pub fn gunzip(files: &[PathBuf]) -> Run {
    let (started, processes) = (Instant::now(), rayon::current_num_threads());
    (0..processes.min(files.len())).into_par_iter().for_each(|first| {
        let mut gzip = Command::new("gzip");
        gzip.arg("-dc").args(files.iter().skip(first).step_by(processes));
        assert!(gzip.stdout(Stdio::null()).status().unwrap().success());
    });
    let seconds = started.elapsed().as_secs_f64();
    Run { seconds, peak_bytes: 0, matched: true, stdout: String::new() }
}

/// The script that runs a Python package on some files. `None` if the package is not installed in
/// the interpreter that `RIDES_BENCH_PYTHON` names, or else in `python3`.
pub fn python_peer(package: &'static str) -> Option<impl Fn(&[PathBuf]) -> Command> {
    let python = std::env::var_os("RIDES_BENCH_PYTHON").unwrap_or("python3".into());
    let imported = Command::new(&python).args(["-c", &format!("import {package}")]).output();
    imported.is_ok_and(|imported| imported.status.success()).then_some(
        move |files: &[PathBuf]| {
            let mut command = Command::new(&python);
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/library/fast_peers.py");
            command.args([script, package]).args(files);
            command
        },
    )
}

/// The rider's script. The interpreter is named by its real path, to spare it any launcher's time.
pub fn python_script() -> impl Fn(&str, &Path) -> Command {
    let found =
        Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output();
    let python = String::from_utf8(found.expect("python3 is not installed").stdout).unwrap();
    move |question, file| {
        let mut command = Command::new(&python);
        command
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/library/rider_script.py"))
            .arg(file)
            .args(question.split([' ', ',']));
        command
    }
}
