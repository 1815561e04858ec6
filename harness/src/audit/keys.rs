//! Endless supplies of distinct keys.

use crate::case::Key;
use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Style {
    Sequential,
    Random,
    /// Sequential at the end of a shared prefix, or as an integer, in its upper half.
    Prefixed,
    Long,
    NonAscii,
}

pub(super) struct Keys {
    pub style: Style,
    text: bool,
    next: u64,
}

impl Style {
    pub fn name(self) -> &'static str {
        ["sequential", "random", "prefixed", "long", "non-ASCII"][self as usize]
    }

    pub fn draw(rng: &mut Rng) -> Style {
        [Style::Sequential, Style::Sequential, Style::Random, Style::Prefixed][rng.usize(..4)]
    }
}

impl Keys {
    pub fn new(style: Style, text: bool, rng: &mut Rng) -> Keys {
        // A filter that ignores its seed meets new luck only with new keys.
        Keys { style, text, next: rng.u64(..1_000_000) }
    }

    pub fn one(&mut self) -> Key {
        self.next += 1;
        let n = self.next;
        let text = match (self.style, self.text) {
            (Style::Sequential, _) => return Key::Item(n),
            (Style::Prefixed, false) => return Key::Item(n << 32 | n),
            (_, false) => return Key::Item(scramble(n)),
            (Style::Random, _) => format!("{:016x}", scramble(n)),
            (Style::Prefixed, _) => format!("user:{n:08}"),
            (Style::Long, _) => format!("{}{n}", "long/".repeat(60)),
            (Style::NonAscii, _) => format!("ключ-{n}-鍵🔑"),
        };
        Key::from(text.as_str())
    }

    pub fn take(&mut self, count: usize) -> Vec<Key> {
        (0..count).map(|_| self.one()).collect()
    }

    /// The keys at the edges of what a key can be.
    pub fn odd(&self) -> Vec<Key> {
        let items = [
            0,
            1,
            255,
            256,
            (1 << 31) - 1,
            1 << 31,
            u32::MAX.into(),
            1 << 32,
            1 << 53,
            1 << 63,
            u64::MAX,
        ];
        let long = "x".repeat(70_000);
        let texts =
            ["", " ", "a", "A", "00", "-1", "null", "é", "日本語", "🔑", "a\nb", "\"\\", &long];
        let texts = texts.into_iter().filter(|_| self.text).map(Key::from);
        items.into_iter().map(Key::Item).chain(texts).collect()
    }
}

/// Looks random, and never gives two inputs one output.
fn scramble(n: u64) -> u64 {
    let step = |n: u64| (n ^ n >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    step(step(step(n)))
}
