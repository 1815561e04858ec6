//! One finding as a few plain calls on a class that is bound by name, as a maintainer wants it.

use super::lines::{self, Call};
use super::test::{Sample, about};
use super::{Language, templates};
use crate::spec::{Holdings, Kind, Role, Verb};
use crate::store::{CaseFile, Seen};
use crate::subject::by_name::{self, Bound};
use minijinja::{Value, context};
use std::collections::BTreeSet;

const LOST: &str = "a held key is reported absent";
const FOUND: &str = "keys that are not held are reported present";

/// It is run first, since it is no use unless it fails as the finding did. The error says why there is none.
pub(crate) fn bug_report(file: &CaseFile, bound: &Bound) -> Result<String, String> {
    let seen = file.seen.as_ref().filter(|_| file.is_black_box());
    let seen = seen.ok_or("it is not a finding of an audit")?;
    let needs_more = [Verb::Restart, Verb::Transfer, Verb::Bulk, Verb::Parallel, Verb::Load];
    if let Some(verb) = needs_more.into_iter().find(|&verb| file.case.uses(verb)) {
        return Err(format!("a few plain calls cannot run `{}`; use replay", verb.name()));
    }
    // Such a filter may refuse other adds this time, and plain calls would then be misuse.
    if seen.reproduced.is_some() || matches!(seen.kind, Kind::EarlyRefusal | Kind::LoadRefused) {
        return Err("its test must follow what the filter refuses; use --binding".into());
    }
    let (language, template) = match bound.language() {
        by_name::Language::Python => {
            (Language::Python, include_str!("../../../templates/export/python_report.jinja"))
        }
        by_name::Language::Node => (
            Language::JavaScript,
            include_str!("../../../templates/export/javascript_report.jinja"),
        ),
    };
    let complaint = match seen.kind {
        Kind::LostKey | Kind::AbsentRemove => LOST,
        Kind::FalsePositives => FOUND,
        _ => "",
    };
    let mut calls = calls(file, seen);
    let sample = Sample::split_off(&mut calls, &file.case, Some(seen), language);
    let uses: BTreeSet<_> = calls.iter().map(|call| call.function).collect();
    let values = context! {
        about => about(file, language),
        lines => lines::fold(&calls, language),
        sample, uses, complaint,
        ..Value::from_serialize(bound.plain_calls(&file.case)?)
    };
    let program = templates().render_str(template, values).expect("the templates are ours");
    if seen.kind.is_costly() {
        return Ok(program);
    }
    match bound.run(&program)? {
        Some(said) if said.contains(complaint) => Ok(program),
        said => Err(format!(
            "its plain calls do not fail on this class as the finding did\n{}",
            said.unwrap_or("they pass".into()).trim_end()
        )),
    }
}

fn calls<'a>(file: &'a CaseFile, seen: &'a Seen) -> Vec<Call<'a>> {
    let mut calls = Vec::<Call>::new();
    for (op, role) in Holdings::roles(&file.case, &seen.refused) {
        let function = match role {
            Role::RefusedAdd => "refused",
            Role::AbsentRemove => "remove_absent",
            _ => op.verb().name(),
        };
        calls.push(Call { function, op, times: 1 });
    }
    if let (Some(last), Kind::LostKey | Kind::AbsentRemove) = (calls.last_mut(), seen.kind) {
        last.function = "lost";
    }
    lines::count_repeats(&calls)
}
