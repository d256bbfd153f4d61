use crate::cli::output::{self, shown_path};
use crate::cli::{Context, Status};
use crate::library::layout;
use crate::model::wording::counted;
use crate::sys::monitor::Monitor;
use crate::upkeep;
use anyhow::{Result, bail};

/// Update the index and report on the library
///
/// Every query does this for itself, so it is rarely needed. In a plain folder of GPX files it
/// starts an index, which makes later queries quick.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides scan --verify")]
pub struct Args {
    /// Read every file, even those whose size and date have not changed
    #[arg(long)]
    verify: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let console = &context.console;
    let root = context.root()?;
    layout::require_root(&root)?;
    let mut writer = upkeep::create(&root, console)?;
    if args.verify {
        writer.verify()?;
    }
    let library = writer.library();
    for path in &library.scanned().silently_changed {
        console.warn(&format!(
            "{} has changed, though its size and date have not",
            shown_path(&library.root().join(path)).display()
        ));
    }
    if let Some(fault) = &library.scanned().index_fault {
        bail!("{fault}");
    }
    let library = writer.commit_leaving_a_plain_folder_plain()?;
    output::print_lines([format!(
        "{} in {}: {} parsed, {} gone, {} unreadable",
        counted(library.rides()?.len(), "ride"),
        counted(library.files().len(), "file"),
        library.scanned().parsed,
        library.scanned().forgotten,
        library.unreadable().len(),
    )])?;
    Ok(Status::Yes)
}
