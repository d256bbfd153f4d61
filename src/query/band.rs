//! A band of values: `80..120`, `200..` or `..50`.

use anyhow::{Result, bail};

/// The lower end is in and the upper end is out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    low: f64,
    high: f64,
}

impl Band {
    pub fn parse(text: &str, parse_end: impl Fn(&str) -> Result<f64>) -> Result<Self> {
        let Some((low, high)) = text.split_once("..") else {
            if parse_end(text).is_ok() {
                bail!(
                    "'{text}' is not a band: write {text}.. for at least that, or ..{text} for less"
                );
            }
            bail!("'{text}' is not a band: write LOW..HIGH, LOW.. or ..HIGH");
        };
        let end =
            |text: &str, open| if text.trim().is_empty() { Ok(open) } else { parse_end(text) };
        let band = Self { low: end(low, f64::NEG_INFINITY)?, high: end(high, f64::INFINITY)? };
        if band.low > band.high {
            bail!("the band {text} runs backwards: write {high}..{low}");
        }
        if band.low == band.high {
            bail!("the band {text} is empty, because its upper end is left out");
        }
        Ok(band)
    }

    /// Whether it holds every figure, since none is below zero.
    pub fn is_unbounded(self) -> bool {
        self.low <= 0.0 && self.high == f64::INFINITY
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low..self.high).contains(&value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn band(text: &str) -> Result<Band> {
        Band::parse(text, |end| Ok(end.parse()?))
    }

    #[test]
    fn the_lower_end_is_in_and_the_upper_out() {
        let held =
            |text| [79.9, 80.0, 119.9, 120.0].map(|value| band(text).unwrap().contains(value));
        assert_eq!(held("80..120"), [false, true, true, false]);
        assert_eq!(held("80.."), [false, true, true, true]);
        assert_eq!(held("..120"), [true, true, true, false]);
    }

    #[test]
    fn a_band_that_holds_nothing_is_a_mistake() {
        for text in ["120..80", "80..80", "80", "80-120", "a..b"] {
            assert!(band(text).is_err(), "{text}");
        }
    }
}
