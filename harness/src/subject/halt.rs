//! The subject crashed, hung or passed the memory cap.

use crate::spec::{BuildCheck, Key, Kind, Size};
use crate::text::without_folders;

/// The start of the message for a Rust panic that could not unwind, and so ended its process.
pub(super) const ABORTED: &str = "aborted: ";
/// In the first line of that message and of a sanitizer's, this comes before the user's frame.
pub(super) const BEFORE_THE_SITE: &str = ", in ";
/// How Rust's checks fail that a build has only with debug assertions. By default that is true of
/// the checks for overflow too.
const DEBUG_CHECKS: [&str; 10] = [
    "precondition(s) violated",
    "misaligned pointer dereference",
    "null pointer dereference occurred",
    "trying to construct an enum from an invalid value",
    "attempt to add with overflow",
    "attempt to subtract with overflow",
    "attempt to multiply with overflow",
    "attempt to negate with overflow",
    "attempt to shift left with overflow",
    "attempt to shift right with overflow",
];
/// How Rust, Python and Java, Node and Go, Node's buffers, C++, the system and a sanitizer say it.
const OUT_OF_MEMORY: [&str; 7] = [
    "memory allocation of",
    "MemoryError",
    "out of memory",
    "buffer allocation failed",
    "bad_alloc",
    "annot allocate memory",
    "requested allocation size",
];
/// How languages report a slip in arithmetic or indexing. No library rejects a size in these words.
const ACCIDENTS: [&str; 12] = [
    "attempt to ",
    "by zero",
    "divisor of zero",
    "out of bounds",
    "index out of range",
    "math domain error",
    "negative shift",
    "capacity overflow",
    "OverflowError",
    "RecursionError",
    "call stack",
    "Cannot read properties",
];
/// The start of a message says what happened, and the rest is often the filter's state.
const WORDS_IN_A_SIGNATURE: usize = 12;
/// A shorter run of letters may be part of a number in hex, and a longer one is data.
const WORD_LETTERS: std::ops::Range<usize> = 3..24;

#[derive(Clone, Debug)]
pub(crate) struct Halt {
    pub kind: Kind,
    pub message: String,
    /// It is an error or a panic that the caller could have caught, so the process lives on.
    pub is_raised: bool,
}

pub(super) fn says_out_of_memory(text: &str) -> bool {
    OUT_OF_MEMORY.iter().any(|words| text.contains(words))
}

impl Halt {
    /// An error or an exit. The system may refuse one huge allocation while little is resident.
    pub fn crash(message: String) -> Halt {
        Halt {
            kind: if says_out_of_memory(&message) { Kind::Memory } else { Kind::Crash },
            message: without_folders(&message),
            is_raised: false,
        }
    }

    pub fn raised(message: String) -> Halt {
        Halt { is_raised: true, ..Halt::crash(message) }
    }

    pub fn of_kind(kind: Kind, message: String) -> Halt {
        Halt { kind, message, is_raised: false }
    }

    /// What a build needs for this crash to show, as far as its message tells. A `debug_assert!`
    /// fails in the same words as an `assert!`, so it is not recognised.
    pub fn needs(&self) -> Option<BuildCheck> {
        let headline = self.message.lines().next().filter(|_| self.kind == Kind::Crash)?;
        if headline.starts_with("AddressSanitizer: ") {
            return Some(BuildCheck::Sanitizer);
        }
        let is_a_debug_check = DEBUG_CHECKS.iter().any(|words| headline.contains(words));
        is_a_debug_check.then_some(BuildCheck::DebugAssertions)
    }

    /// Whether a constructor that ends in this way has only turned the size down. Beyond the usual
    /// sizes, libraries do that by raising an error, and a very large filter may not fit the limits.
    pub fn is_a_rejection_of(&self, size: Size) -> bool {
        let is_on_purpose =
            self.is_raised && !ACCIDENTS.iter().any(|words| self.message.contains(words));
        size.is_large() && self.kind.is_costly() || !size.is_usual() && is_on_purpose
    }

