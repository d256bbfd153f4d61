//! The doctor's doubts, in words, each with the command that mends it.

use crate::format::Content;
use crate::library::{Doubt, LONG_WAIT_S, Library, Record};
use crate::model::units::{Units, hours_and_minutes};
use crate::report::wording::speed;
use crate::sys::jobs::in_batches;
use crate::sys::monitor::Monitor;
use anyhow::Result;
use serde::Serialize;
use std::io::BufReader;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The strict reader holds the whole file in memory several times over, so the largest are spared.
const STRICT_READER_BYTES: u64 = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DoubtKind {
    CarSpeed,
    TooFastOnFoot,
    AbsurdClimb,
    TimerNotPaused,
    RepeatedTrack,
    LongWait,
    Course,
    NotStrict,
}

/// One doubt about one ride, as the rider is told it. In JSON it goes with a ride, so it names none.
#[derive(Serialize)]
pub struct DoubtReport {
    pub kind: DoubtKind,
    #[serde(skip)]
    pub id: String,
    /// Absolute.
    #[serde(skip)]
    pub path: PathBuf,
    /// What looks wrong.
    pub detail: String,
    /// The command that mends it.
    pub fix: String,
}

impl DoubtReport {
    fn of(ride: &Record, kind: DoubtKind, detail: String, fix: String) -> Self {
        Self { kind, id: ride.id.to_string(), path: ride.path(), detail, fix }
    }
}

/// The doubts about one ride's figures.
pub fn about_figures(ride: &Record, units: Units) -> Vec<DoubtReport> {
    ride.doubts().iter().map(|doubt| describe(doubt, ride, units)).collect()
}

/// Every doubt about the rides that count, oldest ride first. This reads every file.
pub fn examine(library: &Library, monitor: &dyn Monitor) -> Result<Vec<DoubtReport>> {
    let (rides, units) = (library.rides()?, library.config().units);
    let of_ride = |ride: &Record| {
        let mut found = about_figures(ride, units);
        found.extend(not_strict(ride));
        found
    };
    let mut all = Vec::new();
    in_batches("checking", monitor, &rides, of_ride, |batch| {
        all.extend(batch.into_iter().flatten());
        Ok(())
    })?;
    Ok(all)
}

/// For a GPX that we read and a stricter program refuses. A damaged one is a fault already.
fn not_strict(ride: &Record) -> Option<DoubtReport> {
    if ride.file.summary.damage.is_some() {
        return None;
    }
    let refusal = strict_refusal(&ride.path())?;
    let detail = format!("rides reads it, but strict programs will not ({refusal})");
    let fix = format!("rides export {} --full -o valid-copies", ride.id);
    Some(DoubtReport::of(ride, DoubtKind::NotStrict, detail, fix))
}

fn strict_refusal(path: &Path) -> Option<String> {
    let path = path.to_owned();
    let content = Content::load(&path).ok().filter(|content| content.len <= STRICT_READER_BYTES)?;
    let refusal = content.stream(|bytes| Ok(gpx::read(BufReader::new(bytes)).err())).ok()??;
    Some(format!("{:#}", anyhow::Error::new(refusal)).replace('\n', " "))
}

