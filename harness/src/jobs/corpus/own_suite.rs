//! The suite of a filter with its own hashing: few of an audit's cases, which cover what all of them do.

use super::events::features;
use super::minimize::cover;
use crate::engine::{self, Settings};
use crate::error::{Error, Result};
use crate::generate::{Shape, Sizes, Trial};
use crate::jobs::audit::{Extent, Passed, Search};
use crate::judge::{Held, Judge, Ruling};
use crate::spec::{Feature, Op, Setup, Step, Verb};
use crate::store::{CaseFile, Report};
use crate::subject::Subject;
use crate::text::counted;
use fastrand::Rng;
use rayon::prelude::*;

/// What the files may take together, and what one takes beyond its ops.
const MOST_BYTES: usize = 900_000;
const MOST_BYTES_SAVED: usize = 32_000;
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
    let mut passed = search.passed.take().unwrap_or_default();
    if let Some(sizes) = search.surveyed().filter(|_| subject.hello.has(Verb::Save)) {
        passed.extend(snapshots(subject, sizes, settings.seed)?);
    }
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

/// Cases that begin from saved bytes: a small filter for each shape of key, and one that is larger.
fn snapshots(subject: &Subject, sizes: &Sizes, seed: u64) -> Result<Vec<Passed>> {
    let (mut held, mut rng, mut all) = (Held::new(subject), Rng::with_seed(seed), Vec::new());
    let shapes = Shape::all(subject.hello.takes_text());
    for (shape, keys) in shapes.iter().map(|&shape| (shape, 32)).chain([(shapes[0], 1000)]) {
        let (size, mut load) = (sizes.like(keys, 0.001), None);
        let played = held.open(Setup::black_box(size, rng.u32(..))).and_then(|()| {
            let mut trial =
                Trial::new(&mut held, rng.fork(), 0, size.capacity().min(keys), u64::MAX);
            trial.fill_with(shape)?;
            trial.held.snapshot().map(|op| load = Some(op))
        });
        let (Ruling::Pass, Some(Op::Load(saved))) = (held.finish(played)?, load) else { continue };
        let case = held.played().0.with_ops([Op::Load(saved.clone())]);
        // The audit has reported it if they do not load in another process.
        held.driver().change_process();
        if saved.bytes.len() <= MOST_BYTES_SAVED && matches!(held.judge(&case)?, Ruling::Pass) {
            all.push(Passed { scenario: "snapshot", case, refused: Vec::new(), is_evidence: true });
        }
    }
    Ok(all)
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
