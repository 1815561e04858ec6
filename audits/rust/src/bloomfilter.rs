//! The crate bloomfilter.

use bloomcheck::{Family, Filter, Params, Sizing};
use bloomfilter::Bloom;
use rand::{Rng, SeedableRng, rngs::StdRng};

/// It can be cloned only if its type of key can, which `str` cannot.
pub struct Subject(Bloom<str>);

impl Filter for Subject {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;
    const FAMILY: Family = Family::InsertOnly;

    fn name() -> String {
        "bloomfilter 3.0.2".to_owned()
    }

    fn new(params: &Params) -> Option<Self> {
        let seed = StdRng::seed_from_u64(params.seed).random();
        Bloom::new_for_fp_rate_with_seed(params.capacity, params.rate, &seed).ok().map(Subject)
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.set(key);
        true
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.check(key)
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.0.clear();
        Some(())
    }

    fn save_bytes(&self) -> Option<Vec<u8>> {
        Some(self.0.to_bytes())
    }

    fn load_bytes(_: &Params, bytes: &[u8]) -> Option<Self> {
        Bloom::from_slice(bytes).ok().map(Subject)
    }
}
