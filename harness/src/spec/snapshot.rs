//! A saved filter.

use super::Key;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::sync::Arc;

/// The most that an audit takes into its memory. `measure` has no such limit.
pub(crate) const MAX_SAVED_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Snapshot {
    pub bytes: Arc<[u8]>,
    /// Those that it holds, once for each copy.
    pub keys: Vec<Key>,
}

impl Snapshot {
    pub fn decode(base64: &str) -> Result<Arc<[u8]>, String> {
        let bytes = BASE64_STANDARD.decode(base64);
        bytes.map(Arc::from).map_err(|cause| format!("the saved bytes are not base64: {cause}"))
    }

    pub fn encode(bytes: &[u8]) -> String {
        BASE64_STANDARD.encode(bytes)
    }
}
