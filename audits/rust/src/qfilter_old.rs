//! Two older releases of the crate qfilter, with `insert_duplicated`.

use bloomcheck::{Filter, Params, Sizing};

macro_rules! subject {
    ($subject:ident, $filter:ty, $name:literal, $new:expr $(, $more:item)*) => {
        pub struct $subject($filter);

        impl Filter for $subject {
            type Key = str;
            const SIZING: Sizing = Sizing::Rate;

            fn name() -> String {
                $name.to_owned()
            }

            fn new(params: &Params) -> Option<Self> {
                $new(<$filter>::new(params.capacity as u64, params.rate)).map(Self)
            }

            fn add(&mut self, key: &str) -> bool {
                self.0.insert_duplicated(key).is_ok()
            }

            fn remove(&mut self, key: &str) -> Option<bool> {
                Some(self.0.remove(key))
            }

            fn has(&mut self, key: &str) -> bool {
                self.0.contains(key)
            }

            fn count(&self) -> Option<u64> {
                Some(self.0.len())
            }

            fn clear_keys(&mut self) -> Option<()> {
                self.0.clear();
                Some(())
            }

            fn copy(&self) -> Option<Self> {
                Some(Self(self.0.clone()))
            }

            $($more)*
        }
    };
}

subject!(V0_1, qfilter_0_1::Filter, "qfilter 0.1.1 with insert_duplicated", Some);
subject!(
    V0_2,
    qfilter_0_2::Filter,
    "qfilter 0.2.3 with insert_duplicated",
    Result::ok,
    fn copies(&self, key: &str) -> Option<u64> {
        // Its `count` needs a filter that it may change.
        Some(self.0.clone().count(key))
    },
    fn union(&mut self, other: &Self) -> Option<bool> {
        Some(self.0.merge(true, &other.0).is_ok())
    }
);
