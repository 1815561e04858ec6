//! The multiset of held keys, and what is fair to do next. It is the only model of a black box.
//!
//! An op is first admitted, then sent in a batch, then recorded with its result. It is admitted
//! only if it is fair whatever the results that are still on their way. Code that only follows a
//! finished case records its ops without admitting them.

mod contents;
mod filters;

pub(crate) use contents::Contents;

use super::threads::Threads;
use super::{Case, Effect, Key, Op, Outcome, Rules, Step, Takes, Verb};
use foldhash::HashSet;
use std::collections::BTreeMap;

/// What an op was in its case, from the most ordinary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Role {
    #[default]
    Lookup,
    Build,
    Add,
    Remove,
    RefusedAdd,
    Optional(Verb),
    /// The remove of a key that is not held.
    AbsentRemove,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Admission {
    /// Run the op this many times.
    Run(u32),
    /// Run the op once, on this part of its list.
    Part(Op),
    /// It depends on a result that has not come yet.
    Wait,
    /// It would break the rules.
    LeaveOut,
}

#[derive(Default)]
pub(crate) struct Holdings {
    /// The filter in use, and its number. The others that have been made are beside it.
    filter: Contents,
    number: u8,
    others: BTreeMap<u8, Contents>,
    /// An op that replaces the filter has been admitted, and has no result yet.
    is_in_suspense: bool,
    /// Kept only under rules that let no removed key return.
    removed: HashSet<Key>,
    /// The key of the last op admitted, if that was a `has`.
    just_asked: Option<Key>,
    last_outcome: Option<Outcome>,
    on_the_way: u64,
    has_begun: bool,
    /// A static filter has its keys.
    is_built: bool,
    /// While threads are being admitted.
    threads: Option<Threads>,
    /// While threads are being recorded: the latest one's own copies, and those of earlier ones,
    /// which it cannot count on.
    own: Option<Vec<Key>>,
    unjoined: Vec<Key>,
    /// The most keys, and the most copies of one, that have been held at once.
    pub most_keys: usize,
    pub most_copies: u32,
}

