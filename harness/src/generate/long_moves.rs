//! The moves that take many ops, and steer by the filter's answers.

use super::Trial;
use super::moves::{Move, SMALL, Source};
use crate::judge::Play;
use crate::spec::{Key, Op, Verb};
use bloomcheck_oracle::contract;
use std::collections::VecDeque;

/// A counter of 16 bits overflows at this many copies. A wider one takes too long.
const MOST_COPIES: u64 = 1 << 16;
/// After this many refusals, a sliding window has shown that it is stuck.
const MOST_REFUSALS: usize = 200;

impl Trial<'_, '_> {
    /// By halves, with a look at what is left after each.
    pub(super) fn empty(&mut self) -> Play {
        while self.held.send().map(|()| self.load())? > 0 {
            self.sweep()?;
            let leaving = self.some_held(self.load().div_ceil(2));
            self.remove(&leaving, u32::MAX)?;
        }
        Ok(())
    }

    /// A counter that wraps is at zero only at a power of two, so the key is looked up at each.
    pub(super) fn climb(&mut self) -> Play {
        let most = (self.ops_left() / 2).clamp(2, MOST_COPIES);
        let bits = if most == MOST_COPIES || self.rng.bool() {
            most.ilog2()
        } else {
            self.rng.u32(1..=most.ilog2())
        };
        let key = [self.keys.one()];
        for more in
            [1].into_iter().chain((0..bits).map(|bits| 1 << bits)).chain([self.rng.u32(..2)])
        {
            if !self.add(&key, more)? {
                break;
            }
            self.each(Op::Has, &key, 1)?;
        }
        self.hot.insert(0, key[0].clone());
        Ok(())
    }

    pub(super) fn tour(&mut self) -> Play {
        let room = self.some_held(if self.held.refusals() > 0 { self.load() / 16 } else { 0 });
        self.remove(&room, 1)?;
        let is_odd = |single: &Move| {
            matches!(
                single,
                Move::Add(Source::Odd) | Move::Has(Source::Odd) | Move::RemoveAbsent(Source::Odd)
            )
        };
        // An op on a list can be given many kinds of list, so it comes several times.
        let times = |single| if single == Move::Optional(Verb::Merge) { 8 } else { 1 };
        let clear = Move::Optional(Verb::Clear);
        let singles = Move::singles(self)
            .concat()
            .into_iter()
            .filter(|single| !is_odd(single) && *single != clear);
        let ending =
            if self.rng.bool() { &[Move::Sweep, clear, Move::Add(Source::New)][..] } else { &[] };
        let moves =
            singles.flat_map(|single| [single, Move::Add(Source::New)].repeat(times(single)));
        moves.chain(ending.iter().copied()).try_for_each(|next| self.make(next))
    }

    pub(super) fn pile(&mut self) -> Play {
        let (key, others) =
            ([self.keys.one()], self.one_of(&[16, 32, 32]).min(self.capacity / 2 + 1));
        self.hot.insert(0, key[0].clone());
        let most = (2 * self.capacity).min(self.ops_left() as usize / 2);
        for _ in 0..most.div_ceil(others) {
            if !self.add(&key, others as u32)? {
                break;
            }
        }
        self.remove(&key, others as u32)?;
        let others = self.keys.take(others);
        self.add(&others, 1)?;
        for fewer in [2, 6, 24] {
            self.remove(&key, fewer)?;
            self.sweep()?;
        }
        Ok(())
    }

    pub(super) fn descend(&mut self) -> Play {
        let key: Vec<_> = self.hot.iter().take(1).cloned().collect();
        self.held.send()?;
        let copies = key.first().map_or(0, |key| self.held.holdings().copies(key));
        self.remove(&key, copies.saturating_sub(1))?;
        self.sweep()?;
        self.remove(&key, 1)?;
        self.each(Op::Has, &key, 1)
    }

