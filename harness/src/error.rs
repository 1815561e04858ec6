//! Everything that ends a run without a verdict.

use std::fmt;
use std::path::Path;

/// Why there is no verdict: bad input, bad settings, or an adapter that breaks the protocol.
/// A fault in the filter is never an error. It is a finding.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read, understood or written.
    #[non_exhaustive]
    File {
        /// The file.
        path: String,
        /// The place in it, and what is wrong there.
        cause: String,
    },
    /// The settings ask for something that cannot be done.
    Usage(String),
    /// The subject's adapter or trait implementation does not keep to its side of the interface.
    Subject(String),
    /// The user stopped the run.
    Interrupted,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::File { path, cause } => write!(f, "{path}: {cause}"),
            Error::Usage(cause) | Error::Subject(cause) => f.write_str(cause),
            Error::Interrupted => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// A constructor that never works is a broken adapter, and says nothing about the filter.
    pub(crate) fn unbuildable(size: impl fmt::Display, cause: &str) -> Error {
        Error::Subject(format!(
            "the subject could not be built at any size that was tried. With {size}: {cause}"
        ))
    }

    /// For work that may be left undone when the run must stop.
    pub(crate) fn unless_interrupted(self) -> Result<()> {
        if matches!(self, Error::Interrupted) { Ok(()) } else { Err(self) }
    }

    pub(crate) fn file(path: impl AsRef<Path>, cause: impl ToString) -> Error {
        Error::File { path: path.as_ref().display().to_string(), cause: cause.to_string() }
    }
}
