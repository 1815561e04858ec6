//! What is added, removed and looked up.

use crate::text::escaped;
use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// An integer item, any other text, or bytes that are no text. The bytes of `"17"`, that text and
/// the item 17 are one key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Item(u64),
    Text(Arc<str>),
    Binary(Arc<[u8]>),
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
    const NOT_TEXT: Oddities = Oddities(1 << 5);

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
            _ => None,
        }
    }

    /// As a filter of bytes gets it.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Key::Item(item) => item.to_string().into_bytes().into(),
            Key::Text(text) => text.as_bytes().into(),
            Key::Binary(bytes) => Cow::Borrowed(bytes),
        }
    }

    pub fn from_hex(hex: &str) -> Result<Key, String> {
        let bytes = hex::decode(hex).map_err(|cause| format!("the key is not hex: {cause}"))?;
        Ok(Key::from(&bytes[..]))
    }

    pub fn oddities(&self) -> Oddities {
        let (bytes, of_type) = match self {
            Key::Item(_) => return Oddities::NONE,
            Key::Text(text) => (text.as_bytes(), Oddities::NONE),
            Key::Binary(bytes) => (&bytes[..], Oddities::NOT_TEXT),
        };
        let of_length = match bytes.len() {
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
        bytes.iter().copied().map(of_byte).fold(of_length.with(of_type), Oddities::with)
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
            Key::Binary(bytes) if bytes.len() <= 2 * PLAIN_BYTES => {
                format!("b\"{}\"", bytes.escape_ascii())
            }
            Key::Binary(bytes) => {
                format!("b\"{}\"... ({} bytes)", bytes[..PLAIN_BYTES].escape_ascii(), bytes.len())
            }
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
            (Key::Item(_), _) => Ordering::Less,
            (_, Key::Item(_)) => Ordering::Greater,
            _ => {
                let (a, b) = (self.bytes(), other.bytes());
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
            Key::Binary(bytes) => bytes.hash(state),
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

impl From<&[u8]> for Key {
    fn from(bytes: &[u8]) -> Key {
        str::from_utf8(bytes).map_or_else(|_| Key::Binary(bytes.into()), Key::from)
    }
}

/// The key as a filter of text or of integers receives it.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Key::Item(item) => item.fmt(f),
            Key::Text(text) => text.fmt(f),
            Key::Binary(bytes) => bytes.escape_ascii().fmt(f),
        }
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Key::Item(item @ ..=MAX_JSON_INTEGER) => out.serialize_u64(*item),
            Key::Binary(bytes) => Hex { hex: hex::encode(bytes) }.serialize(out),
            _ => out.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Key, D::Error> {
        input.deserialize_any(KeyVisitor)
    }
}

/// How a file holds bytes that are no text.
#[derive(Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Hex {
    hex: String,
}

struct KeyVisitor;

impl<'de> Visitor<'de> for KeyVisitor {
    type Value = Key;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an item (a whole number from 0 to 2^64 - 1), a string, or {\"hex\": BYTES}")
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

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Key, A::Error> {
        let Hex { hex } = Hex::deserialize(de::value::MapAccessDeserializer::new(fields))?;
        Key::from_hex(&hex).map_err(de::Error::custom)
    }

    fn visit_str<E>(self, text: &str) -> Result<Key, E> {
        Ok(text.into())
    }
}
