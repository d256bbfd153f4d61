//! Two rides that share only some of their riding, as when a phone is started before a battery dies.

use super::Trail;
use crate::library::catalog::TwinChoice;
use crate::library::rides::rules::{LEAST_OVERLAP_S, MOST_COMPARED, SIDE_BY_SIDE};
use crate::library::rides::{Account, Span};
use crate::library::{Store, Topic};
use anyhow::Result;

const ARE_TOGETHER: Topic<bool> = Topic::new("overlaps", 1);

/// A stretch that is counted in one ride, and so not in another.
pub struct Overlap {
    pub repeated_in: usize,
    pub counted_in: usize,
    pub span: Span,
}

/// Among the accounts that count, which are oldest first. The longer ride keeps what both have.
pub fn overlaps(accounts: &[Account], counted: &[usize], store: &Store) -> Result<Vec<Overlap>> {
    let trail = |&account: &usize| {
        let record = &accounts[account].record;
        Some(Trail { span: Span::of_file(record.file)?, account, record, footprint: None })
    };
    let trails: Vec<Trail> = counted.iter().filter_map(trail).collect();
    let may_share = |trail: &Trail| {
        let account = &accounts[trail.account];
        trail.record.is_outdoor_cycling() && !account.is_chosen_as(TwinChoice::Separate)
    };
    let mut pairs = Vec::new();
    for (index, earlier) in trails.iter().enumerate() {
        let later = trails[index + 1..].iter().take(MOST_COMPARED);
        for later in later.take_while(|later| later.span.start < earlier.span.end) {
            // Two that mostly overlap have been compared already.
            if earlier.span.shared_with(later.span).seconds() > LEAST_OVERLAP_S
                && !earlier.span.mostly_overlaps(later.span)
                && may_share(earlier)
                && may_share(later)
            {
                let mut pair = [earlier, later];
                pair.sort_by_key(|trail| (trail.distance_m() as u64, trail.key()));
                pairs.push(pair);
            }
        }
    }
    let are_together = |[a, b]: &[&Trail; 2]| {
        Ok(a.trace()?.agrees_with(&b.trace()?, a.span.shared_with(b.span), 0, &SIDE_BY_SIDE))
    };
    let key = |[a, b]: &[&Trail; 2]| a.key_with(b);
    let verdicts = store.answer_each(&ARE_TOGETHER, &pairs, key, Vec::new, are_together)?;
    let overlap = |[shorter, longer]: [&Trail; 2]| Overlap {
        repeated_in: shorter.account,
        counted_in: longer.account,
        span: shorter.span.shared_with(longer.span),
    };
    Ok(pairs.into_iter().zip(verdicts).filter(|pair| pair.1).map(|pair| overlap(pair.0)).collect())
}
