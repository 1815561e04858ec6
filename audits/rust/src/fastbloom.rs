//! The crate fastbloom. A filter is saved as its bits, which `from_vec` reads.

use bloomcheck::{Family, Filter, Params, Shared, Sizing};

macro_rules! subject {
    ($subject:ident, $filter:ty, $name:literal $(, $more:item)?) => {
        pub struct $subject($filter);

        impl Filter for $subject {
            type Key = str;
            const SIZING: Sizing = Sizing::Rate;
            const FAMILY: Family = Family::InsertOnly;

            fn name() -> String {
                $name.to_owned()
            }

            fn new(params: &Params) -> Option<Self> {
                let builder = <$filter>::with_false_pos(params.rate).seed(&params.seed.into());
                Some(Self(builder.expected_items(params.capacity)))
            }

            fn add(&mut self, key: &str) -> bool {
                self.0.insert(key);
                true
            }

            fn has(&mut self, key: &str) -> bool {
                self.0.contains(key)
            }

            fn clear_keys(&mut self) -> Option<()> {
                self.0.clear();
                Some(())
            }

            fn union(&mut self, other: &Self) -> Option<bool> {
                self.0.union(&other.0);
                Some(true)
            }

            fn intersect(&mut self, other: &Self) -> Option<bool> {
                self.0.intersect(&other.0);
                Some(true)
            }

            fn add_many(&mut self, keys: &[&str]) -> Option<bool> {
                self.0.insert_all(keys);
                Some(true)
            }

            fn copy(&self) -> Option<Self> {
                Some(Self(self.0.clone()))
            }

            fn save_bytes(&self) -> Option<Vec<u8>> {
                Some(self.0.iter().flat_map(u64::to_le_bytes).collect())
            }

            fn load_bytes(params: &Params, bytes: &[u8]) -> Option<Self> {
                let (words @ [_, ..], []) = bytes.as_chunks() else { return None };
                let words = words.iter().copied().map(u64::from_le_bytes).collect();
                let builder = <$filter>::from_vec(words).seed(&params.seed.into());
                Some(Self(builder.expected_items(params.capacity)))
            }

            $($more)?
        }
    };
}

subject!(Plain, fastbloom::BloomFilter, "fastbloom 0.17.0 BloomFilter");
subject!(Old, fastbloom_0_14::BloomFilter, "fastbloom 0.14.0 BloomFilter");
subject!(
    Atomic,
    fastbloom::AtomicBloomFilter,
    "fastbloom 0.17.0 AtomicBloomFilter",
    fn as_shared(&self) -> Option<&dyn Shared<str>> {
        Some(self)
    }
);

impl Shared<str> for Atomic {
    fn add_shared(&self, key: &str) -> bool {
        self.0.insert(key);
        true
    }

    fn has_shared(&self, key: &str) -> bool {
        self.0.contains(key)
    }
}
