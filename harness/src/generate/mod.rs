//! Makes cases.
//!
//! [`counting`] spells out whole cases for the oracle to judge. The rest is for a black box, whose
//! answers decide what is fair next: a [`Trial`] plays one [`Move`] after another on a live filter.

#[cfg(any(feature = "cli", feature = "fuzz"))]
mod choices;
pub(crate) mod counting;
mod keys;
mod long_moves;
mod mix;
mod moves;
mod plan;
mod rates;
mod sizes;
mod threads;
mod transfers;
mod trial;

#[cfg(any(feature = "cli", feature = "fuzz"))]
pub(crate) use choices::Choices;
pub(crate) use keys::{Keys, Style};
pub(crate) use plan::{Plan, Planned};
pub(crate) use sizes::Sizes;
pub(crate) use transfers::Shape;
pub(crate) use trial::{Reach, Trial};

/// From `low` to `high`, with each doubling about as likely as any other.
fn spread(rng: &mut fastrand::Rng, low: u64, high: u64) -> u64 {
    let bits = rng.u32(low.max(1).ilog2()..=high.max(1).ilog2());
    rng.u64(low.max(1 << bits).min(high)..=high.min(u64::MAX >> (63 - bits)))
}
