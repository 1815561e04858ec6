//! How many faults, made from seeds, each way of searching finds.
//!
//! `BLOOMCHECK_SEEDS=FIRST..END` picks other faults. `BLOOMCHECK_FUZZER` names the binary of the
//! `audit` fuzz target; without it, that column is left out.

use crate::header;
use crate::plain_proptest::plain_proptest;
use bloomcheck::{Audit, Error, Filter, Replay, Report, Verdict};
use bloomcheck_faults::{Base, Fault, Visitor, plant};
use cpu_time::ProcessTime;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

/// The search was tuned on seeds below 1,000, and never on these.
const FRESH_SEEDS: &str = "60000..60300";
/// The fuzzer's build is instrumented, so it gets this many times the processor time of an audit.
const AUDITS_FOR_THE_FUZZER: u32 = 5;
const WAYS: [&str; 5] =
    ["audit", "quick audit", "generated corpus", "cargo fuzz", "plain proptest"];

pub fn print() {
    let seeds = std::env::var("BLOOMCHECK_SEEDS").unwrap_or(FRESH_SEEDS.into());
    let seeds: Vec<u64> =
        seeds.split("..").map(|end| end.parse().expect("it is FIRST..END")).collect();
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let budgets = Base::ALL.map(|base| prepare(base, folder.path()));
    let mut counts = BTreeMap::<&str, (u32, [Option<u32>; WAYS.len()])>::new();
    for seed in seeds[0]..seeds[1] {
        let fault = Fault::new(seed);
        let (corpus, budget) =
            (folder.path().join(format!("{:?}", fault.base)), budgets[fault.base as usize]);
        let mut searches = Searches { seed, corpus: &corpus, budget, found: [None; WAYS.len()] };
        plant(Some(fault.clone()));
        fault.base.show(&mut searches);
        for (way, _) in WAYS.iter().zip(searches.found).filter(|(_, found)| *found == Some(false)) {
            eprintln!("{way} missed {seed}: {fault:?}");
        }
        for kind in [fault.kind(), "total"] {
            let (faults, found) = counts.entry(kind).or_default();
            *faults += 1;
            for (count, is_found) in found.iter_mut().zip(searches.found) {
                *count = is_found.map(|is_found| count.unwrap_or(0) + u32::from(is_found));
            }
        }
    }
    header(&[&["trigger", "faults"][..], &WAYS].concat());
    for (kind, (faults, found)) in counts {
        let found = found.map(|count| count.map(|count| count.to_string()).unwrap_or_default());
        println!("| {kind} | {faults} | {} |", found.join(" | "));
    }
}

/// Generates the corpus of the filter without a fault. Returns the processor time of its audit.
fn prepare(base: Base, folder: &Path) -> Duration {
    struct Safe<'a>(&'a Path, Duration);
    impl Visitor for Safe<'_> {
        fn visit<F: Filter + 'static>(&mut self) {
            let start = ProcessTime::now();
            Audit::new().without_files().run::<F>().expect("it runs").assert_pass();
            self.1 = start.elapsed();
            bloomcheck::replay::<F>(self.0);
        }
    }
    let corpus = folder.join(format!("{base:?}"));
    let subject = format!("-- env BLOOMCHECK_BENCH_ROLE=planted SELF {}", base as usize);
    crate::child::bloomcheck("corpus generate", &format!("--out {} {subject}", corpus.display()));
    let files: Vec<_> = std::fs::read_dir(&corpus)
        .expect("it was written")
        .flatten()
        .map(|file| file.path())
        .collect();
    let bytes: u64 = files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum();
    let mut safe = Safe(&corpus, Duration::ZERO);
    plant(None);
    base.show(&mut safe);
    eprintln!(
        "{base:?} passes; its audit takes {:.2?}, and its corpus is {} files of {bytes} bytes",
        safe.1,
        files.len()
    );
    safe.1
}

/// Acts as the adapter of the base that the argument numbers, without a fault.
pub fn serve() -> ExitCode {
    struct Serve;
    impl Visitor for Serve {
        fn visit<F: Filter + 'static>(&mut self) {
            bloomcheck::serve::<F>().expect("the pipes stay open");
        }
    }
    let place = std::env::args().nth(1).and_then(|place| place.parse::<usize>().ok());
    Base::ALL[place.expect("it is given a number")].show(&mut Serve);
    ExitCode::SUCCESS
}

struct Searches<'a> {
    seed: u64,
    corpus: &'a Path,
    /// The processor time of one audit, which is what proptest gets.
    budget: Duration,
    found: [Option<bool>; WAYS.len()],
}

impl Visitor for Searches<'_> {
    fn visit<F: Filter<Key = str> + 'static>(&mut self) {
        let fails =
            |report: Result<Report, Error>| report.expect("it runs").verdict() == Verdict::Fail;
        let audit = Audit::new().fail_fast().without_files();
        let quick = fails(audit.clone().quick().run::<F>());
        // The quick audit is the start of the whole one.
        let audit = Some(quick || fails(audit.run::<F>()));
        let mut files = std::fs::read_dir(self.corpus).expect("it was written").flatten();
        let replay = Some(files.any(|file| fails(Replay::new([file.path()]).run::<F>())));
        self.found = [
            audit,
            Some(quick),
            replay,
            self.fuzz(),
            Some(plain_proptest::<F>(self.seed, self.budget)),
        ];
    }
}

impl Searches<'_> {
    /// From an empty corpus. It counts whole seconds, so it is stopped from here.
    fn fuzz(&self) -> Option<bool> {
        let (binary, folder) = (std::env::var_os("BLOOMCHECK_FUZZER")?, tempfile::tempdir().ok()?);
        let mut fuzzer = Command::new(std::fs::canonicalize(binary).expect("the fuzzer exists"));
        fuzzer.arg("-seed=1").env("BLOOMCHECK_FAULT", self.seed.to_string()).current_dir(&folder);
        let mut fuzzer = fuzzer.stderr(Stdio::null()).spawn().expect("it starts");
        while processor_time(fuzzer.id()) < self.budget * AUDITS_FOR_THE_FUZZER
            && fuzzer.try_wait().ok()?.is_none()
        {
            std::thread::sleep(Duration::from_millis(5));
        }
        _ = fuzzer.kill();
        fuzzer.wait().ok()?;
        // The folder for findings is made as soon as a case has been minimised.
        Some(folder.path().join("bloomcheck-findings").exists())
    }
}

/// Of another process, as Linux reports it.
fn processor_time(process: u32) -> Duration {
    let times = std::fs::read_to_string(format!("/proc/{process}/schedstat")).unwrap_or_default();
    let nanoseconds = times.split(' ').next().and_then(|running| running.parse().ok());
    Duration::from_nanos(nanoseconds.unwrap_or(u64::MAX))
}
