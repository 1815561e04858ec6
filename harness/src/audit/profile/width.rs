//! A counter's width and overflow rule, from add, remove and has alone.
//!
//! One key goes up to a height and back down, in a filter of its own. Counters of `b` bits show
//! their rule at a height of 2^b, and not below it, except that sticky ones stick at 2^b - 1.

use super::bench::{Bench, Trial, Void};
use crate::case::{Key, Op, Outcome, Size};
use bloomcheck_oracle::{Overflow, Repeats};

pub(super) const MOST_BITS: u32 = 16;

/// What came of a key's trip up and down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trip {
    Exact,
    /// It went the way that it does under this rule.
    Off(Overflow),
    Refused,
}

/// The first height at which a trip is not exact, as a power of two.
pub(super) struct Limit {
    pub bits: u32,
    pub trip: Trip,
    /// Another key had the same trip there, and not just below.
    pub is_sharp: bool,
}

impl Bench<'_> {
    /// `None` if every trip is exact.
    pub fn limit(&mut self, size: Size) -> Trial<Option<Limit>> {
        let mut limit = None;
        // A key whose probes coincide reaches the top early, so another may be needed.
        for _ in 0..3 {
            limit = self.climb(size)?;
            if limit.as_ref().is_none_or(|limit| {
                limit.is_sharp || limit.trip == Trip::Refused || limit.bits > 10
            }) {
                break;
            }
        }
        Ok(limit)
    }

    fn climb(&mut self, size: Size) -> Trial<Option<Limit>> {
        let (key, other) = (self.keys.one(), self.keys.one());
        for bits in 1..=MOST_BITS {
            // Most counters are either narrow or very wide, and the last trip tells which.
            if bits == 10 && self.trip(size, &key, 1 << MOST_BITS)? == Trip::Exact {
                break;
            }
            let trip = self.trip(size, &key, 1 << bits)?;
            if bits == 1 && trip == Trip::Off(Overflow::Wrap) && self.trip(size, &key, 1)? == trip {
                return Err(Void::Balked);
            } else if let Trip::Off(rule) = trip {
                let first_off = (1 << bits) - u32::from(rule == Overflow::Sticky);
                let is_sharp = bits > 1
                    && self.trip(size, &other, first_off - 1)? != trip
                    && self.trip(size, &other, first_off)? == trip;
                return Ok(Some(Limit { bits, trip, is_sharp }));
            } else if trip == Trip::Refused {
                return Ok(Some(Limit { bits, trip, is_sharp: false }));
            }
        }
        Ok(None)
    }

    fn trip(&mut self, size: Size, key: &Key, height: u32) -> Trial<Trip> {
        self.open(size)?;
        let (add, has) = (Op::Add(key.clone()), || Op::Has(key.clone()).times(1));
        for done in (0..height).step_by(512) {
            if self.run(&[add.clone().times((height - done).min(512))])?.contains(&Outcome::Refused)
            {
                return Ok(Trip::Refused);
            }
        }
        let remove = |times| Op::Remove(key.clone()).times(times);
        for (steps, expected, rule) in [
            (vec![has()], Outcome::Yes, Overflow::Wrap),
            (vec![remove(height - 1), has()], Outcome::Yes, Overflow::Decrement),
            (vec![remove(1), has()], Outcome::No, Overflow::Sticky),
        ] {
            // A filter may crash on a remove that finds a counter at zero, which is a loss too.
            let said = match self.run(&steps) {
                Err(Void::Balked) if rule == Overflow::Decrement => None,
                said => said?.last().copied(),
            };
            if said != Some(expected) {
                return Ok(Trip::Off(rule));
            }
        }
        Ok(Trip::Exact)
    }

    /// With more probes than counters, every key repeats one. If each counts, the top comes early.
    pub fn repeats(&mut self, bits: u32, rule: Overflow) -> Trial<Repeats> {
        let height = (1 << bits) - 1 - u32::from(rule == Overflow::Sticky);
        let key = self.keys.one();
        for m in [2, 16, 64] {
            match self.trip(Size::Shape { m, k: 4 * m }, &key, height) {
                Err(Void::Balked) | Ok(Trip::Refused) => {}
                trip => {
                    return Ok(if trip? == Trip::Exact { Repeats::Once } else { Repeats::Each });
                }
            }
        }
        Err(Void::Balked)
    }

    /// In a small filter some keys repeat a probe by chance. If none shows it, nothing is established.
    pub fn repeats_by_chance(&mut self, size: Size, bits: u32, rule: Overflow) -> Trial<Repeats> {
        let height = (1 << bits) - 1 - u32::from(rule == Overflow::Sticky);
        for key in self.keys.take((20_000 >> bits).min(100)) {
            if let Trip::Off(_) = self.trip(size, &key, height)? {
                return Ok(Repeats::Each);
            }
        }
        Err(Void::Balked)
    }
}
