//! A flood: more words with the same probes than a counter can count.

use super::session::Session;
use super::words;
use crate::render::show;
use crate::spec::{Case, Holdings, Key, Op, Outcome};
use crate::text::{counted, thousands};
use bloomcheck_oracle::contract;
use indexmap::IndexSet;

/// A flood has this many words that its counters cannot count. They are the ones that get lost.
const UNCOUNTED: usize = 5;
/// A counter that is wider gets the flood of a 2-bit one, and the page says what it would take.
const WIDEST: u32 = 10;
const USUAL: usize = 8;

pub(super) fn insert(session: &mut Session) -> String {
    let policy = session.policy;
    let size = if policy.bits <= WIDEST { policy.top() as usize + UNCOUNTED } else { USUAL };
    let twins = words::twins(session.m as u64, size as u16, &session.items());
    let noun = if twins[0].item().is_some() { "numbers" } else { "words" };
    let item = words::item(&twins[0]).item().expect("a word stands for an item");
    let probes = show::positions(&contract::probes(item, session.m, session.k));
    let count = thousands(session.insert(twins));
    let top = thousands(policy.top().into());
    format!(
        "Inserted {count} {noun}, where a counter holds {top}. Each {probes}. Now delete them one by one, or press Drain."
    )
}

pub(super) fn drain(session: &mut Session) -> String {
    let (items, words) = (to_drain(&session.case()), session.words());
    let removes = items.iter().map(|item| Op::Remove(words.get(item).unwrap_or(item).clone()));
    session.ops.extend(removes.map(|op| op.times(1)));
    format!("Deleted {} of the flood.", counted(items.len() as u64, "item"))
}

/// The held items of the last flood, but for those that it takes to show a loss. Then those too.
pub(super) fn to_drain(case: &Case) -> Vec<Key> {
    let mut holdings = Holdings::default();
    case.ops().for_each(|op| _ = holdings.record(op, Outcome::Done));
    let mut held = last(case);
    held.retain(|item| holdings.copies(item) > 0);
    if held.len() > UNCOUNTED {
        held.truncate(held.len() - UNCOUNTED);
    }
    held
}

/// What it would take, if the last flood is too small for the width.
pub(super) fn shortfall(case: &Case) -> Option<String> {
    let (size, policy) = (last(case).len() as u64, case.setup.policy);
    let cure = if policy.bits <= WIDEST { "Press Flood again" } else { "Choose a narrower width" };
    (1..=policy.top().into()).contains(&size).then(|| {
        format!(
            "A flood of {size} cannot overflow {}-bit counters: that takes {} items. {cure}.",
            policy.bits,
            thousands(u64::from(policy.top()) + 1)
        )
    })
}

/// The items of the last flood, which is the last long row of inserts with the same probes.
fn last(case: &Case) -> Vec<Key> {
    let (m, _) = case.setup.shape().expect("the lab's cases have a shape");
    let walk = |op: &Op| match op {
        Op::Add(Key::Item(item)) => Some(item % (m as u64 * (m as u64 - 1))),
        _ => None,
    };
    let rows = case.steps.chunk_by(|a, b| walk(&a.op).is_some() && walk(&a.op) == walk(&b.op));
    let row = rows.rev().find(|row| row.len() > UNCOUNTED).unwrap_or_default();
    row.iter().map(|step| step.op.keys()[0].clone()).collect::<IndexSet<_>>().into_iter().collect()
}