fn describe(doubt: &Doubt, ride: &Record, units: Units) -> DoubtReport {
    let (id, figures) = (&ride.id, ride.figures());
    let distance = units.distance(ride.distance_m().unwrap_or(0.0));
    let average = speed(units, ride.speed_m_per_s().unwrap_or(0.0));
    let trim = format!("rides trim {id} --auto");
    let (kind, detail, fix) = match doubt {
        Doubt::Driven(stretches) => {
            let span = |stretch: &Range<f64>| {
                format!("from {} to {}", units.distance(stretch.start), units.distance(stretch.end))
            };
            let spans: Vec<String> = stretches.iter().map(span).collect();
            let detail = format!("it goes at a car's speed {}", spans.join(" and "));
            (DoubtKind::CarSpeed, detail, mend_a_drive(ride, stretches))
        }
        Doubt::TooFastToRide => (
            DoubtKind::CarSpeed,
            format!("it averages {average} over {distance}"),
            format!("rides edit {id} --set-moving TIME"),
        ),
        Doubt::TooFastOnFoot => (
            DoubtKind::TooFastOnFoot,
            format!(
                "a {} of {distance} at {average} is at a cyclist's speed",
                ride.counted_sport()
            ),
            format!("rides edit {id} --set-sport ride"),
        ),
        Doubt::AbsurdClimb => {
            let climb = units.height(ride.climb_m().unwrap_or(0.0));
            let time = hours_and_minutes(ride.moving_s().unwrap_or(0.0));
            let detail = format!("it climbs {climb} in {distance} and {time}");
            (DoubtKind::AbsurdClimb, detail, format!("rides edit {id} --set-climb METRES"))
        }
        Doubt::ClimbNotInHeights => {
            let (stated, measured) =
                (ride.climb_m().unwrap_or(0.0), figures.climb_m.unwrap_or(0.0));
            let detail = format!(
                "the device counted {} of climb, but its own heights hold {}",
                units.height(stated),
                units.height(measured)
            );
            (DoubtKind::AbsurdClimb, detail, format!("rides edit {id} --set-climb {measured:.0}"))
        }
        Doubt::TimerNotPaused => {
            let (timer, moving) = (ride.moving_s().unwrap_or(0.0), figures.moving_s.unwrap_or(0.0));
            let detail = format!(
                "its moving time of {} is the device's timer, which ran through {} of stops",
                hours_and_minutes(timer),
                hours_and_minutes(timer - moving)
            );
            let fix = format!("rides edit {id} --set-moving {}", hours_and_minutes(moving));
            (DoubtKind::TimerNotPaused, detail, fix)
        }
        Doubt::RepeatedTrack => {
            let detail = "its file holds the track more than once, and the figures count it once";
            (DoubtKind::RepeatedTrack, detail.to_owned(), trim)
        }
        Doubt::LongWait => {
            let ends = [
                (figures.wait_at_start_s, "before setting off"),
                (figures.wait_at_end_s, "after arriving"),
            ];
            let waits = ends.iter().filter(|(seconds, _)| *seconds > LONG_WAIT_S);
            let waits: Vec<String> = waits
                .map(|(seconds, when)| format!("{} {when}", hours_and_minutes(*seconds)))
                .collect();
            (DoubtKind::LongWait, format!("it was recording for {}", waits.join(" and ")), trim)
        }
        Doubt::Course => {
            let detail = "it is a planned course with made-up times, not a recording";
            (DoubtKind::Course, detail.to_owned(), format!("rides remove {id}"))
        }
    };
    DoubtReport::of(ride, kind, detail, fix)
}

/// A drive at either end is trimmed. One in the middle makes two rides, and then lies at an end.
fn mend_a_drive(ride: &Record, stretches: &[Range<f64>]) -> String {
    let (id, length_m) = (&ride.id, ride.figures().track_distance_m.unwrap_or(0.0));
    let ridden = ridden_between_drives(stretches, length_m);
    if ridden.is_empty() {
        return format!("rides edit {id} --set-sport drive");
    }
    match stretches.iter().find(|drive| ridden.start < drive.start && drive.end < ridden.end) {
        Some(middle) => format!("rides split {id} --at {:.2}km", middle.start / 1000.0),
        None => format!("rides trim {id} --auto"),
    }
}

/// A drive is at an end if only a car park or a few streets lie beyond it.
const STREETS_M: f64 = 3000.0;

/// What is left of a track of `length_m` without the drives at its ends. It may be empty.
pub fn ridden_between_drives(drives: &[Range<f64>], length_m: f64) -> Range<f64> {
    let (mut from_m, mut to_m) = (0.0, length_m);
    let streets_m = STREETS_M.min(length_m / 5.0);
    for drive in drives {
        if drive.start - from_m <= streets_m {
            from_m = drive.end;
        }
    }
    for drive in drives.iter().rev() {
        if to_m - drive.end <= streets_m {
            to_m = drive.start;
        }
    }
    from_m..to_m
}
