//! Takes every failure of a run to an end that the result shows.

use super::confirm::Replayed;
use super::piece::{Failed, Tally, Trigger};
use super::{Need, Settings};
use crate::deadline::{Deadline, Grace, interrupted};
use crate::error::{Error, Result};
use crate::generate::Program;
use crate::judge::{Class, Detail, Failure};
use crate::spec::{Cause, Kind, Size};
use crate::store::{Finding, KnownFailures, Report};
use crate::subject::Subject;
use crate::text::{counted, one_line};
use crate::triage::{Examined, Fault, Triage};
use std::collections::BTreeMap;
use std::time::Duration;

/// A subject whose messages never repeat would otherwise give a finding for each crash.
const MOST_OF_A_KIND: usize = 12;
/// Each hang costs a wait, and each crash a process. A search that cannot steer round them ends
/// after this many.
const MOST_COSTLY_FAILURES: u64 = 48;
/// Another fault may lie where a hang does, so some cases still go there until so many have hung.
const HANGS_TO_LOOK_PAST: u64 = 16;
/// Something outside the filter may end its process once. A crash that no replay repeats is a
/// finding if it has been seen this often.
const CRASHES_THAT_COUNT: u64 = 2;
/// After this many failures of one kind that no replay repeats, more are not tried.
const MOST_UNREPEATED: u64 = 8;
/// When the search must stop, what it has found is still minimised for a while, and then replayed.
const TO_MINIMISE: Grace =
    Grace { after_time: Duration::from_secs(2), after_ctrl_c: Duration::from_millis(500) };
const TO_CONFIRM: Grace =
    Grace { after_time: Duration::from_secs(15), after_ctrl_c: Duration::from_secs(2) };
const TINY: usize = 32;
/// Of the failures that are only counted, a note quotes this many.
const QUOTED: usize = 3;

pub(super) struct Findings<'a> {
    subject: &'a Subject,
    settings: &'a Settings,
    known: &'a KnownFailures,
    stop_minimising: Deadline,
    stop_confirming: Deadline,
    triage: Triage<'a>,
    waiting: Vec<Failed>,
    findings: Vec<Finding>,
    ends: BTreeMap<(End, Kind), Ended>,
    costly: u64,
    /// Why findings could not be saved.
    unsaved: Option<Error>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Same,
    NotReproduced,
    NotExamined,
}

/// Which of the failures that wait are to be examined now.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Due {
    Grave,
    All,
}

/// The failures of one kind that came to one end.
#[derive(Default)]
struct Ended {
    count: u64,
    /// Those of the first few.
    summaries: Vec<String>,
    /// The shortest without threads, and the shortest with them.
    shortest: [Option<Replayed>; 2],
}

impl<'a> Findings<'a> {
    pub fn new(
        subject: &'a Subject,
        settings: &'a Settings,
        known: &'a KnownFailures,
        deadline: Deadline,
    ) -> Self {
        let [stop_minimising, stop_confirming] =
            [TO_MINIMISE, TO_CONFIRM].map(|grace| deadline.with_grace(grace));
        Findings {
            subject,
            settings,
            known,
            stop_minimising,
            stop_confirming,
            triage: Triage::new(subject, stop_minimising, stop_confirming),
            waiting: Vec::new(),
            findings: Vec::new(),
            ends: BTreeMap::new(),
            costly: 0,
            unsaved: None,
        }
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
        self.settings.fail_fast && self.fail_the_run()
            || self.costly >= MOST_COSTLY_FAILURES
            || self.unexplained_crashes() >= MOST_COSTLY_FAILURES
    }

    /// How many crashes were not shown to be a fault that has been reported.
    fn unexplained_crashes(&self) -> u64 {
        let ends = [End::NotReproduced, End::NotExamined].into_iter();
        ends.filter_map(|end| self.ends.get(&(end, Kind::Crash))).map(|ended| ended.count).sum()
    }

    pub fn receive(&mut self, tally: Tally) {
        self.waiting.extend(tally.failures);
        tally.findings.into_iter().for_each(|finding| self.add(finding));
    }

    fn add(&mut self, finding: Finding) {
        let finding = Finding { known: self.known.lists(&finding), ..finding };
        self.settings.progress.announce(&finding);
        self.findings.push(finding);
    }

    fn save(&mut self, replayed: Replayed) {
        let (finding, error) = replayed.save(self.subject, self.settings.folder_to_save_in());
        self.unsaved = self.unsaved.take().or(error);
        self.add(finding);
    }

