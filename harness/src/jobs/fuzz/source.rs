//! Where a fuzzer's next program comes from: the audit's sequence, or a mutation of one in its corpus.

use crate::generate::{Dictionary, Mutator, Program};
use crate::jobs::audit::Prepared;
use crate::spec::Hello;
use fastrand::Rng;

/// Mutations get one op for each so many of the audit's until its first round is over, and then so many for each one.
const AUDIT_OPS_FOR_A_MUTATED_ONE: u64 = 2;
const MUTATED_OPS_FOR_AN_AUDIT_ONE: u64 = 8;
/// However short a program is, it costs as much as this many ops.
const OPS_OF_A_START: u64 = 100;

/// libFuzzer's own mutation of some bytes: the buffer, how much of it is in use, and how much may be.
pub(super) type MutateBytes = fn(&mut [u8], usize, usize) -> usize;

/// The buffer for such a mutation has this much room.
const LONGEST_OPERAND: usize = 64;

pub(super) struct Source {
    dictionary: Dictionary,
    /// How many of the audit's programs have been drawn, and from which seed.
    drawn: u64,
    seed: Option<u64>,
    /// What has been spent on those, and on mutations, since the present share began.
    audit_ops: u64,
    mutated_ops: u64,
    last_was_drawn: bool,
    /// The last parent, whose moves a mutation may splice in.
    other: Option<Program>,
}

impl Source {
    pub fn new(dictionary: Dictionary) -> Source {
        Source {
            dictionary,
            drawn: 0,
            seed: None,
            audit_ops: 0,
            mutated_ops: 0,
            last_was_drawn: false,
            other: None,
        }
    }

    /// For the program that it gave last.
    pub fn charge(&mut self, ops: u64) {
        *if self.last_was_drawn { &mut self.audit_ops } else { &mut self.mutated_ops } +=
            ops + OPS_OF_A_START;
    }

    /// `parent` is the input that the fuzzer has chosen to mutate.
    pub fn next(
        &mut self,
        parent: &[u8],
        Prepared { sizes, sequence, .. }: &Prepared,
        hello: &Hello,
        mut rng: Rng,
        mutate_bytes: MutateBytes,
    ) -> Program {
        self.last_was_drawn = match self.drawn < sequence.round() {
            true => self.audit_ops <= self.mutated_ops * AUDIT_OPS_FOR_A_MUTATED_ONE,
            false => self.audit_ops * MUTATED_OPS_FOR_AN_AUDIT_ONE <= self.mutated_ops,
        };
        if self.last_was_drawn {
            // Later rounds only repeat the first with other seeds, so that no input grows long.
            let (round, number) = (self.drawn / sequence.round(), self.drawn % sequence.round());
            let seed = self.seed.get_or_insert(rng.u64(..)).wrapping_add(round);
            self.drawn += 1;
            if self.drawn == sequence.round() {
                (self.audit_ops, self.mutated_ops) = (0, 0);
            }
            let program = sequence.draw(number, seed, hello, sizes).program;
            return if program.has_threads() { program.alone_within(u64::MAX) } else { program };
        }
        let parent = Program::from_bytes(parent, hello);
        let other = self.other.replace(parent.clone()).unwrap_or_else(|| parent.clone());
        let operands = &|value: &[u8]| {
            let (mut buffer, length) = ([0; LONGEST_OPERAND], value.len().min(LONGEST_OPERAND));
            buffer[..length].copy_from_slice(&value[..length]);
            let length = mutate_bytes(&mut buffer, length, LONGEST_OPERAND);
            buffer[..length].to_vec()
        };
        let dictionary = &self.dictionary;
        Mutator { hello, sizes, dictionary, operands: Some(operands), rng }.mutate(&parent, &other)
    }
}
