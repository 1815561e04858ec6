//! Keeps an adapter's command line out of what it says, since that may be stored and shared.
//!
//! An argument may hold a secret, and an adapter may quote it whole or in part.

use crate::text::without_folders;
use std::ffi::OsString;
use std::path::Path;

/// Shorter text, such as `1` or `-c`, is in many messages by chance, and is no secret.
const SHORTEST_PART: usize = 4;
/// A longer run of letters is no word of a language or of a program.
const LONGEST_WORD: usize = 16;

#[derive(Default)]
pub(super) struct Redaction {
    /// The longest first, so that an argument is replaced before the parts of it are.
    parts: Vec<Part>,
}

struct Part {
    text: String,
    /// Which argument it is from. The program is number 0.
    argument: usize,
}

impl Redaction {
    pub fn of(command: &[OsString]) -> Redaction {
        let mut parts = Vec::new();
        for (argument, word) in command.iter().enumerate() {
            let (path, whole) = (Path::new(word), word.to_string_lossy());
            let name = file_name(&whole);
            let texts = match argument {
                // A program's bare name, such as `java`, is part of many messages, and tells nothing.
                0 if name == whole => vec![],
                0 => vec![&*whole],
                _ if path.exists() => vec![&whole, name],
                _ => whole.split(is_separator).chain([&*whole]).collect(),
            };
            let texts = texts.into_iter().filter(|text| text.len() >= SHORTEST_PART);
            parts.extend(texts.map(|text| Part { text: text.into(), argument }));
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.text.len()));
        Redaction { parts }
    }

    /// The text without absolute paths, and with `<argument N>` for each part of an argument.
    pub fn apply(&self, text: &str) -> String {
        let text = without_folders(text);
        let (mut kept, mut place) = (String::new(), 0);
        while let Some(next) = text[place..].chars().next() {
            let (before, rest) = text.split_at(place);
            let Some(part) = self.parts.iter().find(|part| part.is_quoted_at(before, rest)) else {
                kept.push(next);
                place += next.len_utf8();
                continue;
            };
            place += part.text.len();
            if part.argument == 0 || part.is_the_file_of_a_frame(&text[place..]) {
                kept += file_name(&part.text);
            } else {
                kept += &format!("<argument {}>", part.argument);
            }
        }
        kept
    }
}

impl Part {
    /// An ordinary word counts only where it stands alone. In a longer name, such as that of a
    /// function or a file, it is the library's word.
    fn is_quoted_at(&self, before: &str, rest: &str) -> bool {
        let Some(after) = rest.strip_prefix(&self.text) else { return false };
        let is_a_word = self.text.len() <= LONGEST_WORD
            && self.text.chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c));
        let is_escape = before.ends_with(r"\n") || before.ends_with(r"\t");
        let is_joined =
            continues_a_name(before.chars().rev()) && !is_escape || continues_a_name(after.chars());
        !(is_a_word && is_joined)
    }

    /// Whether it is a file whose line follows: `a.c:3`, `"a.py", line 3`, `a.sh: line 3` or `a.sh: 3`.
    fn is_the_file_of_a_frame(&self, after: &str) -> bool {
        let line = ["\", line ", ": line ", ": ", ":"].iter().find_map(|it| after.strip_prefix(it));
        line.is_some_and(|line| line.starts_with(|c: char| c.is_ascii_digit()))
            && (Path::new(&self.text).is_file() || is_source_file(&self.text))
    }
}

/// A host and its port look like a file and its line, so only these endings make a file of a name.
fn is_source_file(name: &str) -> bool {
    const ENDINGS: [&str; 13] =
        ["c", "cc", "cjs", "cpp", "go", "h", "hpp", "java", "js", "mjs", "py", "rs", "sh"];
    name.rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(&ending))
}

/// Whether these characters, which lead away from a word, make it part of a longer name.
fn continues_a_name(mut beside: impl Iterator<Item = char>) -> bool {
    match (beside.next(), beside.next()) {
        (Some(':'), Some(':')) => true,
        (Some('.' | '-' | '_'), next) => next.is_some_and(char::is_alphanumeric),
        (next, _) => next.is_some_and(char::is_alphanumeric),
    }
}

/// These divide an option from its value, a URL into its parts, and a script into its words.
fn is_separator(c: char) -> bool {
    !c.is_ascii_alphanumeric() && !"-_.".contains(c) && (c.is_ascii() || c.is_whitespace())
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redacted(command: &str, text: &str) -> String {
        let command = Vec::from_iter(shlex::split(command).unwrap().into_iter().map(Into::into));
        Redaction::of(&command).apply(text)
    }

    #[test]
    fn an_argument_goes_whole_or_in_part() {
        for (command, text, kept) in [
            ("x --token s3cr3t", "['--token', 's3cr3t']", "['<argument 1>', '<argument 2>']"),
            ("x --token=s3cr3t", "bad Bearer_s3cr3t!", "bad Bearer_<argument 1>!"),
            ("x hunter", r"bad hunter. \nhunter", r"bad <argument 1>. \n<argument 1>"),
            (
                "x tcp://me:hunter@db.corp",
                "no db.corp:1 for hunter",
                "no <argument 1>:1 for <argument 1>",
            ),
            ("sh -c 'KEY=k3y3 ./run'", "KEY is k3y3", "KEY is <argument 2>"),
            ("x пароль", "bad пароль", "bad <argument 1>"),
            ("private/build/x", "usage: private/build/x", "usage: x"),
        ] {
            assert_eq!(redacted(command, text), kept);
        }
    }

    #[test]
    fn a_frame_keeps_the_name_of_a_file_that_is_an_argument() {
        let text = r#"File "/home/ann/a.py", line 3; File "mine/a.py", line 4; ['mine/a.py']"#;
        let kept = r#"File "a.py", line 3; File "a.py", line 4; ['<argument 1>']"#;
        assert_eq!(redacted("python3 mine/a.py", text), kept);
    }

    #[test]
    fn a_word_of_the_command_stays_in_the_names_of_the_library() {
        let text = "java.lang.Error 1 in cuckoo::has (cuckoo.rs:3), cuckoo-0.1/src/a.rs, cuckoos";
        assert_eq!(redacted("java cuckoo 1", text), text);
    }
}
