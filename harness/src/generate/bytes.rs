//! A fuzzer's bytes, as a program.
//!
//! An input that is a program's JSON is that program, and is what the mutator writes. Any other
//! bytes are read as codes: two for the size and the seed, and two more for each move. Users have
//! stored such inputs, so a code never changes its meaning.

use super::contract::Bytes;
use super::moves::{Move, Source};
use super::{Program, Style, one_of};
use crate::spec::{Case, Hello, Key, Op, Setup, Size, Takes, Verb};
use bloomcheck_oracle::Sizing;
use fastrand::Rng;

const CAPACITIES: [usize; 16] = [4, 4, 5, 7, 8, 8, 12, 16, 20, 27, 32, 50, 64, 100, 256, 400];
const RATES: [f64; 4] = [0.1, 0.01, 0.1, 0.001];
const PROBES: [usize; 8] = [1, 2, 3, 4, 1, 2, 7, 10];
const SOURCES: [Source; 7] = [
    Source::Last,
    Source::Previous,
    Source::Hot,
    Source::New,
    Source::Held,
    Source::Removed,
    Source::Edge,
];
const STYLES: [Style; 6] =
    [Style::Sequential, Style::Random, Style::Prefixed, Style::Long, Style::NonAscii, Style::Mixed];
#[rustfmt::skip]
const VERBS: [Verb; 19] = [
    Verb::Add, Verb::Remove, Verb::Has, Verb::Reload, Verb::Compact, Verb::Merge, Verb::Len, Verb::Counters, Verb::Positions,
    Verb::Clear, Verb::Build, Verb::Bytes, Verb::Save, Verb::Restart, Verb::Transfer, Verb::Load, Verb::Parallel, Verb::Join, Verb::Bulk,
];
#[rustfmt::skip]
const LONGER: [Move; 17] = [
    Move::Fill(0, 4), Move::Fill(4, 4), Move::Fill(4, 16), Move::AddCopies, Move::Drain, Move::Empty, Move::Sweep,
    Move::RaiseOneKey, Move::LowerOneKey, Move::RaiseManyKeys, Move::AddCollisions, Move::RemoveCollisions,
    Move::Overfill, Move::Churn(4), Move::RemoveManyAbsent, Move::AnyStyle, Move::Repeat,
];
const COPIES_MAKE_WAY: [Move; 5] = [
    Move::FillWithOneKey,
    Move::RemoveAFewCopies,
    Move::AddAFew,
    Move::RemoveAFewCopies,
    Move::Sweep,
];
/// As a size or as a move, this code spells its value out.
const SPELT_OUT: u8 = 0xff;
/// The limits on what codes can ask for.
const MOST_CAPACITY: usize = 1 << 16;
const LEAST_RATE: f64 = 1e-6;
const MOST_CODED_OPS: u64 = 6000;

impl Program {
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a program is plain JSON")
    }

    /// `None` unless the bytes are the JSON of a program that the subject can be given.
    pub fn from_json(bytes: &[u8], hello: &Hello) -> Option<Program> {
        let program = serde_json::from_slice::<Program>(bytes).ok()?.checked().ok()?;
        hello.objection(&Case::new(program.setup, [])).is_none().then_some(program)
    }

    /// Every input is a program, and no program is misuse.
    pub fn from_bytes(bytes: &[u8], hello: &Hello) -> Program {
        Program::from_json(bytes, hello).unwrap_or_else(|| Program::from_codes(bytes, hello))
    }

    fn from_codes(bytes: &[u8], hello: &Hello) -> Program {
        let mut bytes = Bytes(bytes.iter());
        let (setup, mut moves) =
            (setup(hello.sizing, &mut bytes), vec![Move::Style(Style::Sequential)]);
        while let Some(&code) = bytes.0.next() {
            moves.extend(moves_of(code, &mut bytes, hello));
        }
        Program::new(setup, MOST_CODED_OPS, moves)
    }

    /// The program that plays a case's ops as they are. The error says why there is none.
    pub fn of_case(case: &Case) -> Result<Program, &'static str> {
        let is_playable =
            |verb: Verb| verb.is_spelt_in_keys() || verb.takes_a_filter() || verb == Verb::Damage;
        if !case.steps.iter().all(|step| is_playable(step.op.verb())) {
            return Err("the fuzzer runs on one thread, from an empty filter");
        }
        let size = if case.setup.size.capacity() == 0 {
            case.setup.size.with_capacity(1)
        } else {
            case.setup.size
        };
        let setup =
            Setup { keys: case.setup.keys, ..Setup::black_box(size, case.setup.seed.unwrap_or(0)) };
        Ok(Program::new(
            setup,
            super::scenarios::MOST_OPS,
            case.steps.iter().cloned().map(Move::Exactly).collect(),
        ))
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

