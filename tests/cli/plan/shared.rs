//! `--pace mine` on real histories, each ride foretold only from those before its day.
//!
//! Run it with `--nocapture` for the figures that `docs/planning.md` gives.

use crate::support::Home;
use serde_json::Value;

const SHORTEST_M: f64 = 30_000.0;
/// The flat speed to compare with is the average of so many rides before.
const RECENT_RIDES: usize = 20;

#[derive(Default)]
struct Trial {
    /// As shares of the moving time that the rider knows.
    errors: Vec<f64>,
    flat_errors: Vec<f64>,
    elapsed_errors: Vec<f64>,
    finishes_in_range: Vec<bool>,
    waypoints_in_range: Vec<bool>,
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn day(ride: &Value) -> &str {
    &ride["start"].as_str().unwrap()[..10]
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

fn share(held: &[bool]) -> f64 {
    held.iter().filter(|held| **held).count() as f64 / held.len() as f64
}

fn times(plan: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    plan["waypoints"].as_array().unwrap()[1..].iter().map(|waypoint| &waypoint["times"][0])
}

impl Trial {
    fn foretell(&mut self, home: &Home, ride: &Value, earlier: &[&Value]) {
        let plan = |flags: &str| {
            home.rides(&format!("plan {} --json {flags}", ride["id"].as_str().unwrap()))
        };
        let mine = plan(&format!("--pace mine --date {}", day(ride)));
        if mine.stderr.contains("too little history") {
            assert!(earlier.len() < 5, "{}", mine.stderr);
            return;
        }
        let (mine, ridden) = (mine.expect(0).json(), plan("--pace ridden").expect(0).json());
        assert!(mine["learned_from"]["last"].as_str().unwrap() < day(ride));

        let (moving_s, elapsed_s) = (number(&ride["moving_s"]), number(&ride["elapsed_s"]));
        let foretold = &mine["schedules"][0];
        self.errors.push((number(&foretold["moving_s"]) / moving_s - 1.0).abs());
        self.elapsed_errors.push((number(&foretold["elapsed_s"]) / elapsed_s - 1.0).abs());
        let recent = &earlier[earlier.len().saturating_sub(RECENT_RIDES)..];
        let sum = |field| recent.iter().map(|ride| number(&ride[field])).sum::<f64>();
        let flat_s = number(&mine["distance_m"]) * sum("moving_s") / sum("distance_m");
        self.flat_errors.push((flat_s / moving_s - 1.0).abs());

        let holds = |due: &Value, seconds: f64| {
            (number(&due["earliest_s"])..=number(&due["latest_s"])).contains(&seconds)
        };
        self.finishes_in_range.push(holds(times(&mine).next_back().unwrap(), elapsed_s));
        let both = times(&mine).zip(times(&ridden));
        self.waypoints_in_range
            .extend(both.map(|(due, was)| holds(due, number(&was["elapsed_s"]))));
    }
}

fn try_history(name: &str, fewest_rides: usize, most_elapsed_error: f64) {
    let home = Home::with_history(name);
    let mut rides = home.list("--sport cycling --sort start");
    rides.retain(|ride| ride["track_distance_m"].is_number() && ride["moving_s"].is_number());
    let mut trial = Trial::default();
    for ride in rides.iter().filter(|ride| number(&ride["track_distance_m"]) >= SHORTEST_M) {
        let earlier: Vec<&Value> = rides.iter().filter(|other| day(other) < day(ride)).collect();
        trial.foretell(&home, ride, &earlier);
    }

    let (count, error) = (trial.errors.len(), median(trial.errors));
    let elapsed_error = median(trial.elapsed_errors);
    let (finishes, waypoints) = (share(&trial.finishes_in_range), share(&trial.waypoints_in_range));
    println!(
        "{name}: {count} rides; median error in moving time {:.1}% (one flat speed {:.1}%), \
         in elapsed time {:.1}%; the range holds {:.0}% of finishes and {:.0}% of waypoints",
        error * 100.0,
        median(trial.flat_errors) * 100.0,
        elapsed_error * 100.0,
        finishes * 100.0,
        waypoints * 100.0,
    );
    assert!(count >= fewest_rides && error <= 0.08 && elapsed_error <= most_elapsed_error);
    assert!((0.7..=0.9).contains(&finishes) && (0.7..=0.9).contains(&waypoints));
}

#[test]
#[ignore = "needs ../shared/histories"]
fn a_hilly_history_is_foretold() {
    try_history("garmin-hills", 30, 0.16);
}

#[test]
#[ignore = "needs ../shared/histories"]
fn a_long_history_is_foretold() {
    try_history("polar-decade", 65, 0.04);
}
