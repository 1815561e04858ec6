//! A filter that shows its counters and positions has the oracle's counters after every op.

use super::{Breach, Event};
use crate::judge::{Change, Class, Detail, Evidence};
use crate::spec::{Effect, Hello, Key, Op, OracleRules, Outcome, Setup, Step, Verb};
use crate::subject::as_counters;
use bloomcheck_oracle::{Oracle, contract};
use std::collections::{BTreeMap, VecDeque};

/// Reading the counters costs one for each. A case starts with this much to spend, and each op adds this much.
const CREDIT_IN_A_SEARCH: u64 = 1 << 9;
const CREDIT_IN_A_REPLAY: u64 = 1 << 20;
const CREDIT_FOR_AN_OP: u64 = 4;
/// Where it is not known how far the counters count, they are followed up to this height.
const SURE_HEIGHT: u32 = 3;
const MOST_COUNTERS_SHOWN: usize = 16;

pub(in crate::judge) struct Counters {
    rules: OracleRules,
    /// Above this height, what a counter should do is not established.
    highest: u32,
    /// The subject gives no positions, and so is taken to have the contract's.
    has_contract_probes: bool,
    /// By the number of the filter. It is `None` once the oracle can no longer follow that one.
    oracles: BTreeMap<u8, Option<Oracle>>,
    /// The probes that the subject has given, and the keys whose probes are still on their way.
    probes: VecDeque<(Key, Vec<usize>)>,
    asked: VecDeque<Key>,
    last: Option<LastOp>,
    credit: u64,
}

/// What a table of counters shows of the op before a reading.
struct LastOp {
    probes: Vec<usize>,
    outcome: Outcome,
    /// The counters that it has changed or probed, as they were.
    before: Vec<(usize, u32)>,
}

/// Where a step that is sent comes from.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::judge) enum Origin {
    Case,
    Reading,
}

impl Counters {
    pub fn for_a_search(setup: &Setup, hello: &Hello) -> Option<Counters> {
        let rules = setup.laws.oracle.filter(|_| hello.has(Verb::Counters))?;
        let is_top_known = rules.bits.is_some() && rules.overflow.is_some();
        let has_contract_probes = !hello.has(Verb::Positions);
        if has_contract_probes && (hello.takes_text() || setup.shape().is_none()) {
            return None;
        }
        Some(Counters {
            rules,
            highest: if is_top_known {
                u32::MAX
            } else {
                setup.laws.counts_to.unwrap_or(SURE_HEIGHT)
            },
            has_contract_probes,
            oracles: BTreeMap::new(),
            probes: VecDeque::new(),
            asked: VecDeque::new(),
            last: None,
            credit: CREDIT_IN_A_SEARCH,
        })
    }

    /// It compares all counters after every op, unless the case is long or the filter large.
    pub fn thorough(setup: &Setup, hello: &Hello) -> Option<Counters> {
        Counters::for_a_search(setup, hello)
            .map(|law| Counters { credit: CREDIT_IN_A_REPLAY, ..law })
    }

    pub fn follows(&self, filter: u8) -> bool {
        self.oracles.get(&filter).is_some_and(Option::is_some)
    }

    /// Whether this filter is new, so that a first reading must say how many counters it has.
    pub fn awaits_a_first_reading(&self, filter: u8) -> bool {
        !self.oracles.contains_key(&filter)
    }

    /// The steps for this filter, with the readings that the oracle needs among them.
    pub fn with_readings(
        &mut self,
        queue: &[Step],
        filter: u8,
    ) -> Option<(Vec<Step>, Vec<Origin>)> {
        let oracle =
            self.oracles.get(&filter)?.as_ref().filter(|_| queue[0].op.verb() != Verb::Parallel)?;
        let cost = oracle.counters().len() as u64;
        let mut sent = Vec::new();
        for Step { op, times } in queue {
            for key in op.keys().iter().filter(|_| !self.has_contract_probes) {
                sent.push((Op::positions(key).times(1), Origin::Reading));
                self.asked.push_back(key.clone());
            }
            // After these there may be no filter to read, or another one.
            let can_read = !matches!(op.verb(), Verb::Use | Verb::New | Verb::Damage);
            let mut left = *times;
            while left > 0 {
                let until_a_reading = cost.saturating_sub(self.credit).div_ceil(CREDIT_FOR_AN_OP);
                let now = until_a_reading.clamp(1, left.into()) as u32;
                sent.push((op.clone().times(now), Origin::Case));
                (left, self.credit) = (left - now, self.credit + CREDIT_FOR_AN_OP * u64::from(now));
                if can_read && self.credit >= cost {
                    self.credit -= cost;
                    sent.push((Op::new(Verb::Counters, &[]).times(1), Origin::Reading));
                }
            }
        }
        Some(sent.into_iter().unzip())
    }

    /// For positions, or for the counters of this filter after so many ops.
    pub fn see_reading(
        &mut self,
        verb: Verb,
        numbers: &[usize],
        ops: u64,
        filter: u8,
    ) -> Option<Breach> {
        if verb == Verb::Positions {
            let key = self.asked.pop_front()?;
            self.probes.push_back((key, numbers.to_vec()));
            return None;
        }
        let (actual, policy) = (as_counters(numbers), self.rules.policy());
        let followed =
            self.oracles.entry(filter).or_insert_with(|| Some(Oracle::new(actual.len(), policy)));
        // A filter that has grown or shrunk is no longer the one that the oracle follows.
        followed.take_if(|oracle| oracle.counters().len() != actual.len());
        let (oracle, last) = (followed.as_ref()?, self.last.as_ref()?);
        (oracle.counters() != actual)
            .then(|| divergence(ops, last, last.outcome, oracle, Some(&actual)))
    }