    /// What stays the same each time one fault strikes in one build.
    pub fn signature(&self, keys: &[Key]) -> String {
        if self.kind != Kind::Crash {
            return String::new();
        }
        let headline = self.message.lines().next().unwrap_or("");
        match (headline.split_once(": "), headline.rsplit_once(BEFORE_THE_SITE)) {
            // One bad read has many names, by what happens to lie at its address.
            (Some((tool, _)), Some((_, site))) if tool.ends_with("Sanitizer") => {
                format!("{tool}{BEFORE_THE_SITE}{site}")
            }
            (_, Some((message, site))) if headline.starts_with(ABORTED) => {
                format!("{}{BEFORE_THE_SITE}{site}", plain_words(message, keys))
            }
            _ => plain_words(&self.message, keys),
        }
    }

    /// Whether a crash with this signature is this fault, in a build where its line may have moved.
    pub fn is_still(&self, keys: &[Key], signature: &str) -> bool {
        without_position(&self.signature(keys)) == without_position(signature)
    }
}

/// The first words of a message, with no numbers and none of the op's keys, whether those are
/// quoted whole, cut short or escaped.
fn plain_words(message: &str, keys: &[Key]) -> String {
    let keys = keys.iter().map(|key| without_folders(&key.to_string()));
    let keys: Vec<_> = keys.filter(|key| key.len() >= WORD_LETTERS.start).collect();
    // A message that an earlier release stored may still have its folders.
    let message = keys.iter().fold(without_folders(message), |text, key| text.replace(key, " "));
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

/// A signature without the line or the offset that its site ends with.
fn without_position(signature: &str) -> &str {
    match signature.rsplit_once([':', '+']) {
        Some((rest, end)) if end.starts_with(|c: char| c.is_ascii_digit()) => rest,
        _ => signature,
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
            ("bad key /some/long/path in table 0", "/some/long/path"),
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
    fn a_sanitizers_crash_is_known_by_its_site_and_not_by_what_lay_at_the_address() {
        let of = |kind, site| signature(&format!("AddressSanitizer: {kind}, in {site}\nmore"), "");
        let first = of("heap-buffer-overflow, READ of size 8", "has at a.rs:4");
        assert_eq!(of("SEGV", "has at a.rs:4"), first);
        assert_ne!(of("heap-buffer-overflow, READ of size 8", "add at a.rs:9"), first);
    }

    #[test]
    fn a_stored_crash_is_still_the_same_fault_when_its_line_has_moved() {
        let abort = |site| format!("aborted: unsafe precondition(s) violated: no, in {site}");
        let stored = Halt::crash(abort("a.rs:4"));
        assert_ne!(stored.signature(&[]), signature(&abort("a.rs:9"), ""));
        assert!(stored.is_still(&[], &signature(&abort("a.rs:9"), "")));
        assert!(!stored.is_still(&[], &signature(&abort("b.rs:4"), "")));
    }

    #[test]
    fn a_crash_says_which_check_of_the_build_it_needs() {
        use BuildCheck::*;
        for (message, needs) in [
            ("AddressSanitizer: heap-buffer-overflow, in has at a.c:4", Some(Sanitizer)),
            ("aborted: unsafe precondition(s) violated: no, in a.rs:4", Some(DebugAssertions)),
            ("panicked: attempt to add with overflow (a.rs:4)", Some(DebugAssertions)),
            ("panicked: attempt to divide with overflow (a.rs:4)", None),
            ("AddressSanitizer: requested allocation size, in new at a.c:4", None),
            ("the process ended with signal: 11", None),
        ] {
            assert_eq!(Halt::crash(message.into()).needs(), needs, "{message}");
        }
    }

    #[test]
    fn running_out_of_memory_is_one_fault_whatever_is_said() {
        let halt = Halt::crash("fatal error: runtime: out of memory".into());
        assert_eq!((halt.kind, halt.signature(&[])), (Kind::Memory, String::new()));
    }
}
