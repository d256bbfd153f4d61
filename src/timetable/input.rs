//! The course that a rider names: a list of legs, a ride or route file, or a ride in the library.

use super::legs::read_legs;
use super::route::measure_course;
use super::via::find_via;
use super::{Course, PlanContext, TimetableRequest};
use crate::format::{self, Content, ReadError, read_as_one, read_if_stream};
use crate::model::ride::{Point, Ride};
use anyhow::{Context, Result, ensure};
use std::path::Path;

pub struct NamedCourse {
    pub title: String,
    pub course: Course,
    /// Empty for a list of legs.
    pub segments: Vec<Vec<Point>>,
}

enum CourseInput {
    Legs(Vec<u8>),
    Ride(Box<Ride>),
}

pub fn read_course(request: &TimetableRequest, context: &PlanContext) -> Result<NamedCourse> {
    let label = request.source.display().to_string();
    let warn = |warning: &str| context.monitor.warn(&format!("{label}: {warning}"));
    let title = match request.source.file_stem() {
        Some(stem) if stem != "-" => stem.to_string_lossy().into_owned(),
        _ => "Plan".to_owned(),
    };
    match load(&request.source, context)? {
        CourseInput::Legs(bytes) => {
            let legs = read_legs(&bytes).context(label.clone())?;
            ensure!(
                request.vias.is_empty() && !request.with_towns,
                "--via and --towns need a track, and {label} is a list of legs: add a row to it instead"
            );
            legs.warnings.iter().for_each(|warning| warn(warning));
            Ok(NamedCourse { title, course: legs.course, segments: Vec::new() })
        }
        CourseInput::Ride(ride) => {
            let title = ride.name.clone().unwrap_or(title);
            let locator = context.locator();
            let vias = request.vias.iter().map(|text| find_via(text, &locator).context("--via"));
            let vias = vias.collect::<Result<Vec<_>>>()?;
            let route = measure_course(*ride, &vias, request.with_towns).context(label.clone())?;
            if !route.left_out.is_empty() {
                warn(&format!("left out, as far off the route: {}", route.left_out.join(", ")));
            }
            Ok(NamedCourse { title, course: route.course, segments: route.segments })
        }
    }
}

fn load(path: &Path, context: &PlanContext) -> Result<CourseInput> {
    let cannot_read = || format!("cannot read {}", path.display());
    if let Some(bytes) = read_if_stream(path).with_context(cannot_read)? {
        if is_list(path, &format::head_of(&bytes)?) {
            return Ok(CourseInput::Legs(bytes));
        }
        return Ok(CourseInput::Ride(read_as_one(&bytes).with_context(cannot_read)?.into()));
    }
    let is_a_path = path.is_file() || path.extension().is_some() || path.components().count() > 1;
    if !is_a_path {
        return Ok(CourseInput::Ride(context.library()?.find_ride(path)?.whole_ride()?.into()));
    }
    let file = path.to_owned();
    if is_list(path, &format::head_of(&file).with_context(cannot_read)?) {
        let bytes = Content::load(&file).and_then(|content| content.whole());
        return Ok(CourseInput::Legs(bytes.with_context(cannot_read)?));
    }
    let (rides, _) = context.reader.read_path(path, context.monitor)?;
    Ok(CourseInput::Ride(Ride::joined(rides).into()))
}

fn is_list(path: &Path, head: &[u8]) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_named_so = ["csv", "tsv", "txt", "xlsx", "xls", "ods"].contains(&extension.as_str());
    let is_text = matches!(format::detect(head), Err(ReadError::Foreign("plain text")));
    !format::looks_like_a_ride(head) && (is_named_so || is_text)
}