impl Holdings {
    /// Each op of a finished case with its role. `refused` numbers ops from 1, in order.
    pub fn roles<'a>(case: &'a Case, refused: &'a [u64]) -> impl Iterator<Item = (&'a Op, Role)> {
        let mut holdings = Holdings::default();
        case.ops_with(refused).map(move |(op, outcome)| (op, holdings.record(op, outcome)))
    }

    /// Each key that is held or on its way, once. The order depends only on the ops.
    pub fn keys(&self) -> &indexmap::map::Slice<Key, impl Sized> {
        self.filter.copies.as_slice()
    }

    /// The filter in use.
    pub fn filter(&self) -> &Contents {
        &self.filter
    }

    /// How many different keys are held.
    pub fn load(&self) -> usize {
        self.filter.load
    }

    pub fn copies(&self, key: &Key) -> u32 {
        self.filter.copies_of(key)
    }

    /// How many copies will be held, if every add on its way is accepted.
    pub fn most_copies_of(&self, key: &Key) -> u32 {
        (self.filter.copies.get(key))
            .map_or(0, |c| (c.held + c.adds_on_the_way).saturating_sub(c.removes_on_the_way))
    }

    #[inline]
    pub fn admit(&mut self, step: &Step, rules: &Rules) -> Admission {
        if self.is_in_suspense {
            return Admission::Wait;
        } else if !self.is_possible(&step.op) {
            return Admission::LeaveOut;
        } else if self.threads.is_some() || step.op.verb().row().takes == Takes::Threads {
            return self.admit_among_threads(&step.op, rules);
        }
        let admission = self.rule_on(step, rules);
        let (op, times) = match &admission {
            Admission::Run(times) => (&step.op, *times),
            Admission::Part(op) => (op, 1),
            Admission::Wait | Admission::LeaveOut => return admission,
        };
        let effect = op.verb().row().effect;
        for key in op.keys() {
            match effect {
                Effect::Adds => self.filter.entry(key).adds_on_the_way += times,
                Effect::Removes => {
                    // An absent remove frees no room for another copy.
                    let held = self.filter.copies.get_mut(key).filter(|copies| copies.held > 0);
                    held.into_iter().for_each(|copies| copies.removes_on_the_way += times);
                    self.removed.extend((!rules.returns).then(|| key.clone()));
                }
                _ => {}
            }
        }
        // What comes after such an op is fair or not by its result.
        self.is_in_suspense = matches!(effect, Effect::Clears | Effect::Replaces);
        self.has_begun = true;
        self.just_asked = if let Op::Has(key) = op { Some(key.clone()) } else { None };
        self.on_the_way += u64::from(times);
        admission
    }

    /// Whether threads have been admitted, and not joined yet.
    pub fn awaits_a_join(&self) -> bool {
        self.threads.is_some()
    }

    /// Whether the last op recorded was a thread's, and if so whether that has its own copy of the key.
    pub fn thread_owns(&self, key: &Key) -> Option<bool> {
        self.own.as_ref().map(|own| own.contains(key))
    }

    fn admit_among_threads(&mut self, op: &Op, rules: &Rules) -> Admission {
        let is_held = op.key().is_some_and(|key| self.copies(key) > 0);
        let is_fair = match (op.verb(), &mut self.threads) {
            (verb, _) if !rules.verbs.contains(verb) => false,
            (Verb::Parallel, None) if self.on_the_way > 0 => return Admission::Wait,
            (Verb::Parallel, threads) => {
                threads.get_or_insert_default().begin_another();
                true
            }
            (Verb::Join, threads) => threads.take().is_some(),
            (Verb::Add | Verb::Remove | Verb::Has, Some(threads)) => {
                threads.admit(op, self.filter.load, is_held, rules)
            }
            _ => return Admission::Wait,
        };
        (self.has_begun, self.just_asked) = (true, None);
        if is_fair { Admission::Run(1) } else { Admission::LeaveOut }
    }

    #[inline]
    fn rule_on(&self, Step { op, times }: &Step, rules: &Rules) -> Admission {
        let run = Admission::Run;
        let waiting = self.on_the_way > 0;
        let wait_or_leave_out = |wait| if wait { Admission::Wait } else { Admission::LeaveOut };
        match (op.verb().row().effect, op.key()) {
            _ if !rules.verbs.contains(op.verb()) => Admission::LeaveOut,
            (_, Some(key)) if !rules.allows(key) => Admission::LeaveOut,
            _ if matches!(op.verb(), Verb::Build | Verb::Load) => match op {
                _ if self.has_begun => Admission::LeaveOut,
                Op::Load(_) => run(1),
                _ => Admission::Part(self.part_that_fits(op, rules)),
            },
            _ if rules.verbs.contains(Verb::Build) && !self.is_built => wait_or_leave_out(waiting),
            (_, None) if op.verb() == Verb::Bulk => Admission::LeaveOut,
            (Effect::Clears | Effect::Replaces, _) if waiting => Admission::Wait,
            (Effect::Replaces, _) if !self.may_replace(op, rules) => Admission::LeaveOut,
            (Effect::Clears | Effect::Replaces, _) => run(1),
            (Effect::Keeps | Effect::Reads, _) => run(*times),
            (Effect::Adds, _) if rules.allows_any_add() => run(*times),
            (Effect::Adds, Some(key)) => match self.room_for(key, rules) {
                0 => wait_or_leave_out(waiting && self.copies(key) < rules.most_copies),
                room => run(room.min(*times)),
            },
            (Effect::Adds, None) if waiting => Admission::Wait,
            (Effect::Adds, None) => Admission::Part(self.part_that_fits(op, rules)),
            (Effect::Removes, _) => {
                let key = &op.keys()[0];
                let copies = self.filter.copies.get(key).copied().unwrap_or_default();
                match copies.held.saturating_sub(copies.removes_on_the_way) {
                    0 if copies.adds_on_the_way > 0 => Admission::Wait,
                    // Only the filter's own "no" makes it fair to remove a key that is not held.
                    0 if rules.absent_removes && self.just_asked.as_ref() == Some(key) => {
                        let said_no = !waiting && self.last_outcome == Some(Outcome::No);
                        if said_no { run(1) } else { wait_or_leave_out(waiting) }
                    }
                    0 => Admission::LeaveOut,
                    sure => run(sure.min(*times)),
                }
            }
        }
    }

    /// How many more copies of the key are allowed, even if every add on its way is accepted.
    fn room_for(&self, key: &Key, rules: &Rules) -> u32 {
        match self.filter.copies.get(key) {
            _ if self.removed.contains(key) || !rules.allows(key) => 0,
            Some(_) => rules.most_copies.saturating_sub(self.most_copies_of(key)),
            None if self.filter.copies.len() < rules.most_keys => rules.most_copies,
            None => 0,
        }
    }

    /// An op that adds a list, without the keys that the rules have no room for.
    fn part_that_fits(&self, op: &Op, rules: &Rules) -> Op {
        let (mut taken, mut load) = (foldhash::HashMap::<Key, u32>::default(), self.filter.load);
        let fits = |key: &Key| {
            let copies = taken.entry(key.clone()).or_default();
            let is_new = *copies == 0 && self.copies(key) == 0;
            (*copies < self.room_for(key, rules) && (!is_new || load < rules.most_keys)).then(
                || {
                    (*copies, load) = (*copies + 1, load + usize::from(is_new));
                    key.clone()
                },
            )
        };
        op.map_keys(fits).expect("a list may be empty")
    }

    #[inline]
    pub fn record(&mut self, op: &Op, outcome: Outcome) -> Role {
        self.last_outcome = Some(outcome);
        self.on_the_way = self.on_the_way.saturating_sub(1);
        let (mut effect, mut was_held) = (op.verb().row().effect, true);
        if self.own.is_some() || op.verb() == Verb::Parallel {
            effect = self.record_among_threads(op, outcome);
        }
        match effect {
            Effect::Adds => {
                op.keys().iter().for_each(|key| self.filter.add(key, outcome != Outcome::Refused))
            }
            // Whatever the filter answers, the caller has given the key up.
            Effect::Removes => was_held = self.filter.remove(&op.keys()[0]),
            Effect::Clears => self.filter = Contents::empty(self.filter.scale),
            Effect::Replaces => self.replace(op, outcome),
            Effect::Keeps | Effect::Reads => {}
        }
        if effect != Effect::Reads {
            self.filter.past.note(op.verb(), outcome);
            self.is_in_suspense &= self.on_the_way > 0;
            self.most_keys = self.most_keys.max(self.filter.load);
            self.most_copies = self.most_copies.max(self.filter.past.most_copies);
        }
        match op {
            Op::Has(_) => Role::Lookup,
            Op::Add(_) if outcome == Outcome::Refused => Role::RefusedAdd,
            Op::Add(_) => Role::Add,
            Op::Remove(_) if was_held => Role::Remove,
            Op::Remove(_) => Role::AbsentRemove,
            _ => {
                self.is_built |= effect == Effect::Adds && outcome != Outcome::Refused;
                match op.verb() {
                    Verb::Build => Role::Build,
                    Verb::Join => Role::Optional(Verb::Parallel),
                    Verb::New => Role::Optional(Verb::Use),
                    verb => Role::Optional(verb),
                }
            }
        }
    }

    /// What the op does to the keys that its thread can count on.
    fn record_among_threads(&mut self, op: &Op, outcome: Outcome) -> Effect {
        self.filter.past.is_unclear = true;
        let own = self.own.get_or_insert_default();
        match op {
            Op::Add(key) => own.extend((outcome != Outcome::Refused).then(|| key.clone())),
            Op::Remove(key) => match own.iter().rposition(|own| own == key) {
                Some(place) if outcome != Outcome::Skipped => _ = own.swap_remove(place),
                _ => return Effect::Reads,
            },
            Op::Has(_) => {}
            _ => {
                for key in std::mem::take(own) {
                    self.filter.change(&key, |copies| copies.held -= 1);
                    self.unjoined.push(key);
                }
                if op.verb() != Verb::Parallel {
                    self.own = None;
                    for key in std::mem::take(&mut self.unjoined) {
                        self.filter.change(&key, |copies| copies.held += 1);
                    }
                }
            }
        }
        op.verb().row().effect
    }
}

#[cfg(test)]
mod tests;
