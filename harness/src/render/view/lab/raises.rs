//! Which counters an add means to raise, and how high they go.
//!
//! A faulty filter's positions and top need not be its policy's, so they are found by trying it.

use crate::judge::Model;
use crate::render::view::running::Running;
use crate::spec::{Case, Key, Op, Setup, item_at};
use crate::subject::Subject;
use foldhash::HashMap;

/// A wider counter is taken to reach the top of its policy.
const HIGHEST_TRIED: u32 = 255;

pub(super) struct Raises<'a> {
    setup: Setup,
    model: Model,
    top: u32,
    /// With the only counters that can overflow in this case, so that a trial reads no others.
    faulty: Option<(&'a Subject, Vec<usize>)>,
    known: HashMap<Key, Vec<usize>>,
}

impl<'a> Raises<'a> {
    pub fn new(case: &Case, faulty: Option<&'a Subject>) -> Raises<'a> {
        let (setup, model) = (case.setup, Model::new(&case.setup));
        let top = faulty.and_then(|subject| top_of(subject, &setup)).unwrap_or(setup.policy.top());
        let faulty = faulty.map(|subject| (subject, crowded(subject, case, &model, top)));
        Raises { setup, model, top, faulty, known: HashMap::default() }
    }

    /// Each counter that the op raises, once for each step.
    pub fn of(&mut self, op: Option<&Op>) -> Vec<usize> {
        let Some(op @ Op::Add(key)) = op else { return Vec::new() };
        let Some((subject, crowded)) = &self.faulty else {
            return self.model.oracle.positions(&self.model.probes(key));
        };
        let on_an_empty_filter = || {
            let (_, counts) = Running::open(subject, &self.setup)?.apply(op, crowded).ok()?;
            let steps = |(&index, count): (&usize, u32)| std::iter::repeat_n(index, count as usize);
            Some(crowded.iter().zip(counts).flat_map(steps).collect())
        };
        let raised =
            || (!crowded.is_empty()).then(on_an_empty_filter).flatten().unwrap_or_default();
        self.known.entry(key.clone()).or_insert_with(raised).clone()
    }

    /// Whether one of these counters, at these values, has no room for its steps.
    pub fn overflow(&self, raised: &[usize], before: &[u32]) -> bool {
        let steps = |index| raised.iter().filter(|&other| other == index).count() as u32;
        raised
            .iter()
            .zip(before)
            .any(|(index, &count)| steps(index) > self.top.saturating_sub(count))
    }
}

/// The highest that a counter goes, under adds of items that share it and no other.
fn top_of(subject: &Subject, setup: &Setup) -> Option<u32> {
    let adds = u64::from(Some(setup.policy.top()).filter(|&top| top <= HIGHEST_TRIED)?) + 1;
    let m = 2 * adds + 4;
    let mut filter = Running::open(subject, &Setup::of_shape(m as usize, 2, setup.policy))?;
    let items = (1..=adds).map(|number| Op::Add(Key::Item(item_at(0, 2 * number, m))));
    items.map_while(|add| filter.apply(&add, &[0]).ok()?.1.pop()).max()
}

/// The counters that the case's adds alone would fill, by the contract's probes or in the filter.
fn crowded(subject: &Subject, case: &Case, model: &Model, top: u32) -> Vec<usize> {
    let adds = || case.ops().filter(|op| matches!(op, Op::Add(_)));
    let own = Running::open(subject, &case.setup).and_then(|mut filter| {
        adds().try_for_each(|add| filter.apply(add, &[]).map(drop)).ok()?;
        filter.counters().ok()
    });
    let mut counts = vec![0; model.oracle.counters().len()];
    adds().flat_map(|add| model.probes(&add.keys()[0])).for_each(|probe| counts[probe] += 1);
    let is_full =
        |&index: &usize| counts[index] >= top || own.as_ref().is_some_and(|own| own[index] >= top);
    (0..counts.len()).filter(is_full).collect()
}
