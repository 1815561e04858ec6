//! The two types of key that a filter can take.

use std::fmt::Write;

/// What a [`Filter`](crate::Filter) takes as a key: `u64` for an item that is already hashed, or
/// `str` for any text. It cannot be implemented for other types.
pub trait Key: Sealed {}

impl Key for u64 {}
impl Key for str {}

/// How the harness lends a case's keys to a filter.
pub trait Sealed {
    #[doc(hidden)]
    fn from_item<'a>(item: &'a u64, scratch: &'a mut String) -> &'a Self;
    #[doc(hidden)]
    fn from_text(text: &str) -> Option<&Self>;
}

impl Sealed for u64 {
    fn from_item<'a>(item: &'a u64, _: &'a mut String) -> &'a u64 {
        item
    }

    fn from_text(_: &str) -> Option<&u64> {
        None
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
