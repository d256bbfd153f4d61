use crate::library::Record;
use crate::model::time::with_offset;
use std::path::PathBuf;

/// What is known of one ride. The fields mean what those of `rides list --json` do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RideInfo {
    /// Its id in its library. `None` for a ride read straight from a file.
    pub id: Option<String>,
    /// The absolute path of its GPX in its library.
    pub path: Option<PathBuf>,
    /// The rider's name for it.
    pub name: Option<String>,
    /// Lower-case words joined by hyphens, such as `ride` or `virtual-ride`.
    pub sport: Option<String>,
    /// The local start in RFC 3339, such as `2019-06-15T08:32:00+01:00`.
    pub start: Option<String>,
    /// The distance that the rider knows: their edit, else the export's, the device's or the track's.
    pub distance_m: Option<f64>,
    /// The moving time, chosen in the same way.
    pub moving_s: Option<f64>,
    /// The time from start to finish.
    pub elapsed_s: Option<f64>,
    /// The height gained, chosen as the distance is.
    pub climb_m: Option<f64>,
    /// The length of the cleaned track.
    pub track_distance_m: Option<f64>,
    /// How many points the cleaned track has.
    pub points: usize,
    /// The rider's tags, in order.
    pub tags: Vec<String>,
}

impl RideInfo {
    pub(super) fn in_library(ride: &Record) -> Self {
        Self { id: Some(ride.id.to_string()), path: Some(ride.path()), ..Self::loose(ride) }
    }

    pub(super) fn loose(ride: &Record) -> Self {
        Self {
            id: None,
            path: None,
            name: ride.name().map(str::to_owned),
            sport: ride.sport().map(ToString::to_string),
            start: ride.local_start().map(with_offset),
            distance_m: ride.distance_m(),
            moving_s: ride.moving_s(),
            elapsed_s: ride.elapsed_s(),
            climb_m: ride.climb_m(),
            track_distance_m: ride.figures().track_distance_m,
            points: ride.figures().points,
            tags: ride.tags().into_iter().map(str::to_owned).collect(),
        }
    }
}
