//! The rider's word on which recordings are one ride.

use crate::library::catalog::TwinChoice;
use crate::library::{Record, Writer};
use anyhow::{Result, ensure};
use std::path::Path;

pub fn choose(writer: &mut Writer, wanted: &Path, choice: Option<TwinChoice>) -> Result<()> {
    writer.settle();
    let library = writer.library();
    let ride = library.find_ride(wanted)?;
    let counted = ride.counted_as.clone().unwrap_or(ride.id.clone());
    let in_group = |other: &Record| *other.counted_as.as_ref().unwrap_or(&other.id) == counted;
    let group: Vec<String> = library
        .recordings()?
        .into_iter()
        .filter(in_group)
        .map(|other| other.id.into_owned())
        .collect();
    ensure!(
        group.len() > 1 || choice.is_none(),
        "ride {} has only one recording: `rides dupes` lists those with two",
        ride.id
    );
    let id = ride.id.into_owned();
    for entry in writer.entries().iter_mut().filter(|entry| group.contains(&entry.id)) {
        let own = choice.filter(|_| entry.id == id);
        entry.edit(|edits| edits.recording = own);
    }
    Ok(())
}
