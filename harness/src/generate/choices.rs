//! How a fuzzer's bytes choose a black box's moves. Saved inputs depend on the tables here, so a
//! new entry may only take a code that is free.
//!
//! Two bytes give the size and the seed, and two more each move: which it is, and its own luck. So a
//! change to one move leaves the others as they were, and no input can be misuse.

use super::counting::Bytes;
use super::moves::{Move, Source};
use super::{Keys, Style, Trial};
use crate::judge::{Held, Play};
use crate::spec::{Case, Key, Op, Setup, Size, Step, Takes, Verb};
use bloomcheck_oracle::Sizing;
use fastrand::Rng;
use strum::VariantArray;

const CAPACITIES: [usize; 16] = [4, 4, 5, 7, 8, 8, 12, 16, 20, 27, 32, 50, 64, 100, 256, 400];
const RATES: [f64; 4] = [0.1, 0.01, 0.1, 0.001];
const PROBES: [usize; 8] = [1, 2, 3, 4, 1, 2, 7, 10];
/// As a size or as a move, this code spells its value out, so that a case can be a seed.
const SPELT_OUT: u8 = 0xff;
/// A fuzzer that found a way to ask for more would spend its time on building filters.
const MOST_CAPACITY: usize = 1 << 16;
const LEAST_RATE: f64 = 1e-6;
const MOST_OPS: u64 = 6000;

/// What a target fixes. The bytes choose the rest.
#[derive(Clone, Copy)]
pub(crate) struct Choices {
    pub size: Option<Size>,
}

impl Choices {
    pub fn play(self, bytes: &[u8], held: &mut Held) -> Play {
        let mut bytes = Bytes(bytes.iter());
        let Setup { size, seed, .. } = setup(held.hello.sizing, &mut bytes);
        let size = self.size.unwrap_or(size);
        held.open(Setup::black_box(size, seed.unwrap_or(0)))?;
        let mut trial = Trial::new(held, Rng::with_seed(0), 0, size.capacity(), MOST_OPS);
        trial.keys.style = Style::Sequential;
        let played = std::iter::from_fn(|| Some(step(*bytes.0.next()?, &mut bytes, &mut trial)))
            .try_for_each(|played| played);
        trial.finish(played)
    }

    /// Bytes that play the case, up to the limit on ops. The error says why there are none.
    pub fn encode(case: &Case) -> Result<Vec<u8>, &'static str> {
        let (count, detail) = match case.setup.size {
            Size::Shape { m, k } => (m, k as u64),
            Size::Capacity { capacity } => (capacity, 0),
            Size::Rate { capacity, rate } => (capacity, rate.to_bits()),
        };
        let mut bytes = vec![SPELT_OUT];
        bytes.extend((count as u32).to_be_bytes());
        bytes.extend(detail.to_be_bytes());
        bytes.extend(case.setup.seed.unwrap_or(0).to_be_bytes());
        if setup(case.setup.size.sizing(), &mut Bytes(bytes.iter())).size != case.setup.size {
            return Err("the fuzzer takes a capacity up to 65,536 and a rate from 1e-6 to 0.5");
        }
        for Step { op, times } in case.prefix(MOST_OPS).steps {
            let too_long = |_| "the fuzzer takes at most 65,535 bytes in a key, or keys in a list";
            if !op.verb().is_spelt_in_keys() {
                return Err("the fuzzer runs one filter on one thread, from empty");
            }
            bytes.extend([SPELT_OUT, op.verb() as u8]);
            bytes.extend((times as u16).to_be_bytes());
            if op.verb().row().takes == Takes::Keys {
                bytes.extend(u16::try_from(op.keys().len()).map_err(too_long)?.to_be_bytes());
            }
            for key in op.keys().iter().map(Key::to_string) {
                bytes.extend(u16::try_from(key.len()).map_err(too_long)?.to_be_bytes());
                bytes.extend(key.bytes());
            }
        }
        Ok(bytes)
    }
}

fn setup(sizing: Sizing, bytes: &mut Bytes) -> Setup {
    let code = bytes.number(1) as usize;
    let (count, k, rate, seed) = if code == usize::from(SPELT_OUT) {
        let (count, detail) = (bytes.number(4) as usize, bytes.number(8));
        let rate = Some(f64::from_bits(detail)).filter(|rate| (LEAST_RATE..=0.5).contains(rate));
        (count, detail.clamp(1, 16) as usize, rate.unwrap_or(0.1), bytes.number(4))
    } else {
        let counters = if sizing == Sizing::Shape { 4 } else { 1 };
        (
            CAPACITIES[code & 15] * counters,
            PROBES[code >> 4 & 7],
            RATES[code >> 4 & 3],
            bytes.number(1),
        )
    };
    let capacity = count.clamp(1, MOST_CAPACITY);
    let size = match sizing {
        Sizing::Shape => Size::Shape { m: count.clamp(2, 16 * MOST_CAPACITY), k },
        Sizing::Capacity => Size::Capacity { capacity },
        _ => Size::Rate { capacity, rate },
    };
    Setup::black_box(size, seed as u32)
}

fn step(code: u8, bytes: &mut Bytes, trial: &mut Trial) -> Play {
    let luck = bytes.number(1);
    let verb = Verb::ALL.get(luck as usize).copied().filter(|verb| verb.is_spelt_in_keys());
    let chosen = match usize::from(code) {
        code @ ..0x70 => {
            let on = [Move::Add, Move::Remove, Move::Has, Move::RemoveAbsent][code & 3];
            on(Source::VARIANTS[code / 4 % 7])
        }
        code @ 0x70..0x90 => {
            Verb::ALL.get(code - 0x70).copied().map_or(Move::Sweep, Move::Optional)
        }
        code @ 0x90..0xe5 => Move::BULK[(code - 0x90) % 17],
        0xe5 => Move::Lengths,
        0xe6 => Move::Slide(1000),
        0xe7..0xeb => Move::Pile,
        0xff => return verb.map_or(Ok(()), |verb| spelt_out(verb, bytes, trial)),
        _ => return Ok(()),
    };
    // Each move has keys of its own, and a single one has plain numbers.
    let first = if code < 0x70 { luck } else { (u64::from(code) << 8 | luck) << 13 };
    trial.keys = Keys::new(trial.keys.style, trial.held.hello.takes_text(), first);
    trial.rng = Rng::with_seed(first);
    trial.make(chosen)
}

fn spelt_out(verb: Verb, bytes: &mut Bytes, trial: &mut Trial) -> Play {
    let times = bytes.number(2).min(trial.ops_left()) as u32;
    let count = match verb.row().takes {
        Takes::Key => 1,
        Takes::Keys => bytes.number(2).min(bytes.0.len() as u64 / 2),
        _ => 0,
    };
    let key = |_| {
        let length = bytes.number(2) as usize;
        let text: Vec<u8> = bytes.0.by_ref().take(length).copied().collect();
        let key = Key::from(&*String::from_utf8_lossy(&text));
        Some(key)
            .filter(|key| trial.held.hello.takes_text() || key.item().is_some())
            .unwrap_or(Key::Item(0))
    };
    let keys: Vec<_> = (0..count).map(key).collect();
    trial.push(Op::new(verb, &keys), if count > 1 { times.min(1) } else { times })
}
