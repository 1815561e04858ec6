//! The subject crashed, hung or passed the memory cap.

use crate::spec::{Key, Kind};

/// How Rust, Python and Java, Node and Go, Node's buffers, C++ and the system say it.
const OUT_OF_MEMORY: [&str; 6] = [
    "memory allocation of",
    "MemoryError",
    "out of memory",
    "buffer allocation failed",
    "bad_alloc",
    "annot allocate memory",
];
/// The start of a message says what happened, and the rest is often the filter's state.
const WORDS_IN_A_SIGNATURE: usize = 12;
/// A shorter run of letters may be part of a number in hex, and a longer one is data.
const WORD_LETTERS: std::ops::Range<usize> = 3..24;

#[derive(Clone, Debug)]
pub(crate) struct Halt {
    pub kind: Kind,
    pub message: String,
}

pub(super) fn says_out_of_memory(text: &str) -> bool {
    OUT_OF_MEMORY.iter().any(|words| text.contains(words))
}

impl Halt {
    /// An error or an exit. The system may refuse one huge allocation while little is resident.
    pub fn crash(message: String) -> Halt {
        Halt {
            kind: if says_out_of_memory(&message) { Kind::Memory } else { Kind::Crash },
            message,
        }
    }

    /// The words that stay the same each time one fault strikes: no numbers, and none of the
    /// op's keys, whether they are quoted whole, cut short or escaped.
    pub fn signature(&self, keys: &[Key]) -> String {
        if self.kind != Kind::Crash {
            return String::new();
        }
        let keys = keys.iter().map(Key::to_string);
        let keys: Vec<_> = keys.filter(|key| key.len() >= WORD_LETTERS.start).collect();
        let message = keys.iter().fold(self.message.clone(), |text, key| text.replace(key, " "));
        let pieces = message.lines().next().unwrap_or("").split(['"', '\'', '`']).enumerate();
        let is_a_key = |quoted: &str| {
            quoted.contains('\\') || keys.iter().any(|key| key.contains(quoted.trim_matches('.')))
        };
        let words = pieces
            .filter(|&(place, piece)| place % 2 == 0 || !is_a_key(piece))
            .flat_map(|(_, piece)| piece.split(|c: char| !c.is_alphanumeric()))
            .filter(|word| WORD_LETTERS.contains(&word.len()))
            .filter(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()));
        words.take(WORDS_IN_A_SIGNATURE).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signature(message: &str, key: &str) -> String {
        Halt::crash(message.into()).signature(&[key.into()])
    }

    #[test]
    fn a_signature_has_no_key_in_any_spelling() {
        for (message, key) in [
            ("bad key user:0042 in table 7", "user:0042"),
            ("bad key 'long/long/lo...' in table 12", "long/long/long/17"),
            (r#"bad key b'\xd0\xba\xabc' in table 0"#, "ключ"),
            ("bad key one\ntwo in table 0", "one\ntwo"),
            ("bad key a in table 0\nat some line", "a"),
        ] {
            assert_eq!(signature(message, key), "bad key table", "{message}");
        }
    }

    #[test]
    fn a_quoted_name_that_is_no_key_stays_in_the_signature() {
        assert_eq!(signature("no field 'size'", "user:1"), "field size");
    }

    #[test]
    fn running_out_of_memory_is_one_fault_whatever_is_said() {
        let halt = Halt::crash("fatal error: runtime: out of memory".into());
        assert_eq!((halt.kind, halt.signature(&[])), (Kind::Memory, String::new()));
    }
}
