//! What a page calls each key. No two keys of a case look the same.
//!
//! A text key stands between Unicode's two isolates, which the page turns into an element. Users'
//! own isolates are escaped, here and by [`plain`].

use crate::spec::{Key, Op};
use crate::text::{escaped, plain, thousands};
use foldhash::HashMap;
use std::borrow::Cow;

/// In characters. A longer key shows its ends, and the place where it parts from the key most like it.
const SHOWN_WHOLE: usize = 48;
const AT_EACH_END: usize = 12;
const ROUND_A_DIFFERENCE: usize = 6;
/// No message names more keys of one op.
const KEYS_IN_A_MESSAGE: usize = 8;

/// It holds only the keys that are too long to show whole.
pub(super) struct Names(HashMap<Key, String>);

impl Names {
    pub fn of<'a>(keys: impl IntoIterator<Item = &'a Key>) -> Names {
        let long = |key: &'a Key| {
            Some((letters(key)?, key)).filter(|(text, _)| text.chars().nth(SHOWN_WHOLE).is_some())
        };
        let mut sorted: Vec<_> = keys.into_iter().filter_map(long).collect();
        sorted.sort();
        sorted.dedup();
        let mut uses = HashMap::<String, u32>::default();
        let names = sorted.iter().enumerate().map(|(index, &(ref text, key))| {
            let neighbours = [index.wrapping_sub(1), index + 1].map(|other| sorted.get(other));
            let shared = neighbours.into_iter().flatten().map(|(other, _)| {
                text.chars().zip(other.chars()).take_while(|(a, b)| a == b).count()
            });
            let name = shortened(key, text, shared.max().unwrap_or(0));
            match *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => (key.clone(), name),
                count => (key.clone(), format!("{name} #{count}")),
            }
        });
        Names(names.collect())
    }

    pub fn key(&self, key: &Key) -> String {
        match (self.0.get(key), letters(key)) {
            (Some(name), _) => name.clone(),
            (None, Some(text)) => quoted(key, &spelt(key, &text)),
            (None, None) => key.brief(),
        }
    }

    pub fn op(&self, op: &Op) -> String {
        self.retell(&op.to_string(), [op])
    }

    /// A message for the terminal, which may name the keys of these ops in their order.
    pub fn retell<'a>(&self, message: &str, ops: impl IntoIterator<Item = &'a Op>) -> String {
        let message = plain(message);
        let (mut told, mut rest) = (String::new(), message.as_str());
        let keys = ops.into_iter().flat_map(|op| op.keys().iter().take(KEYS_IN_A_MESSAGE));
        for key in keys.filter(|key| key.item().is_none()) {
            if let Some((before, after)) = rest.split_once(&key.brief()) {
                told.extend([before, &self.key(key)]);
                rest = after;
            }
        }
        told + rest
    }
}

/// A key's text, or a letter for each of its bytes. An item has none.
fn letters(key: &Key) -> Option<Cow<'_, str>> {
    match key {
        Key::Item(_) => None,
        Key::Text(text) => Some(Cow::Borrowed(text)),
        Key::Binary(bytes) => Some(bytes.iter().copied().map(char::from).collect()),
    }
}

/// Some of those letters, with escapes for what cannot be seen.
fn spelt(key: &Key, letters: &str) -> String {
    match key {
        Key::Binary(_) => {
            Vec::from_iter(letters.chars().map(|c| c as u8)).escape_ascii().to_string()
        }
        _ => escaped(letters),
    }
}

fn quoted(key: &Key, text: &str) -> String {
    let mark = if matches!(key, Key::Binary(_)) { "b" } else { "" };
    format!("\u{2068}{mark}\"{text}\"\u{2069}")
}

/// `"abc…(100 more)…xyz"`.
fn shortened(key: &Key, text: &str, differs_at: usize) -> String {
    let letters: Vec<_> = text.chars().enumerate().collect();
    let is_shown = |index: usize| {
        index < AT_EACH_END
            || letters.len() - index <= AT_EACH_END
            || index.abs_diff(differs_at) <= ROUND_A_DIFFERENCE
    };
    let parts = letters.chunk_by(|a, b| is_shown(a.0) == is_shown(b.0)).map(|part| {
        match is_shown(part[0].0) || part.len() <= AT_EACH_END {
            true => spelt(key, &part.iter().map(|(_, letter)| letter).collect::<String>()),
            false => format!("…({} more)…", thousands(part.len() as u64)),
        }
    });
    quoted(key, &parts.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_keys_differ_wherever_their_difference_is() {
        let gap = "x".repeat(40);
        let pairs = (0..16).map(|n| format!("{gap}{}{gap}{}{gap}", n / 4, n % 4));
        let singles = (0..100).map(|at| format!("{}y{}", "x".repeat(at), "x".repeat(99 - at)));
        let lengths = (49..60).map(|length| "x".repeat(length));
        let keys: Vec<Key> = pairs.chain(singles).chain(lengths).map(|k| (*k).into()).collect();
        let binary = keys.iter().map(|key| Key::from(&[&key.bytes()[..], b"\xff"].concat()[..]));
        let keys = Vec::from_iter(binary.chain(keys.iter().cloned()));
        let names = Names::of(&keys);
        let different: foldhash::HashSet<_> = keys.iter().map(|key| names.key(key)).collect();
        assert_eq!(different.len(), keys.len());
    }
}
