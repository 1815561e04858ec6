//! The suite of a filter with its own hashing: few of an audit's cases, which cover what all of them do.

mod extras;

use super::minimize::cover;
use crate::deadline::interrupted;
use crate::engine;
use crate::error::Result;
use crate::generate::features::{self, features};
use crate::jobs::audit::coverage::{self, Places};
use crate::jobs::audit::{Audit, Passed, Prepared};
use crate::jobs::replay::collisions;
use crate::judge::{Judge, Ruling, Session};
use crate::spec::{Case, Feature, Holdings, Op, Verb};
use crate::store::{CaseFile, Report};
use crate::subject::Subject;
use crate::text::counted;
use foldhash::HashSet;
use rayon::prelude::*;

/// What the files may take together: for the model's states, and beyond that for the library's lines.
const BYTES_FOR_STATES: usize = 900_000;
const BYTES_FOR_LINES: usize = 80_000;
/// What a file takes beyond its ops.
const BYTES_OF_A_FILE: usize = 300;
/// Cheap features are many, and would leave no room for a high load. So each turn of features gets
/// the room up to so many tenths.
const TENTHS_BY_TURN: [usize; 3] = [4, 7, 10];
/// Further lines are sought in the shortest cases, up to this many ops in all.
const OPS_FOR_LINES: u64 = 300_000;
/// Every suite has this many cases with colliding keys.
const CASES_WITH_COLLISIONS: usize = 6;
/// Fewer lookups in a row may be part of a history.
const SWEEP: usize = 16;
const SAMPLE: usize = 1000;

/// A case that may go into the suite.
struct Candidate {
    scenario: &'static str,
    file: CaseFile,
    bytes: usize,
    features: HashSet<features::Feature>,
    is_kept: bool,
}

/// The audit's report, and each case with its file's name. An interrupted audit gives no cases.
pub(crate) fn own_suite(
    subject: &Subject,
    audit: &Audit,
) -> Result<(Report, Vec<(String, CaseFile)>)> {
    let (mut search, settings) = audit.search(subject)?;
    search.passed = Some(Vec::new());
    let mut report = Report {
        command: "corpus generate".into(),
        ..engine::run(&mut search, subject, &settings)?
    };
    let mut passed = search.passed.take().unwrap_or_default();
    let Some(Prepared { sizes, .. }) = search.prepared().filter(|_| !interrupted()) else {
        return Ok((report, Vec::new()));
    };
    if subject.hello.has(Verb::Save) {
        passed.extend(extras::snapshots(subject, sizes, settings.seed)?);
    }
    passed.extend(extras::removal(subject, sizes)?);
    // Another release may accept an add that this one refused, and a plain test could not tell.
    passed.retain(|passed| {
        let has_copies = |feature| matches!(feature, Feature::Copies(_));
        subject.hello.duplicates || !Feature::all_in(&passed.case, &[]).into_iter().any(has_copies)
    });
    let mut candidates: Vec<_> =
        passed.into_par_iter().map(|passed| Candidate::of(passed, subject)).collect();
    keep_for_states(&mut candidates);
    let mut cases = keep_for_lines(candidates, subject, &mut report)?;
    cases.extend(extras::with_the_oracles_answers(
        subject,
        report.profile.unwrap_or_default(),
        settings.seed,
    )?);
    Ok((report, cases))
}

fn keep_for_states(candidates: &mut [Candidate]) {
    let with_collisions = candidates.iter_mut().filter(|candidate| candidate.file.collisions > 0);
    with_collisions.take(CASES_WITH_COLLISIONS).for_each(|candidate| candidate.is_kept = true);
    let costs = Vec::from_iter(candidates.iter().map(|candidate| candidate.bytes));
    for (turn, tenths) in TENTHS_BY_TURN.into_iter().enumerate() {
        let due = |candidate: &Candidate| {
            candidate.features.iter().filter(|feature| feature.turn() <= turn).copied().collect()
        };
        let needed = (0..candidates.len()).filter(|&index| candidates[index].is_kept).collect();
        let kept = cover(
            candidates.iter().map(due).collect(),
            &costs,
            needed,
            BYTES_FOR_STATES / 10 * tenths,
        );
        candidates
            .iter_mut()
            .zip(kept)
            .for_each(|(candidate, is_kept)| candidate.is_kept = is_kept);
    }
}

/// Replays the cases that are kept, as their files have them. With coverage it goes on through the
/// others, and keeps each that runs a further line.
fn keep_for_lines(
    mut candidates: Vec<Candidate>,
    subject: &Subject,
    report: &mut Report,
) -> Result<Vec<(String, CaseFile)>> {
    candidates.retain(|candidate| candidate.is_kept || subject.hello.has(Verb::Coverage));
    candidates.sort_by_key(|candidate| (!candidate.is_kept, candidate.bytes));
    let (mut session, mut ran, mut cases) = (Session::new(subject), Places::default(), Vec::new());
    let (mut ops_left, mut bytes_left) = (OPS_FOR_LINES, BYTES_FOR_LINES);
    for Candidate { scenario, file, bytes, is_kept, .. } in candidates {
        if !is_kept && (file.case.length() > ops_left || bytes > bytes_left) {
            break;
        }
        let (ruling, places) = coverage::record(&mut session, |session| session.judge(&file.case))?;
        ops_left -= if is_kept { 0 } else { file.case.length() };
        if matches!(ruling, Ruling::Pass) && (is_kept || !places.is_subset(&ran)) {
            bytes_left -= if is_kept { 0 } else { bytes };
            ran.extend(places);
            cases.push((file.content_name(&scenario.replace(' ', "-")), file));
        }
    }
    coverage::describe(&coverage::all_lines(&mut session)?, &ran, "the suite", report);
    Ok(cases)
}

impl Candidate {
    fn of(
        Passed { scenario, program, case, outcomes, refused, is_evidence }: Passed,
        subject: &Subject,
    ) -> Candidate {
        let program = program.filter(|program| program.seeks_collisions());
        let collisions = if program.is_some() { collisions(&case, &outcomes) } else { 0 };
        let (features, case) =
            (features(&case, &refused), without_spare_lookups(&case, &refused, is_evidence));
        let verbs = Vec::from_iter(
            Verb::ALL.iter().filter(|verb| case.uses(**verb)).map(|verb| verb.name()),
        );
        let about = format!(
            "From the scenario \"{scenario}\": {} ({}) on {}",
            counted(case.length(), "op"),
            verbs.join(", "),
            counted(case.keys().len() as u64, "key")
        );
        let file = CaseFile {
            about: Some(about),
            subject: Some(subject.hello.name.clone()),
            program: program.filter(|_| collisions > 0),
            collisions,
            ..CaseFile::bare(case)
        };
        Candidate {
            scenario,
            bytes: BYTES_OF_A_FILE + file.to_text().len(),
            file,
            features,
            is_kept: is_evidence,
        }
    }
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
