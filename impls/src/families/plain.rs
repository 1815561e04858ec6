//! A plain Bloom filter.

use super::bits::Bits;
use crate::Entry;
use bloomcheck_oracle::{Family, Filter, Params, Shared, Sizing};
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

pub(super) const ENTRIES: [Entry; 8] = [
    Entry::correct("plain-bloom", "a Bloom filter without removal, which can be saved and shared"),
    Entry::faulty(
        "plain-bloom-stale-clear",
        "lost-key/clear",
        "skips the add of its last key, even after a clear",
    ),
    Entry::faulty(
        "plain-bloom-short-hash",
        "false-positives",
        "hashes to 32 bits, which shows only in a large filter at a low rate",
    ),
    Entry::runaway("plain-bloom-salted", "lost-key/restart", "salts its hash for each process"),
    Entry::faulty(
        "plain-bloom-empty-file",
        "load-refused",
        "takes its own file for damaged if no bit is set",
    ),
    Entry::faulty(
        "plain-bloom-racy-update",
        "lost-key/race",
        "sets a bit by a read and then a write",
    ),
    Entry::correct(
        "plain-bloom-utf-16",
        "hashes non-ASCII text as UTF-16, so it misreads the files of plain-bloom",
    ),
    Entry::correct("plain-bloom-lenient", "fills a short file up with zeros"),
];
const SAFE: usize = 0;
const STALE_CLEAR: usize = 1;
const SHORT_HASH: usize = 2;
const SALTED: usize = 3;
const EMPTY_FILE: usize = 4;
const RACY_UPDATE: usize = 5;
const UTF_16: usize = 6;
const LENIENT: usize = 7;

pub(super) struct Plain<const KIND: usize> {
    bits: Bits,
    seed: u64,
    last: Option<u64>,
}

impl<const KIND: usize> Plain<KIND> {
    fn hash(&self, key: &str) -> u64 {
        static SALT: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        let hash = |bytes: &[u8]| xxhash_rust::xxh3::xxh3_64_with_seed(bytes, self.seed);
        match KIND {
            SHORT_HASH => hash(key.as_bytes()) >> 32,
            SALTED => SALT.hash_one(key),
            UTF_16 if !key.is_ascii() => {
                hash(&Vec::from_iter(key.encode_utf16().flat_map(u16::to_le_bytes)))
            }
            _ => hash(key.as_bytes()),
        }
    }
}

impl<const KIND: usize> Shared<str> for Plain<KIND> {
    fn add_shared(&self, key: &str) -> bool {
        match KIND {
            RACY_UPDATE => self
                .bits
                .walk(self.hash(key))
                .for_each(|(word, bit)| word.store(word.load(Relaxed) | bit, Relaxed)),
            _ => self.bits.set(self.hash(key)),
        }
        true
    }

    fn has_shared(&self, key: &str) -> bool {
        self.bits.has(self.hash(key))
    }
}

impl<const KIND: usize> Filter for Plain<KIND> {
    type Key = str;
    const SIZING: Sizing = Sizing::Rate;
    const FAMILY: Family = Family::InsertOnly;

    fn new(&Params { capacity, rate, seed, .. }: &Params) -> Option<Self> {
        (capacity <= 1 << 32 && rate >= 1e-12).then(|| Plain {
            bits: Bits::new(capacity, rate),
            seed,
            last: None,
        })
    }

    fn add(&mut self, key: &str) -> bool {
        KIND == STALE_CLEAR && self.last.replace(self.hash(key)) == self.last
            || self.add_shared(key)
    }

    fn has(&mut self, key: &str) -> bool {
        self.has_shared(key)
    }

    fn name() -> String {
        ENTRIES[KIND].name.into()
    }

    fn clear_keys(&mut self) -> Option<()> {
        self.bits.words.fill_with(Default::default);
        Some(())
    }

    fn save_bytes(&self) -> Option<Vec<u8>> {
        Some(self.bits.words.iter().flat_map(|word| word.load(Relaxed).to_le_bytes()).collect())
    }

    fn load_bytes(params: &Params, bytes: &[u8]) -> Option<Self> {
        let filter = Self::new(params)
            .filter(|new| KIND == LENIENT || new.bits.words.len() * 8 == bytes.len())?;
        for (word, bytes) in filter.bits.words.iter().zip(bytes.as_chunks().0) {
            word.store(u64::from_le_bytes(*bytes), Relaxed);
        }
        (KIND != EMPTY_FILE || bytes.iter().any(|&byte| byte > 0)).then_some(filter)
    }

    fn memory_bytes(&self) -> Option<u64> {
        Some(self.bits.words.len() as u64 * 8)
    }

    fn as_shared(&self) -> Option<&dyn Shared<str>> {
        [SAFE, RACY_UPDATE].contains(&KIND).then_some(self)
    }
}
