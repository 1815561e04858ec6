//! What one exported test does, in no particular language.

use super::lines::{self, Call, Line};
use super::{Interface, Language, Options, fair_use};
use crate::judge::Expected;
use crate::judge::Model;
use crate::judge::Rate;
use crate::spec::Kind;
use crate::spec::{Case, Holdings, KeyType, Op, Outcome, Size, Verb};
use crate::store::CaseFile;
use crate::store::Seen;
use crate::store::Stored;
use foldhash::HashMap;
use serde::Serialize;

#[derive(Default, Serialize)]
pub(super) struct Test {
    name: String,
    /// The literal of what its file says of it.
    about: Option<String>,
    /// What the filter is built from.
    arguments: String,
    /// The test counts held keys. Otherwise it has the oracle's answers.
    tracked: bool,
    lines: Vec<Line>,
    /// How often it runs, for a filter with randomness that cannot be seeded.
    tries: u32,
    /// `time` or `memory`, if the filter ran out of it.
    limit: Option<&'static str>,
    sample: Option<Sample>,
    /// Those that end above zero, if the test looks at them.
    counters: Option<Vec<(usize, u32)>>,
}

/// Lookups of keys that are not held.
#[derive(Serialize)]
pub(super) struct Sample {
    lines: Vec<Line>,
    lookups: u64,
    /// With any more, the rate is beyond doubt too high.
    most_positives: u64,
    removed: bool,
}

impl Sample {
    /// Takes the sample that the calls end with, if they have one.
    pub fn split_off(
        calls: &mut Vec<Call>,
        case: &Case,
        seen: Option<&Seen>,
        language: Language,
    ) -> Option<Sample> {
        let (Rate { lookups, removed, .. }, most_positives) = tolerance(case, seen)?;
        let lines = lines::fold(&calls.split_off(calls.len() - lookups as usize), language);
        Some(Sample { lines, lookups, most_positives, removed })
    }
}

impl Test {
    /// The error says why the case cannot be a test.
    pub fn of(stored: &Stored, name: String, options: &Options) -> Result<Test, String> {
        let CaseFile { case, seen, .. } = &stored.file;
        let size = match case.setup.size {
            Size::Shape { m, k } => format!("{m}, {k}"),
            Size::Capacity { capacity } => capacity.to_string(),
            Size::Rate { capacity, rate } => format!("{capacity}, {rate:?}"),
        };
        let arguments = match Interface::of(stored).own_hashing {
            true => format!("{size}, {}", case.setup.seed.unwrap_or(0)),
            false => size,
        };
        let limit = match seen.as_ref().map(|seen| seen.kind) {
            Some(Kind::Hang) => Some("time"),
            Some(Kind::Memory) => Some("memory"),
            _ => None,
        };
        let needs_more = [
            (Verb::Restart, "a second process"),
            (Verb::Transfer, "a second library"),
            (Verb::Bulk, "bloomcheck's numbered keys"),
        ];
        let no_threads =
            (options.language == Language::JavaScript).then_some((Verb::Parallel, "threads"));
        if let Some((verb, what)) =
            needs_more.into_iter().chain(no_threads).find(|(verb, _)| case.uses(*verb))
        {
            return Err(format!(
                "a plain test cannot run `{}`, which needs {what}; use replay",
                verb.name()
            ));
        }
        let body = match stored.file.is_black_box() {
            true => Test::tracked(case, seen.as_ref(), options),
            false => Test::judged(stored, options)?,
        };
        let tries = seen.as_ref().map_or(1, Seen::replays_needed);
        let about = about(&stored.file, options.language);
        Ok(Test { name, about, arguments, tries, limit, ..body })
    }

    fn tracked(case: &Case, seen: Option<&Seen>, options: &Options) -> Test {
        let mut calls = fair_use::calls(case, seen);
        let sample = Sample::split_off(&mut calls, case, seen, options.language);
        let lines = lines::fold(&calls, options.language);
        Test { tracked: true, lines, sample, ..Test::default() }
    }

    fn judged(stored: &Stored, options: &Options) -> Result<Test, String> {
        let (case, language) = (&stored.file.case, options.language);
        let own: HashMap<_, _> = stored.own_probes().iter().map(|(key, own)| (key, own)).collect();
        let (case, expected) = if own.is_empty() {
            Model::objection(case).map_or(Ok(()), Err)?;
            Expected::of(case)
        } else {
            let (m, _) = case.setup.shape().expect("the oracle judges only cases with a shape");
            let known = |key| own.get(key).is_some_and(|own| own.iter().all(|&probe| probe < m));
            if !case.keys().iter().all(known) {
                return Err("seen.evidence.own_probes: they do not fit the case".into());
            }
            Expected::with_probes(case, |_, key| own[key].clone())
        };
        let lines = case.steps.iter().zip(expected.results).map(|(step, result)| {
            let key = &step.op.keys()[0];
            let key = match key.item() {
                Some(item) if own.is_empty() => language.integer(item),
                _ => language.string(key),
            };
            Line::judged(&step.op, step.times, key, result)
        });
        let hidden = stored
            .evidence()
            .is_some_and(|evidence| evidence.counters.iter().any(|c| c.actual.is_none()));
        let counters = (options.counters && !hidden).then_some(expected.counters);
        Ok(Test { lines: lines.collect(), counters, ..Test::default() })
    }

    pub fn calls(&self, function: &str) -> bool {
        self.lines.iter().any(|line| line.function == function)
    }

    /// The names of the helpers and of the glue that it needs.
    pub fn uses(&self) -> impl Iterator<Item = &'static str> {
        let sampled = self.sample.iter().flat_map(|sample| &sample.lines);
        let called = self.lines.iter().chain(sampled).map(|line| line.function);
        // The helper of that name compares counters with the oracle's.
        let called = called.filter(|function| *function != "counters");
        let kind = if self.tracked { "tracked" } else { "judged" };
        called.chain([kind]).chain(self.limit).chain(self.counters.as_ref().map(|_| "counters"))
    }
}

/// The case's sample, if it has one, and how many false positives are allowed in it.
fn tolerance(case: &Case, seen: Option<&Seen>) -> Option<(Rate, u64)> {
    let ideal = |op: &Op| if matches!(op, Op::Add(_)) { Outcome::Added } else { Outcome::No };
    // Only a filter that grows is ever found at fault past its capacity.
    let may_grow = seen.is_some_and(|seen| seen.rate.is_some());
    let (outcomes, mut holdings) = (Vec::from_iter(case.ops().map(ideal)), Holdings::default());
    case.ops().zip(&outcomes).for_each(|(op, &outcome)| _ = holdings.record(op, outcome));
    let rate = Rate::of(case, &outcomes, holdings.filter(), KeyType::Text, may_grow)?;
    rate.too_many().map(|too_many| (rate, too_many - 1))
}

/// A string literal of what the case is for and what was seen, if its file says either.
pub(super) fn about(file: &CaseFile, language: Language) -> Option<String> {
    let subject = file.subject.as_deref().unwrap_or("the filter");
    let seen = file.seen.as_ref().map(|seen| format!("Seen on {subject}: {}", seen.summary));
    let texts: Vec<_> = file.about.clone().into_iter().chain(seen).collect();
    (!texts.is_empty()).then(|| language.string(texts.join(". ")))
}
