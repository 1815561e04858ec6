//! Endless supplies of new keys, and single keys that are awkward.

use super::{one_of, spread};
use crate::spec::{Key, KeyType};
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use strum::{IntoStaticStr, VariantArray};

/// A set of keys. Many differ from one another in one way only, which a weak hash may not see.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Style {
    Sequential,
    Random,
    /// Sequential at the end of a shared prefix, or as an integer, in both of its halves.
    Prefixed,
    /// These three are long, and differ only at the end, at the start and in the middle.
    #[strum(serialize = "long-prefix")]
    Long,
    LongSuffix,
    LongBothSides,
    #[strum(serialize = "non-ASCII")]
    NonAscii,
    /// Each of another length, up to a few thousand bytes. The shortest may repeat.
    Mixed,
    #[strum(serialize = "NUL-prefixed")]
    AfterNul,
    MixedCase,
    /// They differ only beyond ASCII, and there only in the high byte of each character.
    #[strum(serialize = "wide-character")]
    WideCharacters,
    CombiningMarks,
    SpacePadded,
    #[strum(serialize = "URL")]
    Url,
    Path,
    #[strum(serialize = "UUID")]
    Uuid,
    Decimal,
    /// Integers that differ only in their upper half, or such integers as 8 raw bytes.
    HighBits,
    /// Numbers at the edges of integer types, and the text that [`Keys::edge`] gives. They repeat.
    Edge,
    /// Those that [`Keys::awkward`] gives. They repeat.
    Awkward,
}

const LONGEST_MIXED: u64 = 5000;
const LONG_PART: usize = 20;
const LONGEST_KEY: usize = 70_000;
const EDGE_TEXTS: [&str; 12] =
    ["", " ", "a", "A", "00", "-1", "null", "é", "日本語", "🔑", "a\nb", "\"\\"];
/// Control bytes, spaces at the ends, marks, numbers as text, and words that a language reserves.
#[rustfmt::skip]
const AWKWARD_TEXTS: [&str; 32] = [
    "\0", "a\0", "\0a", "a\0b", "\t", "\r\n", "\u{1b}[0m", "\u{7f}", "a ", " a", "\u{a0}", "\u{feff}a",
    "e\u{301}", "\u{301}", "İ", "ß", "\u{10ffff}", "1.0", "1e3", "0x10", "-0", "007", "NaN", "%s%n",
    "true", "None", "undefined", "length", "constructor", "__proto__", "hasOwnProperty", "__class__",
];
const AWKWARD_BYTES: [&[u8]; 6] =
    [b"\xff", b"\x80", b"\xc3", b"a\xff\0", b"\xed\xa0\x80", &[0xff; 8]];

impl Style {
    /// Their keys are short, and quick to hash.
    pub const PLAIN: &[Style] =
        &[Style::Sequential, Style::Sequential, Style::Random, Style::Prefixed];

    /// Whether a filter with this type of key gets other keys from it than from `Random`.
    pub fn suits(self, keys: KeyType) -> bool {
        keys != KeyType::Integer
            || matches!(
                self,
                Style::Sequential | Style::Random | Style::Prefixed | Style::HighBits | Style::Edge
            )
    }

    /// Whether its keys never repeat, so that a rate can be measured on them.
    pub fn is_endless(self) -> bool {
        !matches!(self, Style::Mixed | Style::Edge | Style::Awkward)
    }
}

pub(crate) struct Keys {
    pub style: Style,
    pub(super) next: u64,
    of_type: KeyType,
    /// Where a key is spelt out. Most ops have a new key, so this saves much allocation.
    spelt: String,
}

impl Keys {
    /// A filter that ignores its seed meets other collisions only with other keys, so they start anywhere.
    pub fn new(of_type: KeyType, first: u64) -> Keys {
        Keys { style: Style::Random, next: first, of_type, spelt: String::new() }
    }

    pub fn of_type(&self) -> KeyType {
        self.of_type
    }

