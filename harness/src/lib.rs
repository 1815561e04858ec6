//! Finds out whether a filter can lose a key or break its rate, and shows the shortest way.
//!
//! Implement [`Filter`], then call one function in a `#[test]`:
//!
//! - [`check`] compares a counting Bloom filter with the oracle, op by op, and needs the `check` feature;
//! - [`audit`] tries to make a filter with its own hashing lose a key;
//! - [`diff`] loads what one filter saved into another;
//! - [`replay`] runs saved cases.
//!
//! Each panics with the findings unless the filter passes. [`Check`], [`Audit`], [`Diff`] and [`Replay`] do
//! the same with settings, and return a [`Report`]. [`Prove`] walks every state of a small shape,
//! [`serve`] makes the filter an adapter program, and the `fuzz` feature adds `Fuzz` for cargo-fuzz.
//!
//! ```
//! use bloomcheck::{Filter, Params, Sizing};
//!
//! struct Counting {
//!     counters: Vec<u8>,
//!     k: u64,
//! }
//!
//! impl Counting {
//!     fn positions(&self, item: u64) -> std::collections::BTreeSet<usize> {
//!         let m = self.counters.len() as u64;
//!         let (start, stride) = (item % m, 1 + item / m % (m - 1));
//!         (0..self.k).map(|i| ((start + i * stride) % m) as usize).collect()
//!     }
//! }
//!
//! impl Filter for Counting {
//!     type Key = u64;
//!     const SIZING: Sizing = Sizing::Shape;
//!
//!     fn new(params: &Params) -> Option<Self> {
//!         Some(Counting { counters: vec![0; params.m], k: params.k as u64 })
//!     }
//!
//!     fn add(&mut self, item: &u64) -> bool {
//!         for p in self.positions(*item) {
//!             self.counters[p] = 15.min(self.counters[p] + 1);
//!         }
//!         true
//!     }
//!
//!     fn remove(&mut self, item: &u64) -> Option<bool> {
//!         let present = self.has(item);
//!         for p in self.positions(*item) {
//!             self.counters[p] -= u8::from(present); // Wrong: a 15 must stay.
//!         }
//!         Some(present)
//!     }
//!
//!     fn has(&mut self, item: &u64) -> bool {
//!         self.positions(*item).iter().all(|&p| self.counters[p] > 0)
//!     }
//!
//!     fn counter(&self, index: usize) -> Option<u32> {
//!         Some(self.counters[index].into())
//!     }
//! }
//!
//! let report = bloomcheck::Check::new().cases(500).without_files().run::<Counting>()?;
//! assert_eq!(report.findings()[0].summary(), "lowered a saturated counter");
//! assert_eq!(report.findings()[0].length(), 16);
//! # Ok::<(), bloomcheck::Error>(())
//! ```

// The binary is the only user of some of the pipeline.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module imports only those above it. A test holds them to that.
mod deadline;

mod error;

mod text;

mod spec;

mod subject;

mod judge;

mod generate;

mod shrink;

mod triage;

mod store;

mod engine;

mod jobs;

mod render;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use bloomcheck_oracle::{
    Family, Filter, Key, Overflow, Params, Policy, Removal, Repeats, Shared, Sizing,
};
pub use error::Error;
pub use jobs::audit::{Audit, audit};
#[cfg(feature = "check")]
pub use jobs::check::{Check, check};
pub use jobs::diff::{Diff, diff};
#[cfg(feature = "fuzz")]
pub use jobs::fuzz::{Feedback, Fuzz, FuzzInput, fuzz_parsers};
pub use jobs::prove::Prove;
pub use jobs::replay::{Replay, replay};
pub use judge::Rate;
pub use spec::{Cause, Kind};
pub use store::{Damaged, Finding, Profile, Report, Verdict, WhenFull};
pub use subject::serve;
