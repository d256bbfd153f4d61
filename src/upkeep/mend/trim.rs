//! Cutting the ends off a ride.

use super::cut::Numbered;
use super::spot::SpotFinder;
use super::{Mended, RideSummary, RideToMend, auto};
use crate::library::Writer;
use anyhow::{Context, Result, ensure};
use std::path::Path;

/// What to keep of a ride. A spot is a time of day, a distance along or a place.
pub struct Trimming<'a> {
    pub from: Option<&'a str>,
    pub to: Option<&'a str>,
    /// Cut a drive or a long wait at an end that has no spot.
    pub auto: bool,
}

/// `None` if there is nothing to cut.
pub fn trim(writer: &mut Writer, wanted: &Path, trimming: &Trimming) -> Result<Option<Mended>> {
    writer.catalogue_files();
    let subject = RideToMend::find(wanted, writer.library())?;
    let (id, track) = (&subject.summary.id, Numbered::new(subject.ride.clone()));
    let spots = SpotFinder::new(&track, &subject, writer);

    let (mut first, mut last) = (0, track.last());
    if trimming.auto && last > 0 {
        let ridden = auto::without_doubtful_ends(&track);
        (first, last) = ridden
            .with_context(|| {
                format!("all of ride {id} looks driven: `rides remove {id}` removes it")
            })?
            .into_inner();
    }
    if let Some(text) = trimming.from {
        first = spots.find(text).context("--from")?[0].after;
    }
    if let Some(text) = trimming.to {
        let found = spots.find(text).context("--to")?;
        last = found[found.len() - 1].before;
    }
    if (first, last) == (0, track.last()) && !(trimming.auto && subject.repeats) {
        return Ok(None);
    }
    ensure!(first < last, "nothing of ride {id} would be left: --from must come before --to");

    subject.replace(&track.part(first..=last), writer)?;
    writer.label(format!("trim {id}"));
    let after = RideSummary::of_ids(std::slice::from_ref(id), writer.library())?;
    Ok(Some(Mended { before: vec![subject.summary], after }))
}
