//! Times that are written in a way that we cannot read.

use crate::model::wording::counted;
use std::fmt;

const EXAMPLE_CHARACTERS: usize = 40;

/// How many points lost their time, and how the first was written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnreadTimes {
    count: usize,
    example: String,
}

impl UnreadTimes {
    /// An empty element claims no time, so it is not counted.
    pub fn note(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        if self.count == 0 {
            self.example = text.chars().take(EXAMPLE_CHARACTERS).collect();
        }
        self.count += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }
}

impl fmt::Display for UnreadTimes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} cannot be read, such as {:?}; write times like 2019-06-15T08:32:00Z",
            counted(self.count, "time"),
            self.example
        )
    }
}
