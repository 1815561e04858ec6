//! The suite of a filter with its own hashing: few of an audit's cases, which cover what all of them do.

use super::events::{self, features};
use super::minimize::cover;
use crate::engine;
use crate::error::Result;
use crate::generate::{Shape, Sizes, Trial};
use crate::jobs::audit::{Audit, Passed};
use crate::judge::{Held, Judge, LEAST_SAMPLE, Ruling};
use crate::spec::{Case, Feature, Holdings, Key, Op, Setup, Verb};
use crate::store::{CaseFile, Report};
use crate::subject::Subject;
use crate::text::counted;
use fastrand::Rng;
use rayon::prelude::*;

/// What the files may take together, and what one takes beyond its ops.
const MOST_BYTES: usize = 980_000;
/// Fewer lookups in a row may be part of a history.
const SWEEP: usize = 16;
const SAMPLE: usize = 1000;
const MOST_BYTES_SAVED: usize = 32_000;
const BYTES_OF_A_FILE: usize = 300;

/// The audit's report, and each case with its file's name. An interrupted audit gives no cases.
pub(crate) fn own_suite(
    subject: &Subject,
    audit: &Audit,
) -> Result<(Report, Vec<(String, CaseFile)>)> {
    let (mut search, settings) = audit.search(subject)?;
    search.passed = Some(Vec::new());
    let report = engine::run(&mut search, subject, &settings)?;
    let report = Report { command: "corpus generate".into(), ..report };
    if crate::deadline::interrupted() {
        return Ok((report, Vec::new()));
    }
    let mut passed = search.passed.take().unwrap_or_default();
    if let Some(sizes) = search.surveyed().filter(|_| subject.hello.has(Verb::Save)) {
        passed.extend(snapshots(subject, sizes, settings.seed)?);
    }
    passed.extend(search.surveyed().map(|sizes| removal(subject, sizes)).transpose()?.flatten());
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
    let mut kept: Vec<_> = files.iter().map(|(_, _, is_needed)| *is_needed).collect();
    // Cheap features are many, and would leave no room for a high load, so they wait their turn.
    for (turn, tenths) in [4, 7, 10].into_iter().enumerate() {
        let is_due = |feature: &&events::Feature| feature.turn() <= turn;
        let due = worths.iter().map(|worth| worth.iter().filter(is_due).copied().collect());
        let needed = (0..kept.len()).filter(|&index| kept[index]).collect();
        kept = cover(due.collect(), &costs, needed, MOST_BYTES / 10 * tenths);
    }
    let files = files.into_iter().zip(kept).filter(|(_, is_kept)| *is_kept);
    let named = files
        .map(|((scenario, file, _), _)| (file.content_name(&scenario.replace(' ', "-")), file));
    Ok((report, named.collect()))
}

/// A case that judges the rate on removed keys. The audit's own is too long for a suite.
fn removal(subject: &Subject, sizes: &Sizes) -> Result<Option<Passed>> {
    let empty = Case::new(Setup::black_box(sizes.like(500, 0.01), 0), []);
    let keys = || (0..2 * LEAST_SAMPLE as u64).map(Key::hashed);
    let visits = keys().flat_map(|key| [Op::Add(key.clone()), Op::Remove(key)]);
    let case = empty.with_ops(visits.chain(keys().map(Op::Has)));
    let passes =
        subject.hello.has(Verb::Remove) && matches!(Held::new(subject).judge(&case)?, Ruling::Pass);
    Ok(passes.then_some(Passed {
        scenario: "false positives",
        case,
        refused: Vec::new(),
        is_evidence: true,
    }))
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
    Passed { scenario, case, refused, is_evidence }: Passed,
    subject: &Subject,
) -> (&'static str, CaseFile, bool) {
    let case = without_spare_lookups(&case, &refused, is_evidence);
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

/// A replay ends with a lookup of every held key, so a case needs no such lookups at its end, or in a sweep.
/// One that judges a rate keeps the start of its sample.
fn without_spare_lookups(case: &Case, refused: &[u64], has_a_sample: bool) -> Case {
    let mut at_the_end = Holdings::default();
    case.ops_with(refused).for_each(|(op, outcome)| _ = at_the_end.record(op, outcome));
    let end =
        case.steps.iter().rposition(|step| step.op.verb() != Verb::Has).map_or(0, |last| last + 1);
    let runs = case.steps[..end].chunk_by(|a, b| a.op.verb() == b.op.verb());
    let sample = case.steps[end..]
        .iter()
        .filter(|step| has_a_sample && at_the_end.copies(&step.op.keys()[0]) == 0);
    let steps = runs.flat_map(|run| {
        let is_spare = |op: &Op| matches!(op, Op::Has(key) if run.len() >= SWEEP && at_the_end.copies(key) > 0);
        run.iter().filter(|step| !is_spare(&step.op)).cloned().collect::<Vec<_>>()
    });
    case.with_steps(steps.chain(sample.take(SAMPLE).cloned()))
}
