//! What a service's export says of one activity, in the same terms for every service.

use crate::library::jsonl::is_default;
use crate::model::sport::Sport;
use crate::model::time::Timestamp;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;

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
    /// Only what names and describes the activity.
    pub fn without_figures(self) -> Self {
        Self {
            distance_m: None,
            elapsed_s: None,
            moving_s: None,
            climb_m: None,
            heart_rate_bpm: None,
            power_w: None,
            ..self
        }
    }

    /// What names the activity among those of all providers.
    pub fn activity(&self) -> Option<(Provider, &str)> {
        Some((self.provider, self.id.as_deref()?))
    }
}

/// A ride's rows: at most one from each provider, in the order of [`Provider`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ExportRows(Vec<ExportRow>);

impl ExportRows {
    pub fn as_slice(&self) -> &[ExportRow] {
        &self.0
    }

    pub fn set(&mut self, row: ExportRow) {
        match self.0.binary_search_by_key(&row.provider, |held| held.provider) {
            Ok(index) => self.0[index] = row,
            Err(index) => {
                // Nearly every ride has one row, and a row is large.
                self.0.reserve_exact(1);
                self.0.insert(index, row);
            }
        }
    }
}

/// From a list, or from the one row that format 1 held.
impl<'de> Deserialize<'de> for ExportRows {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for ExportRows {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        while let Some(row) = rows.next_element()? {
            self.set(row);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, row: A) -> Result<Self, A::Error> {
        self.set(ExportRow::deserialize(MapAccessDeserializer::new(row))?);
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn activities(json: &str) -> Vec<String> {
        let rows: ExportRows = serde_json::from_str(json).unwrap();
        let activities = rows.as_slice().iter().filter_map(ExportRow::activity);
        activities.map(|(provider, id)| format!("{} {id}", provider.key())).collect()
    }

    #[test]
    fn format_1s_lone_row_is_stravas() {
        assert_eq!(activities(r#"{"id":"11"}"#), ["strava 11"]);
    }

    #[test]
    fn rows_come_best_first_in_whatever_order_they_were_written() {
        let json = r#"[{"provider":"apple-health","id":"3"},{"provider":"garmin","id":"2"}]"#;
        assert_eq!(activities(json), ["garmin 2", "apple-health 3"]);
    }
}
