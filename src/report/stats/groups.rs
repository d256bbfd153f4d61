//! Rides grouped by period, sport, gear or tag.

use super::Totals;
use crate::library::Record;
use crate::query::roads::NewRoads;
use crate::query::{Bands, Key};
use anyhow::Result;
use chrono::NaiveDate;
use serde::Serialize;
use std::collections::BTreeMap;
use std::iter::successors;

/// Up to this many periods in a row with no rides are shown, so that the bars have true gaps.
const LONGEST_LULL: usize = 12;

#[derive(Debug, Serialize)]
pub struct Group {
    /// `None` for the rides that have no date, gear or tag.
    pub key: Option<String>,
    #[serde(flatten)]
    pub totals: Totals,
}

/// Periods in their order, anything else by distance. Rides with no key come last.
pub fn group(rides: &[Record], key: Key, bands: &Bands, roads: &NewRoads) -> Result<Vec<Group>> {
    let (mut dated, mut named) = (BTreeMap::<_, Totals>::new(), BTreeMap::<_, Totals>::new());
    let mut keyless = Totals::default();
    for ride in rides {
        // A ride may answer to several sports, and is totalled under one.
        let names = match key {
            Key::Sport => vec![ride.counted_sport().to_string()],
            _ => key.names(ride, bands)?,
        };
        match ride.local_day().and_then(|day| key.period_start(day)) {
            Some(start) => dated.entry(start).or_default().add(ride, roads),
            None if names.is_empty() => keyless.add(ride, roads),
            None => {
                names.into_iter().for_each(|name| named.entry(name).or_default().add(ride, roads))
            }
        }
    }
    fill_lulls(&mut dated, key);
    let mut named: Vec<_> = named.into_iter().collect();
    named.sort_by(|(_, a), (_, b)| b.distance_m.total_cmp(&a.distance_m));
    let dated = dated.into_iter().map(|(start, totals)| (key.period_name(start), totals));
    let keyed = dated.chain(named).map(|(label, totals)| Group { key: Some(label), totals });
    Ok(keyed.chain((keyless.count > 0).then_some(Group { key: None, totals: keyless })).collect())
}

fn fill_lulls(periods: &mut BTreeMap<NaiveDate, Totals>, key: Key) {
    let starts: Vec<NaiveDate> = periods.keys().copied().collect();
    for pair in starts.windows(2) {
        let following = successors(Some(pair[0]), |start| key.next_period(*start)).skip(1);
        let lull: Vec<_> = following.take_while(|start| *start < pair[1]).collect();
        if lull.len() <= LONGEST_LULL {
            periods.extend(lull.into_iter().map(|start| (start, Totals::default())));
        }
    }
}
