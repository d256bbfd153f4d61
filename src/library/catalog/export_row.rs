//! What a service's export says of one activity, in the same terms for every service.

use crate::library::jsonl::is_default;
use crate::model::sport::Sport;
use crate::model::time::Timestamp;
use serde::{Deserialize, Serialize};

/// A service whose export lists activities. Where two know one ride, the earlier here is believed.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Provider {
    /// The default, because format 1 knew no other and so did not name it.
    #[default]
    Strava,
    Garmin,
    Runkeeper,
    AppleHealth,
    GoogleFit,
}

impl Provider {
    /// As the catalog spells it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Strava => "strava",
            Self::Garmin => "garmin",
            Self::Runkeeper => "runkeeper",
            Self::AppleHealth => "apple-health",
            Self::GoogleFit => "google-fit",
        }
    }
}

/// One activity as one provider's export describes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExportRow {
    #[serde(default)]
    pub provider: Provider,
    /// The provider's own id for the activity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sport: Option<Sport>,
    /// True if the provider says that it was done indoors.
    #[serde(default, skip_serializing_if = "is_default")]
    pub indoor: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gear: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commute: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance_m: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elapsed_s: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moving_s: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub climb_m: Option<f64>,
    /// The average.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heart_rate_bpm: Option<f64>,
    /// The average.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub power_w: Option<f64>,
    /// The last activity in the export, which tells a newer export from an older.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub export_reaches: Option<Timestamp>,
    /// When the export was zipped, which decides between two that reach as far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub export_zipped: Option<Timestamp>,
}

impl ExportRow {
    /// What names the activity among those of all providers.
    pub fn activity(&self) -> Option<(Provider, &str)> {
        Some((self.provider, self.id.as_deref()?))
    }
}
