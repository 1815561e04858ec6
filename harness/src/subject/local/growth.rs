//! Stops a filter that grows out of hand, before it takes this process with it.

use super::Local;
use crate::spec::Kind;
use crate::subject::{DEFAULT_MEMORY_MIB, Halt, Stop};
use bloomcheck_oracle::Filter;

/// The cap is higher by this much for each key of the capacity, as it is for an adapter.
const BYTES_FOR_A_KEY: u64 = 256;

impl<F: Filter> Local<F> {
    /// The process's memory is shared with other filters, so this goes by the filter's own word.
    pub(super) fn check_growth(&mut self) -> Result<(), Stop> {
        let cap = (DEFAULT_MEMORY_MIB << 20) + self.params.capacity as u64 * BYTES_FOR_A_KEY;
        if self.filter.as_ref().and_then(F::memory_bytes).is_none_or(|bytes| bytes <= cap) {
            return Ok(());
        }
        self.filter = None;
        let message = format!(
            "has grown past the cap of {DEFAULT_MEMORY_MIB} MiB, by its own `memory_bytes`"
        );
        Err(Stop::Halt(Halt::of_kind(Kind::Memory, message)))
    }
}
