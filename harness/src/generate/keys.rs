//! Endless supplies of new keys.

use crate::spec::Key;
use fastrand::Rng;
use std::fmt::Write;
use strum::{IntoStaticStr, VariantArray};

/// A subject that takes integers gets the first three, and random items for the rest.
#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Style {
    Sequential,
    Random,
    /// Sequential at the end of a shared prefix, or as an integer, in its upper half.
    Prefixed,
    Long,
    #[strum(serialize = "non-ASCII")]
    NonAscii,
    /// Each of another length, up to a few thousand bytes. The shortest may repeat.
    Mixed,
}

const LONGEST_MIXED: u64 = 5000;

pub(crate) struct Keys {
    pub style: Style,
    text: bool,
    next: u64,
    /// Where a key is spelt out. Most ops have a new key, so this saves much allocation.
    spelt: String,
}

impl Style {
    /// Their keys are plain, and quick to hash.
    pub const PLAIN: [Style; 4] =
        [Style::Sequential, Style::Sequential, Style::Random, Style::Prefixed];
}

impl Keys {
    /// A filter that ignores its seed meets new luck only with new keys, so they start anywhere.
    pub fn new(style: Style, text: bool, first: u64) -> Keys {
        Keys { style, text, next: first, spelt: String::new() }
    }

    pub fn one(&mut self) -> Key {
        self.next += 1;
        let n = self.next;
        self.spelt.clear();
        let text = &mut self.spelt;
        let written = match (self.style, self.text) {
            (Style::Sequential, _) => return Key::Item(n),
            (Style::Prefixed, false) => return Key::Item(n << 32 | n),
            (_, false) => return Key::hashed(n),
            (Style::Random, _) => write!(text, "{:016x}", Key::hashed(n).item().unwrap_or(n)),
            (Style::Prefixed, _) => write!(text, "user:{n:08}"),
            (Style::Long, _) => write!(text, "{}{n}", "long/".repeat(20)),
            (Style::NonAscii, _) => write!(text, "ключ-{n}-鍵🔑"),
            // Mostly short, since a long key takes long to hash.
            (Style::Mixed, _) => {
                let rng = &mut Rng::with_seed(n);
                let length = [
                    rng.u64(..40),
                    rng.u64(..140),
                    rng.u64(..300),
                    super::spread(rng, 16, LONGEST_MIXED),
                ];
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
        self.next += 1;
        if !self.text {
            return Key::Item(Key::hashed(self.next).item().unwrap_or(0) >> (length % 64));
        }
        let text = format!("{}{:x}k", "_".repeat(length), self.next);
        Key::from(&text[text.len() - length..])
    }

    /// One of the keys at the edges of what a key can be.
    pub fn odd(&self, rng: &mut Rng) -> Key {
        let texts = ["", " ", "a", "A", "00", "-1", "null", "é", "日本語", "🔑", "a\nb", "\"\\"];
        match rng.usize(..if self.text { 64 } else { 24 }) {
            ..24 => Key::Item(
                (1_u128 << [0, 8, 16, 31, 32, 53, 63, 64][rng.usize(..8)])
                    .wrapping_sub(rng.u128(..2)) as u64,
            ),
            24 => Key::from("x".repeat(70_000).as_str()),
            _ => texts[rng.usize(..texts.len())].into(),
        }
    }
}
