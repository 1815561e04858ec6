//! How a fuzzer's bytes spell a case. Saved inputs depend on this, so it must never change.
//!
//! One byte gives the shape and one each step, so that a single mutation saturates a counter or
//! makes two items meet. The last code of each field spells its value out, so any case can be a seed.

use crate::spec::{Case, Key, Op, Setup, Step, Verb};
use bloomcheck_oracle::{Overflow, Policy, Removal, Repeats};

const MS: [u64; 15] = [2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 17, 33, 64, 257, 65_537];
const KS: [u64; 15] = [1, 2, 3, 4, 5, 6, 7, 8, 2, 3, 4, 9, 16, 17, 33];
/// A spelt-out `m - 2` has at most this many bits.
const M_BITS: u64 = 20;
const LEAST_OP_LIMIT: u32 = 4096;

/// What a target fixes. The bytes choose the rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub policy: Option<Policy>,
    pub shape: Option<(usize, usize)>,
}

/// The shape, and the count of the step that has just been read.
#[cfg_attr(not(feature = "fuzz"), allow(dead_code))]
struct Progress {
    m: u64,
    k: u64,
    times: u32,
}

/// Reads as zeros past its end, so that every input is a case.
pub(crate) struct Bytes<'a>(pub std::slice::Iter<'a, u8>);

impl Bytes<'_> {
    /// The highest byte comes first, so that a short input can hold a large number.
    pub fn number(&mut self, bytes: u32) -> u64 {
        (0..bytes).fold(0, |high, _| high << 8 | u64::from(*self.0.next().unwrap_or(&0)))
    }
}

impl Layout {
    pub fn decode(self, bytes: &[u8]) -> Case {
        self.read(&mut Bytes(bytes.iter()), |_, _| true)
    }

    /// How many of the bytes spell a case that costs no more than this, in about the time of one probe.
    /// `None` if building the filter costs more.
    #[cfg(feature = "fuzz")]
    pub fn affordable(self, all: &[u8], budget: u64) -> Option<usize> {
        let (mut ops, mut steps, mut length) = (0, 0, None);
        self.read(&mut Bytes(all.iter()), |Progress { m, k, times }, unread| {
            (ops, steps) = (ops + u64::from(times), steps + 1);
            // Each op compares counters, and each step works out distinct positions.
            let cost = m / 8 + ops * (4 + k + m.min(128) / 16) + steps * (8 + k + k * k / 8);
            length = Some(all.len() - unread).filter(|_| cost <= budget).or(length);
            cost <= budget
        });
        length
    }

    /// After the shape and after each step, `goes_on` is also told how many bytes are unread.
    fn read(self, bytes: &mut Bytes, mut goes_on: impl FnMut(Progress, usize) -> bool) -> Case {
        let policy = self.policy.unwrap_or_else(|| policy(bytes.number(1) as u8));
        let (m, k) = self.shape.unwrap_or_else(|| shape(bytes));
        let (mut steps, mut left, mut recent) = (Vec::new(), op_limit(policy), [0, 1]);
        let mut last_times = 0;
        while goes_on(Progress { m: m as u64, k: k as u64, times: last_times }, bytes.0.len())
            && left > 0
            && let Some(&code) = bytes.0.next()
        {
            let verb = [Op::Add, Op::Remove, Op::Has, Op::Add][usize::from(code & 3)];
            let times = match (code >> 2 & 7, reachable_top(policy)) {
                (7, _) => 1 + bytes.number(1) as u32,
                _ if code & 3 == 2 => 1,
                (count, top) => [1, 1, 2, 3, top - 1, top, top + 1][usize::from(count)].max(1),
            };
            let item = item(code >> 5, recent, m as u64, bytes);
            if item != recent[0] {
                recent = [item, recent[0]];
            }
            steps.push(verb(Key::Item(item)).times(times.min(left)));
            (left, last_times) = (left.saturating_sub(times), times);
        }
        Case::new(Setup::of_shape(m, k, policy), steps)
    }

