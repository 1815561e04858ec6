//! Parts of a stored result, as a page takes them.

use crate::judge::Rate;
use crate::text::plain;
use serde_json::{Value, json};

/// Any string in a stored result may be a user's.
pub(super) fn plain_json(value: Value) -> Value {
    match value {
        Value::String(text) => plain(&text).into(),
        Value::Array(values) => values.into_iter().map(plain_json).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, value)| (plain(&name), plain_json(value))).collect()
        }
        other => other,
    }
}

/// With its line, which formats 1 and 2 did not record.
pub(super) fn rate_json(rate: &Rate) -> Value {
    plain_json(json!(Rate { line: Some(rate.line()), ..rate.clone() }))
}
