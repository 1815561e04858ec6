//! Changes a program a little, for a search that keeps those which reach something new.

use super::draw::{Mix, any_key_type};
use super::moves::{Move, Source};
use super::sizes::Rates;
use super::{Program, Sizes, one_of, spread};
use crate::spec::{Hello, Key, KeyType, Op, Step, Verb};
use fastrand::Rng;
use indexmap::IndexSet;

/// A program of this many moves still fits in a fuzzer's input.
const MOST_MOVES: usize = 150;
/// Most programs are cut to the first number of ops, and to a capacity that is cheap to build. A few get up to the second.
const USUAL_OPS: u64 = 600;
const MOST_OPS: u64 = 50_000;
const CHEAP_CAPACITY: usize = 4096;
const LONGEST_WORD: usize = 256;
const MOST_ENTRIES: usize = 4096;

/// Values that the subject's code compares with.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Dictionary {
    numbers: IndexSet<u64>,
    words: IndexSet<Vec<u8>>,
}

impl Dictionary {
    pub fn add_number(&mut self, number: u64) {
        self.numbers.extend((self.numbers.len() < MOST_ENTRIES).then_some(number));
    }

    pub fn add_word(&mut self, word: &[u8]) {
        let is_wanted = self.words.len() < MOST_ENTRIES && (1..=LONGEST_WORD).contains(&word.len());
        self.words.extend(is_wanted.then(|| word.to_vec()));
    }

    /// Most often one of its numbers as it is, and otherwise one beside it.
    fn number(&self, rng: &mut Rng) -> Option<u64> {
        let number = self.numbers.get_index(rng.usize(..self.numbers.len().max(1)))?;
        Some(number.wrapping_add_signed(one_of(rng, &[0, 0, 0, 0, 1, -1])))
    }

    fn word(&self, rng: &mut Rng) -> Option<&[u8]> {
        self.words.get_index(rng.usize(..self.words.len().max(1))).map(Vec::as_slice)
    }
}

/// A fuzzer's own change to a key or a number, which may put in an operand of the filter's comparisons.
pub(crate) type WithOperands<'a> = dyn Fn(&[u8]) -> Vec<u8> + 'a;

pub(crate) struct Mutator<'a> {
    pub hello: &'a Hello,
    pub sizes: &'a Sizes,
    pub dictionary: &'a Dictionary,
    pub operands: Option<&'a WithOperands<'a>>,
    pub rng: Rng,
}

