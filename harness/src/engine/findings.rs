//! Takes every failure of a run to an end that the result shows.

use super::confirm::confirm;
use super::piece::{Tally, Trigger};
use super::{Need, Settings};
use crate::deadline::{Deadline, interrupted};
use crate::error::{Error, Result};
use crate::judge::{Failure, Held};
use crate::spec::{Kind, Size};
use crate::store::{Finding, KnownFailures, Report};
use crate::subject::Subject;
use crate::text::{counted, one_line};
use crate::triage::{Examined, Fault, Triage};
use std::collections::BTreeMap;
use std::time::Duration;

/// A subject whose messages never repeat would otherwise give a finding for each crash.
const MOST_OF_A_KIND: usize = 12;
/// Each hang costs a wait, so a search that cannot steer round them ends after this many.
const MOST_COSTLY_FAILURES: u64 = 48;
/// Another fault may lie where a hang does, so some cases still go there until so many have hung.
const HANGS_TO_LOOK_PAST: u64 = 16;
/// When time runs out, what has been found is still minimised for this long.
const GRACE: Duration = Duration::from_secs(2);
const TINY: usize = 32;
/// Of the failures that are only counted, a note quotes this many.
const QUOTED: usize = 3;

pub(super) struct Findings<'a> {
    subject: &'a Subject,
    settings: &'a Settings,
    known: &'a KnownFailures,
    deadline: Deadline,
    triage: Triage<'a>,
    waiting: Vec<(Failure, u64)>,
    findings: Vec<Finding>,
    /// How many failures came to each end, and what the first few of them were.
    ends: BTreeMap<(End, Kind), (u64, Vec<String>)>,
    costly: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Reported,
    Same,
    NotReproduced,
    NotExamined,
}

impl<'a> Findings<'a> {
    pub fn new(
        subject: &'a Subject,
        settings: &'a Settings,
        known: &'a KnownFailures,
        deadline: Deadline,
    ) -> Self {
        let (deadline, (waiting, findings, ends, costly)) =
            (deadline.extended(GRACE), Default::default());
        let triage = Triage::new(Held::new(subject), subject, deadline);
        Findings { subject, settings, known, deadline, triage, waiting, findings, ends, costly }
    }

    pub fn count(&self) -> u64 {
        self.findings.len() as u64
    }

    pub fn triggers(&self) -> Vec<Trigger> {
        let may_meet = |kind: Kind| {
            !kind.is_costly() || kind == Kind::Hang && self.costly < HANGS_TO_LOOK_PAST
        };
        let triggers = self.triage.triggers.iter();
        triggers.map(|&(feature, kind)| Trigger { feature, is_barred: !may_meet(kind) }).collect()
    }

    fn fail_the_run(&self) -> bool {
        self.findings.iter().any(|finding| !finding.known)
    }

    pub fn end_the_search(&self) -> bool {
        self.settings.fail_fast && self.fail_the_run() || self.costly >= MOST_COSTLY_FAILURES
    }

    pub fn receive(&mut self, tally: Tally) {
        self.waiting.extend(tally.failures);
        tally.findings.into_iter().for_each(|finding| self.add(finding));
    }

    fn add(&mut self, finding: Finding) {
        self.findings.push(Finding { known: self.known.lists(&finding), ..finding });
    }

    /// Whether the next wave should steer round something that has not been examined yet.
    pub fn has_urgent_failures(&self) -> bool {
        self.waiting.iter().any(|(failure, _)| !failure.class.is_loss())
    }

