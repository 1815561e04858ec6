//! The state of one case in play, and of each law that watches it.

use super::{End, Play};
use crate::error::Result;
use crate::judge::laws::{Answers, Breach, Counters, Event, HeldKeys, counts, twin};
use crate::judge::{Class, Failure};
use crate::spec::{Case, Holdings, Op, Outcome, Rules, Setup, Step, Verb};
use crate::subject::{Shown, Stop};

/// The signature of every halt after a damaged file, since the damage decides what it says.
const AFTER_DAMAGE: &str = "a damaged file";

pub(super) struct Current {
    pub rules: Rules,
    pub holdings: Holdings,
    /// The ops that have been sent. Misuse never gets here.
    pub played: Case,
    /// Admitted, and not sent yet.
    pub queue: Vec<Step>,
    pub outcomes: Vec<Outcome>,
    pub refused: Vec<u64>,
    pub left_out: u64,
    /// A static filter is not made until the length of its list is known.
    pub is_made: bool,
    pub held: HeldKeys,
    pub answers: Answers,
    pub counters: Option<Counters>,
    pub questions: Vec<twin::Question>,
    /// The first breach of each class.
    breaches: Vec<Breach>,
    /// Halts, and broken promises about the rate or the room.
    pub failures: Vec<Failure>,
}

impl Current {
    pub fn new(setup: Setup, rules: Rules, counters: Option<Counters>) -> Current {
        Current {
            rules,
            holdings: Holdings::default(),
            played: Case::new(setup, []),
            queue: Vec::new(),
            outcomes: Vec::new(),
            refused: Vec::new(),
            left_out: 0,
            is_made: false,
            held: HeldKeys::default(),
            answers: Answers::default(),
            counters,
            questions: Vec::new(),
            breaches: Vec::new(),
            failures: Vec::new(),
        }
    }

    /// Records an op's result, and tells each law. The error ends the case.
    #[inline]
    pub fn see(&mut self, op: &Op, outcome: Outcome, shown: Shown) -> Play {
        self.outcomes.push(outcome);
        let (number, role) = (self.outcomes.len() as u64, self.holdings.record(op, outcome));
        let numbers = if let Shown::Numbers(numbers) = shown { numbers } else { &[] };
        let event = &Event {
            number,
            op,
            outcome,
            role,
            numbers,
            holdings: &self.holdings,
            setup: &self.played.setup,
            items_are_hashed: self.rules.items_are_hashed,
        };
        self.held.see(event);
        let breach = self.answers.see(event).or_else(|| counts::see(event));
        let divergence = self.counters.as_mut().and_then(|law| law.see(event));
        if breach.is_some() || divergence.is_some() {
            [breach, divergence].into_iter().flatten().for_each(|breach| self.record(breach));
        }
        if outcome != Outcome::Refused {
            return Ok(());
        }
        self.refused.push(number);
        if op.verb().loads() {
            let reason = if let Shown::Reason(reason) = shown {
                format!(": {reason}")
            } else {
                String::new()
            };
            self.record(Breach::new(
                number,
                Class::LoadRefused,
                format!("it refuses the saved bytes{reason}"),
            ));
        }
        if op.verb().loads() || op.verb() == Verb::Damage { Err(End::Halted) } else { Ok(()) }
    }

    /// For positions or counters that were read for the oracle.
    pub fn see_reading(&mut self, verb: Verb, numbers: &[usize]) {
        let (ops, filter) = (self.outcomes.len() as u64, self.holdings.number());
        let breach =
            self.counters.as_mut().and_then(|law| law.see_reading(verb, numbers, ops, filter));
        breach.into_iter().for_each(|breach| self.record(breach));
    }

    pub fn record(&mut self, breach: Breach) {
        if !self.has_broken(&breach.class) {
            self.breaches.push(breach);
        }
    }

    pub fn has_broken(&self, class: &Class) -> bool {
        self.breaches.iter().any(|breach| breach.class == *class)
    }

    /// The subject has stopped in the first op that has no result.
    pub fn stopped(&mut self, stop: Stop) -> Result<()> {
        let is_raised = matches!(&stop, Stop::Halt(halt) | Stop::Untraced(halt) if halt.is_raised);
        let mut failure =
            Failure::of_stop(stop, &self.played, self.outcomes.len() as u64, self.refused.clone())?;
        let is_after_damage = failure.case.uses(Verb::Damage);
        if is_after_damage {
            failure.class = Class::Halt(failure.class.kind(), AFTER_DAMAGE.into());
        }
        // An error is a fair answer to a damaged file.
        self.failures.extend((!(is_after_damage && is_raised)).then_some(failure));
        Ok(())
    }

    /// A lost key comes first, and accounts for every answer and count that is wrong beside it.
    pub fn take_failures(&mut self) -> Vec<Failure> {
        let loss = self.held.loss.take();
        let is_apart = |breach: &Breach| loss.is_none() || breach.class == Class::LoadRefused;
        let breaches: Vec<_> = self.breaches.drain(..).filter(is_apart).collect();
        let failure = |Breach { number, class, detail }| Failure {
            case: self.played.prefix(number),
            refused: self.refused.iter().copied().take_while(|&op| op <= number).collect(),
            class,
            detail,
        };
        loss.into_iter().chain(breaches).map(failure).chain(self.failures.drain(..)).collect()
    }
}
