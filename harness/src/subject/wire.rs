//! The lines of the protocol, from the harness's side.

use super::Coverage;
use crate::spec::{
    Key, KeyType, MAX_SAVED_BYTES, Op, Outcome, Setup, SetupFields, Snapshot, Spelling, Step,
    Takes, Verb,
};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

const MOST_BYTES_OF_COVERAGE: usize = 16 << 20;

/// One line of ops, being put together.
pub(super) struct Batch {
    /// The subject takes bytes.
    is_hex: bool,
    line: Vec<u8>,
    pub count: usize,
    /// The most that a fair answer takes.
    pub answer_bytes: usize,
}

impl Batch {
    pub fn new(keys: KeyType) -> Batch {
        Batch { is_hex: keys == KeyType::Bytes, line: Vec::new(), count: 0, answer_bytes: 0 }
    }

    fn spelling(&self) -> Spelling {
        if self.is_hex { Spelling::Hex } else { Spelling::Text }
    }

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

    /// The filter has at most this many `counters`.
    pub fn op(&mut self, op: &Op, counters: usize) {
        let answer_bytes = match op.verb() {
            Verb::Counters => counters * 12,
            // Some JSON writers put a backslash before each slash.
            Verb::Save => MAX_SAVED_BYTES / 2 * 3,
            _ => 0,
        };
        let spelling = self.spelling();
        self.push(op.verb().name(), answer_bytes, |line| match (op, op.verb().row().takes) {
            (Op::Load(snapshot), _) => argument(line, &Snapshot::encode(&snapshot.bytes)),
            // Most ops are of this form, and it needs no allocation.
            (_, Takes::Key) if spelling == Spelling::Text => argument(line, &Text(&op.keys()[0])),
            _ => op.to_json(spelling)[1..].iter().for_each(|part| argument(line, part)),
        });
    }

    pub fn parallel(&mut self, threads: &[&[Step]]) {
        let ops = |steps: &&'_ [Step]| -> Vec<_> {
            steps
                .iter()
                .flat_map(|step| vec![step.op.to_json(self.spelling()); step.times as usize])
                .collect()
        };
        let threads: Vec<_> = threads.iter().map(ops).collect();
        let answer_bytes = threads.iter().map(|ops| ops.len() * 256).sum();
        self.push("parallel", answer_bytes, |line| argument(line, &threads));
    }

    pub fn open(&mut self, setup: &Setup) {
        let fields = SetupFields { seed: Some(setup.seed.unwrap_or(0)), ..(*setup).into() };
        self.push("new", 0, |line| argument(line, &fields));
    }

    pub fn coverage(&mut self, request: Coverage) {
        let form = (request != Coverage::Stop).then(|| <&str>::from(request));
        self.push("coverage", MOST_BYTES_OF_COVERAGE, |line| {
            form.iter().for_each(|form| argument(line, form))
        });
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
            other => out.collect_str(other),
        }
    }
}

/// One result in an adapter's line. A number below zero wraps round to a very large one.
#[derive(Debug)]
pub(crate) enum Answer {
    Outcome(Outcome),
    Unsupported,
    Number(usize),
    List(Vec<Answer>),
    /// Any other string.
    Text(String),
    /// A refusal, with what the library said.
    Refusal(String),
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
        let answer = Outcome::of_word(word).map(Answer::Outcome);
        let answer = answer.or((word == "unsupported").then_some(Answer::Unsupported));
        Ok(answer.unwrap_or_else(|| Answer::Text(word.into())))
    }

    fn visit_bool<E>(self, present: bool) -> Result<Answer, E> {
        Ok(Answer::Outcome(Outcome::of_has(present)))
    }

    fn visit_unit<E>(self) -> Result<Answer, E> {
        Ok(Answer::Outcome(Outcome::Unsaid))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Answer, E> {
        Ok(Answer::Number(number as usize))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Answer, E> {
        Ok(Answer::Number(number as usize))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Answer, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(Answer::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Answer, A::Error> {
        #[derive(serde::Deserialize)]
        struct Failed {
            error: Option<String>,
            refused: Option<String>,
        }
        let Failed { error, refused } =
            Failed::deserialize(de::value::MapAccessDeserializer::new(fields))?;
        error
            .map(Answer::Error)
            .or(refused.map(Answer::Refusal))
            .ok_or_else(|| de::Error::missing_field("error"))
    }
}
