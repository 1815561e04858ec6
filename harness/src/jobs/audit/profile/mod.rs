//! Works out by experiment what a filter's design is, and so which laws it is to be held to.
//!
//! The experiments are fair use, so a key that is lost in one is a failure like any other.

mod behaviour;
mod counting;
mod counts;
mod oracle;
mod twin;

use crate::error::Result;
use crate::generate::{Player, Program, Sizes};
use crate::judge::{Play, Ruling, Session};
use crate::spec::{Hello, Laws, Setup, Size};
use crate::store::Profile;
use crate::triage::Experiments;

/// In their order. A later one may use what an earlier one has found.
pub(super) const EXPERIMENTS: [fn(&mut Profiler) -> Result<()>; 9] = [
    |profiler| profiler.removal(),
    |profiler| profiler.when_full(),
    |profiler| profiler.counting(),
    |profiler| profiler.oracle(),
    |profiler| profiler.len(),
    |profiler| profiler.count(),
    |profiler| profiler.steady_answers(),
    |profiler| profiler.twin(),
    |profiler| profiler.damaged_files(),
];
/// An experiment fills no filter with more keys, even where the user has named a larger size.
const MOST_KEYS: usize = 20_000;

/// What the experiments have found so far.
#[derive(Clone, Default)]
pub(super) struct Design {
    pub profile: Profile,
    pub laws: Laws,
    pub notes: Vec<String>,
}

pub(super) struct Profiler<'a, 'b> {
    experiments: Experiments<'a, 'b>,
    hello: &'b Hello,
    sizes: &'a Sizes,
    seed: u64,
    design: &'a mut Design,
}

impl<'a, 'b> Profiler<'a, 'b> {
    /// Runs the experiment with this number.
    pub fn run(
        which: usize,
        session: &'a mut Session<'b>,
        sizes: &'a Sizes,
        seed: u64,
        design: &'a mut Design,
    ) -> Result<Ruling> {
        let mut profiler = Profiler {
            hello: session.hello,
            experiments: Experiments::new(session),
            sizes,
            seed,
            design,
        };
        let (ended, mut failures) =
            (EXPERIMENTS[which](&mut profiler), profiler.experiments.failures);
        // One fault fails many experiments, and the shortest tells as much as all.
        failures.sort_by_cached_key(|failure| (failure.class.clone(), failure.case.length()));
        failures.dedup_by(|a, b| a.class == b.class);
        if failures.is_empty() { ended.map(|()| Ruling::Pass) } else { Ok(Ruling::Fail(failures)) }
    }

    /// Plays on a new filter, with new keys. `None` if nothing is established.
    fn on<T>(
        &mut self,
        size: Size,
        play: impl FnOnce(&mut Player) -> Play<Option<T>>,
    ) -> Result<Option<T>> {
        self.under(Laws::default(), size, play)
    }

    fn under<T>(
        &mut self,
        laws: Laws,
        size: Size,
        play: impl FnOnce(&mut Player) -> Play<Option<T>>,
    ) -> Result<Option<T>> {
        self.seed = self.seed.wrapping_add(1);
        let program = Program {
            most_load: MOST_KEYS,
            seed: self.seed,
            runs_past_a_loss: true,
            ..Program::new(Setup::black_box(size, 0).under(laws), u32::MAX.into(), Vec::new())
        };
        let program =
            Program { first_key: fastrand::Rng::with_seed(self.seed).u64(..1 << 40), ..program };
        let played =
            self.experiments.on(program.setup, |session| play(&mut Player::new(session, &program)));
        Ok(played?.flatten())
    }

    fn note(&mut self, note: impl Into<String>) {
        self.design.notes.push(note.into());
    }
}
