//! The breadth-first walk. States are met in the same order with any number of threads.

use super::items::{self, Class};
use crate::engine::{Job, Need, Piece, Scope, Wave};
use crate::error::{Error, Result};
use crate::judge::{Judge, Lockstep, Model, Ruling};
use crate::spec::{self, Case, Key, Op, Outcome, Setup};
use crate::store::KnownFailures;
use crate::store::Report;
use crate::subject::{Subject, catch_panic};
use crate::text::{counted, those_that_apply, thousands};
use bloomcheck_oracle::Filter;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use std::hash::Hash;

/// How many states one thread expands at a time, and how many make a wave.
const PIECE: u64 = 256;
const WAVE: usize = 8192;

type Verb = fn(Key) -> Op;
const VERBS: [Verb; 3] = [Op::Add, Op::Remove, Op::Has];

#[derive(PartialEq, Eq, Hash)]
struct State<F> {
    filter: F,
    /// The oracle's counters, packed. They matter where the filter hides its own.
    counters: u32,
}

/// An op, and the index of the state that it runs in.
#[derive(Clone, Copy)]
struct Edge {
    from: usize,
    verb: Verb,
    item: u64,
}

pub(super) struct Walk<'a, F> {
    subject: &'a Subject,
    setup: Setup,
    max_states: u32,
    /// The items for the empty filter, and for every other state.
    classes: [Vec<Class>; 2],
    /// A case's number is the index of the state that it expands.
    seen: IndexSet<State<F>, RandomState>,
    /// The edge that first led to each state after the empty one.
    edges: Vec<Edge>,
    /// The oracle in each state from `expanded` on.
    models: std::collections::VecDeque<Model>,
    expanded: usize,
    /// Every case of up to this many ops agrees, and the states that they reach end here.
    depth: (u64, usize),
    differs: bool,
}

/// What came of expanding some states.
pub(super) struct Expansion<F> {
    found: Vec<(State<F>, Model, Option<Edge>)>,
    states: usize,
    ops: u64,
    /// The op that is running. It is still here at the end if it differed or panicked.
    running: Option<Edge>,
}

impl<F> Default for Expansion<F> {
    fn default() -> Self {
        Expansion { found: Vec::new(), states: 0, ops: 0, running: None }
    }
}

impl<F: Filter<Key = u64> + Clone + Eq + Hash + Send + Sync> Job for Walk<'_, F> {
    const COMMAND: &'static str = "prove";
    const MINIMISES: bool = false;
    type Learnt = Expansion<F>;

    fn next_wave(&mut self, done: u64) -> Option<Wave> {
        if self.seen.is_empty() {
            return (!self.differs).then_some(Wave {
                cases: 1,
                piece: 1,
                scope: Scope::Preparation,
            });
        } else if self.differs
            || done as usize != self.expanded
            || self.seen.len() > self.max_states as usize
        {
            return None;
        }
        self.models.drain(..self.models.len() - (self.seen.len() - self.expanded));
        if self.expanded == self.depth.1 {
            self.depth = (self.depth.0 + 1, self.seen.len());
        }
        let cases = (self.depth.1 - self.expanded).min(WAVE) as u64;
        (cases > 0).then_some(Wave { cases, piece: PIECE, scope: Scope::Shared })
    }

    fn run(&self, piece: &mut Piece, expansion: &mut Expansion<F>) -> Result<()> {
        if self.seen.is_empty() {
            return self.build(piece, expansion);
        }
        let first = self.seen.len() - self.models.len();
        while let Some(from) = piece.next().map(|number| number as usize) {
            let (model, classes) = (&self.models[from - first], &self.classes[from.min(1)]);
            let mut moves =
                VERBS.iter().flat_map(|&verb| classes.iter().map(move |class| (verb, class)));
            if !catch_panic(|| {
                moves.all(|(verb, class)| self.step(from, model, verb, class, expansion))
            })
            .unwrap_or(false)
            {
                break;
            }
            (expansion.states, expansion.running) = (expansion.states + 1, None);
        }
        piece.count_ops(expansion.ops);
        if let Some(case) = expansion.running.map(|edge| self.case_through(edge)) {
            let failures = Lockstep::thorough(self.subject).judge(&case)?.failures();
            failures
                .into_iter()
                .filter(|failure| failure.case == case)
                .for_each(|failure| piece.fail(failure));
        }
        Ok(())
    }

    fn learn(&mut self, expansion: Expansion<F>) {
        self.differs |=
            expansion.running.is_some() || self.seen.is_empty() && expansion.found.is_empty();
        self.expanded += expansion.states;
        for (state, model, edge) in expansion.found {
            if self.seen.insert(state) {
                self.edges.extend(edge);
                self.models.push_back(model);
            }
        }
    }

    fn conclude(&mut self, report: &mut Report, _: &KnownFailures) -> Vec<Need> {
        let (size, states) = (self.setup.size, self.seen.len() as u64);
        (report.states, report.sizes, report.policy) =
            (Some(states), Some(size.to_string()), Some(self.setup.policy));
        let is_exhausted = !self.differs && states > 0 && self.expanded == self.seen.len();
        report.notes.extend(those_that_apply([
            (
                is_exhausted,
                format!("It agrees in all {} reachable states of {size}.", thousands(states)),
            ),
            (!report.findings.is_empty(), format!("No shorter case differs at {size}.")),
            (true, items::assumption(size.rank().1 as u64)),
            (true, "This assumes that the filter has no state outside its value.".into()),
            (
                !self.shows_counters(),
                "The subject hides its counters, so only results were compared.".into(),
            ),
        ]));
        let so_far = format!("No case of up to {} differs.", counted(self.depth.0, "op"));
        let why_not = match (self.differs, states > self.max_states.into()) {
            (true, _) => "a difference did not recur in a replay, so the filter has state that `Clone` or `Eq` misses.".into(),
            (_, true) => format!("the filter keeps state beside its counters, and passed the limit on states. {so_far}"),
            _ => format!("the walk was stopped. {so_far}"),
        };
        vec![Need::new(is_exhausted || !report.findings.is_empty(), format!("No proof: {why_not}"))]
    }
}

