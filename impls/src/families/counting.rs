//! A counting Bloom filter that is sized by rate, takes any bytes as a key, and has every op.

use crate::Entry;
use crate::black_box::pick;
use bloomcheck_oracle::{Filter, Params, Sizing};
use std::cell::{Cell, RefCell};
use std::f64::consts::LN_2;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use xxhash_rust::xxh3::xxh3_64_with_seed;

#[rustfmt::skip]
pub(super) const ENTRIES: [Entry; 19] = [
    Entry::correct("counting-bloom", "sticky 8-bit counters that it shows, binary keys, and every op"),
    Entry::correct("counting-bloom-two-bits", "its counters stick at 3"),
    Entry::correct("counting-bloom-own-salt", "draws a salt for each filter, so no two answer alike"),
    Entry::correct("counting-bloom-estimated-len", "estimates its length from the counters that are set"),
    Entry::faulty("counting-bloom-skipped-counter", "divergence", "a remove skips the last counter of an odd table"),
    Entry::faulty("counting-bloom-hidden-skip", "residue", "the same, with its counters hidden"),
    Entry::faulty("counting-bloom-dirty-clear", "residue/clear", "a clear leaves the counters after the last whole word"),
    Entry::faulty("counting-bloom-stale-len", "wrong-count/clear", "a clear does not reset its length"),
    Entry::faulty("counting-bloom-low-count", "wrong-count", "counts a key that is in its first counter as none"),
    Entry::faulty("counting-bloom-late-answer", "wrong-answer", "a remove answers by what is left after it"),
    Entry::faulty("counting-bloom-padded-load", "wrong-answer/reload", "a load takes its padding for counters"),
    Entry::faulty("counting-bloom-short-batch", "lost-key/add-many", "a bulk add drops what is left after whole groups of four"),
    Entry::faulty("counting-bloom-shallow-copy", "lost-key/copy", "a copy shares the counters of its original"),
    Entry::faulty("counting-bloom-moving-union", "lost-key/merge", "a union empties the other filter"),
    Entry::faulty("counting-bloom-bitwise-intersect", "lost-key/intersect", "an intersection is the bitwise AND of two counters"),
    Entry::faulty("counting-bloom-global-size", "lost-key/other-filter", "keeps its size in a global, which each new filter sets"),
    Entry::faulty("counting-bloom-lossy-key", "lost-key/add", "an add mends a key that is not UTF-8, and a lookup does not"),
    Entry::runaway("counting-bloom-trusting-load", "crash/damaged-file", "ends its process if a file is too short"),
    Entry::faulty("large-bloom-narrow-load", "lost-key/reload", "a load counts its bits in 32, which only `measure` reaches"),
];
const VISIBLE: usize = 0;
const TWO_BITS: usize = 1;
const OWN_SALT: usize = 2;
const ESTIMATED_LEN: usize = 3;
const SKIPPED_COUNTER: usize = 4;
const HIDDEN_SKIP: usize = 5;
const DIRTY_CLEAR: usize = 6;
const STALE_LEN: usize = 7;
const LOW_COUNT: usize = 8;
const LATE_ANSWER: usize = 9;
const PADDED_LOAD: usize = 10;
const SHORT_BATCH: usize = 11;
const SHALLOW_COPY: usize = 12;
const MOVING_UNION: usize = 13;
const BITWISE_INTERSECT: usize = 14;
const GLOBAL_SIZE: usize = 15;
const LOSSY_KEY: usize = 16;
const TRUSTING_LOAD: usize = 17;
const NARROW_LOAD: usize = 18;

/// A tiny filter strays far from the usual formula, so it has some counters to spare.
const SPARE_COUNTERS: usize = 16;
const WORD: usize = 8;
const GROUP: usize = 4;

thread_local! {
    static LAST_SIZE: Cell<usize> = const { Cell::new(1) };
}

pub(super) struct Counting<const KIND: usize> {
    counters: Rc<RefCell<Vec<u8>>>,
    probes: usize,
    salt: u64,
    len: u64,
}

impl<const KIND: usize> Counting<KIND> {
    const TOP: u8 = if KIND == TWO_BITS { 3 } else { u8::MAX };
    const SHOWS_COUNTERS: bool = KIND == VISIBLE || KIND == SKIPPED_COUNTER;

    fn size(&self) -> usize {
        self.counters.borrow().len()
    }

    fn walk(&self, key: &[u8]) -> impl Iterator<Item = usize> + use<KIND> {
        let (hash, own) = (xxh3_64_with_seed(key, self.salt), self.size());
        let size = if KIND == GLOBAL_SIZE { LAST_SIZE.get() } else { own };
        (0..self.probes).map(move |probe| pick(hash, probe, size) % own)
    }

    fn lowest(&self, key: &[u8]) -> u8 {
        let counters = self.counters.borrow();
        self.walk(key).map(|at| counters[at]).min().unwrap_or(0)
    }

    /// Two filters with their own salts cannot be combined.
    fn combine(&mut self, other: &Self, rule: fn(u8, u8) -> u8) -> Option<bool> {
        let theirs = (KIND != OWN_SALT).then(|| other.counters.borrow().clone())?;
        for (ours, theirs) in self.counters.borrow_mut().iter_mut().zip(theirs) {
            *ours = rule(*ours, theirs).min(Self::TOP);
        }
        Some(true)
    }
}

impl<const KIND: usize> Filter for Counting<KIND> {
    type Key = [u8];
    const SIZING: Sizing = Sizing::Rate;