    /// Whether the next wave should steer round something that has not been examined yet.
    pub fn has_urgent_failures(&self) -> bool {
        let may_wait =
            |class: &Class| class.is_loss() || class.is_lesser() || class.is_statistical();
        self.waiting.iter().any(|Failed { failure, .. }| !may_wait(&failure.class))
    }

    /// Examines the failures that have been received. Without `sizes`, they are reported as they
    /// are. After an error, the rest are only counted.
    pub fn examine(&mut self, sizes: Option<&[Size]>, due: Due) -> Result<()> {
        let is_due =
            |Failed { failure, .. }: &mut Failed| due == Due::All || !failure.class.is_lesser();
        let mut waiting: Vec<_> = self.waiting.extract_if(.., is_due).collect();
        // A tiny filter gives the shortest case, and a plain fault may account for other failures.
        waiting.sort_by_cached_key(|Failed { failure: f, .. }| {
            f.case.is_black_box().then(|| {
                let size = f.case.setup.size;
                (
                    f.class.is_lesser(),
                    size.oddness(),
                    size.capacity() > TINY,
                    f.class.clone(),
                    f.case.length(),
                )
            })
        });
        let mut ended = Ok(());
        for Failed { failure, count, program } in waiting {
            self.costly += u64::from(failure.class.kind().is_costly());
            if ended.is_ok() && !self.has_seen_enough_of(&failure) {
                match self.examine_one(&failure, count, program, sizes) {
                    Ok(()) => continue,
                    Err(Error::Interrupted) => {}
                    Err(error) => ended = Err(error),
                }
            }
            self.end(End::NotExamined, count, Replayed::never(Fault::unexplained(failure)));
        }
        ended
    }

    fn end(&mut self, end: End, count: u64, replayed: Replayed) {
        let failure = &replayed.fault.failure;
        let ended = self.ends.entry((end, failure.class.kind())).or_default();
        ended.count += count;
        ended.summaries.extend((ended.summaries.len() < QUOTED).then(|| failure.summary()));
        let shortest = &mut ended.shortest[usize::from(failure.may_be_a_race())];
        let rank = |one: &Replayed| (one.count.of == 0, one.fault.failure.case.length());
        if end != End::Same && shortest.as_ref().is_none_or(|other| rank(&replayed) < rank(other)) {
            *shortest = Some(replayed);
        }
    }

    /// A failure that is passed over rules out a pass, unless its whole kind is known.
    fn has_seen_enough_of(&self, failure: &Failure) -> bool {
        let kind = failure.class.kind();
        let of_its_kind = self.findings.iter().filter(|finding| finding.kind() == kind).count();
        let is_settled = self.fail_the_run() || self.known.lists_all(kind) || interrupted();
        let has_enough = of_its_kind >= MOST_OF_A_KIND
            || of_its_kind > 0 && self.stop_minimising.has_passed()
            || of_its_kind > 0 && self.triage.has_had_enough_of(&failure.class)
            || self.settings.fail_fast && self.fail_the_run();
        let unrepeated = self.ends.get(&(End::NotReproduced, kind)).map_or(0, |ended| ended.count);
        let is_in_vain =
            unrepeated >= MOST_UNREPEATED && of_its_kind == 0 && !failure.class.is_loss();
        (is_settled && has_enough || is_in_vain) && !self.triage.has_reported(&failure.class)
    }

    /// A rate that is listed as known excuses no other that is far worse.
    fn is_worse_than_is_known(&self, failure: &Failure) -> bool {
        let Detail::Rate(rate) = &failure.detail else { return false };
        let mut reported = self.findings.iter().filter_map(|finding| finding.seen.rate.as_ref());
        !self.fail_the_run()
            && !self.known.lists_all(Kind::FalsePositives)
            && reported.all(|known| rate.is_far_worse_than(known))
    }

