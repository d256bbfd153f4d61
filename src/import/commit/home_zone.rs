//! File names hold local times, so a library's home zone is fixed before the first is chosen.

use crate::import::member::Member;
use crate::import::prepare::Prepared;
use crate::library::{Writer, guess_home_zone};
use anyhow::Result;

/// Sets the home zone from the library's rides and the batch's, unless it is set already.
pub fn settle(writer: &mut Writer, batch: &[(&Member, Prepared)]) -> Result<()> {
    let library = writer.library();
    if library.config().timezone.is_some() {
        return Ok(());
    }
    let incoming = batch.iter().flat_map(|(_, prepared)| prepared.rides()).map(|ride| &ride.file);
    let summaries = library.files().iter().chain(incoming).map(|file| &file.summary);
    let Some(zone) = guess_home_zone(summaries) else { return Ok(()) };
    writer.change_settings(|settings| {
        let mut name = toml_edit::Value::from(zone.name());
        name.decor_mut().set_suffix(" # for rides with no real position");
        settings["timezone"] = name.into();
        Ok(())
    })
}
