//! A query as data, and its spelling as a list of words.

use super::filter::{Condition, PlaceCondition};
use super::kinds::{Criterion, Relation, Side};
use super::locate::{parse_radius, split_radius};
use super::{Direction, Filter, KINDS, Kind, Locator};
use anyhow::{Context, Result, bail};
use std::path::Path;

const RADIUS: &str = "radius";
const DIRECTION: &str = "direction";

/// Filters that must all hold. The flags, a saved view and the crate's users all make one.
#[derive(Clone, Debug, Default)]
pub struct Query {
    terms: Vec<Term>,
    /// As it was written, and in metres.
    radius: Option<(String, f64)>,
    direction: Option<Direction>,
}

/// One filter, with its value as it was written.
#[derive(Clone, Debug)]
struct Term {
    kind: &'static Kind,
    text: String,
    criterion: Criterion,
}

impl Query {
    /// Adds the filter or setting of this name. One that takes no value is given "".
    pub fn add(&mut self, name: &str, text: &str) -> Result<()> {
        let flag = || format!("--{name}");
        if name == RADIUS {
            self.radius = Some((text.to_owned(), parse_radius(text).with_context(flag)?));
        } else if name == DIRECTION {
            self.direction = Some(Direction::parse(text).with_context(flag)?);
        } else {
            let kind = kind_named(name).with_context(|| format!("--{name} is not a filter"))?;
            let criterion = (kind.parse)(text).with_context(flag)?;
            self.terms.push(Term { kind, text: text.to_owned(), criterion });
        }
        Ok(())
    }

    /// Reads words as a saved view keeps them: `--east-of=-0.7`, or `--east-of` and then `-0.7`.
    pub fn from_words(words: &[impl AsRef<str>]) -> Result<Self> {
        let (mut query, mut words) = (Self::default(), words.iter().map(AsRef::as_ref));
        while let Some(word) = words.next() {
            let Some(flag) = word.strip_prefix("--") else { bail!("'{word}' is not a filter") };
            if let Some((name, text)) = flag.split_once('=') {
                query.add(name, text)?;
            } else if kind_named(flag).is_some_and(|kind| kind.value.is_none()) {
                query.add(flag, "")?;
            } else {
                let text = words.next().with_context(|| format!("{word} needs a value"))?;
                query.add(flag, text)?;
            }
        }
        Ok(query)
    }

    /// The words that a saved view keeps. They mean the same later, and from any folder.
    pub fn to_pinned_words(&self, locator: &Locator) -> Result<Vec<String>> {
        let mut words = Vec::new();
        for Term { kind, text, criterion } in &self.terms {
            let pinned = match criterion {
                Criterion::Plain(_) => Ok(text.clone()),
                Criterion::Beyond(_, place) | Criterion::At(_, place) => {
                    locator.pinned_place(place)
                }
                Criterion::Enters(area) => locator.pinned_area(area),
                Criterion::Like(ride) => locator.pinned_route(ride),
            };
            let pinned = pinned.with_context(|| format!("--{}", kind.name))?;
            words.push(match kind.value {
                Some(_) => format!("--{}={pinned}", kind.name),
                None => format!("--{}", kind.name),
            });
        }
        words.extend(self.radius.as_ref().map(|(text, _)| format!("--{RADIUS}={text}")));
        words.extend(self.direction.map(|way| format!("--{DIRECTION}={}", way.name())));
        Ok(words)
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn radius_m(&self) -> Option<f64> {
        self.radius.as_ref().map(|(_, metres)| *metres)
    }

    /// The values that stand for places, without their radii.
    pub fn places(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().filter_map(|term| match &term.criterion {
            Criterion::Beyond(_, place) | Criterion::At(_, place) => {
                Some(split_radius(place).ok()?.0)
            }
            _ => None,
        })
    }

    /// Looks up every name. A relative path is within the working folder.
    pub fn resolve(&self, locator: &Locator) -> Result<Filter> {
        self.resolve_within(Path::new(""), locator)
    }

    /// [`Self::resolve`], where a relative path is within `folder`.
    pub fn resolve_within(&self, folder: &Path, locator: &Locator) -> Result<Filter> {
        let resolve = |term: &Term| {
            self.condition(&term.criterion, folder, locator)
                .with_context(|| format!("--{}", term.kind.name))
        };
        Ok(Filter::new(self.terms.iter().map(resolve).collect::<Result<_>>()?))
    }

    fn condition(&self, criterion: &Criterion, folder: &Path, at: &Locator) -> Result<Condition> {
        Ok(Condition::Place(match criterion {
            Criterion::Plain(condition) => return Ok(condition.clone()),
            Criterion::Beyond(Side::East, text) => PlaceCondition::EastOf(at.longitude(text)?),
            Criterion::Beyond(Side::West, text) => PlaceCondition::WestOf(at.longitude(text)?),
            Criterion::Beyond(Side::North, text) => PlaceCondition::NorthOf(at.latitude(text)?),
            Criterion::Beyond(Side::South, text) => PlaceCondition::SouthOf(at.latitude(text)?),
            Criterion::At(relation, text) => {
                let circle = at.place(text)?.circle(self.radius_m());
                match relation {
                    Relation::Near => PlaceCondition::Near(circle),
                    Relation::Avoids => PlaceCondition::Avoids(circle),
                    Relation::StartsNear => PlaceCondition::StartsNear(circle),
                    Relation::EndsNear => PlaceCondition::EndsNear(circle),
                }
            }
            Criterion::Enters(text) => PlaceCondition::Enters(at.area(text, folder)?),
            Criterion::Like(text) => {
                PlaceCondition::Like(at.route(text, folder, self.direction.unwrap_or_default())?)
            }
        }))
    }
}

fn kind_named(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}
