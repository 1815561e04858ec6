//! The types of key that a filter can take.

use std::fmt::Write;

/// What a [`Filter`](crate::Filter) takes as a key: `u64` for an item that is already hashed,
/// `str` for any text, or `[u8]` for any bytes. It cannot be implemented for other types.
pub trait Key: Sealed {}

impl Key for u64 {}
impl Key for str {}
impl Key for [u8] {}

/// How the harness lends a case's keys to a filter.
pub trait Sealed {
    #[doc(hidden)]
    fn from_item<'a>(item: &'a u64, scratch: &'a mut String) -> &'a Self;
    #[doc(hidden)]
    fn from_text(_text: &str) -> Option<&Self> {
        None
    }
    #[doc(hidden)]
    fn from_bytes(_bytes: &[u8]) -> Option<&Self> {
        None
    }
}

impl Sealed for u64 {
    fn from_item<'a>(item: &'a u64, _: &'a mut String) -> &'a u64 {
        item
    }
}

impl Sealed for str {
    fn from_item<'a>(item: &'a u64, scratch: &'a mut String) -> &'a str {
        scratch.clear();
        write!(scratch, "{item}").expect("a string takes any text");
        scratch
    }

    fn from_text(text: &str) -> Option<&str> {
        Some(text)
    }
}

impl Sealed for [u8] {
    fn from_item<'a>(item: &'a u64, scratch: &'a mut String) -> &'a [u8] {
        str::from_item(item, scratch).as_bytes()
    }

    fn from_text(text: &str) -> Option<&[u8]> {
        Some(text.as_bytes())
    }

    fn from_bytes(bytes: &[u8]) -> Option<&[u8]> {
        Some(bytes)
    }
}
