use super::{Error, Filter, Result};
use crate::query;

/// A question about rides, in the filters of the command line. An empty one matches every ride.
///
/// ```
/// use rides::Query;
///
/// let built = Query::new().with("near", "52.79,-0.15@2km")?.without("tag", "race")?;
/// let parsed = Query::parse(["--near", "52.79,-0.15@2km", "--not", "--tag=race"])?;
/// assert!(Query::new().with("distance", "far").is_err());
/// assert!(Query::new().with("commute", "false").is_err());
/// # Ok::<(), rides::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Query(pub(super) query::Query);

impl Query {
    /// The query that matches every ride.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads filter flags, a word at a time, as the command line and a saved view have them.
    pub fn parse(words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        query::Query::from_words(&Vec::from_iter(words)).map(Self).map_err(Error::in_query)
    }

    /// Adds a filter that must hold. `filter` is a flag's name without its dashes, and `value` is
    /// "" for one that takes none, such as `commute` or `no-commute`. Giving one of those a value
    /// is an error. Names of places are looked up when the query is asked.
    pub fn with(mut self, filter: &str, value: &str) -> Result<Self> {
        self.0.add(filter, value).map_err(Error::in_query)?;
        Ok(self)
    }

    /// Adds a filter that must not hold.
    pub fn without(self, filter: &str, value: &str) -> Result<Self> {
        self.with("not", "")?.with(filter, value)
    }

    /// Adds a filter that was made from values.
    pub fn and(self, filter: Filter) -> Result<Self> {
        let add = if filter.is_negated { Self::without } else { Self::with };
        add(self, filter.name, &filter.value)
    }

    /// Starts an alternative: a ride matches if the filters before this hold, or those after it.
    pub fn or(self) -> Result<Self> {
        self.with("or", "")
    }
}
