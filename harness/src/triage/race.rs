//! Whether a key that went missing among threads needs them, and how few of their ops it needs.

use super::ablation::CLEARLY_MORE;
use super::{Examined, Fault, TRIM_OPS, Triage};
use crate::error::Result;
use crate::judge::{Class, Failure, Judge, Ruling, Session};
use crate::shrink::{Effort, trim};
use crate::spec::{Case, Cause, Feature, Holdings, Kind, Part, Size, parts};
use crate::subject::Driver;
use fastrand::Rng;

/// A case is run on one thread in other orders until it has had this many ops, but within these numbers of orders.
const ORDERED_OPS: u64 = 300_000;
const LEAST_ORDERS: u64 = 8;
const MOST_ORDERS: u64 = 200;
/// A shorter case is kept if it shows the race in about one of so many runs, or more often.
const RUNS: usize = 3;
/// A race needs luck at every run, so its case gets this many times the usual effort.
const EFFORT: u64 = 10;

impl Triage<'_> {
    pub(super) fn examine_race(&mut self, failure: &Failure, sizes: &[Size]) -> Result<Examined> {
        // A thread may miss its own key for a moment or for good, so either race accounts for that.
        let is_alike = |fault: &Fault| {
            fault.failure.may_be_a_race()
                && (fault.failure.class == failure.class
                    || failure.class == Class::BrieflyAbsent { of_its_own_add: true })
        };
        if self.faults().any(is_alike) {
            return Ok(Examined::Same);
        } else if let Some(loss) = self.on_one_thread(&failure.case)? {
            return self.examine_loss(&loss, sizes);
        }
        let effort = Effort { unsteady: true, ..self.effort(TRIM_OPS * EFFORT, failure) };
        let mut judge =
            Persistent { session: &mut self.judge.session, wanted: failure.class.clone() };
        let shorter = trim(&mut judge, failure.clone(), effort)?;
        if let Some(loss) = self.on_one_thread(&shorter.case)? {
            return self.examine_loss(&loss, sizes);
        }
        let cause =
            Some(if self.needs_a_reported_fault(&shorter)? { Cause::Unknown } else { Cause::Race });
        Ok(Examined::New(
            [shorter, failure.clone()]
                .map(|failure| Fault { failure, cause, culprit: None })
                .into(),
        ))
    }

    /// Whether a key is lost for good, and only where a fault that one thread has shown can strike.
    /// Some order that was not tried may then meet that fault.
    fn needs_a_reported_fault(&mut self, failure: &Failure) -> Result<bool> {
        let Failure { case, refused, class, .. } = failure;
        let loses_alone =
            |fault: &&Fault| fault.failure.class.is_loss() && !fault.failure.may_be_a_race();
        let may_strike = |fault: &Fault| match (&fault.failure.class, fault.cause) {
            (_, Some(Cause::Overflow)) => {
                Feature::all_in(case, refused).iter().any(|f| matches!(f, Feature::Copies(_)))
            }
            (&Class::Loss(role), _) => Holdings::roles(case, refused).any(|(_, its)| its == role),
            _ => false,
        };
        if !class.is_loss() || !self.faults().filter(loses_alone).any(may_strike) {
            return Ok(false);
        }
        // A race shows far more often among threads than such a fault can in the orders that lost nothing.
        let mut losses = 0;
        for _ in 0..LEAST_ORDERS {
            losses += u64::from(self.judge.session.judge(case)?.find(Class::is_loss).is_some());
        }
        Ok(losses * orders(case) < CLEARLY_MORE * LEAST_ORDERS)
    }

    /// A loss, if the same ops show one without threads.
    pub(super) fn on_one_thread(&mut self, case: &Case) -> Result<Option<Failure>> {
        for order in 0..orders(case) {
            let ruling =
                self.judge.session.judge(&interleaved(case, &mut Rng::with_seed(order)))?;
            if let Some(loss) = ruling.find(|class| class.kind() == Kind::LostKey) {
                return Ok(Some(loss));
            }
        }
        Ok(None)
    }
}

fn orders(case: &Case) -> u64 {
    (ORDERED_OPS / (case.length() + 1)).clamp(LEAST_ORDERS, MOST_ORDERS)
}

/// The threads take turns, of one op or of thousands.
fn interleaved(case: &Case, rng: &mut Rng) -> Case {
    let (mut steps, longest_turn) = (Vec::new(), 1 << rng.u32(..14));
    for part in parts(&case.steps) {
        let mut threads = match part {
            Part::Alone(step) => vec![std::slice::from_ref(step)],
            Part::Together(threads) => threads,
        };
        while let Some(thread) = rng.choice(&mut threads) {
            let turn = rng.usize(1..=longest_turn).min(thread.len());
            steps.extend_from_slice(thread.split_off(..turn).unwrap_or_default());
            threads.retain(|thread| !thread.is_empty());
        }
    }
    case.with_steps(steps)
}

/// Gives a case several runs to fail in the wanted way.
struct Persistent<'a, 'b> {
    session: &'a mut Session<'b>,
    wanted: Class,
}

impl Judge for Persistent<'_, '_> {
    fn judge(&mut self, case: &Case) -> Result<Ruling> {
        for _ in 0..RUNS {
            if let Some(failure) = self.session.judge(case)?.find(|class| *class == self.wanted) {
                return Ok(Ruling::Fail(vec![failure]));
            }
        }
        Ok(Ruling::Pass)
    }

    fn ops(&self) -> u64 {
        self.session.ops()
    }

    fn driver(&mut self) -> &mut dyn Driver {
        self.session.driver()
    }
}
