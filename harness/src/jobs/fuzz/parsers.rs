//! Feeds bytes to each of our own parsers.

use crate::engine::Shard;
use crate::judge::{Expected, Model};
use crate::spec::{Case, Hello};
use crate::store::CaseFile;
use crate::subject::wire::Answer;
use crate::subject::{Subject, answer_lines};
use bloomcheck_oracle::{Filter, Params, Sizing};
use std::sync::LazyLock;

/// Larger cases are parsed, but take too long to run.
const SMALL: usize = 4096;

/// Panics if a parser does, or if what we write does not read back.
#[doc(hidden)]
pub fn fuzz_parsers(bytes: &[u8]) {
    requests(bytes);
    _ = serde_json::from_slice::<Vec<Answer>>(bytes);
    _ = serde_json::from_slice::<[Hello; 1]>(bytes);
    if let Ok(text) = std::str::from_utf8(bytes) {
        _ = text.parse::<Shard>();
        CaseFile::parse(text).iter().for_each(case_file);
    }
}

fn case_file(file: &CaseFile) {
    let joined = |case: &Case| case.with_steps(case.steps.clone());
    let again = CaseFile::parse(&file.to_text()).expect("a written case can be read");
    assert_eq!(joined(&again.case), joined(&file.case));
    assert_eq!(again.expected, file.expected);

    let case = &file.case;
    let small = case.length() <= SMALL as u64 && case.setup.size.rank().0 <= SMALL;
    if small && Model::objection(case).is_none() {
        _ = file.expected.as_ref().map(|expected| expected.verify(case));
        let (cut, expected) = Expected::of(case);
        assert_eq!(expected.verify(&cut), Ok(()));
    }
}

fn requests(bytes: &[u8]) {
    static SUBJECT: LazyLock<Subject> = LazyLock::new(Subject::of::<Keys>);
    let mut replies = Vec::new();
    _ = answer_lines::<Keys>(&SUBJECT.hello, bytes, &mut replies);
    for reply in replies.split_inclusive(|&byte| byte == b'\n') {
        serde_json::from_slice::<Vec<serde_json::Value>>(reply).expect("a reply is a JSON array");
    }
}

/// Something for requests to run on, which allocates nothing for a large size.
struct Keys(Vec<String>);

impl Filter for Keys {
    type Key = str;
    const SIZING: Sizing = Sizing::Capacity;

    fn new(_: &Params) -> Option<Keys> {
        Some(Keys(Vec::new()))
    }

    fn add(&mut self, key: &str) -> bool {
        self.0.push(key.into());
        true
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        Some(self.0.iter().position(|held| held == key).map(|at| self.0.remove(at)).is_some())
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.iter().any(|held| held == key)
    }
}
