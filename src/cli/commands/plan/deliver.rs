//! Printing a timetable, or writing it to a file.

use crate::cli::Context;
use crate::cli::output::{self, shown_path};
use crate::cli::table::{Align, Table};
use crate::format::write_gpx;
use crate::library::layout;
use crate::model::ride::Point;
use crate::sys::disk;
use crate::sys::monitor::Monitor;
use crate::timetable::Timetable;
use crate::timetable::output::{Grid, notes, to_csv, to_grid, to_json, to_ride, to_xlsx};
use anyhow::{Result, bail, ensure};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

/// The names, distances and rests, with the gaps between them.
const COURSE_WIDTH: usize = 40;

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Delivery {
    /// Print JSON, in metres and seconds
    #[arg(long)]
    json: bool,

    /// Print CSV, in metres and seconds
    #[arg(long)]
    csv: bool,

    /// Write a file: .xlsx with live formulas, .gpx for a bike computer, .csv or .json
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Table,
    Csv,
    Json,
    Gpx,
    Xlsx,
}

impl Delivery {
    pub fn form(&self, source: &Path) -> Result<Form> {
        let Some(path) = &self.output else {
            return Ok(if self.json {
                Form::Json
            } else if self.csv {
                Form::Csv
            } else {
                Form::Table
            });
        };
        let shown = path.display();
        ensure!(
            disk::resolve(path)? != disk::resolve(source)?,
            "-o {shown} would overwrite the input: choose another name"
        );
        Ok(match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "csv" => Form::Csv,
            "json" => Form::Json,
            "gpx" => Form::Gpx,
            "xlsx" => Form::Xlsx,
            _ => bail!("-o {shown}: give a name that ends in .xlsx, .gpx, .csv or .json"),
        })
    }

    pub fn deliver(
        &self,
        form: Form,
        timetable: &Timetable,
        segments: &[Vec<Point>],
        context: &Context,
    ) -> Result<()> {
        let units = context.config()?.units;
        let Some(path) = &self.output else {
            return match form {
                Form::Json => output::print_json(&to_json(timetable)),
                Form::Csv if io::stdout().is_terminal() => {
                    output::print_lines(to_csv(timetable)?.lines())
                }
                Form::Csv => output::print(&to_csv(timetable)?),
                _ => print_table(&to_grid(timetable, units), &notes(timetable)),
            };
        };
        let bytes = match form {
            Form::Xlsx => to_xlsx(timetable, units)?,
            Form::Gpx => {
                check_is_no_ride(path, context)?;
                let mut gpx = Vec::new();
                write_gpx(&to_ride(timetable, segments)?, &mut gpx)?;
                gpx
            }
            Form::Json => (serde_json::to_string_pretty(&to_json(timetable))? + "\n").into(),
            // Without the mark, Excel takes UTF-8 for Windows-1252.
            _ => match to_csv(timetable)? {
                csv if csv.is_ascii() => csv.into(),
                csv => format!("\u{feff}{csv}").into(),
            },
        };
        disk::replace_with(path, &bytes)?;
        context.console.note(&format!("wrote {}", shown_path(path).display()));
        Ok(())
    }
}

/// Any GPX in a library is a ride, unless it is among the routes.
fn check_is_no_ride(path: &Path, context: &Context) -> Result<()> {
    let (root, resolved) = (context.root()?, disk::resolve(path)?);
    ensure!(
        !resolved.starts_with(&root) || resolved.starts_with(root.join(layout::ROUTES)),
        "{} is inside the library, where it would count as a ride: write it elsewhere, or in {}/",
        path.display(),
        layout::ROUTES
    );
    Ok(())
}

/// Schedules that do not fit beside each other go in a further table.
fn print_table(grid: &Grid, notes: &[String]) -> Result<()> {
    let fixed = 1 + grid.figures;
    let schedules: Vec<usize> = (fixed..grid.headings.len()).collect();
    let cells = grid.rows.iter().chain([&grid.headings]).flat_map(|row| &row[fixed..]);
    let width = cells.map(String::len).max().unwrap_or(0) + 2;
    let room = output::terminal_width().unwrap_or(usize::MAX).saturating_sub(COURSE_WIDTH);
    let table = |schedules: &[usize]| {
        let columns = || (0..fixed).chain(schedules.iter().copied());
        let align = |column| match column {
            0 => Align::Text,
            _ if column < fixed => Align::Right,
            _ => Align::Left,
        };
        let mut table = Table::new(columns().map(|column| (&grid.headings[column], align(column))));
        grid.rows.iter().for_each(|row| table.row(columns().map(|column| &row[column])));
        table.render()
    };
    let tables: Vec<String> = schedules.chunks((room / width).max(1)).map(table).collect();
    output::print(&(tables.join("\n") + if notes.is_empty() { "" } else { "\n" }))?;
    output::print_lines(notes)
}