/// Each move has keys and choices of its own, so a change to one leaves the others as they were.
fn moves_of(code: u8, bytes: &mut Bytes, hello: &Hello) -> Vec<Move> {
    let second = bytes.number(1);
    let seed = if code < 0x70 { second } else { (u64::from(code) << 8 | second) << 13 };
    let chosen = match usize::from(code) {
        code @ ..0x70 => [Move::Add, Move::Remove, Move::Has, Move::RemoveAbsent][code & 3](
            SOURCES[code / 4 % 7],
        ),
        code @ 0x70..0x90 => VERBS.get(code - 0x70).copied().map_or(Move::Sweep, Move::Optional),
        code @ 0x90..0xe5 => match &LONGER[(code - 0x90) % LONGER.len()] {
            Move::AnyStyle => Move::Style(one_of(&mut Rng::with_seed(seed), &STYLES)),
            longer => longer.clone(),
        },
        0xe5 => Move::EveryLength,
        0xe6 => Move::Churn(1000),
        0xe7..0xeb => return [&[Move::Reseed(seed)][..], &COPIES_MAKE_WAY].concat(),
        0xff => {
            let verb = VERBS.get(second as usize).filter(|verb| verb.is_spelt_in_keys());
            return Vec::from_iter(verb.map(|&verb| spelt_out(verb, bytes, hello)));
        }
        _ => return Vec::new(),
    };
    vec![Move::Reseed(seed), chosen]
}

fn spelt_out(verb: Verb, bytes: &mut Bytes, hello: &Hello) -> Move {
    let times = bytes.number(2) as u32;
    let count = match verb.row().takes {
        Takes::Key => 1,
        Takes::Keys => bytes.number(2).min(bytes.0.len() as u64 / 2),
        _ => 0,
    };
    let key = |_| {
        let length = bytes.number(2) as usize;
        let text: Vec<u8> = bytes.0.by_ref().take(length).copied().collect();
        Some(Key::from(&*String::from_utf8_lossy(&text)))
            .filter(|key| hello.keys.takes(key))
            .unwrap_or(Key::Item(0))
    };
    Move::Exactly(Op::new(verb, &Vec::from_iter((0..count).map(key))).times(times))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> String {
        let hello = Hello::new(String::new(), Sizing::Rate, []);
        let Program { setup, moves, .. } = Program::from_bytes(bytes, &hello);
        format!("{} {:?} {}", setup.size, setup.seed, serde_json::to_string(&moves[1..]).unwrap())
    }

    #[test]
    fn stored_codes_keep_their_meaning() {
        assert_eq!(
            decoded(&[0x17, 9, 0x0c, 5, 0x11, 0, 0x75, 0, 0x83, 0, 0x9a, 0, 0xeb, 0]),
            concat!(
                r#"capacity=16 rate=0.01 Some(9) [{"reseed":5},{"add":"new"},{"reseed":0},{"remove":"held"},"#,
                r#"{"reseed":245366784},{"optional":"merge"},{"reseed":274726912},"sweep","#,
                r#"{"reseed":322961408},"add-collisions"]"#
            )
        );
        assert_eq!(
            decoded(&[0, 0, 0xff, 0, 0, 3, 0, 2, b'h', b'i']),
            r#"capacity=4 rate=0.1 Some(0) [{"exactly":["add","hi",3]}]"#
        );
    }

    /// It changes if the code of any size or move does, or the name by which JSON stores a move.
    #[test]
    fn every_code_is_pinned() {
        let all: String =
            (0..=u8::MAX).map(|code| decoded(&[code, 1, code, 2, 0, 1, 0, 1, b'a'])).collect();
        assert_eq!(xxhash_rust::xxh3::xxh3_64(all.as_bytes()), 4825516533314072297);
    }

    #[test]
    fn a_program_reads_back_from_its_bytes() {
        let hello = Hello::new(String::new(), Sizing::Rate, []);
        let mut program = Program::from_bytes(&[0x17, 9, 0x0c, 5, 0xe7, 0], &hello);
        program.moves.extend(Move::longer(&mut Rng::with_seed(1)));
        assert_eq!(Program::from_bytes(&program.to_bytes(), &hello), program);
    }
}
