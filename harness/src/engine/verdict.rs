//! The one place where a verdict is reached.

use crate::deadline::interrupted;
use crate::store::{Report, Verdict};

/// Something that a run must have seen before it can pass.
pub(crate) struct Need {
    is_met: bool,
    /// What the report says if it is not met.
    lacking: String,
}

impl Need {
    pub fn new(is_met: bool, lacking: impl Into<String>) -> Need {
        Need { is_met, lacking: lacking.into() }
    }

    pub fn something_run(report: &Report) -> Need {
        let lacking = match report.skipped {
            0 => "No op was run.",
            _ => "Nothing was tested, because the subject could take none of the cases.",
        };
        Need::new(
            report.cases > 0 && report.ops_checked > 0 || !report.findings.is_empty(),
            lacking,
        )
    }
}

/// A report is inconclusive until this finds that it has failed, or has earned its pass.
pub(super) fn settle(report: &mut Report, mut needs: Vec<Need>) {
    let has_evidence = !needs.is_empty();
    needs.push(Need::new(!interrupted(), "The run was interrupted."));
    let lacking: Vec<_> =
        needs.into_iter().filter(|need| !need.is_met).map(|need| need.lacking).collect();
    if report.findings.iter().any(|finding| !finding.known) {
        report.verdict = Verdict::Fail;
    } else if has_evidence && lacking.is_empty() {
        report.verdict = Verdict::Pass;
    } else {
        report.lacking.clone_from(&lacking);
    }
    report.notes.splice(..0, lacking);
}

#[cfg(test)]
mod tests;
