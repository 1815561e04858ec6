//! Turns the search's failures into findings: one for each fault, with its cause and a short case.

mod ablation;
mod advice;
mod cause;
mod suspect;

use super::profile::Depth;
use super::sizes::Sizes;
use crate::case::Op;
use crate::error::{Error, Result};
use crate::judge::{Class, Failure, Held, Judge, Trigger};
use crate::minimise::{Effort, compare, polish, trim, without_lookups};
use crate::record::{Cause, Kind, Report, confirm};
use crate::run::Settings;
use crate::subject::{Pace, Subject};
use ablation::Ablating;
use cause::{Culprit, culprit, lost_key};
use std::sync::atomic::Ordering::Relaxed;
use suspect::Suspect;

/// Ops for trimming one case, and for polishing one. An op in this process is far cheaper.
const TRIM: u64 = 100_000;
const POLISH: u64 = 400_000;
const IN_PROCESS: u64 = 10;
/// All of the failures that may be known faults over again get this many trims' worth together.
const SECOND_LOOKS: u64 = 8;
/// A subject whose messages never repeat would otherwise give a finding for each crash.
const MOST_FINDINGS: usize = 12;

pub(super) struct Inquest<'a> {
    subject: &'a Subject,
    sizes: &'a Sizes,
    settings: &'a Settings,
    depth: Depth,
    judge: Ablating<'a>,
    reported: Vec<Suspect>,
    /// Failures that did not happen again.
    unconfirmed: Vec<Failure>,
    second_look_ops: u64,
}

impl<'a> Inquest<'a> {
    pub fn new(
        subject: &'a Subject,
        sizes: &'a Sizes,
        settings: &'a Settings,
        depth: Depth,
    ) -> Self {
        let judge = Ablating { held: Held::new(subject), unsteady: false };
        Inquest {
            subject,
            sizes,
            settings,
            depth,
            judge,
            reported: vec![],
            unconfirmed: vec![],
            second_look_ops: 0,
        }
    }

    /// Adds to the report each fault among these failures that it does not have yet.
    pub fn hear(&mut self, mut failures: Vec<Failure>, report: &mut Report) -> Result<()> {
        failures.sort_by_cached_key(|failure| (failure.class.clone(), failure.case.length()));
        let mut suspects = Vec::<Suspect>::new();
        for failure in failures {
            let Some(suspect) = unless_interrupted(self.examine(failure, &suspects))? else {
                continue;
            };
            match suspects.iter_mut().find(|earlier| earlier.is_same_fault(&suspect)) {
                Some(earlier) if compare(&suspect.failure.case, &earlier.failure.case).is_lt() => {
                    *earlier = suspect
                }
                Some(_) => {}
                None => suspects.push(suspect),
            }
        }
        // A fault that is well understood may explain the others.
        suspects.sort_by_key(|suspect| {
            (suspect.cause == Some(Cause::Unknown), suspect.failure.class.clone())
        });
        suspects.into_iter().try_for_each(|suspect| {
            unless_interrupted(self.settle(suspect, report).map(Some)).map(drop)
        })
    }

    /// Says what was seen and could not be confirmed.
    pub fn close(self, report: &mut Report) {
        let mut told: Vec<_> =
            self.reported.iter().map(|suspect| suspect.failure.class.kind()).collect();
        for failure in &self.unconfirmed {
            match failure.class.kind() {
                kind if told.contains(&kind) => continue,
                Kind::Hang => report.notes.push(
                    "One op was slow once, and not when it was replayed. That is no hang.".into(),
                ),
                _ => report.add(None, failure),
            }
            told.push(failure.class.kind());
        }
    }

    fn effort(&self, ops: u64, failure: &Failure) -> Effort {
        let ops = if self.subject.is_adapter { ops } else { ops * IN_PROCESS };
        // Even the longest case gets the few runs that show how much of it is needed.
        Effort { ops: ops.max(failure.case.length() * 6), unsteady: self.judge.unsteady }
    }

