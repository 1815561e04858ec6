//! Picks few cases that catch and cover all that a whole suite does.

use super::coverage::{Feature, features};
use crate::deadline::{Deadline, interrupted};
use crate::error::{Error, Result};
use crate::generate::features;
use crate::jobs::replay::{Status, replay_file};
use crate::judge::{Model, Rate};
use crate::store::{Finding, Stored};
use crate::subject::Subject;
use bloomcheck_oracle::Policy;
use foldhash::HashSet;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

/// A filter follows one policy, so a case stands in only for cases of its own.
type Worth = HashSet<(Policy, Feature)>;

/// What becomes of the cases that are not kept.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rest {
    LeftBehind,
    Deleted,
}

/// The cases to keep, and the rest, each in the order given. Between them, the kept cases catch each
/// of the `faulty` filters that the given ones do.
pub(crate) fn minimize(
    cases: Vec<Stored>,
    faulty: &[Subject],
    subject: Option<&Subject>,
    rest: Rest,
) -> Result<(Vec<Stored>, Vec<Stored>)> {
    let judge = |stored| Ok((must_stay(stored, subject, rest)?, worth(stored, faulty)?));
    let judged: Vec<(bool, Option<Worth>)> = cases.par_iter().map(judge).collect::<Result<_>>()?;
    if interrupted() {
        return Err(Error::Interrupted);
    }
    let is_needed = |(stays, worth): &(bool, Option<Worth>)| *stays || worth.is_none();
    let needed = (0..judged.len()).filter(|&index| is_needed(&judged[index])).collect();
    let worths = judged.into_iter().map(|(_, worth)| worth.unwrap_or_default()).collect();
    // A file costs as much as so many ops, so that few long cases win over many short ones.
    let costs: Vec<_> =
        cases.iter().map(|stored| 100_000 + stored.file.case.length() as usize).collect();
    let mut keep = cover(worths, &costs, needed, usize::MAX).into_iter();
    Ok(cases.into_iter().partition(|_| keep.next() == Some(true)))
}

/// Whether a case is kept even if others cover all that it does. Two cases that the subject fails
/// may show two faults. A deleted case cannot be had back, so there any doubt keeps it.
fn must_stay(stored: &Stored, subject: Option<&Subject>, rest: Rest) -> Result<bool> {
    if rest == Rest::Deleted && stored.is_described() {
        return Ok(true);
    }
    let Some(subject) = subject else { return Ok(false) };
    Ok(match replay_file(subject, &stored.file, &stored.path, Deadline::after(None))?.1 {
        Status::Passed => false,
        Status::Failed(_) => true,
        _ => rest == Rest::Deleted,
    })
}

/// Which cases to keep: the needed ones, and then always the one that adds most for its cost.
pub(super) fn cover<T: Eq + Hash>(
    mut worths: Vec<HashSet<T>>,
    costs: &[usize],
    needed: Vec<usize>,
    mut budget: usize,
) -> Vec<bool> {
    let (mut kept, mut covered) = (vec![false; worths.len()], HashSet::default());
    let gain =
        |worth: &HashSet<T>, index: usize| ((worth.len() as u64) << 40) / costs[index] as u64;
    let needed: HashSet<usize> = needed.into_iter().collect();
    let place =
        |index| if needed.contains(&index) { u64::MAX } else { gain(&worths[index], index) };
    let mut queue: BinaryHeap<_> =
        (0..kept.len()).map(|index| (place(index), Reverse(index))).collect();
    // A gain only falls, so it is worked out again only when its case comes up.
    while let Some((promised @ 1.., Reverse(index))) = queue.pop() {
        worths[index].retain(|one| !covered.contains(one));
        if promised < u64::MAX && gain(&worths[index], index) < promised {
            queue.push((gain(&worths[index], index), Reverse(index)));
        } else if let Some(left) = budget.checked_sub(costs[index]) {
            (kept[index], budget) = (true, left);
            covered.extend(worths[index].drain());
        }
    }
    kept
}

/// `None` if it cannot be told, as for a black box's finding, rate or snapshot. Such a case is always kept.
fn worth(stored: &Stored, subjects: &[Subject]) -> Result<Option<Worth>> {
    let (file, case) = (&stored.file, &stored.file.case);
    let mut features = match file.is_black_box() {
        true if file.seen.is_some() || Rate::is_sampled_by(case) => return Ok(None),
        true if case.steps.iter().any(|step| !step.op.verb().is_spelt_in_keys()) => {
            return Ok(None);
        }
        true => features::features(case, &[]).into_iter().map(Feature::Event).collect(),
        false if Model::objection(case).is_some() || !stored.own_probes().is_empty() => {
            return Ok(None);
        }
        false => features(case),
    };
    features.extend(file.seen.as_ref().map(|seen| Feature::Recorded {
        subject: file.subject.clone(),
        summary: seen.summary.clone(),
    }));
    for subject in subjects {
        if let (_, Status::Failed(findings)) =
            replay_file(subject, file, &stored.path, Deadline::after(None))?
        {
            let catches =
                |at_the_end| Feature::Catches { subject: subject.hello.name.clone(), at_the_end };
            features.extend([false, shows_at_the_end(&findings[0], case.length())].map(catches));
        }
    }
    Ok(Some(features.into_iter().map(|feature| (case.setup.policy, feature)).collect()))
}

fn shows_at_the_end(finding: &Finding, length: u64) -> bool {
    let evidence = finding.seen.evidence.as_ref();
    evidence.is_none_or(|evidence| evidence.op == length || evidence.actual != evidence.expected)
}
