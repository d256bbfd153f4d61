//! Which accounts of one outing count as rides, and what the others add to them.

use super::rules::{DECISIVE_SHARE, FULL_SHARE, HANDOVER_S, ROW_OF_THE_WHOLE_SHARE, last_as_long};
use super::same::{Outing, Stretch};
use super::{Account, Record, Span};
use crate::library::catalog::{Entry, Footprint, TwinChoice};
use anyhow::Result;
use std::cmp::Reverse;

pub enum Standing {
    /// With the other accounts of its ride, the most trusted first.
    Counts { twins: Vec<(usize, Adds)>, own_rows_are_whole: bool },
    /// This account stands for it.
    Twin { of: usize },
}

/// What another account of a ride adds to the one that counts.
#[derive(Clone, Copy, Default)]
pub struct Adds {
    pub edits: bool,
    /// The name, sport, gear and so on that its exports give.
    pub rows: bool,
    /// False if it covers less of the ride or more, so that its figures are not the ride's.
    pub figures: bool,
    /// True for another part of the same split, which is a ride in its own right.
    pub is_a_part: bool,
}

/// What counts or does not as one: a recording, or all the parts that were cut from one.
type Candidate = Vec<usize>;

struct Contest<'a> {
    outing: &'a Outing,
    accounts: &'a [Account<'a>],
    /// True if it was ridden by some accounts, and not by others.
    has_several_sports: bool,
}

/// The standing of each account of the outing that has a file.
pub fn standings(outing: &Outing, accounts: &[Account]) -> Result<Vec<(usize, Standing)>> {
    let has =
        |sport| outing.accounts.iter().any(|at| accounts[*at].record.is_on_a_bike() == Some(sport));
    let contest = Contest { outing, accounts, has_several_sports: has(true) && has(false) };
    let candidates = contest.best_first();
    // A candidate loses only to one that counts. So if the rider prefers one half of a ride to the
    // whole, the other half counts too.
    let mut winners: Vec<(&Candidate, Vec<usize>)> = Vec::new();
    for candidate in &candidates {
        let is_a_row = accounts[candidate[0]].is_a_row();
        if !winners.iter().any(|(winner, _)| is_a_row || contest.are_one_stretch(winner, candidate))
        {
            let parts = contest.distinct_parts(candidate)?;
            winners.extend((!parts.is_empty()).then_some((candidate, parts)));
        }
    }
    let counted: Vec<usize> = winners.iter().flat_map(|(_, parts)| parts).copied().collect();
    let mut standings = Vec::new();
    for (winner, parts) in &winners {
        let is_rival =
            |other: &&Candidate| winners.iter().any(|(it, _)| it == other && it != winner);
        let is_beside =
            |other: &&Candidate| winners.len() == 1 || contest.are_one_stretch(winner, other);
        let others = candidates.iter().filter(|other| !is_rival(other)).filter(is_beside);
        let others: Vec<usize> = others.flatten().copied().collect();
        for &part in parts {
            standings.push((part, contest.counted(part, winner, &others, counted.len())));
        }
    }
    for &twin in
        outing.accounts.iter().filter(|at| accounts[**at].has_file && !counted.contains(at))
    {
        let shared = |ride: &&usize| {
            let spans = contest.span(twin).zip(contest.span(**ride));
            Reverse(spans.map_or(0, |(own, rides)| own.shared_with(rides).millis()))
        };
        standings
            .extend(counted.iter().min_by_key(shared).map(|of| (twin, Standing::Twin { of: *of })));
    }
    Ok(standings)
}

impl<'a> Record<'a> {
    /// The entry by which the rider removed this ride, when it had only other recordings.
    pub fn removal(&self) -> Option<&'a Entry> {
        let (metres, seconds) = (self.figures().track_distance_m, self.elapsed_s());
        let is_most_of_it = |whole: &Footprint| {
            let is_most =
                |own: f64, of: Option<f64>| of.is_none_or(|of| own >= of * DECISIVE_SHARE);
            Span::of_footprint(whole).is_none_or(|span| is_most(span.seconds(), seconds))
                || (whole.distance_m > 0.0 && is_most(whole.distance_m, metres))
        };
        let removes_it = |entry: &&Entry| {
            let is_of_the_ride = !entry.removed_as_twin && entry.joined_to.is_none();
            let mut wholes = entry.cut_from.iter().chain(entry.footprint.as_deref());
            entry.removed.is_some()
                && is_of_the_ride
                && (entry.placeholder || wholes.any(is_most_of_it))
        };
        let was_wanted = self.is_mended() || self.entry.is_some_and(|entry| entry.restores > 0);
        self.twin_entries().find(removes_it).filter(|_| !was_wanted)
    }
}

