mod scripts;
mod values;

use crate::cli::{Cli, Context, Status, output};
use crate::sys::disk;
use anyhow::{Context as _, Result};
use clap::CommandFactory;
use clap_complete::Shell;
use std::path::PathBuf;

/// Print a shell's completion script, or write the man pages
///
/// In bash, zsh and fish, the script also offers your library's tags, gear, sports, places and views.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides completions bash > ~/.local/share/bash-completion/completions/rides
  rides completions --man ~/.local/share/man/man1")]
pub struct Args {
    /// The shell
    #[arg(required_unless_present_any = ["man", "values"])]
    shell: Option<Shell>,

    /// Write a man page for each command into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "shell")]
    man: Option<PathBuf>,

    /// For the scripts: print what the last of these words can become, or exit 1 to leave it to them
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true, conflicts_with_all = ["shell", "man"])]
    values: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    if !args.values.is_empty() {
        let Some(values) = values::complete(&args.values, context)? else { return Ok(Status::No) };
        output::print_lines(values)?;
    }
    if let Some(folder) = args.man {
        disk::create_folder(&folder)?;
        clap_mangen::generate_to(Cli::command(), &folder)
            .with_context(|| format!("cannot write to {}", folder.display()))?;
    }
    if let Some(shell) = args.shell {
        output::print(&scripts::script(shell)?)?;
    }
    Ok(Status::Yes)
}