    pub(super) fn ripple(&mut self) -> Play {
        let group = self.capacity.div_ceil(4).min(64);
        let mut keys = self.keys.take(group);
        if self.held.rules().verbs.contains(Verb::Positions) && self.rng.u8(..4) == 0 {
            keys = self.keys.take((group * 16).min(self.ops_left() as usize));
            let asks: Vec<_> = keys.iter().map(Op::positions).collect();
            let mut ranked: Vec<_> = self.held.read(&asks)?.into_iter().zip(keys).collect();
            ranked.sort_by_cached_key(|(probes, _)| contract::positions(probes).len());
            keys = ranked.into_iter().take(group).map(|(_, key)| key).collect();
        }
        let copies = self.one_of(&[1, 2, 4, 8]).min(self.held.rules().most_copies);
        self.add(&keys, copies)?;
        self.remove(&keys, copies - 1)?;
        self.sweep()?;
        self.remove(&keys, copies)?;
        self.each(Op::Has, &keys, 1)
    }

    /// A false positive is a key that the filter cannot tell from a held one.
    pub(super) fn add_twins(&mut self) -> Play {
        let (load, refusals) = (self.load(), self.held.refusals());
        let wanted = load.div_ceil(8).min(16);
        let mut twins = Vec::new();
        for batch in 0.. {
            let has_enough = twins.len() >= if batch < 20 { wanted } else { wanted.min(1) };
            if has_enough || self.ops_left() < (load * 10).min(load + 2048) as u64 {
                break;
            }
            let candidates = self.keys.take((load * 8).clamp(64, 1024));
            twins.extend(self.look_up(&candidates)?);
        }
        twins.truncate(wanted);
        let lacks_room = refusals > 0 || load + wanted > self.held.rules().most_keys;
        let leaving = self.some_held(if lacks_room { wanted } else { 0 });
        self.remove(&leaving, 1)?;
        self.add(&twins, 1)?;
        self.reach.collided |= !twins.is_empty();
        self.twins = twins;
        Ok(())
    }

    pub(super) fn brim(&mut self) -> Play {
        let copies = self.one_of(&[1, 1, 1, 2, 2, 3]);
        let load = (self.capacity * self.one_of(&[2, 8, 16]))
            .min(self.ops_left() as usize / 6 / copies as usize);
        if !self.fill(load, copies)? {
            let count = self.one_of(&[4, 24]);
            let more = self.keys.take(count);
            self.each(Op::Add, &more, 1)?;
        }
        self.sweep()?;
        for key in self.some_held(3) {
            self.remove(&[key], copies)?;
            let new = self.keys.take(2);
            self.each(Op::Add, &new, copies)?;
        }
        Ok(())
    }

    /// Fills to `load`, then replaces this many keys, oldest first. Returns the last that left.
    pub(super) fn slide(&mut self, load: usize, replaced: usize) -> Play<Vec<Key>> {
        self.fill(load, 1)?;
        let mut window: VecDeque<_> = self.held.holdings().keys().keys().cloned().collect();
        let (block, refusals) = (
            window.len().div_ceil(self.one_of(&[2, 3])).clamp(1, replaced.max(1)),
            self.held.refusals(),
        );
        let (mut left, capacity) = (Vec::new(), self.held.played().0.setup.size.capacity());
        for done in (block..replaced + block).step_by(block) {
            let (leaving, arriving) =
                (Vec::from_iter(window.drain(..block.min(window.len()))), self.keys.take(block));
            self.each(Op::Has, &leaving, 1)?;
            self.each(Op::Remove, &leaving, 1)?;
            self.each(Op::Add, &arriving, 1)?;
            self.held.send()?;
            window.extend(arriving.into_iter().filter(|key| self.held.holdings().copies(key) > 0));
            left.drain(..left.len() / (2 * SMALL) * SMALL);
            left.extend(leaving);
            if self.held.refusals() > refusals + MOST_REFUSALS {
                break;
            }
            self.reach.turnovers = self.reach.turnovers.max((done / capacity) as u64);
        }
        Ok(left)
    }
}
