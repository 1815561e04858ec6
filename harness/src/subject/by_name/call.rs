//! One call on the class or the filter, as data: `create(capacity, error_rate=rate)`.

use serde::Serialize;
use serde_json::Value;
use strum::{Display, EnumString, VariantNames};

const BUILTINS: [&str; 3] = ["pickle.dumps", "pickle.loads", "JSON.stringify"];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Call {
    pub on: Owner,
    /// Empty for the constructor.
    pub name: String,
    pub args: Vec<Arg>,
    /// It is read, and not called.
    pub is_property: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Owner {
    Class,
    Filter,
    Builtin,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Arg {
    /// In JavaScript, the arguments that have one are passed last, in one object.
    pub keyword: Option<String>,
    #[serde(flatten)]
    pub term: Term,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Term {
    Variable(Variable),
    Literal(Value),
}

/// What an argument may stand for. `docs/by-name.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString, VariantNames, Serialize)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub(super) enum Variable {
    Capacity,
    Log2Capacity,
    Bits,
    Rate,
    M,
    K,
    Seed,
    Undefined,
    Key,
    Keys,
    Filter,
    Other,
    Path,
    Stream,
    Bytes,
    Text,
    Json,
}

impl Call {
    pub fn new(on: Owner, name: &str, variables: &[Variable]) -> Call {
        let args = variables.iter().map(|&name| Arg { keyword: None, term: Term::Variable(name) });
        Call { on, name: name.into(), args: args.collect(), is_property: false }
    }

    pub fn uses(&self, variable: Variable) -> bool {
        self.args.iter().any(|arg| arg.term == Term::Variable(variable))
    }

    /// As `--bind` takes it.
    pub fn show(&self, class: &str) -> String {
        let callee = match (self.on, &*self.name) {
            (Owner::Class, "") => class.into(),
            (Owner::Class, name) => format!("{class}.{name}"),
            (Owner::Filter, name) => format!("filter.{name}"),
            (Owner::Builtin, name) => name.into(),
        };
        let args = self.args.iter().map(|Arg { keyword, term }| {
            let keyword = keyword.as_ref().map_or(String::new(), |keyword| format!("{keyword}="));
            match term {
                Term::Variable(name) => format!("{keyword}{name}"),
                Term::Literal(value) => format!("{keyword}{value}"),
            }
        });
        match self.is_property {
            true => callee,
            false => format!("{callee}({})", args.collect::<Vec<_>>().join(", ")),
        }
    }

    /// `CALLEE(ARGS)`. A callee that does not say whose it is belongs to `usual`.
    pub fn parse(text: &str, class: &str, usual: Owner) -> Result<Call, String> {
        let parts = text.strip_suffix(')').and_then(|text| text.split_once('('));
        let (callee, args) = parts.ok_or("expected a name, or NAME(ARGUMENTS)")?;
        let (on, name) = callee_of(callee.trim(), class)?;
        let args = split(args).into_iter().map(Arg::parse).collect::<Result<_, _>>()?;
        Ok(Call { on: on.unwrap_or(usual), name: name.into(), args, is_property: false })
    }
}

/// The owner, if the text says, and the name.
pub(super) fn callee_of<'a>(
    text: &'a str,
    class: &str,
) -> Result<(Option<Owner>, &'a str), String> {
    let after = |owner: &str| text.strip_prefix(owner)?.strip_prefix('.');
    let (on, name) = match (after(class), after("filter")) {
        _ if BUILTINS.contains(&text) => return Ok((Some(Owner::Builtin), text)),
        _ if text.is_empty() || text == class => return Ok((Some(Owner::Class), "")),
        (Some(name), _) => (Some(Owner::Class), name),
        (_, Some(name)) => (Some(Owner::Filter), name),
        _ => (None, text),
    };
    if is_name(name) { Ok((on, name)) } else { Err(format!("{text:?} is not a method's name")) }
}

pub(super) fn is_name(text: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    text.starts_with(|c: char| !c.is_numeric()) && text.chars().all(is_letter)
}

impl Arg {
    fn parse(text: &str) -> Result<Arg, String> {
        let (keyword, text) = match text.split_once('=') {
            Some((name, value)) if is_name(name.trim()) => (Some(name.trim().into()), value.trim()),
            _ => (None, text),
        };
        let quoted = text.strip_prefix('\'').and_then(|text| text.strip_suffix('\''));
        let term = match (text.parse(), quoted, text) {
            (Ok(name), ..) => Term::Variable(name),
            (_, Some(quoted), _) => Term::Literal(quoted.into()),
            (.., "True" | "False") => Term::Literal((text == "True").into()),
            (.., "None") => Term::Literal(Value::Null),
            _ => Term::Literal(serde_json::from_str(text).map_err(|_| {
                format!("{text:?} is neither JSON nor one of: {}", Variable::VARIANTS.join(", "))
            })?),
        };
        Ok(Arg { keyword, term })
    }
}

/// At the commas that are outside quotes and brackets.
fn split(text: &str) -> Vec<&str> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    let is_a_break = |c: char| {
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) if c == open => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0 && quote.is_none()
    };
    text.split(is_a_break).map(str::trim).filter(|part| !part.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::{Call, Owner};

    fn shown(text: &str) -> Result<String, String> {
        Call::parse(text, "Sieve", Owner::Filter).map(|call| call.show("Sieve"))
    }

    #[test]
    fn a_call_is_shown_in_a_form_that_parses_to_the_same() {
        for (text, expected) in [
            ("(capacity,rate)", "Sieve(capacity, rate)"),
            ("Sieve.of(m, probes = k, grow=False)", "Sieve.of(m, probes=k, grow=false)"),
            (r#"put(key, 'a, b=', ["\",", 2])"#, r#"filter.put(key, "a, b=", ["\",",2])"#),
            ("pickle.loads(bytes)", "pickle.loads(bytes)"),
        ] {
            assert_eq!(shown(text).unwrap(), expected);
            assert_eq!(shown(expected).unwrap(), expected);
        }
    }

    #[test]
    fn code_is_no_call() {
        for text in ["os.system('x')", "add(print(1))", "add(capacity * 2)", "a;b()", "add(key"] {
            assert!(shown(text).is_err(), "{text}");
        }
    }
}
