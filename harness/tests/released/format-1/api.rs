//! Uses each item of the public API.

use bloomcheck::{
    Audit, Cause, Check, Error, Filter, Finding, Key, Kind, Overflow, Params, Policy, Prove,
    Removal, Repeats, Replay, Report, Sizing, Verdict,
};
use std::path::Path;
use std::time::Duration;

/// Sticky counters follow the contract. The others lose keys.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Counting<const STICKY: bool> {
    counters: Vec<u32>,
    k: usize,
}

impl<const STICKY: bool> Counting<STICKY> {
    fn positions(&self, item: u64) -> Vec<usize> {
        let probes = bloomcheck_oracle::contract::probes(item, self.counters.len(), self.k);
        bloomcheck_oracle::contract::positions(&probes)
    }
}

impl<const STICKY: bool> Filter for Counting<STICKY> {
    type Key = u64;
    const SIZING: Sizing = Sizing::Shape;
    const DUPLICATES: bool = true;
    const REMOVE_ABSENT: bool = true;

    fn new(&Params { m, k, policy, .. }: &Params) -> Option<Self> {
        (policy == Policy::CONTRACT).then(|| Counting { counters: vec![0; m], k })
    }

    fn add(&mut self, item: &u64) -> bool {
        for p in self.positions(*item) {
            self.counters[p] = 15.min(self.counters[p] + 1);
        }
        true
    }

    fn remove(&mut self, item: &u64) -> Option<bool> {
        let present = self.has(item);
        for p in self.positions(*item) {
            self.counters[p] -= u32::from(present && !(STICKY && self.counters[p] == 15));
        }
        Some(present)
    }

    fn has(&mut self, item: &u64) -> bool {
        self.positions(*item).iter().all(|&p| self.counters[p] > 0)
    }

    fn name() -> String {
        "counting".into()
    }

    fn counter(&self, index: usize) -> Option<u32> {
        self.counters.get(index).copied()
    }

    fn copy_counters(&self, out: &mut [u32]) {
        out.copy_from_slice(&self.counters);
    }

    fn probes(&self, _: &u64) -> Option<Vec<usize>> {
        None
    }

    fn count(&self) -> Option<u64> {
        None
    }

    fn reload(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn compact(&mut self) -> Option<()> {
        Some(())
    }

    fn merge(&mut self, _: Self) -> Option<bool> {
        None
    }
}

fn only_finding(report: &Report) -> &Finding {
    assert_eq!((report.verdict(), report.findings().len()), (Verdict::Fail, 1), "{report}");
    &report.findings()[0]
}

#[test]
fn a_check_saves_a_finding_that_replays() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let (out, list) = (folder.path().join("out"), folder.path().join("known.txt"));
    let check = Check::new().seed(2).jobs(1).cases(300).time(Duration::from_secs(600));
    let check = check.policy(Policy::CONTRACT).max_m(64).max_k(4).max_ops(200).fail_fast();
    let report = check.clone().out(&out).run::<Counting<false>>()?;
    let finding = only_finding(&report);
    assert_eq!((finding.kind(), finding.cause(), finding.length()), (Kind::Divergence, None, 16));
    assert_eq!(finding.case_json(), r#"{"m":2,"k":1,"ops":[["add",0,15],["remove",0]]}"#);
    assert!(finding.to_string().contains(finding.summary()));
    assert!(finding.file().is_some_and(Path::is_file) && report.ops_checked() > 0);

    std::fs::write(&list, "divergence").unwrap();
    only_finding(&Replay::new([&out]).run::<Counting<false>>()?);
    Replay::new([&out]).known_failures(&list).run::<Counting<false>>()?.assert_pass();
    bloomcheck::replay::<Counting<true>>(&out);
    let quiet = check.shape(9, 2).without_files().known_failures(&list).run::<Counting<true>>()?;
    assert!(quiet.notes().iter().any(|note| note.contains("divergence")));
    Ok(())
}

#[test]
fn an_audit_gives_a_cause() -> Result<(), Error> {
    let audit = Audit::new().seed(2).jobs(1).cases(100).time(Duration::from_secs(600));
    let report = audit.clone().shape(64, 2).without_files().run::<Counting<false>>()?;
    assert_eq!(only_finding(&report).cause(), Some(Cause::Overflow));
    assert_eq!(serde_json::to_value(&report).unwrap()["findings"][0]["kind"], "lost-key");
    let unsuitable = audit.capacity(9).rate(0.1).out("unused").run::<Counting<true>>();
    assert!(matches!(unsuitable, Err(Error::Usage(_))));
    let unlisted = Audit::new().known_failures("missing.txt").run::<Counting<true>>();
    assert!(matches!(unlisted, Err(Error::File { path, .. }) if path == "missing.txt"));
    Ok(())
}

#[test]
fn a_proof_counts_its_states() -> Result<(), Error> {
    let prove = Prove::new(2, 1).policy(Policy::default()).max_states(1000).out("unused");
    assert_eq!(prove.without_files().run::<Counting<true>>()?.states(), Some(256));
    Ok(())
}

#[test]
fn the_words_keep_their_names() {
    use {Cause::*, Kind::*};
    let kinds = [Divergence, LostKey, AbsentRemove, FalsePositives, Crash, Hang, Memory];
    let causes = [Overflow, Collision, RefusedAdd, Add, Reload, Merge, Compact, Unknown];
    assert_eq!(
        kinds.map(|kind| kind.to_string()).join(" "),
        "divergence lost-key absent-remove false-positives crash hang memory"
    );
    assert_eq!(
        causes.map(|cause| cause.to_string()).join(" "),
        "overflow collision refused-add add reload merge compact unknown"
    );
    assert_eq!(Verdict::Inconclusive.to_string(), "inconclusive");
}

#[test]
fn a_policy_is_built_rule_by_rule() {
    let rules = Policy::CONTRACT.with_overflow(Overflow::Decrement).with_repeats(Repeats::Each);
    assert_eq!(rules.with_removal(Removal::Blind), Policy::TEXTBOOK);
    assert_eq!(rules.with_bits(8).top(), 255);
    let Params { capacity, rate, seed, .. } = Params::shape(2, 1);
    assert_eq!((capacity, rate, seed), (0, 0.0, 0));
}

/// These need only compile.
fn _signatures<F: Filter<Key = K> + 'static, K: Key + ?Sized>(filter: &mut F, key: &K) {
    let _: [fn(); 2] = [bloomcheck::check::<F>, bloomcheck::audit::<F>];
    let _: fn() -> std::io::Result<()> = bloomcheck::serve::<F>;
    let _: (bool, Option<bool>, bool) = (filter.add(key), filter.remove(key), filter.has(key));
    let _ = [Error::Interrupted, Error::Subject(String::new())];
    let _ = [Sizing::Capacity, Sizing::Rate];
    #[cfg(feature = "fuzz")]
    {
        use bloomcheck::{Fuzz, FuzzInput};
        let fuzz = Fuzz::new::<F>().policy(Policy::TEXTBOOK).any_policy().shape(2, 1).out("out");
        let _: &(dyn Fn(FuzzInput) + Send + Sync) = &move |input| fuzz.run(input);
    }
}