    /// `None` if the failure shows nothing new.
    fn examine(&mut self, failure: Failure, suspects: &[Suspect]) -> Result<Option<Suspect>> {
        let known: Vec<_> =
            self.reported.iter().chain(suspects).map(|known| known.failure.class.clone()).collect();
        // Adds and removes can lose a key for several causes. Any other class is one fault.
        let is_settled = |class: &Class| {
            known.contains(class) && !matches!(class, Class::Loss(Trigger::Add | Trigger::Remove))
        };
        let is_second_look = matches!(failure.class, Class::Loss(_))
            && known.iter().any(|class| matches!(class, Class::Loss(_)));
        let effort = self.effort(TRIM, &failure);
        let spent = known.contains(&failure.class)
            && self.second_look_ops > SECOND_LOOKS * effort.ops.min(TRIM * IN_PROCESS);
        if is_settled(&failure.class) || spent || known.len() >= MOST_FINDINGS {
            return Ok(None);
        } else if failure.class == Class::FalsePositives {
            return Ok(Some(Suspect { failure, cause: None, culprit: None }));
        }
        let before = self.judge.ops();
        let failure = self.narrow(failure)?;
        let suspect = if is_settled(&failure.class) {
            None
        } else {
            let effort = Effort { unsteady: self.judge.unsteady, ..effort };
            let trimmed = trim(&mut self.judge, failure, effort)?;
            // What is left of a long case may hold anything, so it is no ground for a second cause.
            let vague = is_second_look
                && self.judge.ops() - before >= effort.ops
                && trimmed.case.steps.len() > 100;
            if vague {
                None
            } else {
                Some(Suspect::diagnose(trimmed, &mut self.judge, self.depth)?)
            }
        };
        self.second_look_ops += if is_second_look { self.judge.ops() - before } else { 0 };
        Ok(suspect)
    }

    /// The first cuts, which need only a few runs however long the case is.
    fn narrow(&mut self, mut failure: Failure) -> Result<Failure> {
        if failure.class.is_costly() {
            return Ok(failure);
        }
        for _ in 0..(20_000 / (failure.case.length() + 1)).clamp(1, 4) {
            let again = self.judge.held.judge(&failure.case)?.failure();
            self.judge.unsteady |= again.is_none_or(|again| again.case != failure.case);
        }
        if !matches!(failure.class, Class::Loss(_)) {
            return Ok(failure);
        }
        failure = self.judge.loses(&without_lookups(&failure.case))?.unwrap_or(failure);
        if let Some(Culprit { number, op, .. }) = culprit(&mut self.judge, &failure)? {
            let lost = lost_key(&failure);
            let early = failure.case.prefix(number).then(Op::Has(lost.clone()));
            let pair =
                early.map_keys(|key| (key == lost || op.key() == Some(key)).then(|| key.clone()));
            let shorter = match self.judge.loses(&pair)? {
                None => self.judge.loses(&early)?,
                found => found,
            };
            failure = shorter.unwrap_or(failure);
        }
        self.judge.plainest(failure)
    }

    fn settle(&mut self, suspect: Suspect, report: &mut Report) -> Result<()> {
        if suspect.is_explained(&self.reported, &mut self.judge, self.depth)? {
            return Ok(());
        }
        let mut best = suspect.clone();
        if suspect.failure.class != Class::FalsePositives {
            let effort = self.effort(POLISH, &suspect.failure);
            let polished =
                polish(&mut self.judge, suspect.failure.clone(), effort, self.sizes.all())?;
            let polished = Suspect::diagnose(polished, &mut self.judge, self.depth)?;
            // A shorter case may show the cause where the longer one did not.
            if polished.is_same_fault(&suspect) || suspect.cause == Some(Cause::Unknown) {
                best = polished;
            }
            if best.is_explained(&self.reported, &mut self.judge, self.depth)? {
                return Ok(());
            }
        }
        let forms = [&best, &suspect];
        let explain =
            |form: &Failure, seen| forms[usize::from(form.case != best.failure.case)].explain(seen);
        let (judge, out) = (&mut self.judge.held, self.settings.out.as_deref());
        let finding =
            confirm(self.subject, judge, &forms.map(|form| &form.failure), &explain, out)?;
        judge.set_pace(Pace::Batches);
        match finding {
            Some(finding) => {
                report.findings.push(finding);
                self.reported.push(best);
            }
            None => self.unconfirmed.push(suspect.failure),
        }
        self.settings.progress.findings.store(report.findings.len() as u64, Relaxed);
        Ok(())
    }
}

/// After Ctrl-C a slow op is given up, and the other failures still get their turn.
fn unless_interrupted<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    match result {
        Err(Error::Interrupted) => Ok(None),
        result => result,
    }
}
