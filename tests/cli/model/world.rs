//! The library under test, as seen from outside.

use crate::sequences::Story;
use crate::support::{Home, JUNE_15, Ran, gpx, gzip, line, travel};
use std::collections::{BTreeMap, BTreeSet};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, fs};

/// Stands for the id of whichever of one ride's two recordings counts.
pub const TWIN: &str = "twin";
/// The files in `in/`. The first two are imported at the start.
pub const IMPORTABLE: [&str; 5] = ["0.gpx", "1.gpx", "2.gpx", "3.gpx.gz", "4.gpx"];

#[derive(Clone, PartialEq)]
pub struct Ride {
    pub name: String,
    pub tags: BTreeSet<String>,
    pub bytes: Vec<u8>,
}

impl fmt::Debug for Ride {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?} in {} bytes", self.name, self.tags, self.bytes.len())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// By id.
    pub rides: BTreeMap<String, Ride>,
    pub settings: String,
}

pub struct World {
    home: Home,
    pub twins: [String; 2],
    story: Story,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let (home, start) = (Home::new(), (52.68, -1.4));
        // Each ride starts an hour after the one before, and where that one ended.
        for (number, name) in IMPORTABLE.iter().enumerate() {
            let road = line(travel(start, 0.0, number as f64 * 4000.0), 0.0, 100.0, 40);
            let text = gpx(&format!("Ride {number}"), JUNE_15 + number as i64 * 3600, 20, &road);
            let bytes =
                if name.ends_with(".gz") { gzip(text.as_bytes()) } else { text.into_bytes() };
            home.write(format!("in/{name}"), bytes);
        }
        for (name, step_s, legs) in [("in/watch.gpx", 20, 40), ("in/computer.gpx", 10, 80)] {
            let road = line(start, 90.0, 5.0 * step_s as f64, legs);
            home.write(name, gpx("Twice", JUNE_15 + 20 * 86_400, step_s, &road));
        }
        let mut world =
            Self { home, twins: Default::default(), story: Story::called(format!("seed {seed}")) };
        world.run("import in/0.gpx in/1.gpx in/watch.gpx in/computer.gpx").expect(0);
        let pair = &world.look("dupes --json")[0];
        world.twins =
            ["counted", "duplicate"].map(|role| pair[role]["id"].as_str().unwrap().into());
        world
    }

    fn command(&self, line: &str) -> Command {
        self.home.command(line.split(' '))
    }

    pub fn run(&self, line: &str) -> Ran {
        self.story.run(&self.home, &Vec::from_iter(line.split(' ')))
    }

    /// Kills the command soon after it starts to write. Returns its status if it ended first.
    pub fn run_and_kill(&self, line: &str, random: &mut fastrand::Rng) -> Option<i32> {
        let mut child =
            self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let signs = [".rides/unfinished", ".rides-journal/pending.json", ".rides/staging"];
        let signs =
            [signs[random.usize(..2)], signs[2]].map(|sign| self.home.path("rides").join(sign));
        while child.try_wait().unwrap().is_none() && !signs.iter().any(|sign| sign.exists()) {
            std::thread::sleep(Duration::from_micros(50));
        }
        let deadline = Instant::now() + Duration::from_micros(50 << random.usize(..8));
        while Instant::now() < deadline {
            std::thread::yield_now();
        }
        let ended_first = child.try_wait().unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        let code = ended_first.and_then(|status| status.code());
        self.story.tell(format!("rides {line}: {code:?}, with a kill"));
        assert!(ended_first.is_none() || code.is_some_and(|code| code <= 2), "it crashed");
        code
    }

    fn look(&self, line: &str) -> Vec<serde_json::Value> {
        let ran = Ran::from(self.command(line).output().unwrap());
        assert!(ran.code < 2, "{line}: {}", ran.stderr);
        ran.json().as_array().unwrap().clone()
    }

    pub fn state(&self) -> State {
        let mut rides = BTreeMap::new();
        for listed in self.look("list --json") {
            let text = |field: &str| listed[field].as_str().unwrap().to_owned();
            let ride = Ride {
                name: text("name"),
                tags: serde_json::from_value(listed["tags"].clone()).unwrap(),
                bytes: fs::read(self.home.path(text("path"))).unwrap(),
            };
            let id = if self.twins.contains(&text("id")) { TWIN.to_owned() } else { text("id") };
            assert!(rides.insert(id, ride).is_none(), "one ride is listed twice");
        }
        State { rides, settings: self.home.read("rides/rides.toml") }
    }

    pub fn log_length(&self) -> usize {
        self.look("log --json").len()
    }

    /// The catalog's text, with [`TWIN`] for the ids that it stands for.
    pub fn catalog(&self) -> String {
        self.home.read("rides/catalog.jsonl").replace(&self.twins[0], TWIN)
    }

    /// The contents of every file outside the views and the hidden folders.
    pub fn all_bytes(&self) -> BTreeSet<Vec<u8>> {
        let mut files = self.home.tree("rides");
        files.retain(|name, _| !name.starts_with("views/") && !name.starts_with('.'));
        files.into_values().collect()
    }

    pub fn entries_in(&self, view: &str) -> usize {
        self.home.files(&format!("rides/{view}")).len()
    }

    pub fn path_of(&self, id: &str) -> String {
        let rides = self.look("list --json");
        rides.iter().find(|ride| ride["id"] == id).unwrap()["path"].as_str().unwrap().to_owned()
    }

    pub fn path_in_trash(&self, id: &str) -> String {
        let catalog = self.home.read("rides/catalog.jsonl");
        let mut entries = catalog.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
        let entry = entries.find(|entry| entry["id"] == id).unwrap();
        format!("rides/{}", entry["removed"].as_str().unwrap())
    }

    /// Returns the new path.
    pub fn rename(&self, path: &str, tag: u32) -> String {
        let new = format!("rides/{}/{tag}.gpx", if tag.is_multiple_of(2) { "gpx" } else { "mine" });
        fs::rename(self.home.path(path), self.home.write(&new, "")).unwrap();
        self.story.tell(format!("mv {path} {new}"));
        new
    }

    /// Edits a GPX in place or as most editors do, by replacing it. Returns its new bytes.
    pub fn append(&self, path: &str, tag: u32) -> Vec<u8> {
        let text = format!("{}<!-- {tag} -->\n", self.home.read(path));
        if tag.is_multiple_of(3) {
            fs::remove_file(self.home.path(path)).unwrap();
        }
        self.home.write(path, &text);
        self.story.tell(format!("edit {path} by hand"));
        text.into_bytes()
    }

    pub fn delete_the_index(&self) {
        let _ = fs::remove_dir_all(self.home.path("rides/.rides"));
        self.story.tell("rm -r rides/.rides".to_owned());
    }
}
