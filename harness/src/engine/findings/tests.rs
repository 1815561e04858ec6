use super::*;
use crate::engine::{self, Job, Piece, Scope, Wave};
use crate::judge::{Judge, Ruling, Session};
use crate::spec::{Case, Op, Setup};
use bloomcheck_oracle::{Filter, Params, Sizing};

/// A set. A faulty one forgets "lost", and has a panic of its own for each of two other keys.
struct Set<const IS_FAULTY: bool>(Vec<String>);

impl<const IS_FAULTY: bool> Filter for Set<IS_FAULTY> {
    type Key = str;
    const SIZING: Sizing = Sizing::Capacity;

    fn new(_: &Params) -> Option<Self> {
        Some(Set(Vec::new()))
    }

    fn add(&mut self, key: &str) -> bool {
        match key {
            "one" if IS_FAULTY => panic!("no room"),
            "two" if IS_FAULTY => panic!("bad index"),
            "lost" if IS_FAULTY => {}
            _ => self.0.push(key.into()),
        }
        true
    }

    fn remove(&mut self, _: &str) -> Option<bool> {
        None
    }

    fn has(&mut self, key: &str) -> bool {
        self.0.iter().any(|held| held == key)
    }
}

fn failure(capacity: usize, key: &str) -> Failure {
    let setup = Setup::black_box(Size::Capacity { capacity }, 0);
    let case = Case::new(setup, [Op::Add(key.into()).times(1)]);
    Session::new(&Subject::of::<Set<true>>()).judge(&case).unwrap().failures().remove(0)
}

fn settings() -> Settings {
    Settings { out: None, jobs: Some(1), ..Settings::default() }
}

/// Each failure comes with how many it stands for.
fn examined<F: Filter + 'static>(failures: Vec<(Failure, u64)>, is_late: bool) -> Report {
    let (subject, settings) = (Subject::of::<F>(), settings());
    let (known, mut report) = (KnownFailures::read(None, None).unwrap(), Report::default());
    let mut findings = Findings::new(&subject, &settings, &known, Deadline::after(None));
    findings.stop_minimising = Deadline::after(is_late.then_some(Duration::ZERO));
    while is_late && !findings.stop_minimising.has_passed() {}
    let failures = failures
        .into_iter()
        .map(|(failure, count)| Failed { failure, count, program: None })
        .collect();
    findings.receive(Tally { failures, ..Tally::default() });
    findings.examine(Some(&[]), Due::All).unwrap();
    let needs = findings.close(&mut report);
    engine::verdict::settle(&mut report, needs);
    report
}

#[test]
fn every_failure_is_a_finding_or_counted_as_the_same_and_a_tiny_filter_gives_the_case() {
    let failures = vec![(failure(100, "one"), 2), (failure(4, "one"), 5)];
    let report = examined::<Set<true>>(failures, false);
    let [finding] = &report.findings[..] else { panic!() };
    assert_eq!((finding.case.setup.size.capacity(), report.failures.same), (4, 6));
}

#[test]
fn when_time_is_up_only_the_first_failure_of_each_kind_is_examined() {
    let ends = |is_late| {
        let failures = ["one", "two", "lost"].map(|key| (failure(4, key), 1));
        let report = examined::<Set<true>>(failures.into(), is_late);
        (report.findings.len(), report.failures.not_examined)
    };
    assert_eq!([false, true].map(ends), [(3, 0), (2, 1)]);
}

#[test]
fn a_crash_that_does_not_come_again_rules_out_a_pass() {
    let report = examined::<Set<false>>(vec![(failure(4, "one"), 1)], false);
    let [lacking] = &report.lacking[..] else { panic!() };
    assert!(report.findings.is_empty());
    assert_eq!((report.failures.not_reproduced, lacking.matches("no room").count()), (1, 1));
}

#[test]
fn a_loss_that_was_seen_once_and_a_crash_that_keeps_coming_are_reported_as_seen() {
    for (key, times, kind) in [("lost", 1, Kind::LostKey), ("one", 5, Kind::Crash)] {
        let report = examined::<Set<false>>(vec![(failure(4, key), 1); times], false);
        let [finding] = &report.findings[..] else { panic!("{key}") };
        let replays = finding.seen.reproduced.unwrap();
        assert_eq!((finding.kind(), replays.times, replays.of), (kind, 0, 200));
        assert_eq!(report.failures.not_reproduced, times as u64 - 1);
    }
}

/// Three waves, in each of which one case loses a key. Its subject may break in the second.
struct Losses {
    breaks: bool,
}

impl Job for Losses {
    const COMMAND: &'static str = "audit";
    type Learnt = ();

    fn next_wave(&mut self, done: u64) -> Option<Wave> {
        (done < 3).then_some(Wave { cases: 1, piece: 1, scope: Scope::Shared })
    }

    fn run(&self, piece: &mut Piece, (): &mut ()) -> Result<()> {
        while let Some(number) = piece.next() {
            if self.breaks && number == 1 {
                return Err(Error::Subject("it broke the protocol".into()));
            }
            piece.record(Ruling::Fail(vec![failure(4, "lost")]));
        }
        Ok(())
    }

    fn conclude(&mut self, _: &mut Report, _: &KnownFailures) -> Vec<Need> {
        Vec::new()
    }
}

#[test]
fn a_loss_is_examined_before_the_next_wave() {
    let cases = |fail_fast| {
        let settings = Settings { fail_fast, ..settings() };
        engine::run(&mut Losses { breaks: false }, &Subject::of::<Set<true>>(), &settings)
            .unwrap()
            .cases
    };
    assert_eq!([false, true].map(cases), [3, 1]);
}

#[test]
fn an_error_takes_no_finding_with_it() {
    let report =
        engine::run(&mut Losses { breaks: true }, &Subject::of::<Set<true>>(), &settings());
    let Report { findings, notes, .. } = report.unwrap();
    assert_eq!(findings.len(), 1);
    assert_eq!(notes, ["The run ended in an error: it broke the protocol"]);
}
