//! Two subjects run as one, so that every job can compare them.

use super::{Driver, Halt, Pace, See, Shown, Stop, Subject, Watch};
use crate::error::{Error, Result};
use crate::spec::{Bulk, Hello, KeyType, Kind, Op, Outcome, Pairing, Setup, Step, Verb};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

const UNDECLARED: &str = "a pair declares no such op";

/// Ops go to the first side until a transfer, and then to the second. If it is exact, they go to both.
struct Pair {
    sides: [Box<dyn Driver>; 2],
    is_exact: bool,
    has_transferred: bool,
    setup: Option<Setup>,
}

impl Subject {
    /// The error says why the two cannot be compared.
    pub fn pair(from: Subject, to: Subject, is_exact: bool) -> Result<Subject> {
        let (a, b) = (&from.hello, &to.hello);
        let transfers = a.has(Verb::Save) && b.has(Verb::Save);
        let objections = [
            (a.family != b.family, "they are of different families"),
            (a.takes_text() != b.takes_text(), "they take different types of key"),
            (a.sizing != b.sizing, "they are sized in different ways"),
            (!transfers && !is_exact, "both must have `save`, unless the comparison is exact"),
        ];
        if let Some((_, why)) = objections.into_iter().find(|(applies, _)| *applies) {
            return Err(Error::Usage(format!(
                "{} and {} cannot be compared: {why}",
                a.name, b.name
            )));
        }
        let shared = a.verbs().iter().filter(|&verb| is_exact && b.has(verb) && is_compared(verb));
        let mut hello = Hello::new(format!("{} -> {}", a.name, b.name), a.sizing, shared);
        // A side that takes any bytes takes those of a text.
        let keys = if a.keys == b.keys { a.keys } else { KeyType::Text };
        (hello.family, hello.keys, hello.grows) = (a.family, keys, a.grows && b.grows);
        hello.other_keys =
            a.other_keys.iter().copied().filter(|keys| b.other_keys.contains(keys)).collect();
        hello.duplicates = a.duplicates && b.duplicates;
        hello.remove_absent = a.remove_absent && b.remove_absent;
        hello.pairing = Some(Pairing { transfers, is_exact });
        let hello =
            hello.with_checks(a.checks().filter(|&check| b.checks().any(|its| its == check)));
        let is_adapter = from.is_adapter || to.is_adapter;
        let drivers = move || -> Box<dyn Driver> {
            let sides = [from.driver(), to.driver()];
            Box::new(Pair { sides, is_exact, has_transferred: false, setup: None })
        };
        Ok(Subject { hello, args: Vec::new(), is_adapter, drivers: Box::new(drivers) })
    }
}

/// Whether an exact comparison has this optional op. Two ports may lay out their counters and files differently.
fn is_compared(verb: Verb) -> bool {
    verb.changes_the_filter() && !verb.loads()
        || verb.takes_a_filter()
        || matches!(verb, Verb::Len | Verb::Count)
}

/// A result as a message shows it. `None` if the filter does not say.
fn answer(outcome: Outcome, shown: Shown) -> Option<Answer> {
    match shown {
        Shown::Numbers(&[number]) => Some(Answer::Number(number)),
        _ => (outcome != Outcome::Unsaid).then_some(Answer::Outcome(outcome)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Outcome(Outcome),
    Number(usize),
}

impl std::fmt::Display for Answer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Answer::Outcome(outcome) => f.write_str(outcome.json()),
            Answer::Number(number) => number.fmt(f),
        }
    }
}

impl Pair {
    fn current(&mut self) -> &mut dyn Driver {
        &mut *self.sides[usize::from(self.has_transferred && !self.is_exact)]
    }

    fn transfer(&mut self, see: &mut See) -> Result<(), Stop> {
        let bytes = self.current().save()?;
        self.has_transferred = true;
        self.sides[1].open(&self.setup.expect("the filter is open"))?;
        self.sides[1].run(&[Op::load(bytes, Vec::new()).times(1)], Watch::Never, see)
    }

    /// The second side runs each op that the first has answered.
    fn compare(&mut self, steps: &[Step], see: &mut See) -> Result<(), Stop> {
        let mut said = Vec::new();
        let first_ended = self.sides[0].run(steps, Watch::Never, &mut |_, outcome, shown| {
            said.push(answer(outcome, shown));
            Continue(())
        });
        let (mut said, mut ended) = (said.into_iter(), None);
        self.sides[1].run(steps, Watch::Never, &mut |index, outcome, shown| match (
            said.next(),
            answer(outcome, shown),
        ) {
            (None, _) => Break(()),
            (Some(Some(first)), Some(second)) if first != second => {
                let op = &steps[index].op;
                let message =
                    format!("`{op}` gives {first} on the first side, and {second} on the second");
                ended = Some(Err(Stop::Halt(Halt::of_kind(Kind::Divergence, message))));
                Break(())
            }
            _ => see(index, outcome, shown).map_break(|()| ended = Some(Ok(()))),
        })?;
        ended.unwrap_or(first_ended)
    }
}

impl Driver for Pair {
    fn open(&mut self, setup: &Setup) -> Result<bool, Stop> {
        (self.setup, self.has_transferred) = (Some(*setup), false);
        Ok(self.sides[0].open(setup)? && self.sides[1].open(setup)?)
    }

    fn run(&mut self, steps: &[Step], _: Watch, see: &mut See) -> Result<(), Stop> {
        let is_transfer = |step: &Step| step.op.verb() == Verb::Transfer;
        let (mut before, mut flow) = (0, Continue(()));
        for part in steps.chunk_by(|a, b| !is_transfer(a) && !is_transfer(b)) {
            let see_part = &mut |index, outcome, counters: Shown| {
                flow = see(before + index, outcome, counters);
                flow
            };
            if is_transfer(&part[0]) {
                let mut is_over = false;
                for _ in 0..part[0].times {
                    self.transfer(&mut |_, outcome, shown| {
                        see_part(0, outcome, shown).map_break(|()| is_over = true)
                    })?;
                    if is_over {
                        break;
                    }
                }
            } else if self.is_exact {
                self.compare(part, see_part)?;
            } else {
                self.current().run(part, Watch::Never, see_part)?;
            }
            if flow.is_break() {
                break;
            }
            before += part.len();
        }
        Ok(())
    }

    fn read(&mut self, _: &[Op]) -> Result<Vec<Vec<usize>>, Stop> {
        unreachable!("{UNDECLARED}")
    }

    fn save(&mut self) -> Result<Arc<[u8]>, Stop> {
        unreachable!("{UNDECLARED}")
    }

    fn together(&mut self, _: &[&[Step]]) -> Result<Vec<Vec<Outcome>>, Stop> {
        unreachable!("{UNDECLARED}")
    }

    fn bulk(&mut self, _: Bulk) -> Result<(u64, u64), Stop> {
        unreachable!("{UNDECLARED}")
    }

    fn set_pace(&mut self, pace: Pace) {
        self.sides.iter_mut().for_each(|side| side.set_pace(pace));
    }

    fn processor_time(&mut self) -> Option<std::time::Duration> {
        self.sides.iter_mut().map(|side| side.processor_time()).sum()
    }

    fn change_process(&mut self) {
        self.sides.iter_mut().for_each(|side| side.change_process());
    }
}
