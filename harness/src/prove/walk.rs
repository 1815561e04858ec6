//! The breadth-first walk. States are met in the same order with any number of threads.

use super::items::{self, Class};
use crate::case::{Case, Key, Op, Outcome, Setup};
use crate::error::{Error, Result};
use crate::judge::Model;
use crate::run::{Progress, Workers};
use crate::subject::catch_panic;
use bloomcheck_oracle::Filter;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use std::hash::Hash;

/// How many states one job expands at a time, and how many such pieces make a round.
const PIECE: usize = 256;
const ROUND: usize = 32;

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

pub(super) enum End {
    Exhausted,
    Differs(Case),
    TooManyStates,
    Stopped,
}

pub(super) struct Walk<F> {
    setup: Setup,
    shows_counters: bool,
    seen: IndexSet<State<F>, RandomState>,
    /// The edge that first led to each state after the empty one.
    edges: Vec<Edge>,
    pub ops: u64,
    /// Every case of up to this many ops agrees.
    pub depth: u64,
}

/// What came of expanding some states.
struct Expansion<F> {
    found: Vec<(State<F>, Model, Edge)>,
    ops: u64,
    /// The op that is running. It is still here at the end if it differed or panicked.
    suspect: Option<Edge>,
}

impl<F: Filter<Key = u64> + Clone + Eq + Hash + Send + Sync> Walk<F> {
    pub fn new(setup: Setup, shows_counters: bool) -> Result<Walk<F>> {
        let filter = catch_panic(|| F::new(&setup.params())).ok().flatten();
        let filter = filter.ok_or(Error::Subject("`new` failed at a size that it took".into()))?;
        let seen = IndexSet::from_iter([State { filter, counters: 0 }]);
        Ok(Walk { setup, shows_counters, seen, edges: Vec::new(), ops: 0, depth: 0 })
    }

    pub fn states(&self) -> u64 {
        self.seen.len() as u64
    }

    pub fn run(&mut self, max_states: u32, workers: &Workers, progress: &Progress) -> Result<End> {
        let empty = Model::new(&self.setup);
        let (first, later) = (items::for_the_empty_filter(&empty), items::for_every_state(&empty));
        let mut level = vec![(0, empty)];
        while !level.is_empty() {
            let classes = if self.depth == 0 { &first } else { &later };
            for round in std::mem::take(&mut level).chunks(PIECE * ROUND) {
                if workers.must_stop() {
                    return Ok(End::Stopped);
                }
                let pieces = round.chunks(PIECE).collect();
                for expansion in workers.map(pieces, |piece| Ok(self.expand(piece, classes)))? {
                    self.ops += expansion.ops;
                    progress.advance(0, expansion.ops);
                    if let Some(edge) = expansion.suspect {
                        return Ok(End::Differs(self.case_through(edge)));
                    }
                    for (state, model, edge) in expansion.found {
                        if let (index, true) = self.seen.insert_full(state) {
                            self.edges.push(edge);
                            level.push((index, model));
                        }
                    }
                }
                if self.states() > max_states.into() {
                    return Ok(End::TooManyStates);
                }
            }
            self.depth += 1;
        }
        Ok(End::Exhausted)
    }

    fn expand(&self, states: &[(usize, Model)], classes: &[Class]) -> Expansion<F> {
        let mut expansion = Expansion { found: Vec::new(), ops: 0, suspect: None };
        let agreed = catch_panic(|| {
            states.iter().all(|(from, model)| {
                let mut moves = VERBS.iter().flat_map(|&v| classes.iter().map(move |c| (v, c)));
                moves.all(|(verb, class)| self.step(*from, model, verb, class, &mut expansion))
            })
        });
        expansion.suspect.take_if(|_| matches!(agreed, Ok(true)));
        expansion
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
        let mut judged: Option<State<F>> = None;
        for &item in &class.items {
            let edge = Edge { from, verb, item };
            (expansion.suspect, expansion.ops) = (Some(edge), expansion.ops + 1);
            let mut filter = self.seen[from].filter.clone();
            let actual = apply(&mut filter, &op, item);
            if actual != expected && actual != Outcome::Unsaid {
                return false;
            }
            // Most items of a class lead to one state, which need not be looked up again.
            let state = State { filter, counters };
            if judged.as_ref() == Some(&state) {
                continue;
            } else if self.shows_counters && !has_counters(&state.filter, right) {
                return false;
            } else if state != self.seen[from] && !self.seen.contains(&state) {
                let copy = State { filter: state.filter.clone(), counters };
                expansion.found.push((copy, model.clone(), edge));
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
        Op::Add(_) if filter.add(&item) => Outcome::Added,
        Op::Add(_) => Outcome::Refused,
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
