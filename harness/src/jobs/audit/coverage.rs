//! What an audit has seen: whether that is enough for a pass, and what was out of its reach.

use crate::engine::Need;
use crate::generate::{Reach, Shape};
use crate::judge::{Class, LEAST_CAPACITY, Ruling, rated_load};
use crate::spec::{Hello, Role, Size, Verb, Verbs};
use crate::store::{Fate, Profile, Report, Tried};
use crate::text::{counted, those_that_apply, thousands};
use indexmap::IndexSet;
use std::collections::BTreeMap;

/// Later rounds measure the same things again.
const MOST_RATES: usize = 20;

#[derive(Default)]
pub(crate) struct Coverage {
    pub passed: Vec<super::Passed>,
    pub reach: Reach,
    pub profile: Profile,
    tried: Vec<Tried>,
    went_through: Verbs,
    shapes: BTreeMap<String, Fate>,
    too_slow: IndexSet<&'static str>,
    notes: IndexSet<String>,
}

impl Coverage {
    pub fn note(&mut self, note: String) {
        self.notes.insert(note);
    }

    /// After a case that takes keys of this shape from one filter to another.
    pub fn note_fate(&mut self, shape: &str, ruling: &Ruling) {
        let fate = match ruling {
            Ruling::Pass => Fate::Survive,
            Ruling::Fail(all) if all[0].class == Class::Loss(Role::Optional(Verb::Transfer)) => {
                Fate::Lost
            }
            Ruling::Fail(all) if all[0].class == Class::LoadRefused => Fate::Refused,
            _ => return,
        };
        self.extend(Coverage { shapes: [(shape.into(), fate)].into(), ..Coverage::default() });
    }

    pub fn is_too_slow(&self, scenario: &str) -> bool {
        self.too_slow.contains(scenario)
    }

    /// After each case, whether or not it ran to its end.
    pub fn count(&mut self, scenario: &'static str, ended: bool, ops: u64, went_through: Verbs) {
        self.too_slow.extend(std::mem::take(&mut self.reach.was_too_slow).then_some(scenario));
        let tried = vec![Tried { scenario: scenario.into(), cases: ended.into(), ops }];
        self.extend(Coverage { tried, went_through, ..Coverage::default() });
    }

    pub fn extend(&mut self, other: Coverage) {
        self.reach.extend(other.reach);
        self.reach.rates.truncate(MOST_RATES);
        self.went_through = self.went_through.iter().chain(other.went_through.iter()).collect();
        self.too_slow.extend(other.too_slow);
        self.notes.extend(other.notes);
        for (shape, fate) in other.shapes {
            self.shapes.entry(shape).and_modify(|worst| *worst = fate.max(*worst)).or_insert(fate);
        }
        let (ours, theirs) = (&mut self.profile, other.profile);
        (ours.bits, ours.overflow) = (ours.bits.or(theirs.bits), ours.overflow.or(theirs.overflow));
        (ours.repeats, ours.removal) =
            (theirs.repeats.or(ours.repeats), theirs.removal.or(ours.removal));
        (ours.when_full, ours.confirmed) =
            (ours.when_full.or(theirs.when_full), ours.confirmed || theirs.confirmed);
        (ours.truncated, ours.empty) =
            (ours.truncated.or(theirs.truncated), ours.empty.or(theirs.empty));
        for tried in other.tried {
            match self.tried.iter_mut().find(|earlier| earlier.scenario == tried.scenario) {
                Some(earlier) => {
                    (earlier.cases, earlier.ops) =
                        (earlier.cases + tried.cases, earlier.ops + tried.ops)
                }
                None => self.tried.push(tried),
            }
        }
    }

