//! An answer to `save` that is too long to keep in memory, on its way back to the adapter in a `load`.

use super::pipes::Request;
use crate::error::Error;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, Write};

/// It has the JSON string of the answer as the adapter wrote it, without the quotes.
pub(super) struct Spool {
    file: File,
    place: Place,
    /// How many digits of base64 the string has.
    digits: u64,
    /// The length of the answer so far.
    pub length: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    BeforeTheString,
    InTheString,
    AfterTheString,
    /// The answer is something other than a list of one string.
    Lost,
}

impl Spool {
    /// The file has no name, so it goes when this process does.
    pub fn new() -> io::Result<Spool> {
        let file = tempfile::tempfile()?;
        Ok(Spool { file, place: Place::BeforeTheString, digits: 0, length: 0 })
    }

    pub fn error(cause: io::Error) -> Error {
        Error::file(std::env::temp_dir(), format!("a saved filter cannot be kept here: {cause}"))
    }

    /// Takes the next part of the answer's line.
    pub fn append(&mut self, part: &[u8]) -> io::Result<()> {
        self.length += part.len() as u64;
        for (index, piece) in part.split(|&byte| byte == b'"').enumerate() {
            self.place = match self.place {
                place if index == 0 => place,
                Place::BeforeTheString => Place::InTheString,
                Place::InTheString => Place::AfterTheString,
                _ => Place::Lost,
            };
            if self.place == Place::InTheString {
                self.digits += piece.iter().filter(|byte| !b"=\\".contains(byte)).count() as u64;
                self.file.write_all(piece)?;
            } else if !piece.iter().all(|byte| b"[]".contains(byte) || byte.is_ascii_whitespace()) {
                self.place = Place::Lost;
            }
        }
        Ok(())
    }

    /// The length of the saved filter, if the answer was one.
    pub fn saved_bytes(&self) -> Option<u64> {
        (self.place == Place::AfterTheString).then_some(self.digits * 3 / 4)
    }

    pub fn into_load(mut self) -> io::Result<Request> {
        self.file.rewind()?;
        let (start, end) = (Cursor::new(r#"[["load",""#), Cursor::new("\"]]\n"));
        Ok(Box::new(start.chain(BufReader::with_capacity(1 << 16, self.file)).chain(end)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spooled(answer: &str, part: usize) -> Spool {
        let mut spool = Spool::new().unwrap();
        answer.as_bytes().chunks(part).for_each(|part| spool.append(part).unwrap());
        spool
    }

    #[test]
    fn the_string_goes_back_as_it_came_however_it_is_cut() {
        for part in 1..20 {
            let spool = spooled("[ \"ab\\/dQUI=\" ]\r\n", part);
            assert_eq!(spool.saved_bytes(), Some(5));
            let load = io::read_to_string(spool.into_load().unwrap()).unwrap();
            assert_eq!(load, "[[\"load\",\"ab\\/dQUI=\"]]\n");
        }
    }

    #[test]
    fn nothing_but_one_string_is_a_saved_filter() {
        for answer in [r#"[{"error":"no"}]"#, r#"["QQ==","QQ=="]"#, "[1]", r#"["QQ"#, "[]"] {
            assert_eq!(spooled(answer, 3).saved_bytes(), None, "{answer}");
        }
    }
}
