//! Takes the folders of the user's machine out of a message that may be stored.

use std::path::Path;

const SEPARATORS: [char; 2] = ['/', '\\'];
/// These end a path in a message, unless the folder that they are in is seen to exist.
const DELIMITERS: &str = " \t\"'`()[]{}<>,;:=|";
/// No system's names of files are longer, and the search for a name's end stops here.
const LONGEST_NAME: usize = 255;

/// Leaves of each absolute path only the name of its file. A folder's path becomes `<folder>`,
/// since its last part may be the name of the user.
pub(crate) fn without_folders(text: &str) -> String {
    let (mut kept, mut rest, mut previous) = (String::new(), text, ' ');
    while let Some(next) = rest.chars().next() {
        let may_start = previous.is_whitespace() || DELIMITERS.contains(previous);
        match may_start.then(|| Found::at_the_start_of(rest)).flatten() {
            Some(Found { path, name, after }) => {
                kept += if name.is_empty() || Path::new(path).is_dir() { "<folder>" } else { name };
                (rest, previous) = (after, '>');
            }
            None => {
                kept.push(next);
                (rest, previous) = (&rest[next.len_utf8()..], next);
            }
        }
    }
    kept
}

struct Found<'a> {
    path: &'a str,
    name: &'a str,
    after: &'a str,
}

impl Found<'_> {
    fn at_the_start_of(text: &str) -> Option<Found<'_>> {
        let text = text.strip_prefix("file://").unwrap_or(text);
        let root = length_of_root(text)?;
        let mut name_start = root;
        while let Some(length) = length_of_folder(text, name_start) {
            name_start += length;
        }
        let end = text[name_start..].find(is_delimiter).map_or(text.len(), |end| name_start + end);
        // A full stop after a path belongs to the sentence.
        let path = text[..end].trim_end_matches('.');
        let name = path.get(name_start..).unwrap_or_default();
        // One slash and a word is more often a fraction or a switch than a file.
        (name_start > 1).then_some(Found { path, name, after: &text[path.len()..] })
    }
}

/// `/`, `C:\`, `/C:/` as in a URL, `\\?\C:\`, or the `\\` before a server's name.
fn length_of_root(text: &str) -> Option<usize> {
    let rest = text.trim_start_matches(['/', '\\', '?']);
    let prefix = text.len() - rest.len();
    match (&text[..prefix], rest.as_bytes()) {
        (_, [drive, b':', b'/' | b'\\', ..]) if drive.is_ascii_alphabetic() => Some(prefix + 3),
        ("/" | r"\\" | r"\\\\", _) => Some(prefix),
        _ => None,
    }
}

/// The length of the folder's name that begins at `start`, with the separator after it.
fn length_of_folder(text: &str, start: usize) -> Option<usize> {
    let mut ahead = text[start..].char_indices().take(LONGEST_NAME + 1);
    let (length, end) = ahead.find(|(_, c)| SEPARATORS.contains(c) || *c == '\n')?;
    let is_plain = !text[start..start + length].contains(is_delimiter);
    (end != '\n' && (is_plain || Path::new(&text[..start + length]).is_dir())).then_some(length + 1)
}

fn is_delimiter(c: char) -> bool {
    c.is_control() || DELIMITERS.contains(c)
}

#[cfg(test)]
mod tests {
    use super::without_folders;

    #[test]
    fn a_frame_keeps_its_file_and_line_in_every_language() {
        for (frame, kept) in [
            (r#"File "/home/ann/p/filter.py", line 3"#, r#"File "filter.py", line 3"#),
            ("at has (file:///home/ann/p/filter.mjs:3:9)", "at has (filter.mjs:3:9)"),
            ("\t/home/ann/go/x@v1.2/filter.go:3 +0x1d", "\tfilter.go:3 +0x1d"),
            (r"at C:\Users\ann\p\filter.js:3", "at filter.js:3"),
            (r"open 'C:\\Users\\ann\\f.bin' or \\?\D:\ann\g.bin", "open 'f.bin' or g.bin"),
            (r"at file:///C:/Users/ann/f.mjs:3 \\server\ann\g.c:4", "at f.mjs:3 g.c:4"),
            ("PATH=/home/ann/é/a:/opt/b/c.", "PATH=a:c."),
        ] {
            assert_eq!(without_folders(frame), kept);
        }
    }

    #[test]
    fn a_folder_leaves_nothing_even_if_its_name_has_spaces() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("Ann Lee (work)").join("ann");
        std::fs::create_dir_all(&folder).unwrap();
        let (file, folder) = (folder.join("a.py"), folder.display());
        let text = format!("{}:3 and/or {folder}, in {folder}/", file.display());
        assert_eq!(without_folders(&text), "a.py:3 and/or <folder>, in <folder>");
    }

    #[test]
    fn other_text_stays_as_it_is() {
        for text in [
            "3 / 4 of 7/8, m /k, a // b",
            "see https://example.com/a/b",
            "panicked (bloom-0.3.2/src/counting.rs:129)",
            r#"bad key b'\xd0\xba' or "\n\t""#,
            "/",
        ] {
            assert_eq!(without_folders(text), text);
        }
    }
}
