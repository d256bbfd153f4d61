//! An elevation profile in block characters.

use crate::cli::output;
use crate::model::units::{Units, to_places};
use crate::track::Profile;

const PIPE_WIDTH: usize = 80;
const GREATEST_WIDTH: usize = 120;
const ROWS: usize = 8;
const LEVELS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// A flat ride is drawn flat, not stretched into mountains.
const LEAST_RANGE_M: f64 = 50.0;
/// Room for each label on the distance axis.
const LABEL_COLUMNS: usize = 9;

/// The width of a page: the terminal's, within reason.
pub fn page_width() -> usize {
    output::terminal_width().unwrap_or(PIPE_WIDTH).min(GREATEST_WIDTH)
}

/// No line is wider than the page, unless that leaves no room to draw in.
pub fn draw(profile: &Profile, units: Units) -> String {
    let floor_m = profile.lowest_m;
    let range_m = (profile.highest_m - floor_m).max(LEAST_RANGE_M);
    let (top, bottom) = (units.height(floor_m + range_m), units.height(floor_m));
    let margin = top.len().max(bottom.len());
    let columns = page_width().saturating_sub(margin + 2).max(LABEL_COLUMNS);
    let eighths =
        |metres: f64| 1 + ((metres - floor_m) / range_m * (ROWS * 8 - 1) as f64).round() as usize;
    let heights: Vec<usize> =
        profile.summits(columns).iter().map(|summit| summit.map_or(0, eighths)).collect();

    let mut lines = Vec::new();
    for row in (0..ROWS).rev() {
        let (label, axis) = match row {
            0 => (bottom.as_str(), '┤'),
            _ if row == ROWS - 1 => (top.as_str(), '┤'),
            _ => ("", '│'),
        };
        let cells = heights.iter().map(|height| LEVELS[height.saturating_sub(row * 8).min(8)]);
        lines.push(format!("{label:>margin$} {axis}{}", cells.collect::<String>()));
    }
    let (rule, labels) = distance_axis(profile.length_m, units, columns);
    lines.push(format!("{:margin$} └{rule}", ""));
    lines.push(format!("{:margin$}  {labels}", ""));
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// The rule with a tick at each round distance, and the labels to go under it.
fn distance_axis(length_m: f64, units: Units, columns: usize) -> (String, String) {
    let unit = units.distance_unit();
    let per_column = length_m / unit.metres / columns as f64;
    let step = round_step(per_column * LABEL_COLUMNS as f64);
    let (mut rule, mut labels) = (vec!['─'; columns], String::new());
    for tick in 0..columns {
        let distance = tick as f64 * step;
        let column = (distance / per_column) as usize;
        let label = format!("{} {}", to_places(distance, 1), unit.symbol);
        if column.saturating_add(label.len()) > columns {
            break;
        }
        rule[column] = '┬';
        labels = format!("{labels:column$}{label}");
    }
    (rule.into_iter().collect(), labels)
}

/// The first of 0.1, 0.2, 0.5, 1, 2, 5, 10 … that is no less than `least`.
fn round_step(least: f64) -> f64 {
    let mut steps =
        (-1..9).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    steps.find(|step| *step >= least).unwrap_or(least)
}
