//! The crate growable-bloom-filter.

use crate::support::{decode, encode};
use bloomcheck::{Family, Filter, Params, Sizing};
use growable_bloom_filter::GrowableBloom;

pub struct Subject(GrowableBloom);

impl Filter for Subject {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;
    const FAMILY: Family = Family::InsertOnly;
    const GROWS: bool = true;

    fn name() -> String {
        "growable-bloom-filter 2.1.1".to_owned()
    }

    fn new(params: &Params) -> Option<Self> {
        Some(Subject(GrowableBloom::new(params.rate, params.capacity)))
    }

    fn add(&mut self, key: &str) -> bool {
        // The result says whether it was new. It never refuses.
        self.0.insert(key);
        true
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.contains(key)
    }

    fn count(&self) -> Option<u64> {
        Some(self.0.len() as u64)
    }

    fn copy(&self) -> Option<Self> {
        Some(Self(self.0.clone()))
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.0.clear();
        Some(())
    }

    fn save_bytes(&self) -> Option<Vec<u8>> {
        Some(encode(&self.0))
    }

    fn load_bytes(_: &Params, bytes: &[u8]) -> Option<Self> {
        decode(bytes).map(Self)
    }
}