impl Mutator<'_> {
    /// It may take moves from the `other` program.
    pub fn mutate(&mut self, program: &Program, other: &Program) -> Program {
        let is_cheap = self.rng.u8(..32) > 0;
        let most_ops =
            if is_cheap { USUAL_OPS } else { spread(&mut self.rng, USUAL_OPS, MOST_OPS) };
        let mut program = Program { most_ops, ..program.clone() }.alone_within(most_ops);
        if program.setup.size.capacity() > CHEAP_CAPACITY && self.rng.u8(..4) > 0 {
            program.setup.size =
                self.sizes.draw(&(1..=CHEAP_CAPACITY), Rates::Mostly, 0, &mut self.rng);
        }
        for _ in 0..one_of(&mut self.rng, &[1, 1, 1, 2, 4]) {
            self.change(&mut program, other);
        }
        program.moves.truncate(MOST_MOVES);
        program
    }

    fn change(&mut self, program: &mut Program, other: &Program) {
        let moves = &mut program.moves;
        // What a program has reached is most often at its end.
        let at = if self.rng.bool() { moves.len() } else { self.rng.usize(..=moves.len()) };
        let from = at - spread(&mut self.rng, 1, at.max(1) as u64).min(at as u64) as usize;
        match self.rng.u8(..16) {
            0..4 => moves.insert(at, self.single_move()),
            4 => {
                moves.truncate(at.min(from + 1));
                moves.push(self.single_move());
                program.repeats = false;
            }
            5 => {
                let mix = Mix::draw(self.hello.verbs(), true, &mut self.rng);
                moves.splice(
                    at..at,
                    (0..spread(&mut self.rng, 1, 16)).map(|_| mix.one(&mut self.rng)),
                );
            }
            6 | 7 => _ = moves.drain(from..at),
            8 => _ = moves.splice(at..at, moves[from..at].to_vec()),
            9 => {
                _ = moves.splice(
                    at..,
                    other.moves[self.rng.usize(..=other.moves.len())..].iter().cloned(),
                )
            }
            10 | 11 => self.resize(program),
            12 | 13 => self.edit_a_key(program, at),
            14 => *program = program.with_fresh_keys(self.rng.u64(1..1000)),
            _ if self.rng.bool() => program.repeats ^= true,
            _ => {
                (program.seed, program.setup.keys) =
                    (self.rng.u64(..1 << 32), any_key_type(self.hello, &mut self.rng))
            }
        }
    }

    /// Each op is as likely as any other.
    fn single_move(&mut self) -> Move {
        let groups = Move::singles(self.hello.verbs().iter());
        let keyed = if self.rng.bool() { groups.len() } else { groups.len().min(4) };
        let group = &groups[self.rng.usize(..keyed)];
        one_of(&mut self.rng, group)
    }

    fn resize(&mut self, program: &mut Program) {
        let (size, rng) = (program.setup.size, &mut self.rng);
        let rate = size.nominal_rate().unwrap_or(0.01).max(1e-12);
        let compared = self.operands.filter(|_| rng.u8(..4) == 0).and_then(|change| {
            change(&(size.capacity() as u64).to_le_bytes())
                .first_chunk()
                .copied()
                .map(u64::from_le_bytes)
        });
        let named = compared
            .or_else(|| self.dictionary.number(rng))
            .filter(|&number| (1..=self.sizes.most_capacity(rate) as u64).contains(&number));
        program.setup.size = match (rng.u8(..4), named) {
            (0 | 1, Some(capacity)) => self.sizes.of(capacity as usize, rate),
            (0 | 1, None) => self.sizes.draw(&(1..=1 << 17), Rates::Mostly, 0, rng),
            (2, _) => self
                .sizes
                .of(size.capacity().saturating_add_signed(one_of(rng, &[-1, 1])).max(1), rate),
            _ => self.sizes.draw(&(1..=CHEAP_CAPACITY), Rates::Any, 0, rng),
        };
        program.most_load = program.setup.size.capacity();
    }

    /// Adds a key that has a word or a number of the subject's in it, and goes on with that key.
    fn edit_a_key(&mut self, program: &mut Program, at: usize) {
        let (rng, of_type) = (&mut self.rng, self.hello.key_type(&program.setup));
        let spelt = program
            .moves
            .iter()
            .filter_map(|one| if let Move::Exactly(step) = one { step.op.key() } else { None });
        let mut bytes = rng
            .choice(Vec::from_iter(spelt))
            .filter(|_| rng.bool())
            .map_or(b"key".to_vec(), |key| key.bytes().into());
        let (number, anywhere) =
            (self.dictionary.number(rng).unwrap_or(rng.u64(..)), rng.usize(..=bytes.len()));
        let change = self.operands.filter(|_| rng.u8(..4) == 0);
        let number = change
            .and_then(|change| change(&number.to_le_bytes()).first_chunk().copied())
            .map_or(number, u64::from_le_bytes);
        match (rng.u8(..8), self.dictionary.word(rng)) {
            _ if of_type == KeyType::Integer => bytes = number.to_string().into(),
            _ if change.is_some() => bytes = change.map_or(Vec::new(), |change| change(&bytes)),
            (0 | 1, Some(word)) => bytes = [word, &bytes].concat(),
            (2, Some(word)) => bytes = word.to_vec(),
            (3, Some(word)) => bytes.extend(word),
            (4, Some(word)) => {
                _ = bytes
                    .splice(anywhere..bytes.len().min(anywhere + word.len()), word.iter().copied())
            }
            (5, _) if number as usize <= LONGEST_WORD => bytes.resize(number as usize, b'a'),
            (6, _) => bytes = number.to_string().into(),
            _ => {
                _ = bytes.splice(
                    anywhere..bytes.len().min(anywhere + 1),
                    [if rng.bool() { number as u8 } else { rng.u8(..) }],
                )
            }
        }
        bytes.truncate(LONGEST_WORD);
        let key = Some(Key::from(&bytes[..])).filter(|key| of_type.takes(key));
        let key = key.unwrap_or_else(|| String::from_utf8_lossy(&bytes).as_ref().into());
        let verb = if self.hello.has(Verb::Build) { Verb::Build } else { Verb::Add };
        let next = one_of(
            rng,
            &[
                Move::Has(Source::Last),
                Move::Add(Source::Last),
                Move::Remove(Source::Last),
                Move::EveryLoad,
            ],
        );
        program
            .moves
            .splice(at..at, [Move::Exactly(Step { op: Op::new(verb, &[key]), times: 1 }), next]);
    }
}
