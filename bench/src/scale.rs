//! How time and memory grow with cores, counters, ops, files and the length of a run.

use crate::child::{Measured, bloomcheck};
use crate::speed::SMALL_CHECK;
use crate::{header, median};
use serde_json::json;
use std::path::Path;

const ROUNDS: usize = 5;

pub fn print() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let cases = |name: &str, files, m, ops| {
        let path = folder.path().join(name);
        write_cases(&path, files, m, ops);
        format!("{} --impl correct --jobs 1", path.display())
    };
    let (cpu, wall, memory): (Figure, Figure, Figure) =
        (|run| run.cpu_seconds, |run| run.wall_seconds, |run| run.peak_mib);
    let run = |cases: u64, jobs: usize| format!("{SMALL_CHECK} --cases {cases} --jobs {jobs}");
    let long = cases("long", 1, 64, 1_000_000);

    header(&["comparison", "ratio"]);
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for jobs in (1..=cores.ilog2()).map(|doublings| 1 << doublings) {
        row(
            &format!("speed of {jobs} jobs to 1"),
            "check",
            [&run(600_000, 1), &run(600_000, jobs)],
            wall,
        );
    }
    row(
        "time of a million ops at m = 2^20 to m = 64",
        "replay",
        [&cases("wide", 1, 1 << 20, 1_000_000), &long],
        cpu,
    );
    row(
        "time of a case of a million ops to 100,000",
        "replay",
        [&long, &cases("short", 1, 64, 100_000)],
        cpu,
    );
    row(
        "time of 10,000 case files to 1,000",
        "replay",
        [&cases("many", 10_000, 64, 100), &cases("few", 1000, 64, 100)],
        cpu,
    );
    row("time of 2 million cases to 200,000", "check", [&run(2_000_000, 1), &run(200_000, 1)], cpu);
    row("peak memory of the same", "check", [&run(2_000_000, 1), &run(200_000, 1)], memory);
    let speed: Figure = |run| run.ops() / run.wall_seconds;
    let subjects = ["--jobs 1 -- SELF serve bloom", "--jobs 1 --impl bloom"];
    row("speed of an audit through a Rust adapter to one in process", "audit", subjects, speed);
}

type Figure = fn(&Measured) -> f64;

fn row(title: &str, command: &str, arguments: [&str; 2], figure: Figure) {
    let ratio = |_| {
        let [first, second] = arguments.map(|arguments| bloomcheck(command, arguments));
        assert!([&first, &second].iter().all(|run| run.output["verdict"] == "pass"), "{title}");
        figure(&first) / figure(&second)
    };
    println!("| {title} | {:.2} |", median((0..ROUNDS).map(ratio)));
}

/// Ops on items from all over the filter, a thousand of them, so that removes often succeed.
fn write_cases(folder: &Path, files: u64, m: u64, ops: u64) {
    std::fs::create_dir(folder).expect("the folder is new");
    for file in 0..files {
        let mut rng = fastrand::Rng::with_seed(file);
        let items: Vec<_> = (0..ops.min(1000)).map(|_| rng.u64(..1 << 50)).collect();
        let op = |_| {
            json!([(["add", "remove", "has"][rng.usize(..3)]), items[rng.usize(..items.len())]])
        };
        let case = json!({"m": m, "k": 4, "ops": (0..ops).map(op).collect::<Vec<_>>()});
        std::fs::write(folder.join(format!("{file}.json")), case.to_string())
            .expect("the folder takes files");
    }
}
