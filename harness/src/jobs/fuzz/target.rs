//! What a fuzz target calls.

use super::known::KnownFaults;
use super::{Inputs, Ran, Reading};
use crate::engine::{Progress, Settings};
use crate::error::Result;
use crate::generate::contract::Layout;
use crate::judge::Ruling;
use crate::spec::Size;
use crate::store::{Report, Verdict};
use crate::subject::Subject;
use arbitrary::{Arbitrary, Unstructured};
use bloomcheck_oracle::{Filter, Policy, Sizing};
use std::fmt;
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
#[derive(Clone, Copy)]
pub struct FuzzInput<'a>(pub(super) &'a [u8]);

/// A program is shown as its JSON, so that `cargo fuzz fmt` says what an input does.
impl fmt::Debug for FuzzInput<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match serde_json::from_slice::<serde_json::Value>(self.0) {
            Ok(program) if program.is_object() => write!(f, "{program}"),
            _ => write!(f, "FuzzInput({:?})", self.0),
        }
    }
}

impl<'a> Arbitrary<'a> for FuzzInput<'a> {
    fn arbitrary(data: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        data.bytes(data.len()).map(FuzzInput)
    }
}

/// Runs a fuzzer's inputs on a filter. Give it to [`fuzz_target!`](crate::fuzz_target).
pub struct Fuzz {
    pub(super) subject: Subject,
    pub(super) reading: Reading,
    /// The folders whose literals the mutator tries as keys and as sizes.
    pub(super) sources: Vec<PathBuf>,
    settings: Settings,
    inputs: OnceLock<Inputs>,
    known: KnownFaults,
    tested: Progress,
    declined: AtomicU64,
}

