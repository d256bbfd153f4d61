//! What a script relies on: many files, `--not` and `--or`, pipelines, and the manual's recipes.

#[cfg(unix)]
mod completions;
mod files;
mod pipelines;
mod points;
#[cfg(unix)]
mod recipes;

use crate::support::{Home, Ran};
use std::io::Write;
use std::process::Stdio;

/// Runs a command line with `input` on its standard input.
fn piped(home: &Home, line: &str, input: &str) -> Ran {
    let mut command = home.command(line.split_whitespace());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap().into()
}

/// Runs a script in the home folder, with `rides` on its path.
#[cfg(unix)]
fn in_shell(home: &Home, shell: &str, script: &str) -> Ran {
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_rides")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    home.program(shell).args(["-c", script]).env("PATH", path).output().unwrap().into()
}
