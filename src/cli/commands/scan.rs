use crate::cli::{Context, Status, output};
use crate::model::wording::counted;
use crate::upkeep::scan::scan;
use anyhow::Result;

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
    let library = scan(&context.root()?, args.verify, &context.console)?;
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
