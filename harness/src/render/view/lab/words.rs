//! Words for items, and made-up words that collide.

use crate::spec::Key;
use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

const WORDS_SEARCHED: u64 = 20_000_000;
/// Among as many words as there are walks, some walk has about this many more than one.
const BY_LUCK: u16 = 7;
const CONSONANTS: &[u8; 16] = b"bdfghjklmnprstvz";
const VOWELS: &[u8; 5] = b"aeiou";
/// All words of four syllables.
const WORDS: u64 = 80_u64.pow(4);
/// It shares no factor with their number, so a walk in such strides meets each word once.
const STRIDE: u64 = 25_314_673;

/// A whole number is an item as it is. Any other word is hashed to one.
pub(super) fn item(word: &Key) -> Key {
    match word {
        Key::Item(_) => word.clone(),
        _ => Key::Item(hash(&word.bytes())),
    }
}

/// It has 53 bits, so that the item is a plain number in JSON.
fn hash(word: &[u8]) -> u64 {
    xxh3_64(word) >> 11
}

/// Each made-up word whose item is not used yet, with that item.
fn spellings(used: &HashSet<Key>) -> impl Iterator<Item = ([u8; 8], u64)> {
    let spell = |number: u64| {
        let (mut word, mut rest) = ([0; 8], (number * STRIDE % WORDS) as usize);
        for syllable in word.chunks_mut(2) {
            (syllable[0], syllable[1]) = (CONSONANTS[rest % 16], VOWELS[rest / 16 % 5]);
            rest /= 80;
        }
        (word, hash(&word))
    };
    (1..=WORDS).map(spell).filter(|(_, item)| !used.contains(&Key::Item(*item)))
}

fn key((word, _): ([u8; 8], u64)) -> Key {
    String::from_utf8_lossy(&word).as_ref().into()
}

pub(super) fn unused(used: &HashSet<Key>) -> impl Iterator<Item = Key> {
    spellings(used).map(key)
}

/// Unused words with the same probes. Where too few words have them, they are numbers.
pub(super) fn twins(m: u64, count: u16, used: &HashSet<Key>) -> Vec<Key> {
    // An item's probes depend only on its remainder by this.
    let walks = m * (m - 1);
    let search = || {
        let mut tally = vec![0_u16; walks as usize];
        spellings(used).take(WORDS_SEARCHED as usize).map(|(_, item)| item % walks).find(|&walk| {
            tally[walk as usize] += 1;
            tally[walk as usize] == count
        })
    };
    let needed = walks * u64::from(count.saturating_sub(BY_LUCK).max(1));
    match (needed <= WORDS_SEARCHED).then(search).flatten() {
        Some(walk) => {
            let words = spellings(used).filter(|(_, item)| item % walks == walk);
            words.take(count.into()).map(key).collect()
        }
        None => {
            let numbers = (1..).map(|turn| Key::Item(STRIDE % walks + turn * walks));
            numbers.filter(|item| !used.contains(item)).take(count.into()).collect()
        }
    }
}
