//! The jobs. Each is a source of cases for the engine, and a list of what a pass needs.

pub(crate) mod audit;
#[cfg(feature = "check")]
pub(crate) mod check;
#[cfg(feature = "cli")]
pub(crate) mod corpus;
pub(crate) mod diff;
#[cfg(any(feature = "cli", feature = "fuzz"))]
pub(crate) mod fuzz;
#[cfg(feature = "cli")]
pub(crate) mod measure;
pub(crate) mod prove;
pub(crate) mod replay;
