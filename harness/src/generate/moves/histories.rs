//! The moves that give single keys a history: copies, collisions, absent removes, and lengths.

use super::{Move, Source};
use crate::generate::{Player, spread};
use crate::judge::Play;
use crate::spec::{Key, Op, Verb};
use bloomcheck_oracle::contract;

/// A counter of 16 bits overflows at this many copies. A wider one takes too long.
const MOST_COPIES: u64 = 1 << 16;
/// Up to this capacity, it costs little to remove every key but those that collide.
const SMALL: usize = 1024;
/// This many collisions are wanted for this many batches of lookups, and after that one will do.
const COLLISIONS: usize = 16;
const BATCHES_FOR_MANY: usize = 20;
/// Keys are added at every length up to the first, and then at so many lengths in each doubling up to the second.
const EVERY_LENGTH_TO: usize = 300;
const LONGEST: usize = 8192;
const LENGTHS_IN_A_DOUBLING: usize = 4;

impl Player<'_, '_> {
    pub(super) fn add_copies(&mut self) -> Play {
        let (keys, copies) = (self.some_held(self.load().div_ceil(2)), self.rng.u32(1..=2));
        self.add(&keys, copies).map(drop)
    }

    /// A counter that wraps is at zero only at a power of two, so the key is looked up at each.
    pub(super) fn raise_one_key(&mut self) -> Play {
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

    /// Up to twice the capacity, or to a refusal.
    pub(super) fn fill_with_one_key(&mut self) -> Play {
        let (key, most) =
            ([self.keys.one()], (2 * self.capacity).min(self.ops_left() as usize / 2));
        self.hot.insert(0, key[0].clone());
        let part = most.div_ceil(16);
        for _ in 0..most.div_ceil(part.max(1)) {
            if !self.add(&key, part as u32)? {
                break;
            }
        }
        Ok(())
    }

    /// The key that was raised last, and its copies.
    fn raised_key(&mut self) -> Play<(Vec<Key>, u32)> {
        self.session.send()?;
        let copies = self.hot.first().map_or(0, |key| self.session.holdings().copies(key));
        Ok((self.hot.iter().take(1).cloned().collect(), copies))
    }

    pub(super) fn remove_a_few_copies(&mut self) -> Play {
        let (key, copies) = self.raised_key()?;
        let fewer = spread(&mut self.rng, 1, u64::from(copies / 4).max(1));
        self.remove(&key, fewer as u32)
    }

    pub(super) fn lower_one_key(&mut self) -> Play {
        let (key, copies) = self.raised_key()?;
        self.remove(&key, copies.saturating_sub(1))?;
        self.sweep()?;
        self.remove(&key, 1)?;
        self.each(Op::Has, &key, 1)
    }

    pub(super) fn raise_many_keys(&mut self) -> Play {
        let group = self.capacity.div_ceil(4).min(64);
        let mut keys = self.keys.take(group);
        if self.may(Verb::Positions)
            && self.session.holdings().filter().scale > 0
            && self.rng.u8(..4) == 0
        {
            keys = self.keys.take((group * 16).min(self.ops_left() as usize));
            let asks: Vec<_> = keys.iter().map(Op::positions).collect();
            let mut ranked: Vec<_> = self.session.read(&asks)?.into_iter().zip(keys).collect();
            ranked.sort_by_cached_key(|(probes, _)| contract::positions(probes).len());
            keys = ranked.into_iter().take(group).map(|(_, key)| key).collect();
        }
        let copies = self.one_of(&[1, 2, 4, 8]).min(self.session.rules().most_copies);
        self.add(&keys, copies)?;
        self.remove(&keys, copies - 1)?;
        self.sweep()?;
        self.remove(&keys, copies)?;
        self.each(Op::Has, &keys, 1)
    }

    /// A false positive is a key that the filter cannot tell from a held one.
    pub(super) fn add_collisions(&mut self) -> Play {
        let (load, refusals) = (self.load(), self.session.refusals());
        let (wanted, mut found) = (load.div_ceil(8).min(COLLISIONS), Vec::new());
        for batch in 0.. {
            let has_enough =
                found.len() >= if batch < BATCHES_FOR_MANY { wanted } else { wanted.min(1) };
            if has_enough || self.ops_left() < (load * 10).min(load + 2048) as u64 {
                break;
            }
            let candidates = self.keys.take((load * 8).clamp(64, 1024));
            found.extend(self.look_up(&candidates)?);
        }
        found.truncate(wanted);
        let lacks_room = refusals > 0 || load + wanted > self.session.rules().most_keys;
        let leaving = self.some_held(if lacks_room { wanted } else { 0 });
        self.remove(&leaving, 1)?;
        self.add(&found, 1)?;
        self.reach.collided |= !found.is_empty();
        self.collisions = found;
        Ok(())
    }

    pub(super) fn remove_collisions(&mut self) -> Play {
        let mut leaving = std::mem::take(&mut self.collisions);
        if self.capacity <= SMALL && self.rng.bool() {
            leaving = self
                .some_held(self.load())
                .into_iter()
                .filter(|key| !leaving.contains(key))
                .collect();
        }
        self.remove(&leaving, 1)
    }

    pub(super) fn remove_many_absent(&mut self) -> Play {
        let keys = self.keys.take(self.capacity.div_ceil(4).min(50));
        let pairs = keys.iter().flat_map(|key| [Op::Has(key.clone()), Op::Remove(key.clone())]);
        pairs.into_iter().try_for_each(|op| self.push(op, 1))?;
        // A counter that has gone below zero shows only once it is raised again.
        if self.rng.bool() { self.add(&keys, 1).map(drop) } else { Ok(()) }
    }

    pub(super) fn add_every_length(&mut self) -> Play {
        let doublings = (EVERY_LENGTH_TO.ilog2()..LONGEST.ilog2()).map(|bits| 1_usize << bits);
        let longer = doublings.flat_map(|low| {
            (1..=LENGTHS_IN_A_DOUBLING).map(move |step| low + low * step / LENGTHS_IN_A_DOUBLING)
        });
        let removes_them = self.rng.bool() || self.rng.bool();
        let beside = self.one_of(&[-1, 0, 1]);
        let lengths =
            (0..=EVERY_LENGTH_TO).chain(longer.map(|length| length.saturating_add_signed(beside)));
        let keys: Vec<_> = lengths.map(|length| self.keys.of_length(length)).collect();
        self.add(&keys, 1)?;
        self.each(Op::Has, &keys, 1)?;
        if removes_them { self.remove(&keys, 1) } else { Ok(()) }
    }

    pub(super) fn play_every_single_move(&mut self) -> Play {
        let room = self.some_held(if self.session.refusals() > 0 { self.load() / 16 } else { 0 });
        self.remove(&room, 1)?;
        let verbs = self
            .session
            .rules()
            .verbs
            .iter()
            .filter(|verb| *verb != Verb::Clear && !verb.takes_a_filter());
        for single in
            Move::singles(verbs).concat().into_iter().filter(|single| !single.has_an_odd_key())
        {
            // An op on a list can be given many kinds of list, so it comes several times.
            for _ in
                0..if matches!(single, Move::Optional(Verb::Merge | Verb::AddMany)) { 8 } else { 1 }
            {
                self.make(&single)?;
                self.make(&Move::Add(Source::New))?;
            }
        }
        let ending = [Move::Sweep, Move::Optional(Verb::Clear), Move::Add(Source::New)];
        if self.rng.bool() { ending.iter().try_for_each(|last| self.make(last)) } else { Ok(()) }
    }
}
