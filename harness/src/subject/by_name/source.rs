//! A binding as source code: the marked part of a template, or the calls of a bug report.

use super::binding::{Binding, RESULTS};
use super::call::{Arg, Call, Owner, Term, is_name};
use super::trials::Origin;
use super::{Bound, Language};
use crate::error::{Error, Result};
use crate::spec::{Case, Setup, Verb};
use minijinja::Environment;
use serde_json::{Map, Value, json};

const START: &str = "---- Change from here";
const END: &str = "---- to here";
const FORMS: [&str; 4] = ["json", "stream", "path", "text"];
/// The templates have names of their own, and `default` can name no variable.
const TAKEN_NAMES: [&str; 5] = ["Filter", "serve", "default", "f", "other"];
/// Where a program's key goes. A literal never has this character, since JSON escapes it.
const KEY: &str = "\0";

impl Bound<'_> {
    /// The template's adapter, with this binding in place of the stand-in.
    pub fn adapter_from(&self, template: &str) -> Result<String> {
        let (writer, mut context) = self.writer(Scope::Adapter).map_err(Error::Usage)?;
        let calls = self.binding.calls.iter().map(|(&op, call)| {
            let uses: Vec<_> = FORMS.into_iter().filter(|form| call.uses(form)).collect();
            let code = writer.call(call, op);
            (op.into(), json!({ "code": code, "on": call.on, "uses": uses, "name": call.name }))
        });
        let hello = self.binding.hello(&self.title).into_iter();
        let Binding { full, already, absent, parallel, .. } = &self.binding;
        let parts = json!({
            "parallel": parallel, "calls": Map::from_iter(calls),
            "hello": Vec::from_iter(hello.map(|(field, value)| (field, writer.literal(&value)))),
            "full": writer.signal(full), "already": writer.signal(already),
            "absent": writer.signal(absent),
        });
        context.extend(object(parts));
        let mut jinja = Environment::new();
        jinja.set_trim_blocks(true);
        let part = match self.named.language {
            Language::Python => include_str!("../../../templates/python/bound.jinja"),
            Language::Node => include_str!("../../../templates/node/bound.jinja"),
        };
        let part = jinja.render_str(part, context).expect("the template is sound");
        let lines = || template.split_inclusive('\n');
        let before = lines().position(|line| line.contains(START)).expect("it is marked") + 1;
        let after: String = lines().skip_while(|line| !line.contains(END)).collect();
        Ok(format!("{}\n{}\n\n{after}", String::from_iter(lines().take(before)), part.trim()))
    }

    /// The code of each call on a filter `f` of the case's size, in the pieces that a key joins.
    pub fn plain_calls(&self, case: &Case) -> Result<Map<String, Value>, String> {
        let (writer, mut context) = self.writer(Scope::Program(case.setup, "f"))?;
        let (other, _) = self.writer(Scope::Program(case.setup, "other"))?;
        let Binding { calls, full, absent, .. } = &self.binding;
        let called = |verb: Verb| if verb == Verb::Reload { "save" } else { verb.name() };
        if let Some(op) = case.ops().find(|op| !self.binding.has(called(op.verb()))) {
            return Err(format!("it has the op `{}`, and this class has none", op.verb().name()));
        } else if case.setup.size.sizing() != self.binding.sizing() {
            return Err(format!("this class is not sized by {}", case.setup.size));
        }
        let pieces = |writer: &Writer, op| {
            calls.get(op).map(|call| json!(Vec::from_iter(writer.call(call, op).split(KEY))))
        };
        let each = calls.iter().map(|(&op, call)| {
            let (code, form) =
                (pieces(&writer, op), FORMS.into_iter().find(|form| call.uses(form)));
            (op.into(), json!({ "code": code, "on": call.on, "form": form, "name": call.name }))
        });
        context.extend(object(json!({
            "calls": Map::from_iter(each), "add_to_other": pieces(&other, "add"),
            "raises_when_full": writer.signal(full)["error"] != "",
            "raises_when_absent": writer.signal(absent)["error"] != "",
        })));
        Ok(context)
    }

    /// With it comes what a template needs to import the class.
    fn writer(&self, scope: Scope) -> Result<(Writer<'_>, Map<String, Value>), String> {
        let (module, class) = (self.named.module(), self.named.class());
        let is_python = self.named.language == Language::Python;
        if is_python && !module.split('.').all(is_name) {
            return Err(format!("an `import` cannot name the module {module:?}"));
        }
        let local = |name| if TAKEN_NAMES.contains(&name) { "Library" } else { name };
        let (outer, inner) = class.split_at(class.find('.').unwrap_or(class.len()));
        let class = match is_python {
            true => format!("{}{inner}", local(outer)),
            false => local(class.rsplit('.').next().unwrap_or(class)).into(),
        };
        let imports = json!({
            "module": module, "outer": outer, "local": local(outer), "callee": class,
            "origin": self.origin, "specifier": json!(self.origin.specifier).to_string(),
        });
        let (binding, origin) = (&self.binding, &self.origin);
        Ok((Writer { is_python, binding, origin, class, scope }, object(imports)))
    }
}

