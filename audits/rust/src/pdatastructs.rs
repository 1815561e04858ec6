//! The `CuckooFilter` of the crate pdatastructs.

use bloomcheck::{Filter, Params, Sizing};
use pdatastructs::filters::{Filter as _, cuckoofilter::CuckooFilter};
use pdatastructs::rand::{SeedableRng, rngs::StdRng};

/// Below this it needs fingerprints of over 64 bits, which it rejects with a panic.
const SMALLEST_RATE: f64 = 8.0 / u64::MAX as f64;

/// It can be cloned only if its type of key can, which `str` cannot.
pub struct Subject(CuckooFilter<str, StdRng>);

impl Filter for Subject {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;

    fn name() -> String {
        "pdatastructs 0.7.0 CuckooFilter".to_owned()
    }

    fn new(params: &Params) -> Option<Self> {
        let rng = StdRng::seed_from_u64(params.seed);
        (params.rate >= SMALLEST_RATE)
            .then(|| Subject(CuckooFilter::with_properties_4(params.rate, params.capacity, rng)))
    }

    fn add(&mut self, key: &str) -> bool {
        // `Ok(false)` is a success too: the key went into its second bucket.
        self.0.insert(key).is_ok()
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        Some(self.0.delete(key))
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.query(key)
    }

    fn count(&self) -> Option<u64> {
        Some(self.0.len() as u64)
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.0.clear();
        Some(())
    }

    fn union(&mut self, other: &Self) -> Option<bool> {
        Some(self.0.union(&other.0).is_ok())
    }
}
