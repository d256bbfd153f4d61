//! Prints the five longest rides that match some filters.
//!
//! `cargo run --example longest -- ~/rides --date 2019 --enters Lincolnshire`

use rides::{Library, Query};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = std::env::args().skip(1);
    let folder = words.next().ok_or("usage: longest LIBRARY [FILTER...]")?;
    let mut rides = Library::open(folder)?.find(&Query::parse(words)?)?;

    rides.sort_by(|a, b| b.distance_m.unwrap_or(0.0).total_cmp(&a.distance_m.unwrap_or(0.0)));
    for ride in rides.into_iter().take(5) {
        let km = ride.distance_m.unwrap_or(0.0) / 1000.0;
        println!("{km:6.1} km  {:?}", ride.name.unwrap_or_default());
    }
    Ok(())
}
