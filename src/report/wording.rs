//! Figures as the reports' tables give them.

use crate::geo::zone::Zone;
use crate::model::units::{Unit, Units};
use chrono::DateTime;

/// `Sat 2019-06-15`
pub fn day(time: Option<DateTime<Zone>>) -> String {
    time.map_or_else(|| "undated".to_owned(), |time| time.format("%a %Y-%m-%d").to_string())
}

/// `08:32`
pub fn time_of_day(time: Option<DateTime<Zone>>) -> String {
    time.map(|time| time.format("%H:%M").to_string()).unwrap_or_default()
}

/// `1:02:05`
pub fn stopwatch(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// `25.7 km/h`
pub fn speed(units: Units, metres_per_second: f64) -> String {
    let symbol = units.speed_symbol();
    format!("{:.1} {symbol}", metres_per_second * 3600.0 / units.distance_unit().metres)
}

/// `1st`, `12th`, `22nd`
pub fn ordinal(number: usize) -> String {
    let ending = match (number % 10, number % 100) {
        (_, 11..=13) | (0 | 4.., _) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
    };
    format!("{number}{ending}")
}

/// `5.2%`, from 0.052.
pub fn percent(gradient: f64) -> String {
    format!("{:.1}%", gradient * 100.0)
}

/// `12,345 km`, for sums too large for a decimal to matter.
pub fn total(unit: Unit, metres: f64) -> String {
    let mut digits = format!("{:.0}", metres.abs() / unit.metres);
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    format!("{digits} {}", unit.symbol)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn totals_are_grouped_in_thousands() {
        let totals = [0.0, 999.4, 999.5, 123_456.0, 1_234_567.0];
        assert_eq!(
            totals.map(|metres| total(Units::Metric.height_unit(), metres)),
            ["0 m", "999 m", "1,000 m", "123,456 m", "1,234,567 m"]
        );
    }

    #[test]
    fn a_stopwatch_carries_when_it_rounds() {
        assert_eq!(stopwatch(3599.6), "1:00:00");
    }
}
