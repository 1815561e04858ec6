//! The suite of a filter with its own hashing: few of an audit's cases, which cover what all of them do.

use super::events::features;
use super::minimize::cover;
use crate::engine::{self, Settings};
use crate::error::{Error, Result};
use crate::jobs::audit::{Extent, Passed, Search};
use crate::spec::{Feature, Op, Step};
use crate::store::{CaseFile, Report};
use crate::subject::Subject;
use crate::text::counted;
use rayon::prelude::*;

/// What the files may take together, and what one takes beyond its ops.
const MOST_BYTES: usize = 900_000;
const BYTES_OF_A_FILE: usize = 600;

/// The audit's report, and each case with its file's name.
pub(crate) fn own_suite(
    subject: &Subject,
    settings: &Settings,
) -> Result<(Report, Vec<(String, CaseFile)>)> {
    let mut search = Search::new(subject, settings.seed, None, Extent::OneRound);
    search.passed = Some(Vec::new());
    let report = engine::run(&mut search, subject, settings)?;
    if crate::deadline::interrupted() {
        return Err(Error::Interrupted);
    }
    let mut passed = search.passed.unwrap_or_default();
    // Another release may accept an add that this one refused, and a plain test could not tell.
    passed.retain(|passed| {
        let has_copies = |feature| matches!(feature, Feature::Copies(_));
        subject.hello.duplicates || !Feature::all_in(&passed.case, &[]).into_iter().any(has_copies)
    });
    let (files, worths): (Vec<_>, Vec<_>) = (passed.into_par_iter())
        .map(|passed| {
            let worth = features(&passed.case, &passed.refused);
            (file(passed, subject), worth)
        })
        .unzip();
    let costs: Vec<_> =
        files.iter().map(|(_, file, _)| BYTES_OF_A_FILE + file.to_text().len()).collect();
    let needed = (0..files.len()).filter(|&index| files[index].2);
    let kept = cover(worths, &costs, needed.collect(), MOST_BYTES);
    let files = files.into_iter().zip(kept).filter(|(_, is_kept)| *is_kept);
    let named = files
        .map(|((scenario, file, _), _)| (file.content_name(&scenario.replace(' ', "-")), file));
    Ok((Report { command: "corpus generate".into(), ..report }, named.collect()))
}

/// With its scenario, and whether every suite needs it.
fn file(
    Passed { scenario, mut case, is_evidence, .. }: Passed,
    subject: &Subject,
) -> (&'static str, CaseFile, bool) {
    // A replay ends with a lookup of every held key, so only a rate needs its last lookups.
    while !is_evidence && case.steps.pop_if(|Step { op, .. }| matches!(op, Op::Has(_))).is_some() {}
    let mut verbs: Vec<_> = case.steps.iter().map(|step| step.op.verb()).collect();
    verbs.sort();
    verbs.dedup();
    let verbs: Vec<_> = verbs.into_iter().map(|verb| verb.name()).collect();
    let about = format!(
        "From the scenario \"{scenario}\": {} ({}) on {}",
        counted(case.length(), "op"),
        verbs.join(", "),
        counted(case.keys().len() as u64, "key")
    );
    let file = CaseFile {
        about: Some(about),
        subject: Some(subject.hello.name.clone()),
        ..CaseFile::bare(case)
    };
    (scenario, file, is_evidence)
}
