//! Picks few cases that catch and cover all that a whole suite does.

use super::coverage::{Feature, features};
use crate::deadline::{Deadline, interrupted};
use crate::error::{Error, Result};
use crate::jobs::replay::{Status, replay_file};
use crate::judge::Model;
use crate::store::{Finding, Stored};
use crate::subject::Subject;
use bloomcheck_oracle::Policy;
use foldhash::HashSet;
use rayon::prelude::*;
use std::cmp::Reverse;

/// A filter follows one policy, so a case stands in only for cases of its own.
type Worth = HashSet<(Policy, Feature)>;

/// The cases to keep, and the rest, each in the order given.
pub(crate) fn minimize(
    cases: Vec<Stored>,
    subjects: &[Subject],
) -> Result<(Vec<Stored>, Vec<Stored>)> {
    let worths = cases.par_iter().map(|stored| worth(stored, subjects));
    let mut worths: Vec<Option<Worth>> = worths.collect::<Result<_>>()?;
    if interrupted() {
        return Err(Error::Interrupted);
    }
    let mut keep: Vec<bool> = worths.iter().map(Option::is_none).collect();
    // The case that adds most comes first, and the shortest of those.
    while let Some((_, _, Reverse(best))) = (worths.iter().zip(&cases).enumerate())
        .filter_map(|(index, (worth, stored))| {
            let news = worth.as_ref().map(Worth::len).filter(|&news| news > 0)?;
            Some((news, Reverse(stored.file.case.length()), Reverse(index)))
        })
        .max()
    {
        keep[best] = true;
        let covered = worths[best].take().unwrap_or_default();
        worths.iter_mut().flatten().for_each(|worth| worth.retain(|one| !covered.contains(one)));
    }
    let mut keep = keep.into_iter();
    Ok(cases.into_iter().partition(|_| keep.next() == Some(true)))
}

/// `None` if it cannot be told, as for a filter with its own hashing. Such a case is always kept.
fn worth(stored: &Stored, subjects: &[Subject]) -> Result<Option<Worth>> {
    let (file, case) = (&stored.file, &stored.file.case);
    if case.is_black_box() || Model::objection(case).is_some() || !stored.own_probes().is_empty() {
        return Ok(None);
    }
    let mut features = features(case);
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
