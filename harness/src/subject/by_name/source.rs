//! A binding as source code: the marked part of a template, for the user to edit.

use super::binding::{Binding, RESULTS};
use super::call::{Arg, Call, Owner, Term, is_name};
use super::trials::Origin;
use super::{Bound, Language};
use crate::error::{Error, Result};
use minijinja::Environment;
use serde_json::{Map, Value, json};

const START: &str = "---- Change from here";
const END: &str = "---- to here";

impl Bound<'_> {
    /// The template's adapter, with this binding in place of the stand-in.
    pub fn adapter_from(&self, template: &str) -> Result<String> {
        let (module, class) = (self.named.module(), self.named.class());
        let writer =
            Writer { language: self.named.language, binding: &self.binding, origin: &self.origin };
        if writer.is_python() && !module.split('.').all(is_name) {
            return Err(Error::Usage(format!("an `import` cannot name the module {module:?}")));
        }
        // The adapter has names of its own, and `default` can name no variable.
        let local =
            |name| if ["Filter", "serve", "default"].contains(&name) { "Library" } else { name };
        let (outer, inner) = class.split_at(class.find('.').unwrap_or(class.len()));
        let callee = if writer.is_python() {
            format!("{}{inner}", local(outer))
        } else {
            local(class.rsplit('.').next().unwrap_or(class)).into()
        };
        let calls = self.binding.calls.iter().map(|(&op, call)| {
            let uses: Vec<_> = FORMS.into_iter().filter(|form| call.uses(form)).collect();
            let code = writer.call(call, &callee, op);
            (op.into(), json!({ "code": code, "on": call.on, "uses": uses, "name": call.name }))
        });
        let hello = self.binding.hello(&self.title).into_iter();
        let Binding { full, already, absent, parallel, .. } = &self.binding;
        let context = json!({
            "module": module, "outer": outer, "local": local(outer), "callee": callee,
            "origin": self.origin, "specifier": json!(self.origin.specifier).to_string(),
            "parallel": parallel, "calls": Map::from_iter(calls),
            "hello": Vec::from_iter(hello.map(|(field, value)| (field, writer.literal(&value)))),
            "full": writer.signal(full), "already": writer.signal(already),
            "absent": writer.signal(absent),
        });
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
}

const FORMS: [&str; 4] = ["json", "stream", "path", "text"];

struct Writer<'a> {
    language: Language,
    binding: &'a Binding,
    origin: &'a Origin,
}

impl Writer<'_> {
    fn is_python(&self) -> bool {
        self.language == Language::Python
    }

    fn either(&self, python: &str, node: &str) -> String {
        if self.is_python() { python } else { node }.into()
    }

    fn call(&self, call: &Call, class: &str, op: &str) -> String {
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
            (Owner::Class, "") if !self.is_python() && self.origin.needs_new => {
                format!("new {class}({args})")
            }
            (Owner::Class, "") => format!("{class}({args})"),
            (Owner::Class, name) => format!("{class}.{name}({args})"),
            (Owner::Builtin, name) => format!("{name}({args})"),
        }
    }

    fn variable(&self, name: &str, op: &str) -> String {
        let own = self.either("self.", "this.");
        let params = if op == "new" { "params".into() } else { format!("{own}params") };
        let param =
            |name| self.either(&format!("{params}[\"{name}\"]"), &format!("{params}.{name}"));
        let key = match self.binding.keys {
            "bytes" => self.either("key.encode()", "Buffer.from(key)"),
            "integer" => self.either("int(key)", "BigInt(key)"),
            _ => "key".into(),
        };
        match name {
            "key" => key,
            "keys" if key == "key" => name.into(),
            "keys" => self
                .either(&format!("[{key} for key in keys]"), &format!("keys.map((key) => {key})")),
            "filter" => format!("{own}inner"),
            "other" => "other.inner".into(),
            "bytes" => self.either("saved", "Buffer.from(new Uint8Array(saved).buffer)"),
            "text" => self.either("saved.decode()", "String(saved)"),
            "json" => self.either("json.loads(saved)", "JSON.parse(String(saved))"),
            "stream" | "path" => name.into(),
            "undefined" => self.either("None", name),
            "log2_capacity" => self.either(
                &format!("max(3, ({} - 1).bit_length())", param("capacity")),
                &format!("Math.max(3, Math.ceil(Math.log2({})))", param("capacity")),
            ),
            _ => param(name),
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