    pub fn one(&mut self) -> Key {
        self.next = self.next.wrapping_add(1);
        let (n, text) = (self.next, &mut self.spelt);
        let (hash, long) = (Key::hashed(n).item().unwrap_or(n), || "long/".repeat(LONG_PART));
        let bits = || (0..u32::BITS).map(|bit| n >> bit & 1 == 1);
        text.clear();
        let written = match (self.style, self.of_type) {
            (Style::Sequential, _) => return Key::Item(n),
            (Style::HighBits, KeyType::Bytes) => return Key::from(&(n << 32).to_le_bytes()[..]),
            (Style::HighBits, _) => return Key::Item(n << 32),
            (Style::Edge, _) => return self.edge(&mut Rng::with_seed(n)),
            (Style::Prefixed, KeyType::Integer) => return Key::Item(n << 32 | n),
            (_, KeyType::Integer) => return Key::Item(hash),
            (Style::Awkward, _) => return self.awkward(&mut Rng::with_seed(n)),
            (Style::Random, _) => write!(text, "{hash:016x}"),
            (Style::Prefixed, _) => write!(text, "user:{n:08}"),
            (Style::Long, _) => write!(text, "{}{n}", long()),
            (Style::LongSuffix, _) => write!(text, "{n}/{}", long()),
            (Style::LongBothSides, _) => write!(text, "{}{n:012}/{}", long(), long()),
            (Style::NonAscii, _) => write!(text, "ключ-{n}-鍵🔑"),
            (Style::AfterNul, _) => write!(text, "key\0{n}"),
            (Style::MixedCase, _) => {
                bits().try_for_each(|bit| text.write_char(if bit { 'K' } else { 'k' }))
            }
            (Style::WideCharacters, _) => (0..8).try_for_each(|place| {
                let high_byte = 0x4e + (n >> (4 * place) & 15) as u32;
                text.write_char(
                    char::from_u32(high_byte << 8 | 0x41).expect("these are ideographs"),
                )
            }),
            (Style::CombiningMarks, _) => {
                bits().try_for_each(|bit| text.write_str(if bit { "e\u{301}" } else { "é" }))
            }
            (Style::SpacePadded, _) => write!(text, " {n}\t "),
            (Style::Url, _) => write!(text, "https://example.com/items/{n}?page=1&q=a%20b#top"),
            (Style::Path, _) => write!(text, "C:\\Data Files/{}/{n}.txt", n % 100),
            (Style::Uuid, _) => write!(text, "{:08x}-7f3a-4b1c-9d2e-{:012x}", n as u32, n >> 32),
            (Style::Decimal, _) => {
                write!(text, "{}{}.{:02}", if n % 3 == 0 { "-" } else { "" }, n / 100, n % 100)
            }
            // Mostly short, since a long key takes long to hash.
            (Style::Mixed, _) => {
                let rng = &mut Rng::with_seed(n);
                let length =
                    [rng.u64(..40), rng.u64(..140), rng.u64(..300), spread(rng, 16, LONGEST_MIXED)];
                return self.of_length(length[n as usize % 4] as usize);
            }
        };
        written.expect("a string takes any text");
        Key::from(text.as_str())
    }

    pub fn take(&mut self, count: usize) -> Vec<Key> {
        (0..count).map(|_| self.one()).collect()
    }

    /// A key of this many bytes, or an item of that many bits.
    pub fn of_length(&mut self, length: usize) -> Key {
        self.next = self.next.wrapping_add(1);
        if self.of_type == KeyType::Integer {
            return Key::Item(Key::hashed(self.next).item().unwrap_or(0) >> (length % 64));
        }
        let text = format!("{}{:x}k", "_".repeat(length), self.next);
        Key::from(&text[text.len() - length..])
    }

    /// One of the keys at the edges of what a key can be.
    pub fn edge(&self, rng: &mut Rng) -> Key {
        match rng.usize(..if self.of_type == KeyType::Integer { 24 } else { 64 }) {
            ..24 => {
                let power = 1_u128 << one_of(rng, &[0, 8, 16, 31, 32, 53, 63, 64]);
                Key::Item(power.wrapping_sub(rng.u128(..2)) as u64)
            }
            24 => Key::from("x".repeat(LONGEST_KEY).as_str()),
            _ => one_of(rng, &EDGE_TEXTS).into(),
        }
    }

    /// One that code is apt to treat as something other than its bytes.
    pub fn awkward(&self, rng: &mut Rng) -> Key {
        match self.of_type {
            KeyType::Integer => {
                Key::Item((1_u64 << rng.u32(..64)).wrapping_add_signed(rng.i64(-1..=1)))
            }
            KeyType::Bytes if rng.bool() => one_of(rng, &AWKWARD_BYTES).into(),
            _ => one_of(rng, &AWKWARD_TEXTS).into(),
        }
    }

    /// Another key that is all but the same.
    pub fn similar_to(&self, key: &Key, rng: &mut Rng) -> Key {
        if self.of_type == KeyType::Integer {
            return Key::Item(key.item().unwrap_or(0) ^ 1 << one_of(rng, &[0, 31, 32, 53, 63]));
        }
        let (bytes, added) =
            (key.bytes(), one_of(rng, &[" ", "\0", "0", "\n", "\u{301}"]).as_bytes());
        let similar =
            [bytes.to_ascii_uppercase(), [&bytes, added].concat(), [added, &bytes].concat()];
        Key::from(&one_of(rng, &similar)[..])
    }
}