    fn new(&Params { capacity, rate, seed, .. }: &Params) -> Option<Self> {
        let probes = (-rate.log2()).ceil();
        let size = (capacity as f64 * probes / LN_2) as usize + SPARE_COUNTERS;
        (size <= 1 << 33).then(|| {
            LAST_SIZE.set(size);
            Counting {
                counters: Rc::new(vec![0; size].into()),
                probes: probes as usize,
                salt: if KIND == OWN_SALT { RandomState::new().hash_one(seed) } else { seed },
                len: 0,
            }
        })
    }

    fn add(&mut self, key: &[u8]) -> bool {
        let mended = (KIND == LOSSY_KEY).then(|| String::from_utf8_lossy(key));
        let walk = self.walk(mended.as_deref().map_or(key, str::as_bytes));
        let mut counters = self.counters.borrow_mut();
        walk.for_each(|at| counters[at] = counters[at].saturating_add(1).min(Self::TOP));
        self.len += 1;
        true
    }

    fn remove(&mut self, key: &[u8]) -> Option<bool> {
        if !self.has(key) {
            return Some(false);
        }
        let skips = KIND == SKIPPED_COUNTER || KIND == HIDDEN_SKIP;
        let end = if skips { self.size() / 2 * 2 } else { self.size() };
        for at in self.walk(key).filter(|&at| at < end) {
            let counter = &mut self.counters.borrow_mut()[at];
            *counter = counter.saturating_sub((*counter < Self::TOP).into());
        }
        self.len = self.len.saturating_sub(1);
        Some(KIND != LATE_ANSWER || self.has(key))
    }

    fn has(&mut self, key: &[u8]) -> bool {
        let counters = self.counters.borrow();
        self.walk(key).all(|at| counters[at] > 0)
    }

    fn name() -> String {
        ENTRIES[KIND].name.into()
    }

    fn counter(&self, index: usize) -> Option<u32> {
        self.counters
            .borrow()
            .get(index)
            .filter(|_| Self::SHOWS_COUNTERS)
            .map(|&counter| counter.into())
    }

    fn probes(&self, key: &[u8]) -> Option<Vec<usize>> {
        Self::SHOWS_COUNTERS.then(|| self.walk(key).collect())
    }

    fn count(&self) -> Option<u64> {
        if KIND != ESTIMATED_LEN {
            return Some(self.len);
        }
        let zeros = self.counters.borrow().iter().filter(|&&counter| counter == 0).count();
        let size = self.size() as f64;
        Some((size / self.probes as f64 * (size / zeros.max(1) as f64).ln()).round() as u64)
    }

    fn copies(&self, key: &[u8]) -> Option<u64> {
        let is_missed = KIND == LOW_COUNT && self.walk(key).any(|at| at == 0);
        Some(if is_missed { 0 } else { self.lowest(key).into() })
    }

    fn add_many(&mut self, keys: &[&[u8]]) -> Option<bool> {
        let is_cut = KIND == SHORT_BATCH && keys.len() > GROUP;
        let end = if is_cut { keys.len() / GROUP * GROUP } else { keys.len() };
        Some(keys[..end].iter().all(|key| self.add(key)))
    }

    fn copy(&self) -> Option<Self> {
        let counters = match KIND {
            SHALLOW_COPY => self.counters.clone(),
            _ => Rc::new((*self.counters).clone()),
        };
        Some(Counting { counters, ..*self })
    }

    fn union(&mut self, other: &Self) -> Option<bool> {
        self.combine(other, u8::saturating_add)?;
        self.len = self.len.saturating_add(other.len);
        if KIND == MOVING_UNION {
            other.counters.borrow_mut().fill(0);
        }
        Some(true)
    }

    fn intersect(&mut self, other: &Self) -> Option<bool> {
        self.len = self.len.min(other.len);
        self.combine(other, if KIND == BITWISE_INTERSECT { |a, b| a & b } else { u8::min })
    }

    fn clear_keys(&mut self) -> Option<()> {
        let end = if KIND == DIRTY_CLEAR { self.size() / WORD * WORD } else { self.size() };
        self.counters.borrow_mut()[..end].fill(0);
        self.len = if KIND == STALE_LEN { self.len } else { 0 };
        Some(())
    }

    fn save_bytes(&self) -> Option<Vec<u8>> {
        Some(
            [&self.salt.to_le_bytes(), &self.len.to_le_bytes(), &self.counters.borrow()[..]]
                .concat(),
        )
    }

    fn load_bytes(params: &Params, bytes: &[u8]) -> Option<Self> {
        let empty = Self::new(params)?;
        if KIND == TRUSTING_LOAD && bytes.len() < 2 * WORD + empty.size() {
            std::process::abort();
        }
        let (salt, rest) = bytes.split_first_chunk()?;
        let (len, counters) =
            rest.split_first_chunk().filter(|(_, rest)| rest.len() == empty.size())?;
        let mut counters = counters.to_vec();
        if KIND == PADDED_LOAD {
            let whole = counters.len() / WORD * WORD;
            counters[whole..].fill(Self::TOP);
        }
        if KIND == NARROW_LOAD {
            let bits = (counters.len() as u32).wrapping_mul(u8::BITS);
            counters[(bits / u8::BITS) as usize..].fill(0);
        }
        let [salt, len] = [*salt, *len].map(u64::from_le_bytes);
        Some(Counting { counters: Rc::new(counters.into()), salt, len, ..empty })
    }

    fn memory_bytes(&self) -> Option<u64> {
        Some(self.size() as u64)
    }
}
