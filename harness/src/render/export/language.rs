//! The languages of exported tests, and how users' text stays text in each.
//!
//! Text from a file reaches generated code only through [`Language::string`]. It never goes in a
//! comment or a docstring, since compilers and test runners take orders from both.

use std::fmt::Display;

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
    pub(super) fn string(self, text: impl Display) -> String {
        let escaped = |c: char| match c {
            '"' | '\\' => format!("\\{c}"),
            ' '..='~' => c.into(),
            _ if self != Language::Python => c.escape_unicode().to_string(),
            ..='\u{ffff}' => format!("\\u{:04x}", u32::from(c)),
            _ => format!("\\U{:08x}", u32::from(c)),
        };
        format!("\"{}\"", text.to_string().chars().map(escaped).collect::<String>())
    }

    /// An integer literal that is exact up to 2^64 - 1.
    pub(super) fn integer(self, item: u64) -> String {
        format!("{item}{}", if self == Language::JavaScript { "n" } else { "" })
    }
}
