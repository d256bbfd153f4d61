//! The time zone at a position. Opening the map of zones costs more than reading a ride.

use crate::geo::LatLon;
use std::sync::LazyLock;

/// A time zone with its rules, such as Europe/London.
pub type Zone = chrono_tz::Tz;

static ZONES: LazyLock<tzf_rs::EmbeddedFinder> = LazyLock::new(tzf_rs::EmbeddedFinder::new);

/// Its IANA name.
pub fn name_at(position: LatLon) -> &'static str {
    ZONES.get_tz_name(position.lon, position.lat)
}