impl Fuzz {
    /// Compares a counting Bloom filter with the oracle, as [`check`](crate::check) does.
    ///
    /// # Panics
    /// If `F` is not sized by shape, and lacks `remove`, `counter` or `probes`.
    #[track_caller]
    pub fn new<F: Filter + 'static>() -> Fuzz {
        let (fuzz, policy) = (Fuzz::audit::<F>(), Some(Policy::CONTRACT));
        if F::SIZING == Sizing::Shape {
            return Fuzz { reading: Reading::Check(Layout { policy, shape: None }), ..fuzz };
        }
        assert!(
            fuzz.subject.hello.shows_its_counters(),
            "the oracle needs a filter that is sized by m and k, or that has `remove`, `counter` and `probes`; use `Fuzz::audit`"
        );
        Fuzz { reading: Reading::Audit { only: None, policy }, ..fuzz }
    }

    /// Judges a filter with its own hashing as [`audit`](crate::audit) does, but for what needs a
    /// second process or thread. Every input is fair use.
    pub fn audit<F: Filter + 'static>() -> Fuzz {
        Fuzz {
            subject: Subject::of::<F>(),
            reading: Reading::Audit { only: None, policy: None },
            sources: Vec::new(),
            settings: Settings { jobs: Some(1), ..Settings::default() },
            inputs: OnceLock::new(),
            known: KnownFaults::default(),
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
        match &mut self.reading {
            Reading::Check(layout) => layout.policy = Some(policy),
            Reading::Audit { policy: Some(named), .. } => *named = policy,
            _ => panic!("a policy is for `Fuzz::new`; an audit finds the filter's own"),
        }
        self
    }

    /// Lets each input choose a policy, for a filter that follows the one in its params.
    ///
    /// # Panics
    /// If this is an audit, or the filter is not sized by shape.
    #[must_use]
    #[track_caller]
    pub fn any_policy(mut self) -> Fuzz {
        let Reading::Check(layout) = &mut self.reading else {
            panic!(
                "a policy for each input is for `Fuzz::new`, on a filter that is sized by m and k"
            )
        };
        layout.policy = None;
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
            Reading::Audit { only, .. } => *only = Some(Size::Shape { m, k }),
        }
        self
    }

    /// Where a finding is saved. The default is `bloomcheck-findings`.
    #[must_use]
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Fuzz {
        self.settings.out = Some(folder.into());
        self
    }

    /// A file that lists findings which do not end the run, as for an [`Audit`](crate::Audit::known_failures).
    /// Each is printed once, and the fuzzer goes on past it.
    #[must_use]
    pub fn known_failures(mut self, list: impl Into<PathBuf>) -> Fuzz {
        self.settings.known_failures = Some(list.into());
        self
    }

    /// A further folder of Rust source, whose literals are tried as keys and as sizes. The `src`
    /// folder beside the fuzz package is read in any case.
    ///
    /// # Panics
    /// If it is no folder, or the inputs are cases for the oracle, which have no keys.
    #[must_use]
    #[track_caller]
    pub fn literals_in(mut self, folder: impl Into<PathBuf>) -> Fuzz {
        let folder = folder.into();
        assert!(folder.is_dir(), "{} is no folder", folder.display());
        assert!(matches!(self.reading, Reading::Audit { .. }), "literals are for `Fuzz::audit`");
        self.sources.push(folder);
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
        self.judge(input.0);
    }

    /// The same, and says what came of it.
    #[track_caller]
    pub(super) fn judge(&self, bytes: &[u8]) -> Ran {
        let ran = or_panic(self.inputs().run(bytes, &self.subject, self.known.to_avoid(bytes)));
        self.tested.cases.fetch_add((!matches!(ran.ruling, Ruling::Declined)).into(), Relaxed);
        self.tested.ops.fetch_add(ran.ops, Relaxed);
        match &ran.ruling {
            Ruling::Pass => {}
            Ruling::Declined => assert!(
                self.declined.fetch_add(1, Relaxed) < MOST_DECLINED
                    || self.tested.cases.load(Relaxed) > 0,
                "the filter declined all of {MOST_DECLINED} inputs; give `Fuzz` its shape or policy"
            ),
            Ruling::Fail(failures) => {
                let pursue = |settings: &Settings| {
                    super::pursue(
                        failures,
                        ran.program.as_ref(),
                        self.inputs().sizes(),
                        &self.subject,
                        settings,
                    )
                };
                if self.settings.known_failures.is_none()
                    || !or_panic(self.known.account_for(failures, &self.settings, pursue))
                {
                    self.end_unless_passed(
                        or_panic(self.saving_if_possible(|settings| {
                            pursue(settings).map(|report| ((), report))
                        }))
                        .1,
                    );
                }
            }
        }
        ran
    }

    /// The profile runs within the first input, so that the fuzzer watches it too.
    #[track_caller]
    pub(super) fn inputs(&self) -> &Inputs {
        self.inputs.get_or_init(|| {
            let prepare = |settings: &Settings| Inputs::new(self.reading, &self.subject, settings);
            let (inputs, report) = or_panic(self.saving_if_possible(prepare));
            assert!(report.verdict != Verdict::Fail, "\n{report}");
            self.known.learn(&report);
            inputs
        })
    }

    /// A fuzzer's folder may be read-only, and a finding must be shown all the same.
    fn saving_if_possible<T>(
        &self,
        run: impl Fn(&Settings) -> Result<(T, Report)>,
    ) -> Result<(T, Report)> {
        run(&self.settings).or_else(|error| {
            let (done, mut report) = run(&Settings { out: None, ..self.settings.clone() })?;
            report.notes.push(format!("No case was saved: {error}"));
            Ok((done, report))
        })
    }

    #[track_caller]
    fn end_unless_passed(&self, report: Report) {
        let [cases, ops_checked, skipped] =
            [&self.tested.cases, &self.tested.ops, &self.declined].map(|count| count.load(Relaxed));
        Report { cases, ops_checked, skipped, ..report }.assert_pass();
    }
}

#[track_caller]
fn or_panic<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
