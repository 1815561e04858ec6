//! The lab's live figures, which are measured in the same way on the oracle and on the subject.

use super::raises::Raises;
use crate::render::show;
use crate::render::view::running::Running;
use crate::spec::{Case, Holdings, Key, Op, Outcome};
use crate::subject::Subject;
use bloomcheck_oracle::{Filter, Oracle, Params, Sizing, contract};
use foldhash::HashSet;
use serde::Serialize;

const LOOKUPS: u32 = 20_000;

#[derive(Default, Serialize)]
pub(super) struct Figures {
    /// Adds that one of their counters had no room to count.
    pub overflows: u32,
    /// Held items that it reports absent.
    pub false_negatives: usize,
    #[serde(skip)]
    pub lost: HashSet<Key>,
    #[serde(skip)]
    pub last_outcome: Option<Outcome>,
    /// Of this many random items that are not held, it reports `positives` present.
    lookups: u32,
    positives: u32,
}

/// `None` if the filter crashes.
pub(super) fn measure(
    subject: &Subject,
    is_faulty: bool,
    case: &Case,
    holdings: &Holdings,
) -> Result<Option<Figures>, String> {
    let Some(mut filter) = Running::open(subject, &case.setup) else {
        return Err(format!("{} does not take {}", subject.hello.name, show::setup(case)));
    };
    let mut run = || {
        let raises = &mut Raises::new(case, is_faulty.then_some(subject));
        let mut figures = Figures { lookups: LOOKUPS, ..run_case(&mut filter, case, raises)? };
        let mut has = |key: Key| Some(filter.apply(&Op::Has(key), &[]).ok()?.0 == Outcome::Yes);
        for key in holdings.keys().keys() {
            figures.lost.extend((!has(key.clone())?).then(|| key.clone()));
        }
        let mut rng = fastrand::Rng::with_seed(0);
        let strangers = std::iter::repeat_with(|| Key::Item(rng.u64(..)));
        for key in strangers.filter(|key| holdings.copies(key) == 0).take(LOOKUPS as usize) {
            figures.positives += u32::from(has(key)?);
        }
        Some(Figures { false_negatives: figures.lost.len(), ..figures })
    };
    Ok(run())
}

/// Counts the overflows on the way.
fn run_case(filter: &mut Running, case: &Case, raises: &mut Raises) -> Option<Figures> {
    // Counters can be read only after an op, so each op reads those of the next.
    let mut ops = case.ops().peekable();
    let mut raised = raises.of(ops.peek().copied());
    let (mut before, mut figures) = (vec![0; raised.len()], Figures::default());
    while let Some(op) = ops.next() {
        figures.overflows += u32::from(raises.overflow(&raised, &before));
        raised = raises.of(ops.peek().copied());
        let (outcome, counters) = filter.apply(op, &raised).ok()?;
        (figures.last_outcome, before) = (Some(outcome), counters);
    }
    Some(figures)
}

/// The oracle as a subject.
pub(super) fn oracle() -> Subject {
    Subject::of::<OracleFilter>()
}

struct OracleFilter(Oracle, Params);

impl OracleFilter {
    fn positions(&self, item: u64) -> Vec<usize> {
        self.0.positions(&contract::probes(item, self.1.m, self.1.k))
    }
}

impl Filter for OracleFilter {
    type Key = u64;
    const SIZING: Sizing = Sizing::Shape;

    fn new(params: &Params) -> Option<Self> {
        Some(OracleFilter(Oracle::new(params.m, params.policy), *params))
    }

    fn add(&mut self, &item: &u64) -> bool {
        self.0.add(&self.positions(item));
        true
    }

    fn remove(&mut self, &item: &u64) -> Option<bool> {
        Some(self.0.remove(&self.positions(item)))
    }

    fn has(&mut self, &item: &u64) -> bool {
        self.0.has(&self.positions(item))
    }

    fn counter(&self, index: usize) -> Option<u32> {
        self.0.counters().get(index).copied()
    }
}
