//! What a fuzz target calls.

use super::{Inputs, Reading, pursue};
use crate::engine::{DEFAULT_OUT, Progress};
use crate::error::Result;
use crate::generate::contract::Layout;
use crate::judge::{Failure, Ruling};
use crate::spec::Size;
use crate::store::Report;
use crate::subject::Subject;
use arbitrary::{Arbitrary, Unstructured};
use bloomcheck_oracle::{Filter, Policy, Sizing};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A filter that declines this many inputs before it takes one is not being tested.
const MOST_DECLINED: u64 = 100_000;

/// The least that an input may cost, in probes. It pays for filling a 4-bit counter of a small shape, twice over.
const LEAST_BUDGET: u64 = 400;
const MOST_RAISES: usize = 6;
const TRIES_AT_A_SHAPE: usize = 8;

/// One input from a fuzzer. What its bytes mean is fixed by bloomcheck, whatever the version of
/// `arbitrary`.
#[derive(Clone, Copy, Debug)]
pub struct FuzzInput<'a>(&'a [u8]);

impl<'a> Arbitrary<'a> for FuzzInput<'a> {
    fn arbitrary(data: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        data.bytes(data.len()).map(FuzzInput)
    }
}

/// Runs a fuzzer's inputs on a filter. Build it once, in a `static`.
pub struct Fuzz {
    subject: Subject,
    reading: Reading,
    inputs: OnceLock<Inputs>,
    out: PathBuf,
    tested: Progress,
    declined: AtomicU64,
}

impl Fuzz {
    /// Compares a counting Bloom filter with the oracle, as [`check`](crate::check) does.
    ///
    /// # Panics
    /// If `F` is not sized by shape.
    #[track_caller]
    pub fn new<F: Filter + 'static>() -> Fuzz {
        let is_shaped = F::SIZING == Sizing::Shape;
        assert!(is_shaped, "the oracle needs a filter sized by m and k; use `Fuzz::audit`");
        let layout = Layout { policy: Some(Policy::CONTRACT), shape: None };
        Fuzz { reading: Reading::Check(layout), ..Fuzz::audit::<F>() }
    }

    /// Tries to make a filter with its own hashing lose a key or panic, as [`audit`](crate::audit)
    /// does. Every input is fair use.
    pub fn audit<F: Filter + 'static>() -> Fuzz {
        Fuzz {
            subject: Subject::of::<F>(),
            reading: Reading::Audit(None),
            inputs: OnceLock::new(),
            out: DEFAULT_OUT.into(),
            tested: Progress::default(),
            declined: AtomicU64::new(0),
        }
    }

    /// The rules that the filter means to follow.
    ///
    /// # Panics
    /// If the width is not from 1 to 32 bits, or this is an audit.
    #[must_use]
    #[track_caller]
    pub fn policy(mut self, policy: Policy) -> Fuzz {
        let bits = policy.bits;
        assert!((1..=32).contains(&bits), "bits is {bits}, but must be from 1 to 32");
        self.layout().policy = Some(policy);
        self
    }

    #[track_caller]
    fn layout(&mut self) -> &mut Layout {
        let Reading::Check(layout) = &mut self.reading else {
            panic!("a policy is for `Fuzz::new`; an audit finds the filter's own")
        };
        layout
    }

    /// Lets each input choose a policy, for a filter that follows the one in its params.
    ///
    /// # Panics
    /// If this is an audit.
    #[must_use]
    #[track_caller]
    pub fn any_policy(mut self) -> Fuzz {
        self.layout().policy = None;
        self
    }

    /// Tests this one shape, as for a filter whose size is fixed.
    ///
    /// # Panics
    /// If `m` or `k` is past its limit, or the filter is not sized by shape.
    #[must_use]
    #[track_caller]
    pub fn shape(mut self, m: usize, k: usize) -> Fuzz {
        if let Err(cause) = (Size::Shape { m, k }).checked() {
            panic!("{cause}");
        }
        assert!(self.subject.hello.sizing == Sizing::Shape, "the filter is not sized by m and k");
        match &mut self.reading {
            Reading::Check(layout) => layout.shape = Some((m, k)),
            Reading::Audit(only) => *only = Some(Size::Shape { m, k }),
        }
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

    /// For a custom mutator: cuts a mutated input short, so that most are cheap and a few are not.
    /// Returns its new length. Without this, a corpus drifts to the largest cases that bytes can spell.
    pub fn trim(&self, input: &mut [u8], seed: u32) -> usize {
        let Reading::Check(layout) = self.reading else { return input.len() };
        let mut rng = fastrand::Rng::with_seed(seed.into());
        // Each budget is four times the last and a fifth as likely.
        let raises = (0..MOST_RAISES).take_while(|_| rng.u8(..5) == 0).count();
        for _ in 0..input.len().min(TRIES_AT_A_SHAPE) {
            match layout.affordable(input, LEAST_BUDGET << (2 * raises)) {
                Some(length) => return length,
                None => input.iter_mut().take(2).for_each(|byte| *byte = rng.u8(..)),
            }
        }
        0
    }

    /// Runs one input.
    ///
    /// # Panics
    /// With the minimised case, if the filter fails. Also if it declines input after input.
    #[track_caller]
    pub fn run(&self, input: FuzzInput) {
        let inputs = self.inputs.get_or_init(|| {
            Inputs::new(self.reading, &self.subject).unwrap_or_else(|error| panic!("{error}"))
        });
        let (ruling, ops) =
            inputs.run(input.0, &self.subject).unwrap_or_else(|error| panic!("{error}"));
        self.tested.cases.fetch_add((!matches!(ruling, Ruling::Declined)).into(), Relaxed);
        self.tested.ops.fetch_add(ops, Relaxed);
        match ruling {
            Ruling::Pass => {}
            Ruling::Declined => assert!(
                self.declined.fetch_add(1, Relaxed) < MOST_DECLINED
                    || self.tested.cases.load(Relaxed) > 0,
                "the filter declined all of {MOST_DECLINED} inputs; give `Fuzz` its shape or policy"
            ),
            Ruling::Fail(failures) => Report::assert_ok(self.report(&failures)),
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
