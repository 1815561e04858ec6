//! The lines of the protocol, from the harness's side.

use crate::case::{Key, Op, Outcome, Setup, SetupFields};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// One line of ops, being put together.
#[derive(Default)]
pub(super) struct Batch {
    line: Vec<u8>,
    pub count: usize,
    /// The most that a fair answer takes.
    pub answer_bytes: usize,
}

impl Batch {
    fn push(&mut self, name: &str, answer_bytes: usize, arguments: impl FnOnce(&mut Vec<u8>)) {
        self.line.extend(if self.count == 0 { b"[[\"" } else { b",[\"" });
        self.line.extend(name.as_bytes());
        self.line.push(b'"');
        arguments(&mut self.line);
        self.line.push(b']');
        self.count += 1;
        // Any op may answer with an error message.
        self.answer_bytes += answer_bytes + 4096;
    }

    pub fn op(&mut self, op: &Op) {
        self.push(op.verb().name(), 0, |line| match op {
            Op::Add(key) | Op::Remove(key) | Op::Has(key) => argument(line, &Text(key)),
            Op::Merge(keys) => argument(line, &keys.iter().map(Text).collect::<Vec<_>>()),
            Op::Reload | Op::Compact => {}
        });
    }

    pub fn open(&mut self, setup: &Setup) {
        let fields = SetupFields { seed: Some(setup.seed.unwrap_or(0)), ..(*setup).into() };
        self.push("new", 0, |line| argument(line, &fields));
    }

    pub fn counters(&mut self, at_most: usize) {
        self.push("counters", at_most * 12, |_| {});
    }

    pub fn positions(&mut self, key: &Key) {
        self.push("positions", 0, |line| argument(line, &Text(key)));
    }

    pub fn len(&mut self) {
        self.push("len", 0, |_| {});
    }

    /// Long keys and counter dumps fill a batch before its op count does.
    pub fn is_heavy(&self) -> bool {
        self.line.len() > 1 << 20 || self.answer_bytes > self.count * 4096 + (4 << 20)
    }

    pub fn into_line(mut self) -> Vec<u8> {
        self.line.extend(b"]\n");
        self.line
    }
}

fn argument(line: &mut Vec<u8>, value: &impl serde::Serialize) {
    line.push(b',');
    serde_json::to_writer(line, value).expect("an argument is plain JSON");
}

/// Keys always travel as strings.
struct Text<'a>(&'a Key);

impl serde::Serialize for Text<'_> {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Key::Text(text) => out.serialize_str(text),
            Key::Item(item) => out.collect_str(item),
        }
    }
}

/// One result in an adapter's line.
#[derive(Debug)]
pub(crate) enum Answer {
    Outcome(Outcome),
    Unsupported,
    Number(i64),
    Numbers(Vec<i64>),
    Error(String),
}

impl<'de> Deserialize<'de> for Answer {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Answer, D::Error> {
        input.deserialize_any(AnswerVisitor)
    }
}

struct AnswerVisitor;

impl<'de> Visitor<'de> for AnswerVisitor {
    type Value = Answer;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a result that the protocol defines")
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Answer, E> {
        let answer = Outcome::of_word(word)
            .map(Answer::Outcome)
            .or((word == "unsupported").then_some(Answer::Unsupported));
        answer.ok_or_else(|| E::invalid_value(de::Unexpected::Str(word), &self))
    }

    fn visit_bool<E>(self, present: bool) -> Result<Answer, E> {
        Ok(Answer::Outcome(Outcome::of_has(present)))
    }

    fn visit_unit<E>(self) -> Result<Answer, E> {
        Ok(Answer::Outcome(Outcome::Unsaid))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Answer, E> {
        Ok(Answer::Number(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Answer, E> {
        Ok(Answer::Number(number as i64))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<Answer, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(numbers)).map(Answer::Numbers)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Answer, A::Error> {
        #[derive(serde::Deserialize)]
        struct Failed {
            error: String,
        }
        Failed::deserialize(de::value::MapAccessDeserializer::new(fields))
            .map(|failed| Answer::Error(failed.error))
    }
}
