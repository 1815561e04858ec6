//! The trait that puts a Rust filter under test.

use crate::{Key, Policy};
use serde::{Deserialize, Serialize};

/// Which of the [`Params`] a filter is built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sizing {
    /// `m`, `k` and `policy`.
    Shape,
    /// `capacity`.
    Capacity,
    /// `capacity` and `rate`.
    Rate,
}

/// How keys get into a filter, and whether they can leave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Family {
    /// It has `add` and `remove`.
    #[default]
    Deletable,
    /// It has `add` alone.
    InsertOnly,
    /// It is built once from a list, by `build_from`.
    Static,
}

/// What a filter is built from. The fields that its [`Sizing`] does not name are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Params {
    /// The number of counters, at least 2.
    pub m: usize,
    /// The number of probes for each key, at least 1.
    pub k: usize,
    /// The rules that the filter will be judged by. A filter with fixed rules can ignore it.
    pub policy: Policy,
    /// How many keys it should be able to hold.
    pub capacity: usize,
    /// The false-positive rate that it should have at that capacity.
    pub rate: f64,
    /// Below 2^32. Seed whatever can be seeded with it, so that a finding replays every time.
    pub seed: u64,
}

impl Params {
    /// `m` counters and `k` probes, under the contract.
    pub fn shape(m: usize, k: usize) -> Params {
        Params { m, k, ..Params::default() }
    }
}

/// A filter under test.
///
/// Write the first six items, less those that its [`FAMILY`](Filter::FAMILY) lacks. The rest are optional, and return `None` until you write them.
/// A panic in any method is a finding.
pub trait Filter: Sized {
    /// `u64`, `str` or `[u8]`.
    type Key: Key + ?Sized;

    /// What [`new`](Filter::new) reads from its params.
    const SIZING: Sizing;

    /// An empty filter, or `None` for a size or policy that it cannot take.
    fn new(params: &Params) -> Option<Self>;

    /// Adds a key. False means that the filter refused it, so it is not held.
    fn add(&mut self, _key: &Self::Key) -> bool {
        const { assert!(matches!(Self::FAMILY, Family::Static), "write `add`, or set `FAMILY`") };
        false
    }

    /// Removes one copy of a key: `Some(true)` for removed, `Some(false)` for absent, or `None` if
    /// the filter does not say.
    fn remove(&mut self, _key: &Self::Key) -> Option<bool> {
        const { assert!(!matches!(Self::FAMILY, Family::Deletable), "write `remove`, or set `FAMILY`") };
        None
    }

    /// Whether the filter reports the key present.
    fn has(&mut self, key: &Self::Key) -> bool;

    /// Which of `add`, `remove` and `build_from` it has.
    const FAMILY: Family = Family::Deletable;

    /// If true, the capacity is only where it starts, and its rate must hold as it grows.
    const GROWS: bool = false;

    /// If false, a held key is never added again, and a list never repeats one.
    const DUPLICATES: bool = true;

    /// If false, only held keys are removed.
    const REMOVE_ABSENT: bool = true;

    /// What reports call it.
    fn name() -> String {
        std::any::type_name::<Self>().to_owned()
    }

    /// One counter. A filter that is not sized by shape returns `None` past its last one.
    fn counter(&self, _index: usize) -> Option<u32> {
        None
    }

    /// Copies out all counters. Write it only to be faster than [`counter`](Filter::counter).
    fn copy_counters(&self, out: &mut [u32]) {
        for (index, slot) in out.iter_mut().enumerate() {
            *slot = self.counter(index).expect("`counter` returned None for a counter that exists");
        }
    }

    /// The counters that a key probes, in order and with repeats, if the filter has its own hashing.
    fn probes(&self, _key: &Self::Key) -> Option<Vec<usize>> {
        None
    }

    /// How many keys the filter says it holds. This is the op `len`.
    fn count(&self) -> Option<u64> {
        None
    }

    /// The filter, serialised and read back.
    fn reload(&self) -> Option<Self> {
        None
    }

    /// Runs the filter's shrink or compaction, and returns `Some(())`.
    fn compact(&mut self) -> Option<()> {
        None
    }

    /// How many copies of the key the filter says it holds. This is the op `count`.
    fn copies(&self, _key: &Self::Key) -> Option<u64> {
        None
    }

    /// The library's bulk add. `Some(false)` means refused, so none of these copies is held.
    fn add_many(&mut self, _keys: &[&Self::Key]) -> Option<bool> {
        None
    }

    /// The library's copy of the filter.
    fn copy(&self) -> Option<Self> {
        None
    }

    /// Takes in the keys of a filter that was built from the same params. `Some(false)` means refused.
    fn union(&mut self, _other: &Self) -> Option<bool> {
        None
    }

    /// Keeps only the keys that a filter with the same params holds too. `Some(false)` means refused.
    fn intersect(&mut self, _other: &Self) -> Option<bool> {
        None
    }

    /// As [`union`](Filter::union), for a library that uses the other filter up. Write only one of the two.
    fn merge(&mut self, _other: Self) -> Option<bool> {
        None
    }

    /// Builds a static filter. It is called once, after a `new` whose capacity is the length of
    /// the list. False means that it refused the list.
    fn build_from(&mut self, _keys: &[&Self::Key]) -> bool {
        const { assert!(!matches!(Self::FAMILY, Family::Static), "write `build_from`") };
        false
    }

    /// Empties the filter, and returns `Some(())`.
    fn clear_keys(&mut self) -> Option<()> {
        None
    }

    /// The filter, serialised. Write [`load_bytes`](Filter::load_bytes) with it.
    fn save_bytes(&self) -> Option<Vec<u8>> {
        None
    }

    /// The filter that was built from these params and saved as these bytes. `None` refuses them.
    fn load_bytes(_params: &Params, _bytes: &[u8]) -> Option<Self> {
        None
    }

    /// How much memory the library says that the filter takes. A filter that grows is asked after
    /// each add, so that runaway growth is a finding and does not end the test. It should be quick.
    fn memory_bytes(&self) -> Option<u64> {
        None
    }

    /// Return `Some(self)` if it is safe to share between threads.
    fn as_shared(&self) -> Option<&dyn Shared<Self::Key>> {
        None
    }
}

/// The ops of a [`Filter`] that several threads may run at once.
pub trait Shared<K: ?Sized>: Sync {
    /// As [`Filter::add`].
    fn add_shared(&self, key: &K) -> bool;

    /// As [`Filter::remove`]. Only a filter without removal may leave it out.
    fn remove_shared(&self, _key: &K) -> Option<bool> {
        unimplemented!("write `remove_shared`")
    }

    /// As [`Filter::has`].
    fn has_shared(&self, key: &K) -> bool;
}
