//! One name for each sport, whatever a device, an app or a translated export calls it.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;

const RIDE: &str = "ride";
const VIRTUAL_RIDE: &str = "virtual-ride";
const E_BIKE_RIDE: &str = "e-bike-ride";

/// Our name, then its other spellings in lower case with only their letters and digits.
/// The numbers are the codes in Strava's older GPX files.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &[&str])] = &[
    (RIDE, &[
        "1", "cycling", "biking", "bike", "bicycle", "cycle", "roadbiking", "roadcycling",
        "roadbike", "racebike", "touringbicycle", "indoorcycling", "cyclingsport",
        "cyclingtransportation", "fietsrit", "vueltaciclista", "bicicleta", "ciclismo", "radfahrt",
        "vélo", "sortievélo", "sortieàvélo", "pedalada", "велосипед", "заезд", "骑行", "ライド",
    ]),
    (VIRTUAL_RIDE, &[
        "17", "virtualcycling", "virtuelefietsrit", "virtuelleradfahrt", "vélovirtuel",
        "bicicletavirtual", "vueltaciclistavirtual", "pedalatavirtuale", "pedaladavirtual",
        "виртуальныйзаезд", "虚拟骑行", "バーチャルライド",
    ]),
    (E_BIKE_RIDE, &["18", "ebiking", "ebike", "ebikeradfahrt", "véloélectrique"]),
    ("mountain-bike-ride", &["mountainbiking", "mountainbike", "mtb"]),
    ("e-mountain-bike-ride", &[]),
    ("gravel-ride", &["gravelcycling", "gravel"]),
    ("velomobile", &["19"]),
    ("handcycle", &["51"]),
    ("run", &[
        "9", "running", "hardloopsessie", "carrera", "lauf", "courseàpied", "corsa", "corrida",
        "бег", "ランニング", "跑步",
    ]),
    ("virtual-run", &["53", "virtualrunning", "virtuellerlauf"]),
    ("trail-run", &["trailrunning"]),
    ("walk", &["10", "walking", "wandeling", "caminata", "spaziergang", "marche", "caminhada"]),
    ("hike", &["4", "hiking", "wanderung", "randonnée", "senderismo"]),
    ("swim", &["16", "swimming", "zwemmen", "natación", "schwimmen", "natation", "nuotata"]),
    ("workout", &["11", "training"]),
    ("rowing", &["roeien", "rudern", "aviron", "remo"]),
    ("alpine-ski", &["alpineskiing"]),
    ("nordic-ski", &["crosscountryskiing"]),
    ("weight-training", &[]),
];

/// Apps whose positions are made up.
const VIRTUAL_WORLDS: &[&str] =
    &["zwift", "rouvy", "mywhoosh", "bkool", "fulgaz", "kinomap", "rgt cycling", "indievelo"];

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A sport under our name for it: lower-case words joined by hyphens, such as `e-bike-ride`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Sport(Cow<'static, str>);

impl Sport {
    pub const RIDE: Self = Self::named(RIDE);
    pub const E_BIKE_RIDE: Self = Self::named(E_BIKE_RIDE);
    /// What a file that names no sport answers to, besides `ride`.
    pub const UNKNOWN: Self = Self::named("unknown");

    const fn named(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    /// A sport that we know, in any of its spellings.
    pub fn recognise(text: &str) -> Option<Self> {
        let spelling = letters(text);
        SPELLINGS
            .iter()
            .find(|(name, others)| others.contains(&spelling.as_str()) || letters(name) == spelling)
            .map(|(name, _)| Self::named(name))
    }

    /// Any sport: `Ice Skate` and `IceSkate` are `ice-skate`. `None` if the text names none.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(sport) = Self::recognise(text) {
            return Some(sport);
        }
        let mut name = String::new();
        let mut previous = ' ';
        for c in text.chars().take(60) {
            if c.is_alphanumeric() {
                let new_word =
                    !previous.is_alphanumeric() || previous.is_lowercase() && c.is_uppercase();
                if new_word && !name.is_empty() {
                    name.push('-');
                }
                name.extend(c.to_lowercase());
            }
            previous = c;
        }
        let says_nothing = ["other", "generic", "unknown", "all"].contains(&name.as_str());
        (!says_nothing && name.chars().any(char::is_alphabetic)).then_some(Self(name.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_virtual(&self) -> bool {
        self.0.starts_with("virtual-")
    }

    /// True for riding that is not in a virtual world.
    pub fn is_cycling(&self) -> bool {
        let name = self.as_str();
        let ridden = name == RIDE || name.ends_with("-ride");
        (ridden || name == "velomobile" || name == "handcycle") && !self.is_virtual()
    }

    /// The sport as it is called when done in a virtual world. With none named, it is a ride.
    pub fn made_virtual(sport: Option<&Self>) -> Self {
        match sport {
            Some(sport) if sport.is_virtual() => sport.clone(),
            Some(sport) if !sport.is_cycling() => Self(format!("virtual-{sport}").into()),
            _ => Self::named(VIRTUAL_RIDE),
        }
    }

    /// The sport as it is called when done on a trainer.
    pub fn indoors(&self) -> Self {
        if self.0.starts_with("indoor-") {
            self.clone()
        } else {
            Self(format!("indoor-{self}").into())
        }
    }
}

impl fmt::Display for Sport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// True if the app or maker of this name makes its positions up.
pub fn is_virtual_world(maker: &str) -> bool {
    let maker = maker.to_lowercase();
    VIRTUAL_WORLDS.iter().any(|world| maker.contains(world))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_meet_in_one_name() {
        for (text, name) in [
            ("Ride", Some("ride")),
            ("Vélo", Some("ride")),
            ("1", Some("ride")),
            ("VirtualRide", Some("virtual-ride")),
            ("E-Bike Ride", Some("e-bike-ride")),
            ("Football (Soccer)", Some("football-soccer")),
            ("IceSkate", Some("ice-skate")),
            ("Other", None),
            ("37", None),
        ] {
            assert_eq!(Sport::parse(text).as_ref().map(Sport::as_str), name, "{text}");
        }
    }
}