    pub fn needs(&self, hello: &Hello, sizes: &[Size], report: &Report) -> Vec<Need> {
        let Reach { keys, filled, rates, .. } = &self.reach;
        let Some(largest) = sizes.iter().copied().max_by_key(|size| size.capacity()) else {
            return vec![Need::new(false, "The run ended before a filter was tested.")];
        };
        // Several sizes stand for all, if one that is large enough to be judged was filled.
        let to_fill = if sizes.len() > 1 {
            largest.capacity().min(LEAST_CAPACITY)
        } else {
            largest.capacity()
        };
        let missing: Vec<_> = hello
            .verbs()
            .iter()
            .filter(|&verb| verb.is_spelt_in_keys() && !self.went_through.contains(verb))
            .map(Verb::name)
            .collect();
        let judged = |removed| {
            rates.iter().any(|rate| {
                rate.removed == removed && rate.too_many().is_some() && !rate.is_in_doubt()
            })
        };
        vec![
            Need::new(
                missing.is_empty(),
                format!(
                    "These ops never went through, so they are untested: {}.",
                    missing.join(", ")
                ),
            ),
            Need::new(
                *filled >= to_fill && *keys >= largest.capacity().min(2),
                format!(
                    "No filter of capacity {} was filled: at most {} held at once.",
                    thousands(to_fill as u64),
                    counted(*keys as u64, "key")
                ),
            ),
            Need::new(
                judged(false),
                "No false-positive rate could be judged, and a filter that always says yes loses no key.",
            ),
            Need::new(
                judged(true) || rated_load(largest) == 0 || !hello.has(Verb::Remove),
                "No rate was judged on removed keys, and a filter that removes nothing loses no key.",
            ),
            Need::new(
                !hello.grows
                    || rates.iter().any(|rate| rate.held > rate.setup.size.capacity() as u64),
                "It says that it grows, and no rate was judged past its capacity.",
            ),
            Need::new(
                !hello.has(Verb::Parallel)
                    || self.reach.threads.is_established()
                    || report.findings.iter().any(|found| found.case.uses(Verb::Parallel)),
                "Threads are untested, since they were too seldom seen to overlap. That takes two free cores.",
            ),
            Need::new(
                self.too_slow.is_empty(),
                format!(
                    "These scenarios were cut short, since the filter slowed to a crawl: {}.",
                    Vec::from_iter(self.too_slow.iter().copied()).join(", ")
                ),
            ),
            Need::new(
                !hello.has(Verb::Transfer)
                    || self.shapes.len() == Shape::all(hello.takes_text()).len(),
                "Not every shape of key was taken from one filter to the other.",
            ),
        ]
    }

    pub fn describe(self, hello: &Hello, sizes: &[Size], report: &mut Report) {
        let Reach { capacities, keys, copies, turnovers, collided, rates, threads, .. } =
            self.reach;
        report.sizes = match (sizes, capacities.first().zip(capacities.last())) {
            ([only], _) => Some(only.to_string()),
            (_, range) => range.map(|(&least, &most)| {
                format!("capacities from {} to {}", thousands(least as u64), thousands(most as u64))
            }),
        };
        report.notes.extend(self.notes);
        let reached = [
            (keys as u64, "keys held at once"),
            (copies.into(), "copies of one key"),
            (turnovers, "capacities through a sliding window"),
        ];
        let reached = those_that_apply(
            reached.map(|(most, what)| (most > 1, format!("up to {} {what}", thousands(most)))),
        );
        let lacking: Vec<_> = Verb::ALL
            .iter()
            .filter(|verb| verb.changes_the_filter() && **verb <= Verb::Save && !hello.has(**verb))
            .map(|verb| verb.name())
            .collect();
        let gaps = those_that_apply([
            (!hello.duplicates, "duplicates, which the subject forbids".into()),
            (
                !hello.remove_absent && hello.has(Verb::Remove),
                "absent removes, which the subject forbids".into(),
            ),
            (
                !lacking.is_empty(),
                format!("the ops that it does not offer ({})", lacking.join(", ")),
            ),
            (!collided && hello.has(Verb::Remove), "colliding keys, since none were found".into()),
            (
                hello.has(Verb::Save) && !hello.restarts,
                "a load in another process, which needs an adapter".into(),
            ),
            (
                !hello.has(Verb::Parallel),
                "threads, which were not tested, since the subject does not opt in".into(),
            ),
        ]);
        let lists = [("Reached", reached), ("Out of reach", gaps)]
            .into_iter()
            .filter(|(_, list)| !list.is_empty());
        report.threads = Some(threads).filter(|threads| threads.runs > 0);
        // A plain transfer tries little else, and says so by its shapes.
        let is_whole = hello.pairing.is_none_or(|pairing| pairing.is_exact);
        report.notes.extend(
            lists
                .filter(|_| is_whole)
                .map(|(title, list)| format!("{title}: {}.", list.join("; "))),
        );
        report.profile = Some(self.profile).filter(|_| hello.pairing.is_none());
        (report.rates, report.tried, report.shapes) = (rates, self.tried, self.shapes);
    }
}
