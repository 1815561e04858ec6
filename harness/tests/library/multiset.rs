//! An exact multiset, with faults that a test can switch on. With none, it is a perfect filter.

use bloomcheck::{Filter, Params, Sizing};
use std::collections::{HashMap, HashSet};

pub const TWO_BITS: u32 = 1;
pub const LATE_LOSS: u32 = 1 << 1;
pub const ADD_PANICS: u32 = 1 << 2;
pub const ALWAYS_YES: u32 = 1 << 3;
pub const YES_AFTER_RELOAD: u32 = 1 << 4;
pub const YES_AFTER_COMPACT: u32 = 1 << 5;
pub const YES_AFTER_MERGE: u32 = 1 << 6;
pub const KEEPS_ALL: u32 = 1 << 7;
pub const FILLS_EARLY: u32 = 1 << 8;
pub const REFUSES_MERGES: u32 = 1 << 9;
pub const COUNT_PANICS: u32 = 1 << 10;
pub const TOMBSTONES: u32 = 1 << 11;
pub const DROPS_LONG_KEYS: u32 = 1 << 12;
pub const DROPS_A_FIRST_MERGE: u32 = 1 << 13;
pub const PANIC_QUOTES_THE_KEY: u32 = 1 << 14;
pub const MANY_PANICS: u32 = 1 << 15;
/// It panics at anything but distinct keys, fair removes, and a capacity of 600.
pub const STRICT: u32 = 1 << 16;
pub const DROPS_NON_ASCII: u32 = 1 << 17;
pub const DROPS_THE_EMPTY_KEY: u32 = 1 << 18;
/// Once it holds a key, it says yes to others at its promised rate, or at twice that.
pub const AT_THE_RATE: u32 = 1 << 19;
pub const TWICE_THE_RATE: u32 = 1 << 20;
pub const YES_ON_ONE_SEED_IN_FOUR: u32 = 1 << 21;
pub const NO_SMALL_SIZES: u32 = 1 << 22;
/// It grows, and says that it takes 100 bytes for each key, or twice as much for each further copy.
pub const GROWS_WITH_KEYS: u32 = 1 << 23;
pub const DOUBLES_WITH_COPIES: u32 = 1 << 24;

#[derive(Clone, Default)]
pub struct Multiset<const FAULTS: u32> {
    capacity: usize,
    noise: f64,
    seed: usize,
    held: HashMap<String, u32>,
    removed: HashSet<String>,
    adds: u32,
    most_copies: u32,
    says_yes: bool,
}

impl<const FAULTS: u32> Multiset<FAULTS> {
    fn is(fault: u32) -> bool {
        FAULTS & fault != 0
    }
}

impl<const FAULTS: u32> Filter for Multiset<FAULTS> {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;
    const DUPLICATES: bool = FAULTS & STRICT == 0;
    const REMOVE_ABSENT: bool = FAULTS & STRICT == 0;
    const GROWS: bool = FAULTS & (GROWS_WITH_KEYS | DOUBLES_WITH_COPIES) != 0;

    fn new(&Params { capacity, rate, seed, .. }: &Params) -> Option<Self> {
        let times = u8::from(Self::is(AT_THE_RATE)) + 2 * u8::from(Self::is(TWICE_THE_RATE));
        (capacity >= 500 || !Self::is(NO_SMALL_SIZES)).then(|| Multiset {
            capacity,
            noise: rate * f64::from(times),
            seed: seed as usize,
            says_yes: Self::is(ALWAYS_YES) || Self::is(YES_ON_ONE_SEED_IN_FOUR) && seed % 4 == 0,
            ..Self::default()
        })
    }

    fn add(&mut self, key: &str) -> bool {
        assert!(!Self::is(ADD_PANICS), "not initialised");
        assert!(!Self::is(STRICT) || self.capacity == 600 && !self.has(key), "misuse");
        assert!(!Self::is(PANIC_QUOTES_THE_KEY) || self.adds != 2, "cannot take {key:?}");
        assert!(!Self::is(MANY_PANICS) || self.adds != 2, "{}", "z".repeat(3 + self.seed % 20));
        if Self::is(FILLS_EARLY) && self.held.len() > 3 + self.capacity / 10 {
            return false;
        }
        self.adds += 1;
        let is_dropped = Self::is(TOMBSTONES) && self.removed.contains(key)
            || Self::is(DROPS_LONG_KEYS) && (100..110).contains(&key.len())
            || Self::is(DROPS_NON_ASCII) && !key.is_ascii()
            || Self::is(DROPS_THE_EMPTY_KEY) && key.is_empty()
            || Self::is(LATE_LOSS) && self.adds == 2500;
        if !is_dropped {
            let copies = self.held.entry(key.into()).or_default();
            *copies = (*copies + 1).min(if Self::is(TWO_BITS) { 3 } else { u32::MAX });
            self.most_copies = self.most_copies.max(*copies);
        }
        true
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        assert!(!Self::is(STRICT) || self.has(key), "misuse");
        let Some(copies) = self.held.get_mut(key) else { return Some(false) };
        *copies -= u32::from(!Self::is(KEEPS_ALL));
        if *copies == 0 {
            self.held.remove(key);
            self.removed.extend(Self::is(TOMBSTONES).then(|| key.into()));
        }
        Some(true)
    }

    fn has(&mut self, key: &str) -> bool {
        let hash = || xxhash_rust::xxh3::xxh3_64_with_seed(key.as_bytes(), self.seed as u64);
        let is_noise = self.noise > 0.0
            && !self.held.is_empty()
            && (hash() as f64) < self.noise * u64::MAX as f64;
        self.says_yes || self.held.contains_key(key) || is_noise
    }

    fn count(&self) -> Option<u64> {
        Self::is(COUNT_PANICS).then(|| panic!("no count"))
    }

    fn memory_bytes(&self) -> Option<u64> {
        let doublings = if Self::is(DOUBLES_WITH_COPIES) { self.most_copies.min(40) } else { 0 };
        Self::GROWS.then(|| 100 * self.held.len() as u64 + (1 << doublings))
    }

    fn reload(&self) -> Option<Self> {
        Self::is(YES_AFTER_RELOAD).then(|| Multiset { says_yes: true, ..self.clone() })
    }

    fn compact(&mut self) -> Option<()> {
        self.says_yes |= Self::is(YES_AFTER_COMPACT);
        Some(())
    }

    fn merge(&mut self, other: Self) -> Option<bool> {
        if Self::is(REFUSES_MERGES) {
            return Some(false);
        }
        self.says_yes |= Self::is(YES_AFTER_MERGE);
        if !Self::is(DROPS_A_FIRST_MERGE) || self.adds > 0 {
            for (key, copies) in other.held {
                *self.held.entry(key).or_default() += copies;
            }
        }
        self.adds += 1;
        Some(true)
    }
}