impl<'a, F: Filter<Key = u64> + Clone + Eq + Hash + Send + Sync> Walk<'a, F> {
    pub fn new(subject: &'a Subject, setup: Setup, max_states: u32) -> Self {
        let empty = Model::new(&setup);
        let classes = [items::for_the_empty_filter(&empty), items::for_every_state(&empty)];
        let (seen, edges, models, expanded, differs) = Default::default();
        Walk {
            subject,
            setup,
            max_states,
            classes,
            seen,
            edges,
            models,
            expanded,
            depth: (0, 1),
            differs,
        }
    }

    fn shows_counters(&self) -> bool {
        self.subject.hello.has(spec::Verb::Counters)
    }

    /// The first state.
    fn build(&self, piece: &mut Piece, expansion: &mut Expansion<F>) -> Result<()> {
        match Lockstep::new(self.subject).judge(&Case::new(self.setup, []))? {
            Ruling::Declined => {
                return Err(Error::Usage("the subject declined this size or policy".into()));
            }
            Ruling::Fail(failures) => failures.into_iter().for_each(|failure| piece.fail(failure)),
            Ruling::Pass => {
                let filter = catch_panic(|| F::new(&self.setup.params())).ok().flatten();
                let filter =
                    filter.ok_or(Error::Subject("`new` failed at a size that it took".into()))?;
                expansion.found.push((
                    State { filter, counters: 0 },
                    Model::new(&self.setup),
                    None,
                ));
            }
        }
        Ok(())
    }

    /// Runs one verb with each item of a class, each from the same state. False if one differs.
    fn step(
        &self,
        from: usize,
        before: &Model,
        verb: Verb,
        class: &Class,
        expansion: &mut Expansion<F>,
    ) -> bool {
        let (op, mut model) = (verb(Key::Item(0)), before.clone());
        let expected = model.apply(&op, &class.positions);
        let right = model.oracle.counters();
        let counters = right.iter().fold(0, |packed, n| packed << self.setup.policy.bits | n);
        let (mut judged, shows_counters) = (None::<State<F>>, self.shows_counters());
        for &item in &class.items {
            let edge = Edge { from, verb, item };
            (expansion.running, expansion.ops) = (Some(edge), expansion.ops + 1);
            let mut filter = self.seen[from].filter.clone();
            let actual = apply(&mut filter, &op, item);
            if actual != expected && actual != Outcome::Unsaid {
                return false;
            }
            // Most items of a class lead to one state, which need not be looked up again.
            let state = State { filter, counters };
            if judged.as_ref() == Some(&state) {
                continue;
            } else if shows_counters && !has_counters(&state.filter, right) {
                return false;
            } else if state != self.seen[from] && !self.seen.contains(&state) {
                let copy = State { filter: state.filter.clone(), counters };
                expansion.found.push((copy, model.clone(), Some(edge)));
            }
            judged = Some(state);
        }
        true
    }

    fn case_through(&self, last: Edge) -> Case {
        let earlier = |edge: &Edge| Some(self.edges[edge.from.checked_sub(1)?]);
        let edges: Vec<_> = std::iter::successors(Some(last), earlier).collect();
        let ops = edges.iter().rev().map(|edge| (edge.verb)(Key::Item(edge.item)));
        Case::new(self.setup, ops.map(|op| op.times(1)))
    }
}

fn apply<F: Filter<Key = u64>>(filter: &mut F, op: &Op, item: u64) -> Outcome {
    match op {
        Op::Add(_) => Outcome::of_add(filter.add(&item)),
        Op::Remove(_) => Outcome::of_remove(filter.remove(&item)),
        _ => Outcome::of_has(filter.has(&item)),
    }
}

fn has_counters<F: Filter>(filter: &F, right: &[u32]) -> bool {
    // All counters fit in 32 bits together, so there are no more than this.
    let actual = &mut [0; 32][..right.len()];
    filter.copy_counters(actual);
    actual == right
}
