use crate::cli::{Cli, Context, Status, output};
use crate::sys::disk;
use anyhow::{Context as _, Result};
use clap::CommandFactory;
use clap_complete::Shell;
use std::io::Write;
use std::path::PathBuf;

/// Print a shell's completion script, or write the man pages
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides completions bash > ~/.local/share/bash-completion/completions/rides
  rides completions --man ~/.local/share/man/man1")]
pub struct Args {
    /// The shell
    #[arg(required_unless_present = "man")]
    shell: Option<Shell>,

    /// Write a man page for each command into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "shell")]
    man: Option<PathBuf>,
}

pub fn run(args: Args, _: &Context) -> Result<Status> {
    if let Some(folder) = args.man {
        disk::create_folder(&folder)?;
        clap_mangen::generate_to(Cli::command(), &folder)
            .with_context(|| format!("cannot write to {}", folder.display()))?;
    }
    if let Some(shell) = args.shell {
        // The generator panics if its output is closed, so it is given memory.
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "rides", &mut script);
        output::with_stdout(|out| Ok(out.write_all(&script)?))?;
    }
    Ok(Status::Yes)
}
