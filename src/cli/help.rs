//! `--help` with the commands grouped by purpose, and what `rides` alone says.

use super::filter_flags::listed_briefly;
use super::{Cli, Status, output};
use anyhow::Result;
use clap::CommandFactory;
use std::fmt::Write;

const GROUPS: [(&str, &[&str]); 8] = [
    ("Bring rides in", &["import", "add", "convert", "init"]),
    ("Find and sort rides", &["find", "list", "view", "places"]),
    ("Ask about files, by exit code", &["test", "east-of", "near"]),
    ("Look back", &["show", "stats", "map", "passes", "climbs", "best", "tiles"]),
    ("Plan and share", &["plan", "export", "points"]),
    ("Mend rides", &["edit", "trim", "split", "join", "dupes", "remove"]),
    ("Take changes back", &["undo", "log", "restore"]),
    ("Upkeep", &["doctor", "scan", "completions"]),
];

const HOW_TO_START: &str = "\
rides keeps your whole ride history as GPX files on your own disk.

To start, download your archive from Strava's account settings, then:

  rides import export_1234567.zip    make a library in ~/rides
  rides list --date 2019             see a year's rides
  rides stats                        totals and records
  rides map                          every ride on one map

For a folder of GPX files that you already have: rides --library DIR list
`rides --help` lists every command.
";

/// The full definition, which is built only when help or an error is to be shown.
pub fn command() -> clap::Command {
    let mut command = Cli::command();
    command.build();
    let command = listed_briefly(command);
    let styles = command.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (purpose, names) in GROUPS {
        let _ = writeln!(template, "\n{header}{purpose}:{header:#}");
        for subcommand in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let about = subcommand.get_about().map(ToString::to_string).unwrap_or_default();
            let _ =
                writeln!(template, "  {literal}{:<13}{literal:#}{about}", subcommand.get_name());
            let examples = subcommand.get_after_help().map(ToString::to_string).unwrap_or_default();
            if let Some(example) =
                examples.lines().map(str::trim).find(|line| line.starts_with("rides "))
            {
                let _ = writeln!(
                    template,
                    "{:17}{}",
                    "",
                    example.split("  ").next().unwrap_or(example)
                );
            }
        }
    }
    let _ = write!(template, "\n{header}Options:{header:#}\n{{options}}\n\n");
    template.push_str("Exit status: 0 is yes or done, 1 is no or nothing selected, 2 is an error.\n`rides help COMMAND` says more.");
    command.help_template(template)
}

pub fn how_to_start() -> Result<Status> {
    output::print(HOW_TO_START)?;
    Ok(Status::Yes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_a_group_and_has_an_example() {
        command().debug_assert();
        for subcommand in command().get_subcommands().filter(|command| command.get_name() != "help")
        {
            let name = subcommand.get_name();
            assert!(GROUPS.iter().any(|(_, names)| names.contains(&name)), "{name}");
            let examples = subcommand.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(examples.contains(&format!("  rides {name}")), "{name}");
        }
    }
}