fn object(fields: Value) -> Map<String, Value> {
    serde_json::from_value(fields).expect("it is an object")
}

/// Where a call stands, which says how its variables are spelt.
#[derive(Clone, Copy)]
enum Scope {
    Adapter,
    /// With the size of the filter, and its name.
    Program(Setup, &'static str),
}

struct Writer<'a> {
    is_python: bool,
    binding: &'a Binding,
    origin: &'a Origin,
    class: String,
    scope: Scope,
}

impl Writer<'_> {
    fn either(&self, python: &str, node: &str) -> String {
        if self.is_python { python } else { node }.into()
    }

    fn call(&self, call: &Call, op: &str) -> String {
        let class = &self.class;
        let term = |arg: &Arg| match &arg.term {
            Term::Variable(name) => self.variable(name, op),
            Term::Literal(value) => self.literal(value),
        };
        let plain = call.args.iter().filter(|arg| arg.keyword.is_none());
        let mut args: Vec<_> = plain.map(term).collect();
        let named = call.args.iter().filter_map(|arg| {
            Some(format!("{}{}{}", arg.keyword.as_ref()?, self.either("=", ": "), term(arg)))
        });
        match named.collect::<Vec<_>>().join(", ") {
            named if named.is_empty() => {}
            named => args.push(self.either(&named, &format!("{{ {named} }}"))),
        }
        let (args, filter) = (args.join(", "), self.variable("filter", op));
        match (call.on, &*call.name) {
            (Owner::Filter, name) if call.is_property => format!("{filter}.{name}"),
            (Owner::Filter, "__contains__") => format!("{args} in {filter}"),
            (Owner::Filter, "__len__") => format!("len({filter})"),
            (Owner::Filter, name) => format!("{filter}.{name}({args})"),
            (Owner::Class, "") if !self.is_python && self.origin.needs_new => {
                format!("new {class}({args})")
            }
            (Owner::Class, "") => format!("{class}({args})"),
            (Owner::Class, name) => format!("{class}.{name}({args})"),
            (Owner::Builtin, name) => format!("{name}({args})"),
        }
    }

    fn variable(&self, name: &str, op: &str) -> String {
        let converted = |key: &str| match self.binding.keys {
            "bytes" => self.either(&format!("{key}.encode()"), &format!("Buffer.from({key})")),
            "integer" => self.either(&format!("int({key})"), &format!("BigInt({key})")),
            _ => key.into(),
        };
        match (name, self.scope) {
            ("key", Scope::Adapter) => converted("key"),
            ("key", Scope::Program(..)) => converted(KEY),
            ("keys", _) if self.binding.keys != "text" => {
                let key = converted("key");
                self.either(
                    &format!("[{key} for key in keys]"),
                    &format!("keys.map((key) => {key})"),
                )
            }
            ("keys" | "stream" | "path", _) => name.into(),
            ("undefined", _) => self.either("None", name),
            (_, Scope::Adapter) => self.adapters_variable(name, op),
            (_, Scope::Program(setup, filter)) => self.programs_variable(name, setup, filter),
        }
    }

    fn adapters_variable(&self, name: &str, op: &str) -> String {
        let own = self.either("self.", "this.");
        let params = if op == "new" { "params".into() } else { format!("{own}params") };
        let param =
            |name| self.either(&format!("{params}[\"{name}\"]"), &format!("{params}.{name}"));
        match name {
            "filter" => format!("{own}inner"),
            "other" => "other.inner".into(),
            "bytes" => self.either("saved", "Buffer.from(new Uint8Array(saved).buffer)"),
            "text" => self.either("saved.decode()", "String(saved)"),
            "json" => self.either("json.loads(saved)", "JSON.parse(String(saved))"),
            "log2_capacity" => self.either(
                &format!("max(3, ({} - 1).bit_length())", param("capacity")),
                &format!("Math.max(3, Math.ceil(Math.log2({})))", param("capacity")),
            ),
            _ => param(name),
        }
    }

    fn programs_variable(&self, name: &str, setup: Setup, filter: &str) -> String {
        let is_stringified = || self.binding.calls["save"].on == Owner::Builtin;
        let params = setup.params();
        match name {
            "filter" => filter.into(),
            "other" => name.into(),
            "json" if is_stringified() => "JSON.parse(saved)".into(),
            "bytes" | "text" | "json" => "saved".into(),
            "capacity" => params.capacity.to_string(),
            "log2_capacity" => params.capacity.next_power_of_two().ilog2().max(3).to_string(),
            "rate" => format!("{:?}", params.rate),
            "m" => params.m.to_string(),
            "k" => params.k.to_string(),
            _ => setup.seed.unwrap_or(0).to_string(),
        }
    }

    /// A string of JSON is one in both languages.
    fn literal(&self, value: &Value) -> String {
        let list = |items: Vec<String>| items.join(", ");
        match value {
            Value::Null => self.either("None", "null"),
            Value::Bool(true) => self.either("True", "true"),
            Value::Bool(false) => self.either("False", "false"),
            Value::Array(items) => {
                format!("[{}]", list(items.iter().map(|v| self.literal(v)).collect()))
            }
            Value::Object(fields) => {
                let field = |(name, value)| format!("{}: {}", json!(name), self.literal(value));
                format!("{{{}}}", list(fields.iter().map(field).collect()))
            }
            _ => value.to_string(),
        }
    }

    /// The test of a `result` for the signal, and the words to look for in an error.
    fn signal(&self, words: &[String]) -> Value {
        let test = |word: &String| {
            Some(match &**word {
                "true" => self.either("result is True", "result === true"),
                "false" => self.either("result is False", "result === false"),
                "null" => self.either("result is None", "(result ?? null) === null"),
                "0" | "1" => {
                    self.either(&format!("result == {word}"), &format!("result === {word}"))
                }
                "positive" => self.either("(result or 0) > 1", "result > 1"),
                "negative" => self.either("(result or 0) < 0", "result < 0"),
                "object" => self.either(
                    "not isinstance(result, (int, str, type(None)))",
                    "result instanceof Object",
                ),
                _ if self.binding.has_statuses => self.either(
                    &format!("getattr(result, \"name\", result) == {}", json!(word)),
                    &format!("result === {}", json!(word)),
                ),
                _ => return None,
            })
        };
        let tests: Vec<_> = words.iter().filter_map(test).collect();
        let errors = words.iter().filter(|word| !RESULTS.contains(&word.as_str()));
        let errors: Vec<_> = errors.map(|word| json!(word.to_lowercase()).to_string()).collect();
        json!({ "result": tests.join(&self.either(" or ", " || ")), "error": errors.join(", ") })
    }
}
