//! The filter flags that every selecting command shares.

use crate::query::{DIRECTION, Direction, KINDS, Kind, Query, RADIUS};
use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, FromArgMatches};

/// Each flag's name and value as they were typed. Flatten it into a command's arguments.
#[derive(Clone, Default)]
pub struct FilterFlags(Vec<(&'static str, String)>);

impl FilterFlags {
    pub fn query(&self) -> Result<Query> {
        let mut query = Query::default();
        for (name, text) in &self.0 {
            query.add(name, text)?;
        }
        Ok(query)
    }
}

impl FromArgMatches for FilterFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for kind in KINDS {
            if kind.value.is_some() {
                let texts = matches.get_many::<String>(kind.name).into_iter().flatten();
                given.extend(texts.map(|text| (kind.name, text.clone())));
            } else if matches.get_count(kind.name) > 0 {
                given.push((kind.name, String::new()));
            }
        }
        for name in [RADIUS, DIRECTION] {
            given.extend(matches.get_one::<String>(name).map(|text| (name, text.clone())));
        }
        Ok(Self(given))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl clap::Args for FilterFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        let arg = |kind: &Kind| {
            let arg = Arg::new(kind.name).long(kind.name).help(kind.help);
            match kind.value {
                Some(value) => {
                    arg.value_name(value).action(ArgAction::Append).allow_hyphen_values(true)
                }
                None => arg.action(ArgAction::Count),
            }
        };
        let radius = Arg::new(RADIUS).long(RADIUS).value_name("LENGTH").allow_hyphen_values(true);
        let radius = radius
            .help("The radius round a PLACE; a bare number is metres [default: its own, or 100m]");
        let direction = Arg::new(DIRECTION).long(DIRECTION).value_name("WAY").requires("like");
        let direction = direction
            .value_parser(Direction::ALL.map(Direction::name))
            .help("Which way round --like matches [default: same]");
        command.args(
            KINDS
                .iter()
                .map(arg)
                .chain([radius, direction])
                .map(|arg| arg.help_heading("Filters (all must hold)")),
        )
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}
