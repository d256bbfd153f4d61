use crate::format::ReadError;
use std::{fmt, io};

/// A result whose error is this crate's.
pub type Result<T> = std::result::Result<T, Error>;

/// Why something could not be done. Its text names the file, the cause, and often the remedy.
///
/// ```
/// use rides::{ErrorKind, RideFile};
/// use std::error::Error;
///
/// let missing = RideFile::read("no-such-ride.fit").err().unwrap();
/// assert_eq!(missing.kind(), ErrorKind::NotFound);
/// assert!(missing.source().unwrap().is::<std::io::Error>());
/// assert_eq!(RideFile::from_bytes("<html>").err().unwrap().kind(), ErrorKind::NotARide);
/// ```
pub struct Error {
    kind: ErrorKind,
    cause: anyhow::Error,
}

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no such file or ride.
    NotFound,
    /// A file or folder is there, but could not be read or written.
    Io,
    /// The file is empty, or is something other than a ride.
    NotARide,
    /// The file is a ride, but too damaged to give a point.
    Damaged,
    /// The file is over a limit on size.
    TooLarge,
    /// A filter cannot be understood, or names a place that is not known.
    Query,
    /// Anything else, such as a library that cannot be opened.
    Other,
}

impl Error {
    pub(super) fn new(cause: impl Into<anyhow::Error>) -> Self {
        Self::of_kind(ErrorKind::Other, cause.into())
    }

    pub(super) fn in_query(cause: anyhow::Error) -> Self {
        Self::of_kind(ErrorKind::Query, cause)
    }

    /// `usual` is its kind unless a file is to blame.
    pub(super) fn of_kind(usual: ErrorKind, cause: anyhow::Error) -> Self {
        let unread = cause.chain().find_map(|cause| cause.downcast_ref::<ReadError>());
        let kind = match (io_error_in(&cause), unread) {
            (Some(error), _) if error.kind() == io::ErrorKind::NotFound => ErrorKind::NotFound,
            (Some(_), _) => ErrorKind::Io,
            (_, Some(ReadError::Damaged(_))) => ErrorKind::Damaged,
            (_, Some(ReadError::OverLimit(_))) => ErrorKind::TooLarge,
            (_, Some(ReadError::NeedsGpsbabel | ReadError::GpsbabelLacks(_))) => ErrorKind::Other,
            (_, Some(_)) => ErrorKind::NotARide,
            (None, None) => usual,
        };
        Self { kind, cause }
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

fn io_error_in(error: &anyhow::Error) -> Option<&io::Error> {
    error.chain().find_map(|cause| match cause.downcast_ref() {
        Some(ReadError::Io(error)) => Some(error),
        _ => cause.downcast_ref(),
    })
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.cause)
    }
}

// The same text, since this is what `main` prints when it returns an error.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    /// The system's own error if there was one, or else the first cause of all.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match io_error_in(&self.cause) {
            Some(error) => Some(error),
            None => self.cause.chain().skip(1).last(),
        }
    }
}
