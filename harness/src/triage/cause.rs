//! Establishes why a key was lost. What no experiment shows is `unknown`.

use super::ablation::Ablation;
use super::counters::{Counting, Experiments, MOST_BITS};
use crate::error::Result;
use crate::judge::{Class, Failure, Session};
use crate::spec::{Case, Cause, Holdings, Key, Op, Outcome, Role, Size, Verb};
use bloomcheck_oracle::Overflow;

/// Enough lookups to find a false positive of one key, in a filter as small as a least case has.
const STRANGERS: u64 = 5000;
/// The remove that takes a key's entry may be an earlier one, whose own entry then stands in for it.
const LAST_REMOVES: usize = 4;
/// A key whose probes coincide can raise one counter by about this much in each add.
const PROBES_ON_ONE_COUNTER: u64 = 16;
/// Draws of other keys, to see whether a loss depends on which keys meet.
const DRAWS: u64 = 8;

/// The op after which the lost key was first absent.
#[derive(Clone, Debug)]
pub(crate) struct Culprit {
    /// Counted from 1.
    pub number: u64,
    pub op: Op,
    pub role: Role,
}

impl Ablation<'_> {
    /// Looks the lost key up after every op. `None` if no such run loses it.
    pub fn culprit(&mut self, failure: &Failure) -> Result<Option<Culprit>> {
        let (case, lookup) = (&failure.case, Op::Has(failure.lost_key().clone()));
        let changes = |op: &&Op| op.verb() != Verb::Has;
        let watched = case.ops().flat_map(|op| [Some(op), changes(&op).then_some(&lookup)]);
        let done = match self.loses(&case.with_ops(watched.flatten().cloned()))? {
            Some(again) => again.case.ops().filter(changes).count(),
            None if self.unsteady => 0,
            // The fault needs ops to follow one another, so there can be only one lookup in a run.
            None => {
                let (mut kept, mut lost) = (0, case.length() - 1);
                while lost - kept > 1 {
                    let middle = kept.midpoint(lost);
                    let loses = self.loses(&case.prefix(middle).then(lookup.clone()))?.is_some();
                    *if loses { &mut lost } else { &mut kept } = middle;
                }
                case.prefix(lost).ops().filter(changes).count()
            }
        };
        let ops =
            Holdings::roles(case, &failure.refused).zip(1..).filter(|((op, _), _)| changes(op));
        Ok(ops.take(done).last().map(|((op, role), number)| Culprit {
            number,
            op: op.clone(),
            role,
        }))
    }

    /// For a loss in its plainest form, which has been run without its unusual ops and then loses nothing.
    pub fn cause(&mut self, failure: &Failure, culprit: Option<&Culprit>) -> Result<Cause> {
        let avoided = std::mem::take(&mut self.session.avoided);
        let cause = match (&failure.class, culprit.map(|culprit| culprit.role)) {
            // Another op may have been needed to get there, but the key was present until this one.
            (_, Some(Role::RefusedAdd)) => Cause::RefusedAdd,
            (Class::Loss(Role::Optional(verb)), _) => verb.row().cause,
            (Class::Loss(Role::Build), _) => Cause::Build,
            (Class::Loss(Role::RefusedAdd), _) => Cause::RefusedAdd,
            (Class::Loss(Role::Add), _) | (_, Some(Role::Add)) => {
                if self.overflows(failure, true)? { Cause::Overflow } else { Cause::Add }
            }
            (_, Some(Role::Remove)) if self.overflows(failure, false)? => Cause::Overflow,
            (_, Some(Role::Remove)) if self.collides(failure)? => Cause::Collision,
            _ => Cause::Unknown,
        };
        self.session.avoided = avoided;
        Ok(cause)
    }

    /// The filter has counters that lose count, and the loss needs many adds to be held at once.
    fn overflows(&mut self, failure: &Failure, at_an_add: bool) -> Result<bool> {
        let (case, lost) = (&failure.case, failure.lost_key());
        if !self.session.hello.has(Verb::Remove) {
            return Ok(false);
        }
        let adds = case.ops().filter(|op| op.verb() == Verb::Add).count() as u64;
        let is_one_key_twice = adds <= 2 && case.keys().len() == 1;
        if !is_one_key_twice && self.loses(&one_at_a_time(case, lost))?.is_some() {
            return Ok(false);
        }
        // Without duplicates no key can be counted up, so the filter's own word must do for its counters.
        if !self.session.hello.duplicates {
            let has_counters =
                case.setup.shape().is_some() || self.session.hello.has(Verb::Counters);
            return Ok(has_counters
                && !at_an_add
                && self.losses_with_other_keys(case, DRAWS)? < DRAWS);
        }
        Ok(match self.counting(case.setup.size, (adds * PROBES_ON_ONE_COUNTER).ilog2())? {
            Counting::Counters(_, Overflow::Wrap) => true,
            Counting::Counters(_, Overflow::Decrement) => !at_an_add,
            _ => false,
        })
    }

    fn counting(&mut self, size: Size, bits: u32) -> Result<Counting> {
        let bits = bits.min(MOST_BITS);
        let counting = match self.counting {
            Some((known @ Counting::Counters(..), _)) => return Ok(known),
            Some((Counting::Exact, tried)) if tried >= bits => return Ok(Counting::Exact),
            _ => Experiments::new(&mut self.session).counting(size, bits)?,
        };
        self.counting = Some((counting, bits));
        Ok(counting)
    }

    /// The key goes at the remove of another that the filter cannot tell from it.
    fn collides(&mut self, failure: &Failure) -> Result<bool> {
        let (case, lost) = (&failure.case, failure.lost_key());
        let removed = case.ops().rev().filter(|op| op.verb() == Verb::Remove).filter_map(Op::key);
        for other in removed.filter(|other| *other != lost).take(LAST_REMOVES) {
            if self.confuses(case, lost, other)? || self.confuses(case, other, lost)? {
                return Ok(true);
            }
        }
        // Unseeded keys do not meet again, and a second copy is no other key. So a twin is looked for.
        let is_two_adds = case.ops().filter(|op| op.verb() == Verb::Add).count() == 2;
        if !(self.unsteady || is_two_adds && case.keys().len() == 1) {
            return Ok(false);
        }
        let found =
            Experiments::new(&mut self.session).on(case.setup, |held| a_twin_takes(held, lost))?;
        Ok(found == Some(true))
    }

    /// Whether holding one key is what makes the filter report the other: alone, or as the case adds it.
    fn confuses(&mut self, case: &Case, held: &Key, other: &Key) -> Result<bool> {
        let add = Op::Add(other.clone());
        let before = case.with_ops(case.ops().take_while(|op| **op != add).cloned());
        for context in [case.with_ops([Op::Add(held.clone())]), before] {
            let without = context.map_keys(|key| (key != held).then(|| key.clone()));
            if without != context
                && self.reports(context, other)?
                && !self.reports(without, other)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn reports(&mut self, case: Case, key: &Key) -> Result<bool> {
        let case = case.then(Op::Has(key.clone()));
        let last = |session: &mut Session| {
            Ok(session.play(case.steps.clone())?.last() == Some(&Outcome::Yes))
        };
        Ok(Experiments::new(&mut self.session).on(case.setup, last)? == Some(true))
    }
}

/// The same adds, but only one key stays. Each other copy is removed as soon as it is added.
fn one_at_a_time(case: &Case, resident: &Key) -> Case {
    let mut has_arrived = false;
    case.with_ops(case.ops().flat_map(|op| match op {
        Op::Add(key) if key == resident && !std::mem::replace(&mut has_arrived, true) => {
            vec![op.clone()]
        }
        Op::Add(key) => vec![op.clone(), Op::Remove(key.clone())],
        Op::Remove(_) => vec![],
        _ => vec![op.clone()],
    }))
}

/// Whether the key survives the visit of a stranger, and not that of a false positive.
fn a_twin_takes(session: &mut Session, key: &Key) -> crate::judge::Play<bool> {
    session.push(Op::Add(key.clone()).times(1))?;
    let others: Vec<_> = (0..STRANGERS).map(Key::hashed).collect();
    let said = session.play(others.iter().map(|other| Op::Has(other.clone()).times(1)))?.to_vec();
    for (answer, survives) in [(Outcome::No, Outcome::Yes), (Outcome::Yes, Outcome::No)] {
        let Some(place) = said.iter().position(|said| *said == answer) else { return Ok(false) };
        let visit = [
            Op::Add(others[place].clone()),
            Op::Remove(others[place].clone()),
            Op::Has(key.clone()),
        ];
        if session.play(visit.map(|op| op.times(1)))?.last() != Some(&survives) {
            return Ok(false);
        }
    }
    Ok(true)
}
