//! One finding as a few plain calls on a class that is bound by name, as its maintainer wants it.

use super::Language;
use super::class::{import_from, language_of};
use super::language::Dialect;
use super::lines::{self, Call};
use super::test::{Sample, about};
use super::writer::templates;
use crate::spec::{Holdings, Key, KeyType, Kind, Role, Verb};
use crate::store::{CaseFile, Seen};
use crate::subject::by_name::Bound;
use minijinja::{Value, context};
use std::collections::BTreeSet;
use std::path::Path;

/// The ops that the templates of a bug report can spell.
const PLAIN_OPS: [Verb; 13] = {
    use Verb::*;
    [Add, Remove, Has, Reload, Compact, Merge, Len, Counters, Positions, Clear, Build, Bytes, Save]
};

/// `None` if plain calls cannot show the case, which then needs a whole test. They are to be saved in `folder`.
pub(crate) fn bug_report(
    file: &CaseFile,
    bound: &mut Bound,
    folder: &Path,
) -> Option<Result<String, String>> {
    let seen = file.seen.as_ref().filter(|_| file.is_black_box())?;
    // Such a filter may refuse other adds this time, and plain calls would then be misuse.
    let must_follow_refusals = seen.reproduced.is_some() || seen.kind == Kind::EarlyRefusal;
    let is_plain = !must_follow_refusals
        && seen.kind < Kind::Divergence
        && seen.kind != Kind::LoadRefused
        && file.case.steps.iter().all(|step| PLAIN_OPS.contains(&step.op.verb()))
        && !file.case.keys().iter().any(|key| matches!(key, Key::Binary(_)));
    is_plain.then(|| {
        if !seen.kind.is_costly() {
            must_fail(&plain_calls(file, seen, bound)?, seen, bound)?;
        }
        import_from(folder, bound);
        plain_calls(file, seen, bound)
    })
}

/// The calls are no use unless they fail as the finding did.
fn must_fail(program: &str, seen: &Seen, bound: &Bound) -> Result<(), String> {
    let run = if language_of(bound) == Language::Python { "test_finding()" } else { "" };
    match bound.run(&format!("{program}{run}"))? {
        Some(said) if said.contains(complaint(seen)) => Ok(()),
        said => Err(format!(
            "its plain calls do not fail on this class as the finding did\n{}",
            said.unwrap_or("they pass".into()).trim_end()
        )),
    }
}

fn complaint(seen: &Seen) -> &'static str {
    match seen.kind {
        Kind::LostKey | Kind::AbsentRemove => "a held key is reported absent",
        Kind::FalsePositives => "keys that are not held are reported present",
        _ => "",
    }
}

fn plain_calls(file: &CaseFile, seen: &Seen, bound: &Bound) -> Result<String, String> {
    let language = language_of(bound);
    let template = match language {
        Language::Python => include_str!("../../../templates/export/python/report.jinja"),
        _ => include_str!("../../../templates/export/javascript/report.jinja"),
    };
    let mut calls = calls(file, seen);
    let sample = Sample::split_off(&mut calls, &file.case, Some(seen));
    let folded =
        |calls| Vec::from_iter(lines::fold(calls, Dialect { language, keys: KeyType::Text }));
    let uses: BTreeSet<_> = calls.iter().map(|call| call.function).collect();
    let values = context! {
        about => about(file, language),
        lines => folded(&calls),
        sampled_lines => sample.as_ref().map(|sample| folded(&sample.calls)),
        complaint => complaint(seen),
        sample, uses,
        ..Value::from_serialize(bound.plain_calls(&file.case)?)
    };
    Ok(templates().render_str(template, values).expect("the templates are ours"))
}

fn calls(file: &CaseFile, seen: &Seen) -> Vec<Call> {
    let loses = matches!(seen.kind, Kind::LostKey | Kind::AbsentRemove);
    let (mut calls, length) = (Vec::new(), file.case.length());
    for ((op, role), number) in Holdings::roles(&file.case, &seen.refused).zip(1..) {
        let function = match role {
            _ if loses && number == length => "lost",
            Role::RefusedAdd => "refused",
            Role::AbsentRemove => "remove_absent",
            _ => op.verb().name(),
        };
        Call::new(function, op).push_onto(&mut calls);
    }
    calls
}