    fn examine_one(
        &mut self,
        failure: &Failure,
        count: u64,
        program: Option<Program>,
        sizes: Option<&[Size]>,
    ) -> Result<()> {
        if self.is_worse_than_is_known(failure) {
            self.triage.forget(&failure.class);
        }
        let examined = match sizes {
            Some(sizes) => self.triage.examine(failure, sizes)?,
            None => Examined::New(vec![Fault::undiagnosed(failure.clone())]),
        };
        let as_seen = Replayed::never(Fault::unexplained(failure.clone()));
        let mut forms = match examined {
            Examined::Same => {
                self.end(End::Same, count, as_seen);
                return Ok(());
            }
            Examined::NotReproduced { runs } => {
                let mut replayed = as_seen;
                replayed.count.of = runs;
                self.end(End::NotReproduced, count, replayed);
                return Ok(());
            }
            Examined::New(forms) => forms,
        };
        forms.dedup_by(|a, b| a.failure.case == b.failure.case);
        let mut last = as_seen.clone();
        for form in forms {
            let replayed = Replayed::of(form.clone(), self.subject, self.stop_confirming)?;
            if replayed.count.times > 0 {
                let program = self.triage.program_for_another_hash(&form, program);
                self.save(Replayed { program, ..replayed });
                self.end(End::Same, count - 1, as_seen);
                return self.triage.report(form).or_else(Error::unless_interrupted);
            }
            last = replayed;
        }
        self.end(
            if last.count.of > 0 { End::NotReproduced } else { End::NotExamined },
            count,
            last,
        );
        Ok(())
    }

    /// A held key that was seen to be absent is evidence, whether or not it happens again. So is a
    /// crash that keeps coming. Each is reported as it was seen, unless a finding stands for it.
    fn report_what_was_only_seen(&mut self) {
        let crashes = self.unexplained_crashes();
        let mut ends = std::mem::take(&mut self.ends);
        for (&(_, kind), ended) in &mut ends {
            let is_a_loss = |kind| matches!(kind, Kind::LostKey | Kind::AbsentRemove);
            let is_evidence =
                is_a_loss(kind) || kind == Kind::Crash && crashes >= CRASHES_THAT_COUNT;
            for seen in std::mem::take(&mut ended.shortest).into_iter().flatten() {
                let is_race = seen.fault.failure.may_be_a_race();
                let stands_for_it = |finding: &Finding| {
                    // A loss that was only seen is not known to need its absent removes.
                    let is_unexamined = seen.count.of == 0;
                    let is_alike = finding.kind() == kind
                        || kind == Kind::AbsentRemove && finding.kind() == Kind::LostKey
                        || is_unexamined && is_a_loss(kind) && is_a_loss(finding.kind());
                    is_alike && (!is_race || finding.cause() == Some(Cause::Race) || is_unexamined)
                };
                if is_evidence && !self.findings.iter().any(stands_for_it) {
                    self.save(seen);
                    ended.count -= 1;
                }
            }
        }
        self.ends = ends;
    }

    /// Puts all in the report, and says what of it rules out a pass.
    pub fn close(mut self, report: &mut Report) -> Vec<Need> {
        for Failed { failure, count, .. } in std::mem::take(&mut self.waiting) {
            self.end(End::NotExamined, count, Replayed::never(Fault::unexplained(failure)));
        }
        self.report_what_was_only_seen();
        let mut doubts = Vec::new();
        for (&(end, kind), Ended { count, summaries, .. }) in &self.ends {
            let quoted: Vec<_> =
                summaries.iter().map(|text| one_line(text.lines().next().unwrap_or(""))).collect();
            let (failures, quoted) =
                (counted(*count, &format!("{kind} failure")), quoted.join("; "));
            // A fault that is known to come by chance often stays away.
            let is_by_chance =
                |finding: &Finding| finding.kind() == kind && finding.seen.reproduced.is_some();
            let (counter, is_harmless, note) = match end {
                End::Same => {
                    report.failures.same += count;
                    continue;
                }
                End::NotReproduced => (
                    &mut report.failures.not_reproduced,
                    self.known.lists_all(kind) || self.findings.iter().any(is_by_chance),
                    format!("{failures} did not happen again in a replay: {quoted}"),
                ),
                End::NotExamined => (
                    &mut report.failures.not_examined,
                    self.known.lists_all(kind),
                    format!("{failures} went unexamined, and may be other faults: {quoted}"),
                ),
            };
            *counter += count;
            doubts.extend((*count > 0).then_some((is_harmless, note)));
        }
        if self.end_the_search() {
            let note = "The search stopped early at these failures. There may be other faults.";
            doubts.push((false, note.into()));
        }
        report.notes.extend(self.unsaved.map(|error| format!("A finding was not saved: {error}")));
        report.triggers = self.triage.triggers.iter().map(|&(feature, _)| feature).collect();
        report.findings = self.findings;
        let (notes, needs): (Vec<_>, Vec<_>) =
            doubts.into_iter().partition(|(is_harmless, _)| *is_harmless);
        report.notes.extend(notes.into_iter().map(|(_, note)| note));
        needs.into_iter().map(|(_, note)| Need::new(false, note)).collect()
    }
}

#[cfg(test)]
mod tests;
