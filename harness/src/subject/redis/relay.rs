//! The adapter that passes ops on to the server. It runs in a copy of this program.

use super::filter::{Action, Call, Chunk, Filter};
use super::{Commands, PLAN_VARIABLE, Plan};
use crate::error::{Error, Result};
use crate::spec::PROTOCOL;
use base64::prelude::{BASE64_STANDARD as BASE64, Engine};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::io::{BufRead, Write};

const NOT_A_DUMP: &str =
    "the saved bytes are not a dump from a Redis server, so they were not sent";

/// Answers the protocol until the input ends, or the server fails.
pub(crate) fn relay() -> Result<()> {
    let plan = std::env::var(PLAN_VARIABLE).map_err(broken)?;
    // A parser's error might quote the password.
    let plan: Plan = serde_json::from_str(&plan).map_err(|_| broken("the plan is malformed"))?;
    let mut filter = Filter::connect(&plan)?;
    for line in std::io::stdin().lock().lines() {
        let ops: Vec<Vec<Value>> = serde_json::from_str(&line.map_err(broken)?).map_err(broken)?;
        let (mut answers, mut calls) = (Vec::new(), Vec::<Call>::new());
        for op in &ops {
            if let Ok(action) = part::<Action>(op, 0) {
                calls.push((action, part(op, 1)?));
            } else {
                answers.extend(flush(&mut filter, &mut calls)?);
                answers.push(answer(&plan, &mut filter, op)?);
            }
        }
        answers.extend(flush(&mut filter, &mut calls)?);
        let line = format!("{}\n", Value::Array(answers));
        std::io::stdout().write_all(line.as_bytes()).map_err(broken)?;
    }
    Ok(())
}

fn broken(cause: impl ToString) -> Error {
    Error::file("the protocol", cause)
}

fn part<T: DeserializeOwned>(op: &[Value], index: usize) -> Result<T> {
    T::deserialize(op.get(index).unwrap_or(&Value::Null)).map_err(broken)
}

/// Runs the calls that are waiting, as one pipeline.
fn flush(filter: &mut Filter, calls: &mut Vec<Call>) -> Result<Vec<Value>> {
    let outcomes = if calls.is_empty() { vec![] } else { filter.run(&std::mem::take(calls))? };
    Ok(outcomes.into_iter().map(|outcome| json!(outcome)).collect())
}

fn answer(plan: &Plan, filter: &mut Filter, op: &[Value]) -> Result<Value> {
    let ok_or = |word, done: Result<(), String>| json!(if done.is_ok() { "ok" } else { word });
    Ok(match part::<String>(op, 0)?.as_str() {
        "hello" => hello(plan),
        "new" => ok_or("unsupported", filter.reserve(part(op, 1)?)?),
        "bytes" => json!(filter.bytes()?),
        "save" => json!(pack(filter.dump()?)),
        "load" => match unpack(&part::<String>(op, 1)?) {
            Some(chunks) => ok_or("refused", filter.load(&chunks)?),
            // To call these refused would say that the server had seen them.
            None => return Err(Error::Subject(NOT_A_DUMP.into())),
        },
        "reload" => match filter.dump().and_then(|chunks| filter.load(&chunks))? {
            Ok(()) => json!("ok"),
            Err(words) => json!({ "error": format!("LOADCHUNK refused its own dump: {words}") }),
        },
        "parallel" => {
            let shown = |outcome: Option<_>| outcome.map_or(json!("skipped"), |done| json!(done));
            let lists = filter.parallel(&part::<Vec<_>>(op, 1)?)?.into_iter();
            lists.map(|list| list.into_iter().map(shown).collect::<Value>()).collect()
        }
        other => return Err(broken(format_args!("there is no op {other:?}"))),
    })
}

fn hello(plan: &Plan) -> Value {
    let (family, sizing) = match plan.commands {
        Commands::Cf => ("deletable", "capacity"),
        Commands::Bf => ("insert-only", "rate"),
    };
    let fixed = if plan.grows { "" } else { ", fixed," };
    let mut ops = vec!["parallel"];
    ops.extend(plan.has_info.then_some("bytes"));
    ops.extend(plan.has_dumps.then_some(["reload", "save"]).into_iter().flatten());
    json!({
        "protocol": PROTOCOL,
        "name": format!("{}.*{fixed} at {}", plan.commands.prefix(), plan.address.place),
        "family": family,
        "sizing": sizing,
        "grows": plan.grows,
        // The docs of CF.DEL forbid it.
        "remove_absent": false,
        "ops": ops,
    })
}

/// The chunks go in JSON, so a file that is cut short never reaches the server, which may crash on it.
fn pack(chunks: Vec<Chunk>) -> String {
    let chunks = chunks.into_iter().map(|(place, data)| json!([place, BASE64.encode(data)]));
    BASE64.encode(chunks.collect::<Value>().to_string())
}

fn unpack(text: &str) -> Option<Vec<Chunk>> {
    let chunks: Vec<(i64, String)> = serde_json::from_slice(&BASE64.decode(text).ok()?).ok()?;
    chunks.into_iter().map(|(place, data)| Some((place, BASE64.decode(data).ok()?))).collect()
}
