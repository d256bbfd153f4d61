//! Prints the hours spent in each heart-rate zone, month by month, as CSV.
//!
//! `cargo run --example zones -- ~/rides 185`, where 185 is the rider's highest heart rate.

use rides::{Event, Filter, Library, Query};
use std::collections::BTreeMap;

/// Where zones 2 to 5 start, as shares of the highest heart rate.
const ZONES: [f64; 4] = [0.6, 0.7, 0.8, 0.9];
/// A longer wait between two points is a stop.
const LONGEST_STEP_S: f64 = 30.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, folder, highest] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: zones LIBRARY HIGHEST_HEART_RATE".into());
    };
    let highest: f64 = highest.parse()?;
    let library = Library::open_with(folder, |event| {
        if let Event::Warning(message) = event {
            eprintln!("{message}");
        }
    })?;

    let mut months = BTreeMap::<String, [f64; 5]>::new();
    for ride in library.find(&Query::new().and(Filter::cycling())?)? {
        let (Some(id), Some(start), Some(_)) = (&ride.id, ride.start_time, ride.heart_rate_bpm)
        else {
            continue;
        };
        let seconds = months.entry(start.format("%Y-%m").to_string()).or_default();
        for [from, to] in library.points(id)?.array_windows() {
            let (Some(left), Some(arrived), Some(bpm)) = (from.time, to.time, to.heart_rate_bpm)
            else {
                continue;
            };
            let step_s = (arrived - left).as_seconds_f64();
            if step_s <= LONGEST_STEP_S {
                seconds[ZONES.partition_point(|share| share * highest <= bpm.into())] += step_s;
            }
        }
    }

    println!("month,zone_1,zone_2,zone_3,zone_4,zone_5");
    for (month, seconds) in months {
        println!("{month},{}", seconds.map(|it| format!("{:.2}", it / 3600.0)).join(","));
    }
    Ok(())
}
