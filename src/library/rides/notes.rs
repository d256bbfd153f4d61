//! What the rider wrote of a ride, besides its name.

use super::Record;

impl<'a> Record<'a> {
    pub fn description(&self) -> Option<&'a str> {
        self.exported(|row| row.description.as_deref()).or(self.file.summary.description.as_deref())
    }
}
