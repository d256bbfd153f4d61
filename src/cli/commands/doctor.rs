use crate::cli::output::{self, shown_path};
use crate::cli::reader_flags::ReaderFlags;
use crate::cli::{Context, Status};
use crate::import;
use crate::model::wording::counted;
use crate::sys::monitor::Monitor;
use crate::sys::platform;
use crate::upkeep::doctor::{self, Finding};
use crate::upkeep::doubts::{self, DoubtReport};
use anyhow::Result;
use serde_json::{Value, json};
use std::path::Path;

/// Check the library for faults, and for rides that cannot be right
///
/// Reads every file. Exits 0 if the library is sound, and 1 if there are faults. Doubts
/// about rides do not change that.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides doctor --fix")]
pub struct Args {
    /// Mend what is safe to mend: make missing and damaged rides again from their originals, as
    /// well as those that an older version converted; convert waiting files, accept edited ones,
    /// and refresh the views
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
    let outdated = import::outdated_conversions(&library);
    if outdated > 0 && !args.fix {
        console.note(&format!(
            "an older version converted {}: `rides doctor --fix` converts them again",
            counted(outdated, "ride")
        ));
    }
    let has_gpsbabel = reader.gpsbabel.is_installed();
    let doubts = doubts::examine(&library, console)?;
    if args.json {
        let faults: Vec<Value> = findings.iter().map(fault_json).collect();
        let doubts: Vec<Value> = doubts.iter().map(doubt_json).collect();
        output::print_json(
            &json!({ "gpsbabel": has_gpsbabel, "faults": faults, "doubts": doubts }),
        )?;
    } else {
        let mut lines: Vec<String> = findings
            .iter()
            .map(|fault| line(json!(fault.kind), &fault.path, &fault.detail))
            .collect();
        for doubt in &doubts {
            lines.push(format!("doubt: {}", line(json!(doubt.kind), &doubt.path, &doubt.detail)));
            lines.push(format!("       to mend it: {}", doubt.fix));
        }
        lines.push(match has_gpsbabel {
            true => "gpsbabel is installed".to_owned(),
            false => format!(
                "gpsbabel is not installed; only logger dumps need it: {}",
                platform::INSTALL_GPSBABEL
            ),
        });
        lines.push(format!(
            "{} checked, {} found{}",
            counted(library.files().len(), "file"),
            counted(findings.len(), "fault"),
            if doubts.is_empty() {
                String::new()
            } else {
                format!(", {}", counted(doubts.len(), "doubt"))
            }
        ));
        output::print_lines(lines)?;
    }
    Ok(findings.is_empty().into())
}

fn line(kind: Value, path: &Path, detail: &str) -> String {
    format!("{}: {}: {detail}", kind.as_str().unwrap_or_default(), shown_path(path).display())
}

fn fault_json(Finding { kind, path, detail }: &Finding) -> Value {
    json!({ "kind": kind, "path": shown_path(path).to_string_lossy(), "detail": detail })
}

fn doubt_json(DoubtReport { kind, id, path, detail, fix }: &DoubtReport) -> Value {
    let path = shown_path(path);
    json!({ "kind": kind, "id": id, "path": path.to_string_lossy(), "detail": detail, "fix": fix })
}
