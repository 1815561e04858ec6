//! Exports for a class that is bound by name: one finding as a few plain calls, as a maintainer
//! wants it, and the glue for any other tests.

use super::language::Dialect;
use super::lines::{self, Call};
use super::test::{Sample, about};
use super::writer::templates;
use super::{Glue, Language};
use crate::error::Error;
use crate::spec::{Holdings, Key, KeyType, Kind, Role, Verb};
use crate::store::{CaseFile, Seen};
use crate::subject::by_name::{self, Bound};
use minijinja::{Value, context};
use std::collections::BTreeSet;

const LOST: &str = "a held key is reported absent";
const FOUND: &str = "keys that are not held are reported present";
/// The ops that the templates of a bug report can spell.
const PLAIN_OPS: [Verb; 13] = {
    use Verb::*;
    [Add, Remove, Has, Reload, Compact, Merge, Len, Counters, Positions, Clear, Build, Bytes, Save]
};

/// The language of the class, and the class as an adapter has it.
pub(crate) fn glue_for(bound: Bound) -> Result<(Language, Glue), Error> {
    const MARKS: [&str; 2] = ["---- Change from here", "---- to here"];
    let (language, marked) = (language_of(&bound), bound.adapter_from(&MARKS.join("\n"))?);
    // A test has no protocol beside it, and defines what an adapter imports from there.
    let is_kept = |line: &&str| !MARKS.contains(line) && !line.ends_with("\"./protocol.mjs\";");
    let source = Vec::from_iter(marked.lines().filter(is_kept)).join("\n");
    Ok((language, Glue::Bound(source, bound.start()?.hello.keys)))
}

fn language_of(bound: &Bound) -> Language {
    match bound.language() {
        by_name::Language::Python => Language::Python,
        by_name::Language::Node => Language::JavaScript,
    }
}

/// `None` if plain calls cannot show the case, which then needs a whole test.
pub(crate) fn bug_report(file: &CaseFile, bound: &Bound) -> Option<Result<String, String>> {
    let seen = file.seen.as_ref().filter(|_| file.is_black_box())?;
    // Such a filter may refuse other adds this time, and plain calls would then be misuse.
    let must_follow_refusals = seen.reproduced.is_some() || seen.kind == Kind::EarlyRefusal;
    let is_plain = !must_follow_refusals
        && seen.kind < Kind::Divergence
        && seen.kind != Kind::LoadRefused
        && file.case.setup.keys.is_none()
        && file.case.steps.iter().all(|step| PLAIN_OPS.contains(&step.op.verb()))
        && !file.case.keys().iter().any(|key| matches!(key, Key::Binary(_)));
    is_plain.then(|| plain_calls(file, seen, bound))
}

/// They are run first, since they are no use unless they fail as the finding did.
fn plain_calls(file: &CaseFile, seen: &Seen, bound: &Bound) -> Result<String, String> {
    let language = language_of(bound);
    let (template, run) = match language {
        Language::Python => {
            (include_str!("../../../templates/export/python/report.jinja"), "test_finding()")
        }
        _ => (include_str!("../../../templates/export/javascript/report.jinja"), ""),
    };
    let complaint = match seen.kind {
        Kind::LostKey | Kind::AbsentRemove => LOST,
        Kind::FalsePositives => FOUND,
        _ => "",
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
        sample, uses, complaint,
        ..Value::from_serialize(bound.plain_calls(&file.case)?)
    };
    let program = templates().render_str(template, values).expect("the templates are ours");
    if seen.kind.is_costly() {
        return Ok(program);
    }
    match bound.run(&format!("{program}{run}"))? {
        Some(said) if said.contains(complaint) => Ok(program),
        said => Err(format!(
            "its plain calls do not fail on this class as the finding did\n{}",
            said.unwrap_or("they pass".into()).trim_end()
        )),
    }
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
