//! Each `sh` block in the manual's page must print the `text` block that follows it.

use super::in_shell;
use crate::support::Home;

fn recipes() -> Vec<(&'static str, &'static str)> {
    let blocks = include_str!("../../../docs/scripting.md").split("```sh\n").skip(1);
    let recipe = |rest: &'static str| {
        let (script, rest) = rest.split_once("```\n").unwrap();
        let output = rest.strip_prefix("```text\n").expect(script).split_once("```").unwrap().0;
        (script, output)
    };
    blocks.map(recipe).collect()
}

/// Returns how many it ran.
fn run_those(is_wanted: impl Fn(&str) -> bool) -> usize {
    let home = Home::with_export();
    home.write("ride.gpx", home.read("rides/gpx/2019-06-15_0832_pode-hole-and-back.gpx"));
    let wanted: Vec<_> = recipes().into_iter().filter(|(script, _)| is_wanted(script)).collect();
    for (script, output) in &wanted {
        let ran = in_shell(&home, "sh", script).expect(0);
        assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), (*output, ""), "{script}");
    }
    wanted.len()
}

#[test]
fn each_prints_exactly_what_the_manual_shows() {
    assert!(run_those(|script| !script.contains("duckdb")) >= 8);
}

#[test]
#[ignore = "needs duckdb"]
fn duckdb_joins_the_points_to_the_rides() {
    assert_eq!(run_those(|script| script.contains("duckdb")), 1);
}

#[test]
fn the_cron_job_sums_last_week_and_moves_its_view_on() {
    use crate::support::{gpx, line};
    let home = Home::new();
    home.write("rides/rides.toml", "format = 1\ntimezone = \"UTC\"\n");
    // The day that is seven days ago is always in last week. At sea on 0°, local time is UTC.
    for (name, days_ago) in [("then", 40), ("lately", 7)] {
        let start = chrono::Utc::now().timestamp() - days_ago * 86_400;
        let ride = gpx(name, start, 100, &line((-30.0, 0.0), 0.0, 500.0, 6));
        home.write(format!("rides/{name}.gpx"), ride);
    }
    let (script, _) = recipes().into_iter().find(|(script, _)| script.contains("30d")).unwrap();
    assert_eq!(in_shell(&home, "sh", script).expect(0).stdout, "Last week: 1 rides, 3 km\n");
    assert_eq!(home.files("rides/views/recent").len(), 1);
    assert!(home.read("rides/rides.toml").contains("\"--date=30d\""));
}
