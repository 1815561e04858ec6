//! Results and cases in other forms: text for a terminal, pages, exported tests and JUnit XML.

#[cfg(feature = "cli")]
pub(crate) mod export;
#[cfg(feature = "cli")]
pub(crate) mod junit;
pub(crate) mod show;
#[cfg(feature = "cli")]
pub(crate) mod view;
