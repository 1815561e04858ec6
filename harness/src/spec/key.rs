//! What is added, removed and looked up.

use crate::text::escaped;
use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// An integer item, or any other text. The text `"17"` and the item 17 are one key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Item(u64),
    Text(Arc<str>),
}

/// A set of the ways in which a key can differ from a number or a short word of printable ASCII.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Oddities(u8);

impl Oddities {
    pub const NONE: Oddities = Oddities(0);
    const EMPTY: Oddities = Oddities(1);
    const LONG: Oddities = Oddities(1 << 1);
    const SPACE: Oddities = Oddities(1 << 2);
    const CONTROL: Oddities = Oddities(1 << 3);
    const NON_ASCII: Oddities = Oddities(1 << 4);

    pub fn with(self, more: Oddities) -> Oddities {
        Oddities(self.0 | more.0)
    }

    pub fn includes(self, other: Oddities) -> bool {
        self.with(other) == self
    }

    pub fn meets(self, other: Oddities) -> bool {
        self.0 & other.0 != 0
    }
}

/// JavaScript reads integers exactly up to here, so larger items are written as strings.
const MAX_JSON_INTEGER: u64 = 1 << 53;
/// The largest item has this many digits.
const PLAIN_BYTES: usize = 20;

/// The lowest item whose probes, under the contract, begin at `start` and go on by `stride`.
pub(crate) fn item_at(start: u64, stride: u64, m: u64) -> u64 {
    start + m * (stride - 1)
}

impl Key {
    /// An item that looks like the output of a hash. Each number gives another.
    pub fn hashed(number: u64) -> Key {
        let step = |n: u64| (n ^ n >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Key::Item(step(step(step(!number))))
    }

    pub fn item(&self) -> Option<u64> {
        match self {
            Key::Item(item) => Some(*item),
            Key::Text(_) => None,
        }
    }

    pub fn oddities(&self) -> Oddities {
        let Key::Text(text) = self else { return Oddities::NONE };
        let of_length = match text.len() {
            0 => Oddities::EMPTY,
            1..=PLAIN_BYTES => Oddities::NONE,
            _ => Oddities::LONG,
        };
        let of_byte = |byte| match byte {
            b'!'..=b'~' => Oddities::NONE,
            b' ' => Oddities::SPACE,
            0x80.. => Oddities::NON_ASCII,
            _ => Oddities::CONTROL,
        };
        text.bytes().map(of_byte).fold(of_length, Oddities::with)
    }

    /// Whether it is like most keys in use: a number, or a short word of printable ASCII.
    pub fn is_plain(&self) -> bool {
        self.oddities() == Oddities::NONE
    }

    /// Whether it could be the output of a hash. Counters and small numbers leave the top byte empty.
    pub fn looks_hashed(&self) -> bool {
        self.item().is_some_and(|item| item >> 56 != 0)
    }

    /// For a message: an item as it is, and text in quotes. Long text is cut.
    pub fn brief(&self) -> String {
        match self {
            Key::Item(item) => item.to_string(),
            Key::Text(text) => match text.char_indices().nth(40) {
                None => format!("\"{}\"", escaped(text)),
                // Keys that are alike most often differ at the end.
                Some(_) => {
                    let (start, end) =
                        (text.char_indices().nth(24), text.char_indices().nth_back(11));
                    let [start, end] = [start, end].map(|place| place.map_or(0, |(at, _)| at));
                    let [start, end] = [&text[..start], &text[end..]].map(escaped);
                    format!("\"{start}\"...\"{end}\" ({} bytes)", text.len())
                }
            },
        }
    }
}

/// From the simplest: items, and then text by its oddities and its length.
impl Ord for Key {
    fn cmp(&self, other: &Key) -> Ordering {
        match (self, other) {
            (Key::Item(a), Key::Item(b)) => a.cmp(b),
            (Key::Item(_), Key::Text(_)) => Ordering::Less,
            (Key::Text(_), Key::Item(_)) => Ordering::Greater,
            (Key::Text(a), Key::Text(b)) => {
                let oddness = |key: &Key| key.oddities().0.count_ones();
                (oddness(self), a.len(), a).cmp(&(oddness(other), b.len(), b))
            }
        }
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Key) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The judges hash a key at every op, and the variant adds nothing.
impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Key::Item(item) => item.hash(state),
            Key::Text(text) => text.hash(state),
        }
    }
}

impl From<&str> for Key {
    fn from(text: &str) -> Key {
        // "007" and "+7" parse as 7, but a filter of strings tells the three apart.
        let plain = text == "0" || !text.starts_with(['0', '+']);
        match text.parse() {
            Ok(item) if plain => Key::Item(item),
            _ => Key::Text(text.into()),
        }
    }
}

/// The key as an adapter receives it.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Key::Item(item) => item.fmt(f),
            Key::Text(text) => text.fmt(f),
        }
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Key::Item(item @ ..=MAX_JSON_INTEGER) => out.serialize_u64(*item),
            _ => out.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Key, D::Error> {
        input.deserialize_any(KeyVisitor)
    }
}

struct KeyVisitor;

impl Visitor<'_> for KeyVisitor {
    type Value = Key;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an item (a whole number from 0 to 2^64 - 1) or a string")
    }

    fn visit_u64<E>(self, item: u64) -> Result<Key, E> {
        Ok(Key::Item(item))
    }

    fn visit_i64<E: de::Error>(self, item: i64) -> Result<Key, E> {
        u64::try_from(item)
            .map(Key::Item)
            .map_err(|_| E::custom(format!("item {item} is negative")))
    }

    fn visit_f64<E: de::Error>(self, item: f64) -> Result<Key, E> {
        Err(E::custom(format!(
            "item {item:?} is not a whole number from 0 to 2^64 - 1, written in digits"
        )))
    }

    fn visit_str<E>(self, text: &str) -> Result<Key, E> {
        Ok(text.into())
    }
}