impl Contest<'_> {
    fn record(&self, account: usize) -> &Record<'_> {
        &self.accounts[account].record
    }

    fn span(&self, account: usize) -> Option<Span> {
        let record = self.record(account);
        match record.entry {
            Some(entry) if record.is_manual() => entry.rows.current().find_map(Span::of_row),
            Some(entry) if !self.accounts[account].has_file => Span::of_entry(entry),
            _ => Span::of_file(record.file),
        }
    }

    fn stretches<'s>(&'s self, accounts: &'s [usize]) -> impl Iterator<Item = &'s Stretch> {
        accounts.iter().filter_map(|account| self.outing.stretches.get(account)).flatten()
    }

    /// False only if the two are known to be different stretches of the outing.
    fn are_one_stretch(&self, a: &[usize], b: &[usize]) -> bool {
        if self.accounts[b[0]].is_a_row() {
            let row = self.span(b[0]).filter(|_| self.stretches(a).next().is_some());
            return row
                .is_none_or(|row| self.stretches(a).any(|own| own.span.mostly_overlaps(row)));
        }
        let mut share_a_clock = false;
        for own in self.stretches(a) {
            for other in self.stretches(b).filter(|other| other.leader == own.leader) {
                if own.span.mostly_overlaps(other.span) {
                    return true;
                }
                share_a_clock = true;
            }
        }
        !share_a_clock
    }

    fn candidates(&self) -> Vec<Candidate> {
        let cut = |at: usize| {
            self.record(at).entry.filter(|it| !it.cut_from.is_empty() && it.joined_to.is_none())
        };
        let mut candidates: Vec<Candidate> = Vec::new();
        for &account in &self.outing.accounts {
            let mut own = vec![account];
            if let Some(entry) = cut(account) {
                let is_kin =
                    |at: &usize| cut(*at).is_some_and(|it| it.shares_a_recording_with(entry));
                own.extend(candidates.extract_if(.., |other| other.iter().any(is_kin)).flatten());
                own.sort_by_key(|at| (self.span(*at), self.record(*at).file.summary.hash));
            }
            candidates.push(own);
        }
        candidates
    }

    /// The rider's choice, then a recording that they have edited or mended, then one that covers
    /// the whole ride, then more sensors, sound heights and more points.
    fn best_first(&self) -> Vec<Candidate> {
        let mut candidates = self.candidates();
        let most = |figure: &dyn Fn(usize) -> Option<f64>| {
            let with_files = self.outing.accounts.iter().filter(|at| self.accounts[**at].has_file);
            with_files.filter_map(|at| figure(*at)).fold(0.0, f64::max)
        };
        let most_moving_s = most(&|at| self.record(at).figures().moving_s);
        let most_m = most(&|at| self.record(at).figures().track_distance_m);
        let most_s =
            most(&|at| self.record(at).elapsed_s().filter(|_| !self.accounts[at].is_a_row()));
        candidates.sort_by_cached_key(|candidate| {
            let accounts = || candidate.iter().map(|at| &self.accounts[*at]);
            let first = accounts().find(|it| it.has_file).unwrap_or(&self.accounts[candidate[0]]);
            let (record, figures) = (&first.record, first.record.figures());
            let metres = figures.track_distance_m.unwrap_or(0.0);
            // A noisy receiver overstates one of the two, but seldom both.
            let is_whole = figures.moving_s.unwrap_or(0.0) >= most_moving_s * FULL_SHARE
                || metres >= most_m * FULL_SHARE;
            let is_riders_own = match first.footprints() {
                [] => first.has_file && record.is_edited(),
                wholes => {
                    let metres: f64 = wholes.iter().map(|whole| whole.distance_m).sum();
                    wholes.iter().any(|whole| whole.edited) || metres >= most_m * DECISIVE_SHARE
                }
            };
            // Indoors only the time can tell how much of a session was recorded.
            let covers_the_session = (record.has_positions() && !record.is_indoor())
                || record.elapsed_s() >= Some(most_s * ROW_OF_THE_WHOLE_SHARE);
            let decisions = (
                first.has_file,
                accounts().any(|it| it.has_file && it.is_chosen_as(TwinChoice::Preferred)),
                !first.says(|entry| entry.joined_to.is_some()),
                !self.spans_several_sports(candidate),
                is_riders_own,
            );
            let richness = (
                (!first.is_a_row(), covers_the_session, record.has_positions()),
                if is_whole { u64::MAX } else { metres as u64 },
                figures.sensors.count_ones(),
                figures.has_sound_heights(),
                figures.points,
                first.says(|entry| entry.original.is_some()),
            );
            let hash = record.entry.filter(|_| !first.has_file).map(|entry| entry.sources.first());
            Reverse((decisions, richness, record.file.summary.hash, hash))
        });
        candidates
    }

    /// True for a copy of a whole triathlon, beside its legs.
    fn spans_several_sports(&self, candidate: &[usize]) -> bool {
        let whole = self.stretches(candidate).next().filter(|_| self.has_several_sports);
        let Some(whole) = whole else { return false };
        let is_a_leg = |leg: &Stretch| {
            leg.leader == whole.leader
                && whole.span.mostly_overlaps(leg.span)
                && leg.span.seconds() < whole.span.seconds() * FULL_SHARE
        };
        let legs = self.outing.stretches.iter().filter(|(_, own)| own.iter().any(is_a_leg));
        let sports = legs.filter_map(|(at, _)| Some((*at, self.record(*at).is_on_a_bike()?)));
        let (rides, others): (Vec<_>, Vec<_>) = sports.partition(|(_, is_on_a_bike)| *is_on_a_bike);
        rides.iter().any(|a| others.iter().any(|b| !self.are_one_stretch(&[a.0], &[b.0])))
    }

    /// Those with files, less any that repeats another, as when two computers split one ride.
    fn distinct_parts(&self, candidate: &Candidate) -> Result<Vec<usize>> {
        let overlap = |a: &Span, b: &Span| a.shared_with(*b).seconds() > HANDOVER_S;
        let mut parts: Vec<usize> = Vec::new();
        'parts: for &part in candidate.iter().filter(|at| self.accounts[**at].has_file) {
            for &earlier in &parts {
                // A joined ride has a break, in which another part may lie.
                if self.span(part).zip(self.span(earlier)).is_some_and(|(a, b)| overlap(&a, &b)) {
                    let (own, others) = (self.segments(part)?, self.segments(earlier)?);
                    if own.iter().any(|a| others.iter().any(|b| overlap(a, b))) {
                        continue 'parts;
                    }
                }
            }
            parts.push(part);
        }
        Ok(parts)
    }

    fn segments(&self, account: usize) -> Result<Vec<Span>> {
        let segments = self.record(account).track().geometry()?.segments;
        Ok(segments
            .iter()
            .filter_map(|it| Span::between(it.first()?.time, it.last()?.time))
            .collect())
    }

    /// `ride` is one of `parts`, and `rides` of the outing count.
    fn counted(&self, ride: usize, parts: &Candidate, others: &[usize], rides: usize) -> Standing {
        let record = self.record(ride);
        let figures_fit = |other: usize| {
            let (account, length_s) = (&self.accounts[other], self.span(other).map(Span::seconds));
            let is_as_long =
                last_as_long(length_s.filter(|s| *s > 0.0), record.figures().elapsed_s);
            if !account.is_a_row() {
                return is_as_long
                    && !account.says(|entry| entry.edited_hash.is_some() || entry.mended)
                    && !(account.has_file && account.record.is_edited());
            }
            let is_shared = rides > 1 || self.outing.straddling.contains(&other);
            !self.is_only_a_part(other, ride)
                && (!is_shared || (is_as_long && record.has_positions()))
        };
        // Format 2 wrote into each part's GPX what it was to have from the exports.
        let was_cut_in_format_2 = self.accounts[ride].footprints().iter().any(|it| it.inferred);
        let twin = |&other: &usize| {
            let account = &self.accounts[other];
            let is_a_part = parts.contains(&other);
            // A row that the rider removed was most likely wrong.
            let is_disowned = account.is_a_row()
                && account.is_removed()
                && !account.says(|it| it.removed_as_twin || it.same_as().is_some());
            let was_joined = account.says(|entry| entry.joined_to.is_some());
            let fits = !is_disowned && !self.spans_several_sports(&[other]);
            let adds = Adds {
                // A split and a join give each ride the edits that it is to have.
                edits: fits && parts.len() == 1 && !was_joined,
                rows: fits && !(is_a_part && was_cut_in_format_2),
                figures: fits && !is_a_part && figures_fit(other),
                is_a_part,
            };
            (other, adds)
        };
        let twins = others.iter().filter(|other| **other != ride).map(twin).collect();
        Standing::Counts { twins, own_rows_are_whole: !record.is_manual() || figures_fit(ride) }
    }

    /// True if a row tells of only a part of the ride, as when a watch was stopped early.
    fn is_only_a_part(&self, row: usize, ride: usize) -> bool {
        let (row, figures) = (self.record(row), self.record(ride).figures());
        let falls_short_of = |seconds: Option<f64>, metres: Option<f64>| {
            let is_short = |own: Option<f64>, whole: Option<f64>| {
                whole.is_some_and(|whole| own.unwrap_or(0.0) < whole * ROW_OF_THE_WHOLE_SHARE)
            };
            is_short(row.elapsed_s().or(row.moving_s()), seconds)
                && is_short(row.distance_m(), metres)
        };
        if self.record(ride).has_positions() {
            return falls_short_of(figures.moving_s, figures.track_distance_m);
        }
        let mut others = self.outing.accounts.iter().map(|other| self.record(*other));
        others
            .any(|other| falls_short_of(other.moving_s().or(other.elapsed_s()), other.distance_m()))
    }
}
