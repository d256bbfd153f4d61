//! What hills are called, and finding one by what the rider types.

use super::Hill;
use super::landmark::AT_THE_TOP_M;
use super::survey::Surveyed;
use super::trail::STEP_M;
use crate::geo::{LatLon, distance};
use crate::library::catalog::mint_id;
use crate::library::config::{Config, SavedClimb, SavedPlace};
use crate::model::wording::did_you_mean;
use crate::places::{fold, resembles};
use crate::sys::hash::Hash;
use anyhow::{Result, bail};
use std::collections::{HashMap, HashSet};

/// The ends of a hill move a little as more rides go up it, so its id is made from rough ones.
const ID_DEGREES: f64 = 0.01;

/// An id for each hill, from where it lies.
pub fn ids(hills: &[Surveyed]) -> Vec<String> {
    let rough = |at: LatLon| [at.lat, at.lon].map(|degrees| (degrees / ID_DEGREES).floor() as i32);
    let mut taken = HashSet::new();
    let id = |hill: &Surveyed| {
        let ends = format!("{:?}", [hill.way.line[0], hill.way.top()].map(rough));
        let id = mint_id(Hash::of(ends.as_bytes()), 0, |id| taken.contains(id));
        taken.insert(id.clone());
        id
    };
    hills.iter().map(id).collect()
}

/// A name for each hill: the rider's, else that of their place at the top, else its landmark's.
/// Later hills of one name are numbered.
pub fn names<'a>(hills: &[Surveyed], config: &'a Config) -> Vec<String> {
    let saved = &config.climbs;
    let own_names: HashSet<String> = saved.keys().map(|name| fold(name)).collect();
    let mut counts = HashMap::<String, usize>::new();
    let after_its_town = |hill: &Surveyed| {
        let from_top = |(name, place): (&'a String, &SavedPlace)| {
            (distance(LatLon::new(place.lat, place.lon), hill.way.top()), name.as_str())
        };
        let own = config.places.iter().map(from_top).filter(|(metres, _)| *metres <= AT_THE_TOP_M);
        let own = own.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name);
        let town = own.or(hill.landmark.as_deref()).unwrap_or("Hill");
        let count = counts.entry(fold(town)).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 { town.to_owned() } else { format!("{town} {count}") };
            if !own_names.contains(&fold(&name)) {
                return name;
            }
        }
    };
    let mut names: Vec<String> = hills.iter().map(after_its_town).collect();
    let mut named = HashSet::new();
    for (name, ends) in saved {
        if let Some(hill) = hill_between(hills, ends, &named) {
            names[hill].clone_from(name);
            named.insert(hill);
        }
    }
    names
}

/// The hill whose ends are nearest to these, if most of it can be the same.
fn hill_between(hills: &[Surveyed], ends: &SavedClimb, named: &HashSet<usize>) -> Option<usize> {
    let saved_m = distance(ends.foot, ends.top);
    let moved = hills.iter().enumerate().filter_map(|(index, hill)| {
        let line = &hill.way.line;
        if (line[0].lat - ends.foot.lat).abs() > 1.0 || named.contains(&index) {
            return None;
        }
        let moved_m = distance(line[0], ends.foot) + distance(line[line.len() - 1], ends.top);
        (moved_m < saved_m.max(line.len() as f64 * STEP_M) * 0.6).then_some((index, moved_m))
    });
    moved.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

/// The index of the hill with this id or name, or else of the only one whose name holds the text.
pub fn find(hills: &[Hill], text: &str) -> Result<usize> {
    let wanted = fold(text);
    let is_exact = |hill: &Hill| hill.id == text || hill.name == text;
    let exact = hills.iter().position(is_exact);
    if let Some(index) = exact.or_else(|| hills.iter().position(|hill| fold(&hill.name) == wanted))
    {
        return Ok(index);
    }
    let those = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..hills.len()).filter(|index| test(&hills[*index].name)).collect()
    };
    let suggest = |indices: &[usize]| {
        let names = indices.iter().map(|index| hills[*index].name.clone());
        did_you_mean(names, "`rides climbs` lists them")
    };
    match &those(&|name| !wanted.is_empty() && fold(name).contains(&wanted))[..] {
        [index] => Ok(*index),
        [] => {
            let alike = those(&|name| resembles(text, name));
            bail!("no climb is called '{text}': {}", suggest(&alike))
        }
        many => bail!("{} climbs have '{text}' in their names: {}", many.len(), suggest(many)),
    }
}
