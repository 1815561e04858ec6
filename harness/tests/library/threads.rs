//! Races whose bad order is forced, so that no test depends on luck.

use bloomcheck::{Audit, Cause, Filter, Params, Replay, Report, Shared, Sizing, Verdict};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Barrier, Mutex};
use std::thread::{ThreadId, current};

const SAFE: u8 = 0;
/// An add copies the keys, and writes the copy back.
const LOSES_AN_UPDATE: u8 = 1;
/// An add takes the keys out, and puts them back.
const HIDES_KEYS: u8 = 2;
/// On any thread, the add of "b" drops "a".
const LOSES_ALONE: u8 = 3;

struct Set<const FAULT: u8> {
    keys: Mutex<HashMap<String, u32>>,
    /// Two threads meet here in the middle of an op, which one thread has no need to do.
    meeting: Barrier,
    maker: ThreadId,
}

impl<const FAULT: u8> Set<FAULT> {
    fn meet(&self) {
        if current().id() != self.maker {
            self.meeting.wait();
        }
    }
}

impl<const FAULT: u8> Shared<str> for Set<FAULT> {
    fn add_shared(&self, key: &str) -> bool {
        let keys = || self.keys.lock().unwrap();
        if let LOSES_AN_UPDATE | HIDES_KEYS = FAULT {
            let mut copy =
                if FAULT == HIDES_KEYS { std::mem::take(&mut *keys()) } else { keys().clone() };
            (0..2).for_each(|_| self.meet());
            copy.insert(key.into(), 1);
            *keys() = copy;
        } else if key != "full" {
            keys().retain(|held, _| !(FAULT == LOSES_ALONE && (key, held.as_str()) == ("b", "a")));
            *keys().entry(key.into()).or_default() += 1;
        }
        key != "full"
    }

    fn remove_shared(&self, key: &str) -> Option<bool> {
        let mut keys = self.keys.lock().unwrap();
        let copies = keys.remove(key).expect("only held keys are removed");
        keys.extend((copies > 1).then(|| (key.into(), copies - 1)));
        None
    }

    fn has_shared(&self, key: &str) -> bool {
        (FAULT == HIDES_KEYS).then(|| self.meet());
        let found = self.keys.lock().unwrap().contains_key(key);
        (FAULT == HIDES_KEYS).then(|| self.meet());
        found
    }
}

impl<const FAULT: u8> Filter for Set<FAULT> {
    type Key = str;
    const SIZING: Sizing = Sizing::Capacity;
    const REMOVE_ABSENT: bool = false;

    fn new(_: &Params) -> Option<Self> {
        Some(Set { keys: Mutex::default(), meeting: Barrier::new(2), maker: current().id() })
    }

    fn add(&mut self, key: &str) -> bool {
        self.add_shared(key)
    }

    fn remove(&mut self, key: &str) -> Option<bool> {
        self.remove_shared(key)
    }

    fn has(&mut self, key: &str) -> bool {
        self.has_shared(key)
    }

    fn as_shared(&self) -> Option<&dyn Shared<str>> {
        Some(self)
    }
}

fn replay<const FAULT: u8>(threads: Value) -> Report {
    let (file, ops) =
        (tempfile::NamedTempFile::new().unwrap(), json!([["add", "a"], ["parallel", threads]]));
    std::fs::write(&file, json!({"capacity": 4, "subject": "a set", "ops": ops}).to_string())
        .unwrap();
    Replay::new([file.path()]).run::<Set<FAULT>>().unwrap()
}

fn cause(report: &Report) -> (Option<Cause>, bool) {
    let finding = &report.findings()[0];
    (finding.cause(), serde_json::to_value(finding).unwrap()["momentary"] == true)
}

#[test]
fn a_key_that_is_lost_for_good_is_told_from_one_that_is_absent_for_a_moment() {
    let report = replay::<LOSES_AN_UPDATE>(json!([[["add", "b"]], [["add", "c"]]]));
    assert_eq!(cause(&report), (Some(Cause::Race), false), "{report}");
    assert!(report.to_string().contains("thread 1 | thread 2"), "{report}");
    let report = replay::<HIDES_KEYS>(json!([[["add", "b"]], [["has", "a"]]]));
    assert_eq!(cause(&report), (Some(Cause::Race), true), "{report}");
}

#[test]
fn a_loss_that_needs_no_threads_is_no_race() {
    let report = replay::<LOSES_ALONE>(json!([[["add", "b"]], [["add", "c"]]]));
    assert_eq!(cause(&report), (Some(Cause::Unknown), false), "{report}");
}

#[test]
fn a_thread_counts_on_no_other_s_adds_and_removes_only_its_own() {
    let (add, remove, has) =
        (|k| json!(["add", k]), |k| json!(["remove", k]), |k| json!(["has", k]));
    let slow: Vec<_> = (0..500).map(|_| has("a")).chain([add("b")]).collect();
    let other =
        [has("b"), remove("b"), remove("a"), add("full"), remove("full"), add("a"), remove("a")];
    replay::<SAFE>(json!([slow, other])).assert_pass();
}

#[test]
fn a_safe_filter_shows_no_race_and_passes_only_if_its_threads_overlapped() {
    let report = Audit::new().capacity(20_000).cases(9).without_files().run::<Set<SAFE>>().unwrap();
    let threads = &serde_json::to_value(&report).unwrap()["threads"];
    assert!(report.findings().is_empty() && threads["runs"].as_u64() > Some(0), "{report}");
    assert!(report.verdict() == Verdict::Inconclusive || threads["overlapped"].as_u64() >= Some(3));
}

#[test]
fn a_filter_that_does_not_opt_in_is_said_to_be_untested() {
    let report =
        Audit::new().cases(9).without_files().run::<crate::multiset::Multiset<0>>().unwrap();
    assert!(report.notes().concat().contains("threads, which were not tested"), "{report}");
}
