//! A rider in England with one library, whose story is printed if a check fails.

use super::sources::Source;
use crate::sequences::Story;
use crate::support::{Home, Ran};
use serde_json::Value;

/// The fields that may depend on the order in which the sources came.
const WHEREABOUTS: [&str; 3] = ["id", "path", "original"];

pub struct Rider {
    pub home: Home,
    pub story: Story,
}

impl Rider {
    pub fn called(title: impl Into<String>) -> Self {
        let home = Home::new();
        home.rides("init rides").expect(0);
        // Left to the first import, the home zone would depend on this computer's.
        let settings = format!("timezone = \"Europe/London\"\n{}", home.read("rides/rides.toml"));
        home.write("rides/rides.toml", settings);
        Self { home, story: Story::called(title.into()) }
    }

    /// Who has imported these sources one at a time.
    pub fn with(sources: &[&Source]) -> Self {
        let rider = Self::called("a library");
        for source in sources {
            rider.import(&[source]);
        }
        rider
    }

    /// Runs a command line whose arguments hold no spaces. `#0` is the id of the first ride.
    pub fn run(&self, line: &str) -> Ran {
        let ids = if line.contains('#') { self.texts("id") } else { Vec::new() };
        let args = line.split(' ').map(|word| match word.strip_prefix('#') {
            Some(place) => ids[place.parse::<usize>().unwrap()].as_str(),
            None => word,
        });
        self.story.run(&self.home, &Vec::from_iter(args))
    }

    /// Runs a command line that must succeed.
    #[track_caller]
    pub fn change(&self, line: &str) -> Ran {
        self.run(line).expect(0)
    }

    #[track_caller]
    pub fn change_all(&self, lines: &[&str]) {
        for line in lines {
            self.change(line);
        }
    }

    /// Imports the sources in one command, and returns its report.
    pub fn import(&self, sources: &[&Source]) -> Value {
        for (path, text) in sources.iter().flat_map(|source| &source.files) {
            self.home.write(path, text);
        }
        let paths = Vec::from_iter(sources.iter().map(|source| source.path.as_str()));
        self.change(&format!("import --json {}", paths.join(" "))).json()
    }

    pub fn merge(&self, other: &Self) -> Ran {
        let library = other.home.path("rides");
        self.story.run(&self.home, &["import", library.to_str().unwrap()]).expect(0)
    }

    /// Oldest first.
    pub fn rides(&self) -> Vec<Value> {
        self.home.list("")
    }

    /// One field of each ride, with "" for null.
    pub fn texts(&self, field: &str) -> Vec<String> {
        self.rides().iter().map(|ride| ride[field].as_str().unwrap_or_default().into()).collect()
    }

    /// Of each ride, to the nearest.
    pub fn kilometres(&self) -> Vec<i64> {
        self.rides().iter().map(|ride| (metres_of(ride) / 1000.0).round() as i64).collect()
    }

    /// The GPX of the ride at this place in the list.
    pub fn path(&self, place: usize) -> String {
        self.texts("path").swap_remove(place)
    }
}

pub fn metres_of(ride: &Value) -> f64 {
    ride["distance_m"].as_f64().unwrap_or_else(|| panic!("no distance: {ride}"))
}

/// In Unix seconds.
pub fn start_of(ride: &Value) -> i64 {
    chrono::DateTime::parse_from_rfc3339(ride["start"].as_str().unwrap()).unwrap().timestamp()
}

/// Asserts that two lists have the same rides, names and figures. Ids and paths may differ.
#[track_caller]
pub fn assert_same_rides(found: &[Value], expected: &[Value]) {
    let outline = |rides: &[Value]| -> Vec<String> {
        let line = |ride: &Value| format!("{} {} m", ride["start"], ride["distance_m"]);
        rides.iter().map(line).collect()
    };
    assert_eq!(outline(found), outline(expected));
    for (found, expected) in found.iter().zip(expected) {
        for (field, value) in expected.as_object().unwrap() {
            if !WHEREABOUTS.contains(&field.as_str()) {
                assert_eq!(&found[field], value, "{field} of the ride at {}", found["start"]);
            }
        }
    }
}