    /// Examines the failures that have been received. Without `sizes`, they are reported as they are.
    pub fn examine(&mut self, sizes: Option<&[Size]>) -> Result<()> {
        let mut waiting = std::mem::take(&mut self.waiting);
        // A tiny filter gives the shortest case, and a plain fault may account for other failures.
        waiting.sort_by_cached_key(|(f, _)| {
            f.case
                .is_black_box()
                .then(|| (f.case.setup.size.capacity() > TINY, f.class.clone(), f.case.length()))
        });
        for (failure, count) in waiting {
            let kind = failure.class.kind();
            self.costly += u64::from(kind.is_costly());
            let end = match self.end_of(&failure, sizes) {
                Err(Error::Interrupted) => End::NotExamined,
                end => end?,
            };
            let (end, count) =
                if end == End::Reported { (End::Same, count - 1) } else { (end, count) };
            let (total, summaries) = self.ends.entry((end, kind)).or_default();
            *total += count;
            summaries.extend((summaries.len() < QUOTED).then(|| failure.summary()));
        }
        Ok(())
    }

    fn end_of(&mut self, failure: &Failure, sizes: Option<&[Size]>) -> Result<End> {
        let kind = failure.class.kind();
        let of_its_kind = self.findings.iter().filter(|finding| finding.kind() == kind).count();
        // A failure is passed over only if it could not change the verdict.
        let is_settled = self.fail_the_run() || self.known.lists_all(kind);
        let is_late = self.deadline.has_passed() && of_its_kind > 0;
        let has_enough = of_its_kind >= MOST_OF_A_KIND
            || is_late
            || of_its_kind > 0 && self.triage.has_had_enough_of(&failure.class)
            || self.settings.fail_fast && self.fail_the_run();
        if (is_settled || interrupted()) && has_enough && !self.triage.has_reported(&failure.class)
        {
            return Ok(End::NotExamined);
        }
        let examined = match sizes {
            Some(sizes) => self.triage.examine(failure, sizes)?,
            None => Examined::New(vec![Fault::undiagnosed(failure.clone())]),
        };
        let forms = match examined {
            Examined::Same => return Ok(End::Same),
            Examined::NotReproduced => Vec::new(),
            Examined::New(forms) => forms,
        };
        for (place, form) in forms.iter().enumerate() {
            let is_tried =
                forms[..place].iter().any(|earlier| earlier.failure.case == form.failure.case);
            if !is_tried
                && let Some(finding) = confirm(self.subject, form, self.settings.out.as_deref())?
            {
                self.add(finding);
                return self.triage.report(form.clone()).map(|()| End::Reported);
            }
        }
        Ok(End::NotReproduced)
    }

    /// Puts all in the report, and says what of it rules out a pass.
    pub fn close(self, report: &mut Report) -> Vec<Need> {
        let mut needs = Vec::new();
        for (&(end, kind), (count, summaries)) in &self.ends {
            let quoted: Vec<_> =
                summaries.iter().map(|text| one_line(text.lines().next().unwrap_or(""))).collect();
            let (failures, quoted) =
                (counted(*count, &format!("{kind} failure")), quoted.join("; "));
            let (counter, is_harmless, note) = match end {
                End::Reported | End::Same => {
                    report.failures.same += count;
                    continue;
                }
                // An op that is slow once is no hang, and a fault that comes by chance often stays away.
                End::NotReproduced => (
                    &mut report.failures.not_reproduced,
                    kind == Kind::Hang
                        || self
                            .findings
                            .iter()
                            .any(|f| f.kind() == kind && self.triage.is_unsteady()),
                    format!("{failures} did not happen again in a replay: {quoted}"),
                ),
                End::NotExamined => (
                    &mut report.failures.not_examined,
                    self.known.lists_all(kind),
                    format!("{failures} went unexamined, and may be other faults: {quoted}"),
                ),
            };
            *counter += count;
            match is_harmless || self.findings.iter().any(|finding| !finding.known) {
                true => report.notes.push(note),
                false => needs.push(Need::new(false, note)),
            }
        }
        if self.end_the_search() {
            let note = "The search stopped early at these failures. There may be other faults.";
            if self.fail_the_run() {
                report.notes.push(note.into())
            } else {
                needs.push(Need::new(false, note))
            }
        }
        report.findings = self.findings;
        needs
    }
}

#[cfg(test)]
mod tests;
