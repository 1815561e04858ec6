//! Random cases for the oracle to judge, aimed at where counting Bloom filters break.
//!
//! A proptest strategy draws each case's recipe. A plain generator then spells out its ops,
//! since a proptest value tree for every op would cost more than running the op.

#[cfg(feature = "check")]
mod chunks;
#[cfg(feature = "check")]
mod items;
mod layout;
#[cfg(feature = "check")]
mod ops;
#[cfg(feature = "check")]
mod recipe;

#[cfg(feature = "check")]
pub(crate) use chunks::{CHUNK, chunk};
pub(crate) use layout::{Bytes, Layout};
#[cfg(feature = "check")]
pub(crate) use recipe::Bounds;

use super::spread;
