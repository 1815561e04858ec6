//! A filter with a history gives no false positive that its twin does not. The twin is a new filter
//! with the same size and seed, which is given only the keys that the first one holds.
//!
//! The other direction needs no law: a filter that lacks something of its twin's has lost a key.

use super::Breach;
use crate::error::Result;
use crate::judge::Class;
use crate::spec::{Contents, Key, Laws, Op, Outcome, Setup, Size, Verb};
use crate::subject::{Driver, Shown, Stop, Watch};
use crate::text::counted;
use std::ops::ControlFlow;

/// A library that rounds its table up may take twice the usual number of probes, and a few more.
const SPARE_PROBES: u64 = 2;
/// One that has a least size may take up to this many in a filter of fewer keys than this, or where no rate is asked for.
const MOST_PROBES: u64 = 64;
const LEAST_USUAL_CAPACITY: usize = 8;

/// What a twin is to be given, and asked.
pub(in crate::judge) struct Question {
    held: Vec<Key>,
    /// Each with the number of the lookup that reported it present.
    present: Vec<(Key, u64)>,
    /// The remove or clear that may have left a trace.
    emptied_by: Option<Verb>,
}

impl Question {
    /// `None` if there is nothing to ask, or the filter's design lets it differ after such a history.
    pub fn about(present: Vec<(Key, u64)>, filter: &Contents, setup: &Setup) -> Option<Question> {
        let emptied_by =
            [Verb::Remove, Verb::Clear].into_iter().find(|&verb| filter.past.verbs.contains(verb));
        (!present.is_empty() && must_be_alike(filter, setup)).then(|| Question {
            held: filter.held().map(|(key, _)| key.clone()).collect(),
            present,
            emptied_by,
        })
    }

    /// Builds the twin in place of the driver's filter. Returns how many ops that took, too.
    /// A twin that refuses a key or halts shows nothing, and the search meets such faults by itself.
    pub fn ask(self, driver: &mut dyn Driver, setup: &Setup) -> Result<(Option<Breach>, u64)> {
        let adds = self.held.iter().cloned().map(Op::Add);
        let lookups = self.present.iter().map(|(key, _)| Op::Has(key.clone()));
        let steps: Vec<_> = adds.chain(lookups).map(|op| op.times(1)).collect();
        let (mut ops, mut absent) = (0, None);
        let see = &mut |index: usize, outcome, _: Shown| {
            ops += 1;
            absent = (outcome == Outcome::No).then(|| index - self.held.len());
            if matches!(outcome, Outcome::No | Outcome::Refused) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let ran = driver.open(setup).and_then(|is_open| {
            if is_open { driver.run(&steps, Watch::Never, see) } else { Ok(()) }
        });
        if let Err(Stop::Error(error)) = ran {
            return Err(error);
        }
        Ok((absent.map(|place| self.breach(place)), ops))
    }

    fn breach(&self, place: usize) -> Breach {
        let (key, number) = &self.present[place];
        let twin = match self.held.len() {
            0 => "though the filter holds nothing, and a new one reports it absent".into(),
            keys => format!(
                "and a new filter with the same {} reports it absent",
                counted(keys as u64, "key")
            ),
        };
        let after =
            self.emptied_by.map(|verb| format!("after a {}, ", verb.name())).unwrap_or_default();
        let class =
            if self.emptied_by.is_some() { Class::Residue } else { Class::WrongAnswer(Verb::Has) };
        Breach::new(
            *number,
            class,
            format!("{after}key {} is reported present, {twin}", key.brief()),
        )
    }
}

fn must_be_alike(filter: &Contents, setup: &Setup) -> bool {
    let (past, Laws { residue, twin, counts_to, .. }) = (filter.past, setup.laws);
    let [has_removed, was_cleared] =
        [Verb::Remove, Verb::Clear].map(|verb| past.verbs.contains(verb));
    // All of a key's probes may fall on one counter, so this is the highest that any can have been.
    let highest_counter = past.most_before_a_remove * most_probes(setup.size);
    let removes_leave_nothing = residue.contains(Verb::Remove)
        && counts_to.is_none_or(|exact| highest_counter <= exact.into())
        && (past.most_before_a_remove <= 1 || twin.contains(Verb::Remove));
    let is_emptied = filter.load == 0 && (has_removed || was_cleared);
    let is_comparable = is_emptied
        || twin.contains(Verb::Add)
            && twin.includes(past.verbs.without(&[Verb::Remove]))
            && !past.verbs.without(&[Verb::Add]).is_empty();
    is_comparable
        && !past.is_unclear
        && !past.has_refused
        && filter.scale == 1
        && (!has_removed || removes_leave_nothing)
        && (!was_cleared || residue.contains(Verb::Clear))
}

/// No library is likely to probe more counters for one key.
fn most_probes(size: Size) -> u64 {
    match size {
        Size::Shape { k, .. } => k as u64,
        Size::Rate { capacity, rate } => {
            let usual = 2 * (-rate.log2()).ceil() as u64 + SPARE_PROBES;
            if capacity < LEAST_USUAL_CAPACITY { usual.max(MOST_PROBES) } else { usual }
        }
        Size::Capacity { .. } => MOST_PROBES,
    }
}
