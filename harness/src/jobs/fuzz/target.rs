//! What a fuzz target calls.

use super::pursue;
use crate::engine::{DEFAULT_OUT, Progress};
use crate::error::Result;
use crate::generate::counting::Layout;
use crate::judge::{Failure, Judge, Lockstep, Ruling};
use crate::spec::Size;
use crate::store::Report;
use crate::subject::Subject;
use arbitrary::{Arbitrary, Unstructured};
use bloomcheck_oracle::{Filter, Policy, Sizing};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A filter that declines this many inputs before it takes one is not being tested.
const MOST_DECLINED: u64 = 100_000;

/// One input from a fuzzer. What its bytes mean is fixed by bloomcheck, whatever the version of
/// `arbitrary`.
#[derive(Clone, Copy, Debug)]
pub struct FuzzInput<'a>(&'a [u8]);

impl<'a> Arbitrary<'a> for FuzzInput<'a> {
    fn arbitrary(data: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        data.bytes(data.len()).map(FuzzInput)
    }
}

/// Runs a fuzzer's inputs on a counting Bloom filter and on the oracle. Build it once, in a `static`.
pub struct Fuzz {
    subject: Subject,
    layout: Layout,
    out: PathBuf,
    tested: Progress,
    declined: AtomicU64,
}

impl Fuzz {
    /// For `F`, under the contract.
    ///
    /// # Panics
    /// If `F` is not sized by shape.
    #[track_caller]
    pub fn new<F: Filter + 'static>() -> Fuzz {
        assert!(F::SIZING == Sizing::Shape, "fuzzing needs a filter sized by m and k; use audit");
        Fuzz {
            subject: Subject::of::<F>(),
            layout: Layout { policy: Some(Policy::CONTRACT), shape: None },
            out: DEFAULT_OUT.into(),
            tested: Progress::default(),
            declined: AtomicU64::new(0),
        }
    }

    /// The rules that the filter means to follow.
    ///
    /// # Panics
    /// If the width is not from 1 to 32 bits.
    #[must_use]
    #[track_caller]
    pub fn policy(mut self, policy: Policy) -> Fuzz {
        let bits = policy.bits;
        assert!((1..=32).contains(&bits), "bits is {bits}, but must be from 1 to 32");
        self.layout.policy = Some(policy);
        self
    }

    /// Lets each input choose a policy, for a filter that follows the one in its params.
    #[must_use]
    pub fn any_policy(mut self) -> Fuzz {
        self.layout.policy = None;
        self
    }

    /// Tests this one shape, as for a filter whose size is fixed.
    ///
    /// # Panics
    /// If `m` or `k` is past its limit.
    #[must_use]
    #[track_caller]
    pub fn shape(mut self, m: usize, k: usize) -> Fuzz {
        if let Err(cause) = (Size::Shape { m, k }).checked() {
            panic!("{cause}");
        }
        self.layout.shape = Some((m, k));
        self
    }

    /// Where a finding is saved. The default is `bloomcheck-findings`.
    #[must_use]
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Fuzz {
        self.out = folder.into();
        self
    }

    /// Makes a finding's replay command name the filter with `--impl`.
    #[doc(hidden)]
    #[must_use]
    pub fn built_in(mut self) -> Fuzz {
        self.subject.args = vec!["--impl".into(), self.subject.hello.name.clone()];
        self
    }

    /// Runs one input.
    ///
    /// # Panics
    /// With the minimised case, if the filter fails. Also if it declines input after input.
    #[track_caller]
    pub fn run(&self, input: FuzzInput) {
        let mut judge = Lockstep::new(&self.subject);
        let ruling = judge.judge(&self.layout.decode(input.0));
        self.tested.cases.fetch_add((!matches!(ruling, Ok(Ruling::Declined))).into(), Relaxed);
        self.tested.ops.fetch_add(judge.ops(), Relaxed);
        match ruling {
            Ok(Ruling::Pass) => {}
            Ok(Ruling::Declined) => assert!(
                self.declined.fetch_add(1, Relaxed) < MOST_DECLINED
                    || self.tested.cases.load(Relaxed) > 0,
                "the filter declined all of {MOST_DECLINED} inputs; give `Fuzz` its shape or policy"
            ),
            Ok(Ruling::Fail(failures)) => Report::assert_ok(self.report(&failures)),
            Err(error) => panic!("{error}"),
        }
    }

    fn report(&self, failures: &[Failure]) -> Result<Report> {
        // A fuzzer's folder may be read-only, and the case must be shown all the same.
        let mut report = pursue(&self.subject, failures, Some(&self.out)).or_else(|error| {
            let mut report = pursue(&self.subject, failures, None)?;
            report.notes.push(format!("The case was not saved: {error}"));
            Ok(report)
        })?;
        report.cases = self.tested.cases.load(Relaxed);
        report.ops_checked = self.tested.ops.load(Relaxed);
        report.skipped = self.declined.load(Relaxed);
        Ok(report)
    }
}
