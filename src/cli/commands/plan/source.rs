//! The course that the command's argument names.

use super::Args;
use crate::cli::Context;
use crate::cli::reader_flags::ReaderFlags;
use crate::format::{self, Content, ReadError, read_as_one, read_if_stream};
use crate::geo::Circle;
use crate::model::ride::{Point, Ride};
use crate::places::towns_named;
use crate::query::locate::parse_radius;
use crate::share::whole_ride;
use crate::sys::monitor::Monitor;
use crate::timetable::{Course, Via, read_legs, read_route};
use anyhow::{Context as _, Result, ensure};
use std::path::Path;

/// A `--via` is passed wherever the line comes this near, unless it has a radius of its own.
const VIA_RADIUS_M: f64 = 250.0;

pub struct Source {
    pub title: String,
    pub course: Course,
    /// Empty for a list of legs.
    pub segments: Vec<Vec<Point>>,
}

enum Input {
    Legs(Vec<u8>),
    Ride(Box<Ride>),
}

pub fn read(args: &Args, context: &Context) -> Result<Source> {
    let label = args.source.display().to_string();
    let stem = args.source.file_stem().filter(|stem| *stem != "-");
    let title = stem.map_or("Plan".into(), |stem| stem.to_string_lossy()).into_owned();
    match input(&args.source, context)? {
        Input::Legs(bytes) => {
            let legs = read_legs(&bytes).context(label.clone())?;
            ensure!(
                args.via.is_empty() && !args.towns,
                "--via and --towns need a track, and {label} is a list of legs: add a row to it instead"
            );
            for warning in legs.warnings {
                context.console.warn(&format!("{label}: {warning}"));
            }
            Ok(Source { title, course: legs.course, segments: Vec::new() })
        }
        Input::Ride(ride) => {
            let title = ride.name.clone().unwrap_or(title);
            let vias = args.via.iter().map(|text| via(text, context).context("--via"));
            let route = read_route(*ride, &vias.collect::<Result<Vec<_>>>()?, args.towns)
                .context(label.clone())?;
            if !route.left_out.is_empty() {
                let names = route.left_out.join(", ");
                context.console.warn(&format!("{label}: left out, as far off the route: {names}"));
            }
            Ok(Source { title, course: route.course, segments: route.segments })
        }
    }
}

fn input(path: &Path, context: &Context) -> Result<Input> {
    let cannot_read = || format!("cannot read {}", path.display());
    if let Some(bytes) = read_if_stream(path).with_context(cannot_read)? {
        if is_list(path, &format::head_of(&bytes)?) {
            return Ok(Input::Legs(bytes));
        }
        return Ok(Input::Ride(read_as_one(&bytes).with_context(cannot_read)?.into()));
    }
    let is_a_path = path.is_file() || path.extension().is_some() || path.components().count() > 1;
    if !is_a_path {
        let library = context.open()?;
        return Ok(Input::Ride(whole_ride(&library.find_ride(path)?)?.into()));
    }
    let file = path.to_owned();
    if is_list(path, &format::head_of(&file).with_context(cannot_read)?) {
        let bytes = Content::load(&file).and_then(|content| content.whole());
        return Ok(Input::Legs(bytes.with_context(cannot_read)?));
    }
    let (rides, _) = ReaderFlags::default().reader()?.read_path(path, &context.console)?;
    Ok(Input::Ride(Ride::joined(rides).into()))
}

fn is_list(path: &Path, head: &[u8]) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_named_so = ["csv", "tsv", "txt", "xlsx", "xls", "ods"].contains(&extension.as_str());
    let is_text = matches!(format::detect(head), Err(ReadError::Foreign("plain text")));
    !format::looks_like_a_ride(head) && (is_named_so || is_text)
}

/// `PLACE` or `NAME=PLACE`.
fn via(text: &str, context: &Context) -> Result<Via> {
    // A pasted link has equals signs of its own.
    let named =
        text.split_once('=').filter(|(name, _)| !name.is_empty() && !name.contains(['/', '?']));
    let (name, place) =
        named.map_or((None, text), |(name, place)| (Some(name.trim().to_owned()), place));
    let (bare, radius) =
        place.split_once('@').map_or((place, None), |(bare, radius)| (bare, Some(radius)));
    // The route itself will tell which town of this name is meant.
    let towns = towns_named(bare);
    if !towns.is_empty() && crate::query::locate::saved_place(&context.config()?, bare).is_none() {
        let radius_m = radius.map(parse_radius).transpose()?;
        return Ok(Via {
            name: name.unwrap_or_else(|| towns[0].name.clone()),
            places: towns
                .iter()
                .map(|town| Circle::new(town.position, radius_m.unwrap_or(town.radius_m())))
                .collect(),
        });
    }
    let place = context.lazy_locator()?.place(place)?;
    let circle = place.circle(place.own_radius_m.or(Some(VIA_RADIUS_M)));
    Ok(Via { name: name.unwrap_or(place.label), places: vec![circle] })
}
