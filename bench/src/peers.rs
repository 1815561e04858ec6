//! What a careful user would write instead of using bloomcheck.
//!
//! All of them draw m up to 64, k up to 8 and up to 100 ops, take items from a pool of at most eight,
//! add three times as often as they remove or look up, and compare every result and all counters.

use bloomcheck_oracle::{Filter, Params, contract};
use cpu_time::ThreadTime;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use proptest_state_machine::{ReferenceStateMachine, StateMachineTest};
use std::cell::Cell;
use std::marker::PhantomData;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    Proptest,
    StateMachine,
    /// It generates next to nothing and shrinks nothing, so it shows what checking alone costs.
    BareLoop,
}

pub struct Outcome {
    pub ops: u64,
    /// The shrunk case's length, and its text.
    pub found: Option<(u64, String)>,
}

#[derive(Clone, Copy, Debug)]
enum Verb {
    Add,
    Remove,
    Has,
}

#[derive(Clone, Debug)]
struct Model {
    counters: Vec<u32>,
    k: usize,
    pool: Vec<u64>,
    said: bool,
}

struct Subject<F> {
    filter: F,
    counters: Vec<u32>,
}

thread_local! {
    // The state machine's traits give no other place for it.
    static OPS: Cell<u64> = const { Cell::new(0) };
}

impl Model {
    fn new(m: usize, k: usize, pool: Vec<u64>) -> Model {
        Model { counters: vec![0; m], k, pool, said: true }
    }

    fn step(&mut self, verb: Verb, positions: &[usize]) {
        self.said = true;
        match verb {
            Verb::Add => contract::add(&mut self.counters, positions),
            Verb::Remove => self.said = contract::remove(&mut self.counters, positions),
            Verb::Has => self.said = contract::has(&self.counters, positions),
        }
    }

    fn positions(&self, item: u64) -> Vec<usize> {
        contract::positions(&contract::probes(item, self.counters.len(), self.k))
    }
}

impl<F: Filter<Key = u64>> Subject<F> {
    fn beside(model: &Model) -> Self {
        let filter = F::new(&Params::shape(model.counters.len(), model.k))
            .expect("built-ins take any shape");
        Subject { filter, counters: model.counters.clone() }
    }

    /// Runs the op that the model has just run.
    fn agrees(&mut self, verb: Verb, item: u64, model: &Model) -> bool {
        OPS.set(OPS.get() + 1);
        let said = match verb {
            Verb::Add => self.filter.add(&item),
            Verb::Remove => self.filter.remove(&item).unwrap_or(model.said),
            Verb::Has => self.filter.has(&item),
        };
        self.filter.copy_counters(&mut self.counters);
        said == model.said && self.counters == model.counters
    }
}

fn verb() -> impl Strategy<Value = Verb> {
    prop_oneof![3 => Just(Verb::Add), 1 => Just(Verb::Remove), 1 => Just(Verb::Has)]
}

fn shape_and_pool() -> impl Strategy<Value = Model> {
    (2..=64_usize, 1..=8_usize, vec(any::<u64>(), 1..=8))
        .prop_map(|(m, k, pool)| Model::new(m, k, pool))
}

/// Searches until it finds a fault or has had this much processor time, then shrinks to the end.
pub fn run<F: Filter<Key = u64>>(peer: Peer, seed: u64, budget: Duration) -> Outcome {
    OPS.set(0);
    let start = ThreadTime::now();
    let mut rounds = (0..).map(|round| seed << 32 | round).take_while(|_| start.elapsed() < budget);
    let found = rounds.find_map(|seed| {
        let config = Config {
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            max_shrink_iters: 1_000_000,
            ..Config::default()
        };
        match peer {
            Peer::Proptest => plain::<F>(config),
            Peer::StateMachine => state_machine::<F>(config),
            Peer::BareLoop => bare_loop::<F>(seed),
        }
    });
    Outcome { ops: OPS.get(), found }
}

fn plain<F: Filter<Key = u64>>(config: Config) -> Option<(u64, String)> {
    let cases = (shape_and_pool(), vec((verb(), 0..8_usize), 1..=100)).prop_map(|(model, ops)| {
        let ops: Vec<_> =
            ops.iter().map(|&(verb, slot)| (verb, model.pool[slot % model.pool.len()])).collect();
        (model.counters.len(), model.k, ops)
    });
    let result = TestRunner::new(config).run(&cases, |(m, k, ops)| {
        let mut model = Model::new(m, k, Vec::new());
        let mut subject = Subject::<F>::beside(&model);
        for (verb, item) in ops {
            model.step(verb, &model.positions(item));
            prop_assert!(subject.agrees(verb, item, &model));
        }
        Ok(())
    });
    let Err(TestError::Fail(_, case)) = result else { return None };
    Some((case.2.len() as u64, format!("{case:?}")))
}

impl ReferenceStateMachine for Model {
    type State = Model;
    type Transition = (Verb, u64);

    fn init_state() -> BoxedStrategy<Model> {
        shape_and_pool().boxed()
    }

    fn transitions(model: &Model) -> BoxedStrategy<(Verb, u64)> {
        (verb(), proptest::sample::select(model.pool.clone())).boxed()
    }

    fn apply(mut model: Model, &(verb, item): &(Verb, u64)) -> Model {
        let positions = model.positions(item);
        model.step(verb, &positions);
        model
    }
}

struct Machine<F>(PhantomData<F>);

impl<F: Filter<Key = u64>> StateMachineTest for Machine<F> {
    type SystemUnderTest = Subject<F>;
    type Reference = Model;

    fn init_test(model: &Model) -> Subject<F> {
        Subject::beside(model)
    }

    fn apply(mut subject: Subject<F>, model: &Model, (verb, item): (Verb, u64)) -> Subject<F> {
        assert!(subject.agrees(verb, item, model));
        subject
    }
}

fn state_machine<F: Filter<Key = u64>>(config: Config) -> Option<(u64, String)> {
    let result = TestRunner::new(config.clone()).run(
        &Model::sequential_strategy(1..=100),
        |(model, ops, seen)| {
            Machine::<F>::test_sequential(config.clone(), model, ops, seen);
            Ok(())
        },
    );
    let Err(TestError::Fail(_, (model, ops, _))) = result else { return None };
    Some((ops.len() as u64, format!("{} {} {ops:?}", model.counters.len(), model.k)))
}

fn bare_loop<F: Filter<Key = u64>>(seed: u64) -> Option<(u64, String)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    for _ in 0..256 {
        let pool: Vec<_> = (0..rng.u8(1..=8)).map(|_| rng.u64(..)).collect();
        let mut model = Model::new(rng.usize(2..=64), rng.usize(1..=8), Vec::new());
        let mut subject = Subject::<F>::beside(&model);
        let positions: Vec<_> = pool.iter().map(|&item| model.positions(item)).collect();
        for length in 1..=rng.u64(1..=100) {
            let verb = [Verb::Add, Verb::Add, Verb::Add, Verb::Remove, Verb::Has][rng.usize(..5)];
            let slot = rng.usize(..pool.len());
            model.step(verb, &positions[slot]);
            if !subject.agrees(verb, pool[slot], &model) {
                return Some((length, format!("{pool:?}")));
            }
        }
    }
    None
}
