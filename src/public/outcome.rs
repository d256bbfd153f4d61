use crate::import::{self, Member, Report};
use crate::sys::monitor::Monitor;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What an import or a conversion did. One bad file never stops the rest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// How many rides were written.
    pub added: usize,
    /// How many were there already.
    pub already_there: usize,
    /// Each source or file that gave no ride, with the cause.
    pub failures: Vec<String>,
    /// Anything else that the rider should hear, such as a file that was read only in part.
    pub warnings: Vec<String>,
}

/// Keeps what the command line would print as it went along.
#[derive(Default)]
pub(super) struct Transcript {
    warnings: Mutex<Vec<String>>,
    failures: Mutex<Vec<String>>,
}

impl Monitor for Transcript {
    fn warn(&self, message: &str) {
        locked(&self.warnings).push(message.to_owned());
    }

    fn error(&self, message: &str) {
        locked(&self.failures).push(message.to_owned());
    }
}

impl Transcript {
    /// Everything in the sources. It fails only if none of them opens.
    pub fn gather(
        &self,
        sources: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> anyhow::Result<Vec<Member>> {
        let paths: Vec<_> = sources.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let sources = import::Sources::open(&paths, self, |path| import::gather(path, self))?;
        if let Err(error) = sources.outcome {
            self.error(&format!("{error:#}"));
        }
        Ok(sources.members)
    }

    pub fn into_warnings(self) -> Vec<String> {
        locked(&self.warnings).split_off(0)
    }

    pub fn into_outcome(self, report: Report) -> Outcome {
        for failure in &report.failed {
            self.error(&format!("{}: {}", failure.file, failure.cause));
        }
        for fault in &report.damaged {
            self.warn(&format!("{}: {}", fault.file, fault.cause));
        }
        let failures = locked(&self.failures).split_off(0);
        Outcome {
            added: report.added,
            already_there: report.already_there,
            failures,
            warnings: self.into_warnings(),
        }
    }
}

fn locked(messages: &Mutex<Vec<String>>) -> MutexGuard<'_, Vec<String>> {
    messages.lock().unwrap_or_else(PoisonError::into_inner)
}
