//! Joins a [`Fuzz`] to libFuzzer, so that the filter's own edges and comparisons steer the search.
//!
//! cargo-fuzz instruments bloomcheck too, and the judge has far more edges than a filter does. An
//! input that was kept for those would crowd out the ones that lead somewhere. So each program is
//! run twice. The first run judges it, and libFuzzer is told to ignore that one. The mutator then
//! gives the same input again, and the second run only repeats its ops on the filter.

use super::source::{MutateBytes, Source};
use super::{Fuzz, FuzzInput, Inputs, Ran, Reading, literals};
use crate::generate::Program;
use crate::judge::Ruling;
use crate::spec::Case;
use crate::subject::Watch;
use fastrand::Rng;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

/// A longer case is not repeated, and so not kept. Its mutations would be cut short in any case.
const MOST_OPS_REPEATED: u64 = 50_000;

/// Writes the whole of a cargo-fuzz target for a [`Fuzz`], mutator included. The fuzz package must
/// depend on `libfuzzer-sys`.
///
/// ```ignore
/// #![no_main]
///
/// bloomcheck::fuzz_target!(bloomcheck::Fuzz::audit::<MyFilter>());
/// ```
#[macro_export]
macro_rules! fuzz_target {
    ($fuzz:expr $(,)?) => {
        static FEEDBACK: ::std::sync::LazyLock<$crate::Feedback> =
            ::std::sync::LazyLock::new(|| $crate::Feedback::new($fuzz, env!("CARGO_MANIFEST_DIR")));

        ::libfuzzer_sys::fuzz_target!(
            init: ::std::sync::LazyLock::force(&FEEDBACK),
            |input: $crate::FuzzInput| -> ::libfuzzer_sys::Corpus {
                match FEEDBACK.run(input) {
                    true => ::libfuzzer_sys::Corpus::Keep,
                    false => ::libfuzzer_sys::Corpus::Reject,
                }
            }
        );

        ::libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            FEEDBACK.mutate(data, size, most, seed, ::libfuzzer_sys::fuzzer_mutate)
        });
    };
}

/// What [`fuzz_target!`](crate::fuzz_target) calls. Several filters take turns.
#[doc(hidden)]
pub struct Feedback {
    filters: Vec<Fuzz>,
    state: Mutex<State>,
}

struct State {
    /// One for each filter.
    sources: Vec<Source>,
    /// The mutator's last input, the filter that it is for, and how far it has come.
    input: Vec<u8>,
    filter: usize,
    stage: Stage,
}

enum Stage {
    Done,
    ToJudge,
    ToRepeat(Case),
}

impl From<Fuzz> for Vec<Fuzz> {
    fn from(fuzz: Fuzz) -> Vec<Fuzz> {
        vec![fuzz]
    }
}

impl Feedback {
    /// `package` is the folder of the fuzz package, which cargo-fuzz puts beside the crate's `src`.
    pub fn new(filters: impl Into<Vec<Fuzz>>, package: &str) -> Feedback {
        let (filters, beside): (Vec<Fuzz>, _) = (filters.into(), Path::new(package).join("../src"));
        let source = |fuzz: &Fuzz| {
            Source::new(literals::dictionary(
                &[std::slice::from_ref(&beside), &fuzz.sources].concat(),
            ))
        };
        let sources = filters.iter().map(source).collect();
        let state = State { sources, input: Vec::new(), filter: 0, stage: Stage::Done };
        Feedback { filters, state: state.into() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("a panic ends the fuzzer")
    }

    /// Whether the fuzzer may keep the input for what this run has covered.
    pub fn run(&self, FuzzInput(input): FuzzInput) -> bool {
        let mut state = self.state();
        let (stage, filter) = (std::mem::replace(&mut state.stage, Stage::Done), state.filter);
        match stage {
            Stage::ToJudge if input == state.input => {
                let Ran { ruling, ops, case, .. } = self.filters[filter].judge(input);
                state.sources[filter].charge(ops);
                let is_worth_it = matches!(ruling, Ruling::Pass) && ops <= MOST_OPS_REPEATED;
                state.stage = case.filter(|_| is_worth_it).map_or(Stage::Done, Stage::ToRepeat);
                false
            }
            Stage::ToRepeat(case) if input == state.input => {
                let mut driver = self.filters[filter].subject.driver();
                let go_on = &mut |_, _, _: crate::subject::Shown| ControlFlow::Continue(());
                // A filter that draws its own salt may now be misused, so a panic here is no finding.
                driver.open(&case.setup).is_ok_and(|is_open| is_open)
                    && driver.run(&case.steps, Watch::Never, go_on).is_ok()
            }
            // It is from a corpus or an artifact, or is a case for the oracle.
            _ => {
                self.filters.iter().for_each(|fuzz| _ = fuzz.judge(input));
                true
            }
        }
    }

    /// Replaces the first `size` bytes of `data` with the next input, and returns its length.
    pub fn mutate(
        &self,
        data: &mut [u8],
        size: usize,
        most: usize,
        seed: u32,
        mutate_bytes: MutateBytes,
    ) -> usize {
        if let Reading::Check(_) = self.filters[0].reading {
            let size = mutate_bytes(data, size, most);
            return self.filters[0].trim(&mut data[..size], seed);
        }
        let mut state = self.state();
        if !matches!(state.stage, Stage::ToRepeat(_)) || state.input.len() > most {
            let mut rng = Rng::with_seed(seed.into());
            let filter = rng.usize(..self.filters.len());
            let fuzz = &self.filters[filter];
            let Inputs::Programs(prepared, _) = fuzz.inputs() else {
                panic!("the filters of one target must all be audited, or all be checked")
            };
            let program = state.sources[filter].next(
                &data[..size],
                prepared,
                &fuzz.subject.hello,
                rng,
                mutate_bytes,
            );
            let Some(input) = bytes_within(program, most) else {
                return mutate_bytes(data, size, most);
            };
            (state.input, state.filter, state.stage) = (input, filter, Stage::ToJudge);
        }
        data[..state.input.len()].copy_from_slice(&state.input);
        state.input.len()
    }
}

/// The program's last moves are left out if they do not fit. `None` if the rest does not.
fn bytes_within(mut program: Program, most: usize) -> Option<Vec<u8>> {
    loop {
        let bytes = program.to_bytes();
        if bytes.len() <= most {
            return Some(bytes);
        }
        program.moves.truncate(program.moves.len().checked_sub(1)? * most / bytes.len());
    }
}
