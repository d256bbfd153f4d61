//! A file for each command, with its `Args` and its `run`.

use super::{Context, Status};
use anyhow::Result;

macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        #[command(defer = true)]
        pub enum Command {
            $($variant($module::Args),)*
        }

        impl Command {
            pub fn run(self, context: &Context) -> Result<Status> {
                match self {
                    $(Self::$variant(args) => $module::run(args, context),)*
                }
            }
        }
    };
}

mod add;
mod best;
mod climbs;
mod completions;
mod convert;
mod doctor;
mod dupes;
mod east_of;
mod edit;
mod export;
mod find;
mod import;
mod init;
mod join;
mod list;
mod log;
mod map;
mod near;
mod passes;
mod places;
mod plan;
mod points;
mod remove;
mod restore;
mod scan;
mod show;
mod split;
mod stats;
mod test;
mod tiles;
mod trim;
mod undo;
mod view;

commands! {
    Import => import,
    Add => add,
    Convert => convert,
    Init => init,
    Scan => scan,
    Find => find,
    List => list,
    Points => points,
    View => view,
    Places => places,
    Test => test,
    EastOf => east_of,
    Near => near,
    Show => show,
    Stats => stats,
    Passes => passes,
    Climbs => climbs,
    Best => best,
    Tiles => tiles,
    Map => map,
    Plan => plan,
    Export => export,
    Edit => edit,
    Trim => trim,
    Split => split,
    Join => join,
    Remove => remove,
    Restore => restore,
    Undo => undo,
    Log => log,
    Dupes => dupes,
    Doctor => doctor,
    Completions => completions,
}

impl Command {
    /// These run once a file in shell loops, so they skip all set-up that they can.
    pub fn reads_one_file(&self) -> bool {
        matches!(self, Self::Test(_) | Self::EastOf(_) | Self::Near(_))
    }
}
