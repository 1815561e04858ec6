//! Checked ops per CPU second, on a correct filter.

use crate::peers::{self, Peer};
use crate::{child, header, median};
use bloomcheck_impls::{Entry, Visitor};
use bloomcheck_oracle::Filter;
use std::process::ExitCode;
use std::time::Duration;

const ROUNDS: usize = 5;
const PEERS: [(&str, Peer); 3] = [
    ("plain proptest", Peer::Proptest),
    ("proptest-state-machine", Peer::StateMachine),
    ("bare loop", Peer::BareLoop),
];
pub const SMALL_CHECK: &str = "--impl correct --max-m 64 --max-k 8 --max-ops 100";

pub fn print() {
    let names: Vec<_> = PEERS.iter().map(|(name, _)| *name).chain(["bloomcheck"]).collect();
    let measure = |name: &&str| match *name {
        "bloomcheck" => child::bloomcheck("check", &format!("{SMALL_CHECK} --jobs 1 --time 1")),
        peer => child::run(peer, ""),
    };
    // The tools take turns, so that a slow spell of the machine hits them all.
    let rounds: Vec<Vec<_>> = (0..ROUNDS).map(|_| names.iter().map(measure).collect()).collect();
    let rate = |tool: usize| {
        median(rounds.iter().map(|round| round[tool].ops() / round[tool].cpu_seconds))
    };
    header(&["tool", "million checked ops per CPU second", "times plain proptest", "peak MiB"]);
    for (tool, name) in names.iter().enumerate() {
        let memory = median(rounds.iter().map(|round| round[tool].peak_mib));
        println!(
            "| {name} | {:.1} | {:.1} | {memory:.0} |",
            rate(tool) / 1e6,
            rate(tool) / rate(0)
        );
    }
}

pub fn run_peer(name: &str) -> ExitCode {
    struct OnCorrect(Peer);

    impl Visitor for OnCorrect {
        fn counting<F: Filter<Key = u64>>(&mut self, entry: Entry) {
            if entry.name == "correct" {
                let outcome = peers::run::<F>(self.0, 1, Duration::from_secs(1));
                assert_eq!(outcome.found, None, "a false alarm");
                println!("{}", serde_json::json!({"ops_checked": outcome.ops}));
            }
        }

        fn black_box<F>(&mut self, _: Entry) {}
    }

    let (_, peer) =
        PEERS.into_iter().find(|(its_name, _)| *its_name == name).expect("it is a peer");
    bloomcheck_impls::catalogue(&mut OnCorrect(peer));
    ExitCode::SUCCESS
}