    pub fn see(&mut self, event: &Event) -> Option<Breach> {
        let (filter, keys) = (event.holdings.number(), event.op.keys());
        if event.op.verb() == Verb::New {
            self.oracles.remove(&filter);
            self.last = None;
            return None;
        }
        let other = match event.op {
            Op::Numbered(_, number) => self.oracles.get(number).cloned().flatten(),
            _ => None,
        };
        let probes: Option<Vec<_>> = keys.iter().map(|key| self.probes_of(key, event)).collect();
        let followed = self.oracles.get_mut(&filter)?;
        let mut oracle = followed.take()?;
        let probes = probes
            .filter(|all| all.iter().all(|probes| can_follow(probes, &oracle, self.rules)))?;
        let own = if event.op.key().is_some() { probes[0].clone() } else { Vec::new() };
        let changes_any = own.is_empty() && event.op.verb().row().effect != Effect::Reads;
        let whole_before = changes_any.then(|| oracle.counters().to_vec());
        let mut before: Vec<_> = own.iter().map(|&at| (at, oracle.counters()[at])).collect();
        apply(event, &probes, other, &mut oracle, self.rules)?;
        let changed = whole_before.into_iter().flatten().enumerate();
        before.extend(changed.filter(|&(at, was)| was != oracle.counters()[at]));
        if before.iter().any(|&(at, _)| oracle.counters()[at] > self.highest) {
            return None;
        }
        let expected = if event.op.verb() == Verb::Has {
            Outcome::of_has(oracle.has(&own))
        } else {
            event.outcome
        };
        let last = self.last.insert(LastOp { probes: own, outcome: event.outcome, before });
        let breach = (expected != event.outcome)
            .then(|| divergence(event.number, last, expected, &oracle, None));
        *followed = Some(oracle);
        breach
    }

    /// They stay at the front of the queue for as long as a step repeats its op.
    fn probes_of(&mut self, key: &Key, event: &Event) -> Option<Vec<usize>> {
        if self.has_contract_probes {
            let (m, k) = event.setup.scaled(event.holdings.filter().scale).shape()?;
            return Some(contract::probes(key.item()?, m, k));
        }
        while self.probes.front()?.0 != *key
            || self.probes.get(1).is_some_and(|next| next.0 == *key)
        {
            self.probes.pop_front();
        }
        Some(self.probes[0].1.clone())
    }
}

fn can_follow(probes: &[usize], oracle: &Oracle, rules: OracleRules) -> bool {
    let has_a_rule = rules.repeats.is_some() || contract::positions(probes).len() == probes.len();
    has_a_rule && !probes.is_empty() && probes.iter().all(|&probe| probe < oracle.counters().len())
}

/// Runs the op on the oracle. `None` if what it should do to the counters is not established.
fn apply(
    event: &Event,
    probes: &[Vec<usize>],
    other: Option<Oracle>,
    oracle: &mut Oracle,
    rules: OracleRules,
) -> Option<()> {
    let positions: Vec<_> = probes.iter().map(|probes| oracle.positions(probes)).collect();
    let is_itself = *event.op == Op::Numbered(Verb::Union, event.holdings.number());
    match (event.op.verb(), event.outcome) {
        (Verb::Add, Outcome::Refused) => {}
        (_, Outcome::Refused) => return None,
        (Verb::Add | Verb::AddMany | Verb::Merge, _) => {
            positions.iter().for_each(|one| oracle.add(one))
        }
        (Verb::Remove, _) if rules.removal.is_some() || oracle.has(&positions[0]) => {
            _ = oracle.remove(&positions[0])
        }
        (Verb::Clear, _) => oracle.clear(),
        (Verb::Copy, _) => *oracle = other?,
        (Verb::Union, _) if !is_itself => oracle.union(&other?),
        (Verb::Intersect, _) if rules.intersects => oracle.intersect(&other?),
        (
            Verb::Has | Verb::Count | Verb::Len | Verb::Bytes | Verb::Counters | Verb::Positions,
            _,
        ) => {}
        (Verb::Reload | Verb::Save | Verb::Restart | Verb::Use, _) => {}
        _ => return None,
    }
    Some(())
}

fn divergence(
    number: u64,
    last: &LastOp,
    expected: Outcome,
    oracle: &Oracle,
    actual: Option<&[u32]>,
) -> Breach {
    let (right, mut shown) = (oracle.counters(), contract::positions(&last.probes));
    let is_stray = |at: &usize| {
        actual.is_some_and(|actual| actual[*at] != right[*at]) && !last.probes.contains(at)
    };
    shown.extend((0..right.len()).filter(is_stray).take(MOST_COUNTERS_SHOWN));
    let change = |index: usize| Change {
        index,
        before: last
            .before
            .iter()
            .find(|(at, _)| *at == index)
            .map_or(right[index], |(_, was)| *was),
        expected: right[index],
        actual: actual.map(|actual| actual[index]),
    };
    let evidence = Evidence {
        op: number,
        probes: last.probes.clone(),
        expected,
        actual: last.outcome,
        counters: shown.into_iter().map(change).collect(),
        own_probes: Vec::new(),
    };
    Breach { number, class: Class::Counters, detail: Detail::Divergence(evidence) }
}
