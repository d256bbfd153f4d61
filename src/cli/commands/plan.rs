mod print;

use crate::cli::output::shown_path;
use crate::cli::reader_flags::ReaderFlags;
use crate::cli::{Context, Status};
use crate::sys::monitor::Monitor;
use crate::timetable::output::TimetableFile;
use crate::timetable::{
    Anchor, Arrival, Detour, PlanContext, Rest, TimetableRequest, parse_clock, parse_date,
    parse_speed,
};
use anyhow::Result;
use chrono::{NaiveDate, NaiveTime};
use std::path::PathBuf;

/// Make a timetable for a long ride, from a list of legs or from a track
///
/// Times are cut to the minute. Where a waypoint is passed more than once, its name means the
/// first pass, and "Bourne#2" the second.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rides plan legs.csv --start 03:00 --speed 16
  rides plan legs.csv --start 03:00,04:00 --back --stop Spalding=30m -o plan.xlsx
  rides plan last --via Bourne --arrive Bourne=10:00 --date 2025-06-21")]
pub struct Args {
    /// A list of names and leg distances, a ride or route file, or a ride in the library
    #[arg(value_name = "LEGS.csv|RIDE")]
    source: PathBuf,

    /// When to set off; give several to compare them
    #[arg(long, value_name = "HH:MM", value_delimiter = ',', default_value = "08:00", value_parser = parse_clock)]
    start: Vec<NaiveTime>,

    /// The overall speed in km/h, or like 10mph; give several to compare them
    #[arg(long, value_delimiter = ',', default_value = "16", value_parser = parse_speed, allow_negative_numbers = true)]
    speed: Vec<f64>,

    /// Work out the start from an arrival: "Pode Hole=10:00", or Home=18:00@back
    #[arg(long, value_name = "WAYPOINT=HH:MM", conflicts_with = "start")]
    arrive: Vec<Arrival>,

    /// Add the way back, mirrored
    #[arg(long)]
    back: bool,

    /// Add a rest on the way out: Spalding=30m. Follow it with @back or @both for the return
    #[arg(long, value_name = "WAYPOINT=TIME")]
    stop: Vec<Rest>,

    /// Change the leg that ends at a waypoint, both ways: Bourne=+3.2km
    #[arg(long, value_name = "WAYPOINT=CHANGE")]
    detour: Vec<Detour>,

    /// Add a waypoint to a ride or route: a place, or NAME=PLACE
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    via: Vec<String>,

    /// Use the towns on the way, in place of the file's own waypoints
    #[arg(long)]
    towns: bool,

    /// The day of the start: shows sunrise and sunset, and marks the dark
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_date)]
    date: Option<NaiveDate>,

    /// Where a list of legs is ridden, for --date [default: a town in the list]
    #[arg(long, value_name = "PLACE", requires = "date", allow_hyphen_values = true)]
    at: Option<String>,

    #[command(flatten)]
    delivery: Delivery,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct Delivery {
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

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let anchors = if args.arrive.is_empty() {
        args.start.into_iter().map(Anchor::Start).collect()
    } else {
        args.arrive.into_iter().map(Anchor::Arrive).collect()
    };
    let request = TimetableRequest {
        source: args.source,
        vias: args.via,
        with_towns: args.towns,
        detours: args.detour,
        with_return: args.back,
        rests: args.stop,
        anchors,
        speeds_kmh: args.speed,
        date: args.date,
        place: args.at,
    };
    let (root, Delivery { json, csv, output }) = (context.root()?, args.delivery);
    let file = output.map(|path| TimetableFile::new(&path, &request.source, &root)).transpose()?;
    let reader = ReaderFlags::default().reader()?;
    let timetable = request.timetable(&PlanContext::new(root, reader, &context.console))?;

    let units = context.config()?.units;
    match file {
        Some(file) => {
            file.write(&timetable, units)?;
            context.console.note(&format!("wrote {}", shown_path(file.path()).display()));
        }
        None if json => print::json(&timetable)?,
        None if csv => print::csv(&timetable)?,
        None => print::table(&timetable, units)?,
    }
    Ok(Status::Yes)
}
