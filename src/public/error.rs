use std::fmt;

/// A result whose error is this crate's.
pub type Result<T> = std::result::Result<T, Error>;

/// Why something could not be done. Its text names the file, the cause, and often the remedy.
pub struct Error(anyhow::Error);

impl Error {
    pub(super) fn new(cause: impl Into<anyhow::Error>) -> Self {
        Self(cause.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

// The same text, since this is what `main` prints when it returns an error.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
