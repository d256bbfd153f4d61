use crate::cli::output::{self, shown_path};
use crate::cli::reader_flags::ReaderFlags;
use crate::cli::{Context, Status};
use crate::import;
use crate::model::wording::counted;
use crate::sys::platform;
use crate::upkeep::doctor::{self, Finding};
use anyhow::Result;
use serde_json::json;

/// Check the library for faults
///
/// Reads every file. Exits 0 if the library is sound, and 1 if there are faults.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides doctor --fix")]
pub struct Args {
    /// Mend what is safe to mend: restore missing rides from their originals, convert waiting
    /// files, accept edited ones, and refresh the views
    #[arg(long)]
    fix: bool,

    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let (root, console, reader) =
        (context.root()?, &context.console, ReaderFlags::default().reader()?);
    let library = if args.fix {
        import::repair(&root, &reader, console)?
    } else {
        doctor::open_verified(&root, console)?
    };
    let findings = doctor::examine(&library, console)?;
    let has_gpsbabel = reader.gpsbabel.is_installed();
    if args.json {
        let describe = |finding: &Finding| json!({ "kind": finding.kind, "path": shown_path(&finding.path).to_string_lossy(), "detail": finding.detail });
        output::print_json(
            &json!({ "gpsbabel": has_gpsbabel, "faults": findings.iter().map(describe).collect::<Vec<_>>() }),
        )?;
    } else {
        let describe = |finding: &Finding| {
            format!(
                "{}: {}: {}",
                json!(finding.kind).as_str().unwrap_or_default(),
                shown_path(&finding.path).display(),
                finding.detail
            )
        };
        let mut lines: Vec<String> = findings.iter().map(describe).collect();
        lines.push(match has_gpsbabel {
            true => "gpsbabel is installed".to_owned(),
            false => format!(
                "gpsbabel is not installed; only logger dumps need it: {}",
                platform::INSTALL_GPSBABEL
            ),
        });
        lines.push(format!(
            "{} checked, {} found",
            counted(library.files().len(), "file"),
            counted(findings.len(), "fault")
        ));
        output::print_lines(lines)?;
    }
    Ok(findings.is_empty().into())
}
