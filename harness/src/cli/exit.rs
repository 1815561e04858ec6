//! Exit statuses. Scripts rely on them.

use crate::store::{Report, Verdict};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Exit {
    Clean = 0,
    Finding = 1,
    /// Bad usage, bad input, a broken adapter, or a run that tested nothing.
    NoVerdict = 2,
}

impl Exit {
    /// A finding in any of the runs comes first, and then one with no verdict.
    pub fn of_all(reports: &[Report]) -> Exit {
        let is_among = |exit: &Exit| reports.iter().any(|report| *exit == report.verdict.into());
        [Exit::Finding, Exit::NoVerdict].into_iter().find(is_among).unwrap_or(Exit::Clean)
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Exit {
        match verdict {
            Verdict::Pass => Exit::Clean,
            Verdict::Fail => Exit::Finding,
            Verdict::Inconclusive => Exit::NoVerdict,
        }
    }
}

impl From<Report> for Exit {
    fn from(report: Report) -> Exit {
        report.verdict.into()
    }
}