    /// Bytes that decode to the case, up to the limit on ops. The error says why there are none.
    pub fn encode(self, case: &Case) -> Result<Vec<u8>, &'static str> {
        let oracle_case = !case.is_black_box() && case.first_text_key().is_none();
        let (m, k) = (case.setup.shape().filter(|_| oracle_case))
            .ok_or("the fuzzer runs only cases of integer items that the oracle judges")?;
        let mut bytes = Vec::new();
        if self.policy.is_none() {
            let code = (0..=u8::MAX).find(|&code| policy(code) == case.setup.policy);
            bytes.push(code.ok_or("the target has no counters of this width")?);
        }
        match self.shape {
            Some(shape) if shape == (m, k) => {}
            Some(_) => return Err("the target has another shape"),
            None if (m - 2) >> M_BITS > 0 => return Err("the fuzzer's m is at most 2^20 + 1"),
            None => {
                let [.., high, middle, low] = (m - 2).to_be_bytes();
                bytes.extend([0xff, M_BITS as u8, high, middle, low, (k - 1) as u8]);
            }
        }
        let mut last = 0;
        for Step { op, times } in case.prefix(op_limit(case.setup.policy).into()).steps {
            let item = op.key().and_then(Key::item).expect("the oracle judges the case");
            for done in (0..times).step_by(256) {
                encode_step(op.verb(), (times - done).min(256), item, last, &mut bytes);
                last = item;
            }
        }
        Ok(bytes)
    }
}

fn policy(code: u8) -> Policy {
    let code = usize::from(code);
    Policy::CONTRACT
        .with_removal([Removal::Atomic, Removal::Partial, Removal::Blind][code % 3])
        .with_repeats([Repeats::Once, Repeats::Each][code / 3 % 2])
        .with_overflow([Overflow::Sticky, Overflow::Decrement, Overflow::Wrap][code / 6 % 3])
        .with_bits([4, 1, 2, 3, 5, 6, 7, 8, 32][code / 18 % 9])
}

/// The low half of a byte picks m, and the high half k.
fn shape(bytes: &mut Bytes) -> (usize, usize) {
    let code = bytes.number(1) as usize;
    let m = MS.get(code & 15).copied().unwrap_or_else(|| {
        let bits = bytes.number(1) % (M_BITS + 1);
        2 + bytes.number(3) % (1 << bits)
    });
    let k = KS.get(code >> 4).copied().unwrap_or_else(|| 1 + bytes.number(1));
    (m as usize, k as usize)
}

/// Most codes give an item that meets the last one.
fn item(code: u8, [last, other]: [u64; 2], m: u64, bytes: &mut Bytes) -> u64 {
    let (start, stride) = (last % m, 1 + last / m % (m - 1));
    let at = |start: u64, stride: u64| start % m + (stride - 1) * m;
    match code {
        0 => last,
        1 => other,
        2 => at(start + stride, stride),
        3 => at(start + m - 1, 1),
        4 => at(start, m / 2),
        5 => at(start, 1 + stride % (m - 1)),
        6 => bytes.number(1),
        _ => bytes.number(8),
    }
}

fn encode_step(verb: Verb, times: u32, item: u64, last: u64, bytes: &mut Vec<u8>) {
    let (item_code, width) = match item {
        _ if item == last => (0, 0),
        ..256 => (6, 1),
        _ => (7, 8),
    };
    let verb_code = match verb {
        Verb::Add => 0,
        Verb::Remove => 1,
        _ => 2,
    };
    bytes.push(item_code << 5 | if times > 1 { 7 << 2 } else { 0 } | verb_code);
    bytes.extend((times > 1).then_some((times - 1) as u8));
    bytes.extend(&item.to_be_bytes()[8 - width..]);
}

/// Counters of more than 16 bits cannot be filled in the time that one input may take.
fn reachable_top(policy: Policy) -> u32 {
    if policy.bits <= 16 { policy.top() } else { 256 }
}

fn op_limit(policy: Policy) -> u32 {
    LEAST_OP_LIMIT.max(4 * reachable_top(policy))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONTRACT: Layout = Layout { policy: Some(Policy::CONTRACT), shape: None };

    #[test]
    fn saved_inputs_keep_their_meaning() {
        let line = |bytes: &[u8]| CONTRACT.decode(bytes).in_a_line();
        assert_eq!(line(&[0x00, 0x14, 0x01]), "m=2 k=1: add 0 x15, remove 0");
        assert_eq!(
            line(&[0xff, 4, 0, 0, 12, 3, 0xdc, 7, 87, 0x42, 0x61, 0x88, 0xa0, 0x20]),
            "m=14 k=4: add 87 x8, has 94, remove 9, add 93 x2, add 107, add 93"
        );
    }

    #[test]
    fn any_bytes_are_a_case_that_encodes_to_itself() {
        let mut rng = fastrand::Rng::with_seed(1);
        let fixed = Layout { shape: Some((100, 3)), ..CONTRACT };
        for layout in [CONTRACT, Layout { policy: None, ..CONTRACT }, fixed] {
            for length in 0..400 {
                let case = layout.decode(&(0..length).map(|_| rng.u8(..)).collect::<Vec<_>>());
                assert_eq!(case.setup.size.checked(), Ok(case.setup.size));
                assert_eq!(layout.decode(&layout.encode(&case).unwrap()), case);
            }
        }
    }
}
