//! The crate xorf. Its docs ask for distinct keys; `REPEATS` gives it lists with repeats too.

use crate::support::{decode, encode};
use bloomcheck::{Family, Filter, Params, Sizing};
use xorf::Filter as _;

macro_rules! subject {
    ($filter:ident, $build:expr) => {
        pub struct $filter<const REPEATS: bool>(Option<xorf::$filter>);

        impl<const REPEATS: bool> Filter for $filter<REPEATS> {
            type Key = u64;
            const SIZING: Sizing = Sizing::Capacity;
            const FAMILY: Family = Family::Static;
            const DUPLICATES: bool = REPEATS;

            fn name() -> String {
                let lists = if REPEATS { ", given repeats" } else { "" };
                format!("xorf 0.13.0 {}{lists}", stringify!($filter))
            }

            fn new(_: &Params) -> Option<Self> {
                Some(Self(None))
            }

            fn build_from(&mut self, keys: &[&u64]) -> bool {
                self.0 = $build(keys.iter().map(|&&key| key));
                self.0.is_some()
            }

            fn has(&mut self, key: &u64) -> bool {
                self.0.as_ref().is_some_and(|filter| filter.contains(key))
            }

            fn copy(&self) -> Option<Self> {
                Some(Self(self.0.clone()))
            }

            fn memory_bytes(&self) -> Option<u64> {
                Some(self.0.as_ref().map_or(0, |filter| size_of_val(&*filter.fingerprints) as u64))
            }

            fn save_bytes(&self) -> Option<Vec<u8>> {
                Some(encode(&self.0))
            }

            fn load_bytes(_: &Params, bytes: &[u8]) -> Option<Self> {
                decode(bytes).map(Self)
            }
        }
    };
}

subject!(Xor8, |keys| Some(xorf::Xor8::from_iterator(keys)));
subject!(BinaryFuse8, |keys| xorf::BinaryFuse8::try_from_iterator(keys).ok());
