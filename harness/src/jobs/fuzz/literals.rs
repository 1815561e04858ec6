//! The numbers and strings in a filter's source, as a dictionary for the mutator.
//!
//! libFuzzer sees only some comparisons: not those of one or two bytes, and without a sanitizer not
//! those of short strings. The source has the constant of each.

use crate::generate::Dictionary;
use litrs::Literal;
use proc_macro2::{TokenStream, TokenTree};
use std::path::PathBuf;
use walkdir::WalkDir;

/// A file that cannot be read or lexed adds nothing, since the filter cannot have been built from it.
pub(super) fn dictionary(folders: &[PathBuf]) -> Dictionary {
    let mut dictionary = Dictionary::default();
    let files =
        folders.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
    for file in files.filter(|file| file.path().extension().is_some_and(|end| end == "rs")) {
        let source = std::fs::read_to_string(file.path()).unwrap_or_default();
        collect(source.parse().unwrap_or_default(), &mut dictionary);
    }
    dictionary
}

fn collect(tokens: TokenStream, dictionary: &mut Dictionary) {
    let mut is_an_attribute = false;
    for token in tokens {
        match &token {
            // A doc comment is an attribute too.
            TokenTree::Group(group) if !is_an_attribute => collect(group.stream(), dictionary),
            TokenTree::Literal(literal) => match Literal::parse(literal.to_string()) {
                Ok(Literal::Integer(number)) => {
                    number.value().into_iter().for_each(|value| dictionary.add_number(value))
                }
                Ok(Literal::String(text)) => dictionary.add_word(text.value().as_bytes()),
                Ok(Literal::ByteString(bytes)) => dictionary.add_word(bytes.value()),
                Ok(Literal::Char(letter)) => {
                    dictionary.add_word(letter.value().to_string().as_bytes())
                }
                Ok(Literal::Byte(byte)) => dictionary.add_word(&[byte.value()]),
                _ => {}
            },
            _ => {}
        }
        is_an_attribute = matches!(token, TokenTree::Punct(mark) if mark.as_char() == '#' || is_an_attribute && mark.as_char() == '!');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_taken_by_value_and_comments_are_left_out() {
        let source = r#"//! "Inner" 7
            /// "Outer" 8
            fn f(key: &str) -> bool { assert!(key == "a\x01" || N == 31_337_u32); [0x10, b'z' as _] == *b"\xff" }"#;
        let (mut found, mut expected) = (Dictionary::default(), Dictionary::default());
        collect(source.parse().unwrap(), &mut found);
        [31_337, 16].into_iter().for_each(|number| expected.add_number(number));
        [&b"a\x01"[..], b"z", b"\xff"].into_iter().for_each(|word| expected.add_word(word));
        assert_eq!(found, expected);
    }
}
