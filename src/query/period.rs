//! A run of days: `2019`, `2019-06`, `2019-06-15` or `2018..2019-06`.

use anyhow::{Context, Result, bail};
use chrono::{Days, Months, NaiveDate};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Period(Range<NaiveDate>);

impl Period {
    pub fn parse(text: &str) -> Result<Self> {
        let (from, to) = text.split_once("..").unwrap_or((text, text));
        let days = |part: &str| match part.trim() {
            "" if text.contains("..") => Ok(NaiveDate::MIN..NaiveDate::MAX),
            part => named_days(part).with_context(|| {
                format!("'{part}' is not a date: write 2019, 2019-06, 2019-06-15 or 2018..2019-06")
            }),
        };
        let period = days(from)?.start..days(to)?.end;
        if period.is_empty() {
            bail!("the dates {text} run backwards: write {to}..{from}");
        }
        Ok(Self(period))
    }

    pub fn contains(&self, day: NaiveDate) -> bool {
        self.0.contains(&day)
    }
}

fn named_days(text: &str) -> Option<Range<NaiveDate>> {
    let parts: Vec<u32> = text.split('-').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let year = *parts.first().filter(|year| (1000..=9999).contains(*year))? as i32;
    let part = |index| parts.get(index).copied().unwrap_or(1);
    let first = NaiveDate::from_ymd_opt(year, part(1), part(2))?;
    let after = match parts.len() {
        1 => first + Months::new(12),
        2 => first + Months::new(1),
        3 => first + Days::new(1),
        _ => return None,
    };
    Some(first..after)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_named_periods_count_whole() {
        let days = ["2017-12-31", "2018-01-01", "2019-06-30", "2019-07-01"]
            .map(|day| day.parse().unwrap());
        let held = |text| days.map(|day| Period::parse(text).unwrap().contains(day));
        assert_eq!(held("2018..2019-06"), [false, true, true, false]);
        assert_eq!(held("..2017"), [true, false, false, false]);
        assert_eq!(held("2019-06-30"), [false, false, true, false]);
        assert_eq!(held("2019-07.."), [false, false, false, true]);
    }

    #[test]
    fn impossible_dates_are_refused() {
        for text in ["", "19", "2019-13", "2019-02-30", "15/06/2019", "2020..2019"] {
            assert!(Period::parse(text).is_err(), "{text}");
        }
    }
}
