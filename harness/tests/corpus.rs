//! The committed corpus, on every built-in counting filter.

use bloomcheck::{Filter, Replay, Verdict};
use bloomcheck_impls::{Entry, Visitor};
use std::path::Path;

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus");

/// Replays the corpus on the faulty filters, or on the correct ones.
struct Replayer {
    faulty: bool,
}

impl Visitor for Replayer {
    fn counting<F: Filter + 'static>(&mut self, entry: Entry) {
        if entry.fault.is_some() != self.faulty {
            return;
        }
        let contract = Path::new(CORPUS).join("contract");
        if self.faulty {
            let own_case = contract.join(format!("fault-{}.json", entry.name));
            let report = Replay::new([own_case]).run::<F>().unwrap();
            assert_eq!(report.verdict(), Verdict::Fail, "{report}");
            // The rest must not lean on cases that were written with the fault in mind.
            let rest = std::fs::read_dir(contract).unwrap().map(|entry| entry.unwrap());
            let rest = rest.filter(|entry| !entry.file_name().to_string_lossy().contains("fault-"));
            let report = Replay::new(rest.map(|entry| entry.path())).run::<F>().unwrap();
            assert_eq!(report.verdict(), Verdict::Fail, "{report}");
        } else {
            let report = Replay::new([contract]).run::<F>().unwrap();
            assert!(report.notes().is_empty(), "{report}");
            bloomcheck::replay::<F>(CORPUS);
        }
    }

    fn black_box<F: Filter + 'static>(&mut self, _: Entry) {}
}

#[test]
fn every_correct_filter_passes() {
    bloomcheck_impls::catalogue(&mut Replayer { faulty: false });
}

#[test]
fn every_faulty_filter_is_caught() {
    bloomcheck_impls::catalogue(&mut Replayer { faulty: true });
}

#[test]
fn it_is_under_a_megabyte() {
    let files = walkdir::WalkDir::new(CORPUS).into_iter();
    let bytes: u64 = files.map(|entry| entry.unwrap().metadata().unwrap().len()).sum();
    assert!(bytes < 1_000_000, "{bytes}");
}
