//! What a counting Bloom filter should compute, and the trait that a filter implements to be tested.
//!
//! [`contract`] is the specification. [`Policy`] restates it with the choices on which real filters
//! differ. Both are written to be checked by eye, and are never tuned.

pub mod contract;
mod filter;
mod key;
mod oracle;
mod policy;

pub use filter::{Family, Filter, Params, Shared, Sizing};
pub use key::Key;
pub use oracle::Oracle;
pub use policy::{Overflow, Policy, Removal, Repeats};
