use crate::cli::output::{self, shown_path};
use crate::cli::{Context, Status};
use crate::model::wording::counted;
use crate::sys::disk;
use crate::upkeep;
use anyhow::Result;
use std::path::PathBuf;

/// Make a folder a library, with the default views
///
/// GPX files already in the folder stay where they are and become its rides.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides init ~/cycling")]
pub struct Args {
    /// The folder [default: the library that other commands would use]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let root = args.folder.map_or_else(|| context.root(), |folder| disk::resolve(&folder))?;
    let mut writer = upkeep::create(&root, &context.console)?;
    upkeep::views::add_defaults(&mut writer)?;
    writer.label("add the default views");
    let library = writer.commit()?;
    let rides = counted(library.rides()?.len(), "ride");
    output::print_lines([format!("{} is a library of {rides}", shown_path(&root).display())])?;
    Ok(Status::Yes)
}
