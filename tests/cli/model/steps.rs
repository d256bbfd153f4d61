//! The commands that a sequence is drawn from, and what each may do to the rides.

use super::world::{IMPORTABLE, Ride, State, TWIN, World};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

pub struct Command {
    pub line: String,
    pub effect: Effect,
}

#[derive(PartialEq)]
pub enum Effect {
    Nothing,
    Settings,
    Import,
    Rename(String, String),
    Tag(String, String),
    Remove(String),
    Restore(String),
    OtherTwin,
    Trim(String),
    Split(String),
    Join(String, String),
}

/// Any ride but the one that was recorded twice.
pub fn single_ride(random: &mut Rng, state: &State) -> Option<String> {
    random.choice(Vec::from_iter(state.rides.keys().filter(|id| *id != TWIN))).cloned()
}

pub fn command(
    random: &mut Rng,
    state: &State,
    removed: &BTreeSet<String>,
    world: &World,
) -> Command {
    let mut draw = || {
        let (word, slot) = (format!("w{}", random.u16(..)), random.usize(..2));
        let any = random.choice(state.rides.keys()).cloned();
        let (single, other) = (single_ride(random, state), single_ride(random, state));
        let named = |id: &str| if id == TWIN { "--date 2019-07".to_owned() } else { id.to_owned() };
        Some(match random.usize(..16) {
            0 | 1 => (format!("import in/{}", random.choice(IMPORTABLE)?), Effect::Import),
            2 => (
                format!("edit {} --set-name {word}", named(any.as_ref()?)),
                Effect::Rename(any?, word),
            ),
            3 => {
                (format!("edit {} --add-tag {word}", named(any.as_ref()?)), Effect::Tag(any?, word))
            }
            4 | 5 => (format!("remove {}", named(any.as_ref()?)), Effect::Remove(any?)),
            6 | 7 => {
                let id = random.choice(removed)?;
                (format!("restore {}", named(id)), Effect::Restore(id.clone()))
            }
            8 => {
                let how = random.choice(["--by tag", "--by year --link copy", "--remove"])?;
                (format!("view v{slot} {how}"), Effect::Settings)
            }
            9 if random.bool() => (format!("places remove p{slot}"), Effect::Settings),
            9 => (format!("places add p{slot} 52.{},-1.4", random.u8(..)), Effect::Settings),
            10 => (format!("dupes --keep {}", world.twins[slot]), Effect::OtherTwin),
            11 => (
                random.choice(["view", "scan", "init", "doctor --fix"])?.to_owned(),
                Effect::Nothing,
            ),
            12 => (
                format!("trim {} --to {}m", single.as_ref()?, random.usize(900..3500)),
                Effect::Trim(single?),
            ),
            13 | 14 => {
                let at = random.usize(600..2500);
                (format!("split {} --at {at}m", single.as_ref()?), Effect::Split(single?))
            }
            _ => (
                format!("join {} {}", single.as_ref()?, other.as_ref()?),
                Effect::Join(single?, other?),
            ),
        })
    };
    let (line, effect) = std::iter::repeat_with(&mut draw).flatten().next().unwrap();
    Command { line, effect }
}

impl Effect {
    /// The sequence does not know whether a view is there, or how long a ride is by now.
    pub fn may_be_refused(&self) -> bool {
        matches!(
            self,
            Self::Settings | Self::OtherTwin | Self::Trim(_) | Self::Split(_) | Self::Join(..)
        )
    }

    /// Works out the rides that must follow from `before`, and compares them with `after`.
    pub fn check(&self, before: &State, after: &State, departed: &BTreeMap<String, Ride>) {
        let mut expected = before.rides.clone();
        let new_ids = after.rides.keys().filter(|id| !before.rides.contains_key(*id));
        let with_new_bytes =
            |id: &str| Ride { bytes: after.rides[id].bytes.clone(), ..before.rides[id].clone() };
        match self {
            Self::Nothing | Self::Settings => {}
            Self::Import => {
                for id in new_ids {
                    assert!(!departed.contains_key(id), "an import brought back {id}");
                    expected.insert(id.clone(), after.rides[id].clone());
                }
            }
            Self::Rename(id, name) => expected.get_mut(id).unwrap().name.clone_from(name),
            Self::Tag(id, tag) => drop(expected.get_mut(id).unwrap().tags.insert(tag.clone())),
            Self::Remove(id) => drop(expected.remove(id)),
            Self::Restore(id) => drop(expected.insert(id.clone(), departed[id].clone())),
            Self::OtherTwin => drop(expected.insert(TWIN.to_owned(), with_new_bytes(TWIN))),
            Self::Trim(id) => drop(expected.insert(id.clone(), with_new_bytes(id))),
            Self::Split(id) => {
                expected.insert(id.clone(), with_new_bytes(id));
                let [part] = Vec::from_iter(new_ids)[..] else { panic!("not one new part") };
                assert_eq!(after.rides[part].tags, before.rides[id].tags);
                assert!(after.rides[part].name.starts_with(&before.rides[id].name));
                expected.insert(part.clone(), after.rides[part].clone());
            }
            Self::Join(a, b) => {
                let (first, second) = if after.rides.contains_key(a) { (a, b) } else { (b, a) };
                let mut joined = with_new_bytes(first);
                joined.tags.extend(expected.remove(second).unwrap().tags);
                expected.insert(first.clone(), joined);
            }
        }
        assert_eq!(after.rides, expected);
        assert!(*self == Self::Settings || after.settings == before.settings);
    }
}
