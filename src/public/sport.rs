use crate::model::sport;
use serde::Serialize;
use std::fmt;

/// A sport. Apps keep adding to them, so it is a name with some constants, and not an enum.
///
/// ```
/// use rides::Sport;
///
/// assert_eq!(Sport::named("Radfahrt"), Some(Sport::RIDE));
/// assert_eq!(Sport::named("IceSkate").unwrap().as_str(), "ice-skate");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Sport(pub(super) sport::Sport);

impl Sport {
    /// Cycling of no special kind.
    pub const RIDE: Self = Self(sport::Sport::RIDE);
    /// Cycling in a game, such as Zwift.
    pub const VIRTUAL_RIDE: Self = Self(sport::Sport::named("virtual-ride"));
    /// Cycling with a motor's help.
    pub const E_BIKE_RIDE: Self = Self(sport::Sport::E_BIKE_RIDE);
    /// Running.
    pub const RUN: Self = Self(sport::Sport::named("run"));
    /// Walking.
    pub const WALK: Self = Self(sport::Sport::named("walk"));

    /// From any app's word for it. `None` if the text names no sport.
    pub fn named(text: &str) -> Option<Self> {
        sport::Sport::parse(text).map(Self)
    }

    /// Lower-case words joined by hyphens, such as `e-bike-ride`.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// Whether it is riding a bike of any kind, outside a game.
    pub fn is_cycling(&self) -> bool {
        self.0.is_cycling()
    }
}

impl fmt::Display for Sport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
