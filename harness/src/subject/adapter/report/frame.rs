//! One call on a stack, as sanitizers and Rust print it.

use crate::subject::adapter::redaction::file_name;
use std::fmt;

/// How the names of functions begin in the languages' own libraries and in the sanitizers.
const RUNTIME_FUNCTIONS: [&str; 7] =
    ["std::", "core::", "alloc::", "__", "_start", "operator new", "operator delete"];
/// The functions that a sanitizer stands in for, under their own names.
const INTERCEPTED: [&str; 9] =
    ["malloc", "calloc", "realloc", "free", "memcpy", "memmove", "memset", "memcmp", "strlen"];
/// Parts of the paths of their source files and shared libraries.
const RUNTIME_PATHS: [&str; 10] = [
    "/rustc/",
    "/rustlib/",
    "/include/c++/",
    "/libsanitizer/",
    "/compiler-rt/",
    "/libasan.",
    "/libclang_rt.",
    "/libc.so",
    "/libstdc++.",
    "/libpthread.",
];
/// The files of this crate from which a filter is called, and in which its panic is printed.
const OUR_PATHS: [&str; 2] = ["src/subject/local", "src/subject/panics"];
/// Rust's older names end with `::h` and this many digits of a hash.
const HASH_DIGITS: usize = 16;

#[derive(Clone)]
pub(super) struct Frame {
    pub function: Option<String>,
    /// The source file, or else the program or library.
    pub file: String,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Line(u32),
    Offset(u64),
    Unknown,
}

impl Frame {
    /// The location is `FILE:LINE:COLUMN`, or less of that.
    pub fn at(function: Option<&str>, location: &str) -> Frame {
        let (mut file, mut place) = (location, Place::Unknown);
        while let Some((rest, number)) = file.rsplit_once(':')
            && let Ok(number) = number.parse()
        {
            (file, place) = (rest, Place::Line(number));
        }
        Frame { function: function.map(String::from), file: file.into(), place }
    }

    /// Reads `#0 0x12 in FUNCTION FILE:LINE`, or `#0 0x12 (PROGRAM+0x34)` with or without a function.
    /// An address stands for several frames where calls were inlined.
    pub fn of_sanitizer(line: &str) -> Vec<Frame> {
        let line = line.split(" (BuildId: ").next().unwrap_or(line).trim();
        let rest = line.splitn(3, ' ').nth(2).unwrap_or("").trim_start();
        let named = rest.strip_prefix("in ");
        if let Some((before, offset)) = rest.strip_suffix(')').and_then(|it| it.rsplit_once("+0x"))
            && let Ok(offset) = u64::from_str_radix(offset, 16)
        {
            let split = named.and_then(|_| before["in ".len()..].rsplit_once(" ("));
            let (function, file) = match split {
                Some((function, file)) => (Some(function.into()), file),
                None => (None, before.trim_start_matches('(')),
            };
            let frame = Frame { function, file: file.into(), place: Place::Offset(offset) };
            #[cfg(target_os = "linux")]
            if frame.function.is_none() && frame.is_users() {
                return super::symbols::look_up(frame, offset);
            }
            return vec![frame];
        }
        // Both a function's name and an absolute path may have spaces in them.
        let split = |text: &str| text.find(" /").or(text.rfind(' '));
        let frame = |text: &str| match split(text) {
            Some(space) => Frame::at(Some(&text[..space]), &text[space + 1..]),
            None => Frame::at(Some(text), ""),
        };
        named.map(frame).into_iter().collect()
    }

    /// Reads Rust's lines `0: FUNCTION`, each of which may be followed by `at FILE:LINE:COLUMN`.
    pub fn of_backtrace<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Frame> {
        let mut frames: Vec<Frame> = Vec::new();
        for line in lines.map(str::trim) {
            if let Some((number, function)) = line.split_once(": ")
                && number.parse::<u32>().is_ok()
            {
                frames.push(Frame::at(Some(function), ""));
            } else if let (Some(location), Some(last)) =
                (line.strip_prefix("at "), frames.last_mut())
            {
                *last = Frame::at(last.function.as_deref(), location);
            }
        }
        frames
    }

    /// Whether it is in the filter, or in a library that the filter uses.
    pub fn is_users(&self) -> bool {
        let (name, path) = (self.plain_name(), self.file.replace('\\', "/"));
        !(self.is_ours()
            || INTERCEPTED.contains(&name)
            || RUNTIME_FUNCTIONS.iter().any(|start| name.starts_with(start))
            || RUNTIME_PATHS.iter().any(|part| path.contains(part)))
    }

    pub fn is_ours(&self) -> bool {
        let path = self.file.replace('\\', "/");
        self.plain_name().starts_with("bloomcheck::")
            || OUR_PATHS.iter().any(|part| path.contains(part))
    }

    /// The function's name from the start of its crate or namespace.
    fn plain_name(&self) -> &str {
        self.function.as_deref().unwrap_or("").trim_start_matches(['<', '&'])
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let file = file_name(&self.file);
        match (self.function.as_deref().map(without_hash), self.place) {
            (Some(function), Place::Line(line)) => write!(f, "{function} at {file}:{line}"),
            (Some(function), _) => f.write_str(function),
            (None, Place::Line(line)) => write!(f, "{file}:{line}"),
            (None, Place::Offset(offset)) => write!(f, "{file}+{offset:#x}"),
            (None, Place::Unknown) => f.write_str(file),
        }
    }
}

fn without_hash(function: &str) -> &str {
    let is_a_hash =
        |text: &str| text.len() == HASH_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    function.rsplit_once("::h").filter(|(_, end)| is_a_hash(end)).map_or(function, |(name, _)| name)
}
