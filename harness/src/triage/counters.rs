//! A counter's width and overflow rule, from add, remove and has alone.
//!
//! One key goes up to a height and back down, in a filter of its own. Counters of `b` bits show
//! their rule at a height of 2^b, and not below it, except that sticky ones stick at 2^b - 1.

use crate::error::Result;
use crate::judge::{Failure, Play, Session};
use crate::spec::{Key, Op, Outcome, Setup, Size};
use bloomcheck_oracle::Overflow;

/// A wider counter takes too many adds to fill.
pub(crate) const MOST_BITS: u32 = 16;
/// Most counters are narrower than this or very wide, so from here the highest trip comes next.
const NARROW_BITS: u32 = 10;
/// A key whose probes coincide reaches the top early, so this many are tried.
const KEYS: u64 = 16;

/// Runs experiments that are fair use, each on a new filter, and keeps the failures that they meet.
pub(crate) struct Experiments<'a, 'b> {
    pub session: &'a mut Session<'b>,
    pub failures: Vec<Failure>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Counting {
    /// It counted as many copies as were tried.
    Exact,
    /// Of this width.
    Counters(u32, Overflow),
    /// It counts this many, and loses count at a height that is no counter's top.
    ExactTo(u32),
    /// It refuses a copy, or halts, before it loses count.
    Refuses,
}

/// What came of a key's trip up and down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Trip {
    Exact,
    /// It went the way that it does under this rule.
    Off(Overflow),
    /// The filter refused a copy, or halted on the way up.
    Cut,
}

impl<'a, 'b> Experiments<'a, 'b> {
    pub fn new(session: &'a mut Session<'b>) -> Self {
        Experiments { session, failures: Vec::new() }
    }

    /// `None` if the subject declined the setup, or halted. After a hang no more are run.
    pub fn on<T>(
        &mut self,
        setup: Setup,
        play: impl FnOnce(&mut Session) -> Play<T>,
    ) -> Result<Option<T>> {
        let mut result = None;
        if self.failures.iter().any(|failure| failure.class.kind().is_costly()) {
            return Ok(result);
        }
        let ended =
            self.session.open(setup).and_then(|()| play(self.session)).map(|t| result = Some(t));
        self.failures.extend(self.session.finish(ended)?.failures());
        Ok(result)
    }

    /// Tries heights up to 2^`most_bits`.
    pub fn counting(&mut self, size: Size, most_bits: u32) -> Result<Counting> {
        let mut otherwise = Counting::Refuses;
        for number in 0..KEYS {
            let Some((bits, trip)) = self.first_inexact(size, number, most_bits)? else {
                return Ok(Counting::Exact);
            };
            if trip != Trip::Cut && number == 0 {
                otherwise = Counting::ExactTo(1 << (bits - 1));
            }
            let (Trip::Off(rule), 2..) = (trip, bits) else {
                if trip == Trip::Cut { break } else { continue }
            };
            let first_off = (1 << bits) - u32::from(rule == Overflow::Sticky);
            let other = KEYS + number;
            if self.trip(size, other, first_off - 1)? == Trip::Exact
                && self.trip(size, other, first_off)? == trip
            {
                return Ok(Counting::Counters(bits, rule));
            } else if bits > NARROW_BITS {
                break;
            }
        }
        Ok(otherwise)
    }

    fn first_inexact(
        &mut self,
        size: Size,
        key: u64,
        most_bits: u32,
    ) -> Result<Option<(u32, Trip)>> {
        for bits in 1..=most_bits {
            if bits == NARROW_BITS && self.trip(size, key, 1 << most_bits)? == Trip::Exact {
                break;
            }
            match self.trip(size, key, 1 << bits)? {
                Trip::Exact => {}
                trip => return Ok(Some((bits, trip))),
            }
        }
        Ok(None)
    }

    /// For the key with this number.
    pub fn trip(&mut self, size: Size, key: u64, height: u32) -> Result<Trip> {
        let (key, mut trip) = (Key::hashed(key), Trip::Cut);
        self.on(Setup::black_box(size, 0), |session| {
            // In parts, to stop soon after a refusal.
            for done in (0..height).step_by(512) {
                if session
                    .play([Op::Add(key.clone()).times((height - done).min(512))])?
                    .contains(&Outcome::Refused)
                {
                    return Ok(());
                }
            }
            // If it crashes on a remove that finds a counter at zero, it has lost count too.
            for (removes, expected, rule) in [
                (0, Outcome::Yes, Overflow::Wrap),
                (height - 1, Outcome::Yes, Overflow::Decrement),
                (1, Outcome::No, Overflow::Sticky),
            ] {
                trip = if rule == Overflow::Decrement { Trip::Off(rule) } else { Trip::Cut };
                let steps = [Op::Remove(key.clone()).times(removes), Op::Has(key.clone()).times(1)];
                if session.play(steps)?.last() != Some(&expected) {
                    trip = Trip::Off(rule);
                    return Ok(());
                }
            }
            trip = Trip::Exact;
            Ok(())
        })?;
        Ok(trip)
    }
}
