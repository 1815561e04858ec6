//! A built-in counting filter, run in this process one op at a time.

use crate::spec::{Op, Outcome, Setup};
use crate::subject::builtins::{self, Builtin};
use crate::subject::{Driver, Shown, Stop, Subject, Watch};
use std::ops::ControlFlow;

/// No op has one of these numbers, so single counters can be read and none are copied.
const NO_SWEEPS: Watch = Watch::Sweeps { every: 1 << 63, last: 0 };

/// The built-ins that the oracle can follow, and that cannot hang this process.
pub(super) fn steppable() -> impl Iterator<Item = Builtin> {
    builtins::all().into_iter().filter(|builtin| builtin.counting && !builtin.entry.runaway)
}

/// The built-in that a file's `subject_args` name. Any other command is only ever shown.
pub(super) fn named_by(args: &[String]) -> Option<Builtin> {
    steppable().find(|builtin| args == ["--impl", builtin.entry.name])
}

/// Its errors are the filter's last words. After one, it takes no more ops.
pub(super) struct Running(Box<dyn Driver>);

impl Running {
    /// `None` if the filter does not take this size or policy.
    pub fn open(subject: &Subject, setup: &Setup) -> Option<Running> {
        let mut driver = subject.driver();
        driver.open(setup).ok()?.then_some(Running(driver))
    }

    /// Returns the result, and the counters at `watched` after the op.
    pub fn apply(&mut self, op: &Op, watched: &[usize]) -> Result<(Outcome, Vec<u32>), String> {
        let mut seen = (Outcome::Unsaid, Vec::new());
        let ran = self.0.run(&[op.clone().times(1)], NO_SWEEPS, &mut |_, outcome, counters| {
            seen.0 = outcome;
            if let Shown::EachCounter(read) = counters {
                seen.1.extend(watched.iter().filter_map(|&index| read(index)));
            }
            ControlFlow::Continue(())
        });
        ran.map(|()| seen).map_err(Stop::message)
    }

    pub fn counters(&mut self) -> Result<Vec<u32>, String> {
        self.0.counters().map_err(Stop::message)
    }
}
