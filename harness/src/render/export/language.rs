//! The languages of exported tests, and how users' text stays text in each.

use crate::spec::Key;
use crate::text::one_line;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Language {
    Rust,
    Python,
    JavaScript,
}

impl Language {
    pub(super) fn template(self) -> &'static str {
        match self {
            Language::Rust => include_str!("../../../templates/export/rust.jinja"),
            Language::Python => include_str!("../../../templates/export/python.jinja"),
            Language::JavaScript => include_str!("../../../templates/export/javascript.jinja"),
        }
    }

    /// A string literal in printable ASCII, which no editor or bug tracker will change.
    pub(super) fn string(self, key: &Key) -> String {
        let escaped = |c: char| match c {
            '"' | '\\' => format!("\\{c}"),
            ' '..='~' => c.into(),
            _ if self != Language::Python => c.escape_unicode().to_string(),
            ..='\u{ffff}' => format!("\\u{:04x}", u32::from(c)),
            _ => format!("\\U{:08x}", u32::from(c)),
        };
        format!("\"{}\"", key.to_string().chars().map(escaped).collect::<String>())
    }

    /// An integer literal that is exact up to 2^64 - 1.
    pub(super) fn integer(self, item: &Key) -> String {
        format!("{item}{}", if self == Language::JavaScript { "n" } else { "" })
    }
}

/// Lines that can follow a comment's marker in any of the languages.
pub(super) fn comment(text: &str) -> Vec<String> {
    // JavaScript ends a line at these two as well.
    let text = one_line(text).replace(['\u{2028}', '\u{2029}'], " ");
    textwrap::wrap(&text, 92).into_iter().map(String::from).collect()
}
