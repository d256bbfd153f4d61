use super::Sport;
use chrono::NaiveDate;
use std::ops::{Bound, RangeBounds};
use std::time::Duration;

/// One filter, made from values. Each means what the flag of the same name does.
///
/// A range of figures holds its start and not its end, as a band does on the command line.
///
/// ```
/// use rides::{Filter, Query, RideFile, Sport};
///
/// let query = Query::new()
///     .and(Filter::distance_m(1000.0..))?
///     .and(Filter::sport(&Sport::RIDE))?
///     .and(!Filter::east_of(-0.7))?;
/// assert!(RideFile::read("fixtures/fit/clean.fit")?.matches(&query)?);
/// assert!(Query::new().and(Filter::near(95.0, 0.0, 100.0)).and_then(|query| {
///     RideFile::read("fixtures/fit/clean.fit")?.matches(&query)
/// }).is_err());
/// # Ok::<(), rides::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Filter {
    pub(super) name: &'static str,
    pub(super) value: String,
    pub(super) is_negated: bool,
}

impl Filter {
    fn new(name: &'static str, value: impl ToString) -> Self {
        Self { name, value: value.to_string(), is_negated: false }
    }

    fn band(name: &'static str, range: impl RangeBounds<f64>, unit: &str) -> Self {
        // The margin is far below what any figure is known to.
        let end = |bound: Bound<&f64>, [included, excluded]: [f64; 2]| match bound {
            Bound::Included(value) => format!("{}{unit}", value + included),
            Bound::Excluded(value) => format!("{}{unit}", value + excluded),
            Bound::Unbounded => String::new(),
        };
        let (from, to) =
            (end(range.start_bound(), [0.0, 1e-6]), end(range.end_bound(), [1e-6, 0.0]));
        Self::new(name, format!("{from}..{to}"))
    }

    /// Some point lies east of this longitude.
    pub fn east_of(lon: f64) -> Self {
        Self::new("east-of", lon)
    }

    /// Some point lies west of this longitude.
    pub fn west_of(lon: f64) -> Self {
        Self::new("west-of", lon)
    }

    /// Some point lies north of this latitude.
    pub fn north_of(lat: f64) -> Self {
        Self::new("north-of", lat)
    }

    /// Some point lies south of this latitude.
    pub fn south_of(lat: f64) -> Self {
        Self::new("south-of", lat)
    }

    /// The line ridden passes within the radius.
    pub fn near(lat: f64, lon: f64, radius_m: f64) -> Self {
        Self::new("near", format!("{lat},{lon}@{radius_m}m"))
    }

    /// Its distance is in this range.
    pub fn distance_m(range: impl RangeBounds<f64>) -> Self {
        Self::band("distance", range, "m")
    }

    /// Its climb is in this range.
    pub fn climb_m(range: impl RangeBounds<f64>) -> Self {
        Self::band("climb", range, "m")
    }

    /// Its moving time is in this range.
    pub fn moving(range: impl RangeBounds<Duration>) -> Self {
        let [start, end] =
            [range.start_bound(), range.end_bound()].map(|it| it.map(Duration::as_secs_f64));
        Self::band("moving", (start, end), "s")
    }

    /// It starts on one of these days, by the clock where it was ridden.
    pub fn date(days: impl RangeBounds<NaiveDate>) -> Self {
        let end =
            |bound: Bound<&NaiveDate>, inwards: fn(&NaiveDate) -> Option<NaiveDate>| match bound {
                Bound::Included(day) => day.to_string(),
                Bound::Excluded(day) => inwards(day).unwrap_or(*day).to_string(),
                Bound::Unbounded => String::new(),
            };
        let first = end(days.start_bound(), NaiveDate::succ_opt);
        Self::new("date", format!("{first}..{}", end(days.end_bound(), NaiveDate::pred_opt)))
    }

    /// It is of this sport.
    pub fn sport(sport: &Sport) -> Self {
        Self::new("sport", sport)
    }

    /// It is outdoor riding of any kind.
    pub fn cycling() -> Self {
        Self::new("sport", "cycling")
    }

    /// It has this tag.
    pub fn tag(tag: &str) -> Self {
        Self::new("tag", tag)
    }

    /// Its gear holds this text.
    pub fn gear(text: &str) -> Self {
        Self::new("gear", text)
    }
}

impl std::ops::Not for Filter {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}
