//! How often and how soon each tool has a minimised case for each faulty counting filter.

use crate::peers::{self, Peer};
use crate::{SEEDS, header, median};
use bloomcheck::Check;
use bloomcheck_impls::{Entry, Visitor};
use bloomcheck_oracle::Filter;
use cpu_time::ThreadTime;
use std::collections::HashSet;
use std::time::Duration;

/// A peer's search for one seed: several times what bloomcheck's whole default run takes.
const BUDGET: Duration = Duration::from_millis(500);

struct Rows;

pub fn print() {
    // The state machine reports each failure by a panic, and printing those is not its work.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    println!(
        "Each cell: seeds that find it, median CPU ms, median ops in the case, distinct cases.\n"
    );
    header(&["fault", "bloomcheck", "plain proptest", "proptest-state-machine"]);
    bloomcheck_impls::catalogue(&mut Rows);
    std::panic::set_hook(hook);
}

impl Visitor for Rows {
    fn counting<F: Filter<Key = u64> + 'static>(&mut self, entry: Entry) {
        if entry.fault.is_none() {
            return;
        }
        let ours = cell(|seed| {
            let report = Check::new().seed(seed).jobs(1).fail_fast().without_files().run::<F>();
            let report = report.expect("the settings are valid");
            report.findings().first().map(|finding| (finding.length(), finding.case_json()))
        });
        let theirs = [Peer::Proptest, Peer::StateMachine]
            .map(|peer| cell(|seed| peers::run::<F>(peer, seed, BUDGET).found));
        println!("| `{}` | {ours} | {} |", entry.name, theirs.join(" | "));
    }

    fn black_box<F>(&mut self, _: Entry) {}
}

fn cell(search: impl Fn(u64) -> Option<(u64, String)>) -> String {
    let timed = |seed| {
        let start = ThreadTime::now();
        search(seed)
            .map(|(length, case)| (start.elapsed().as_secs_f64() * 1e3, length as f64, case))
    };
    let found: Vec<_> = SEEDS.filter_map(timed).collect();
    if found.is_empty() {
        return "0".into();
    }
    let (time, length) =
        (median(found.iter().map(|run| run.0)), median(found.iter().map(|run| run.1)));
    let distinct: HashSet<_> = found.iter().map(|run| &run.2).collect();
    format!("{}, {time:.2}, {length}, {}", found.len(), distinct.len())
}
