//! What can be done to a filter. Any move can follow any other, in any state.
//!
//! A move proposes ops, and the judge leaves out those that would be misuse.

use super::{Style, Trial, spread};
use crate::judge::{End, Play};
use crate::spec::{Key, Op, Takes, Verb};
use bloomcheck_oracle::contract;
use std::collections::VecDeque;
use strum::VariantArray;

/// A counter of 16 bits overflows at this many copies. A wider one takes too long.
const MOST_COPIES: u64 = 1 << 16;
/// After this many refusals, a sliding window has shown that it is stuck.
const MOST_REFUSALS: usize = 200;
/// Up to this capacity, looking for colliding keys costs little.
const SMALL: usize = 1024;

/// Where a move gets its key.
#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub(super) enum Source {
    /// The key of the last op, and the one before that.
    Last,
    Previous,
    /// One of a few that the case keeps coming back to.
    Hot,
    New,
    Held,
    Removed,
    /// Empty, huge, or at the edge of an integer type.
    Odd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Move {
    Add(Source),
    Remove(Source),
    Has(Source),
    /// Removes a key if the filter reports it absent.
    RemoveAbsent(Source),
    Optional(Verb),
    /// Any optional op that changes the filter.
    AnyOptional,
    /// Adds new keys, up to between these many quarters of the capacity.
    Fill(usize, usize),
    /// Adds more copies of held keys.
    Copy,
    /// Removes a few keys, half of them, or all.
    Drain,
    Empty,
    Sweep,
    /// Takes a key up past a power of two, and then back down to one copy.
    Climb,
    Descend,
    /// Fills it with copies of one key, swaps a few for other keys, and takes more copies out.
    Pile,
    /// Many keys each go up and down a little, which is enough for one whose probes coincide.
    Ripple,
    /// Finds false positives and adds them, and then removes either them or the other keys.
    AddTwins,
    PartTwins,
    /// Adds keys past a refusal, then swaps a few while no slot is free.
    Brim,
    /// The oldest keys leave as new ones arrive, up to this many capacities over.
    Slide(usize),
    RemoveManyAbsent,
    /// Adds keys of one length after another.
    Lengths,
    /// Changes the shape of new keys.
    Restyle,
    /// Plays the last few single moves over and over.
    Repeat,
    /// Ends the case, whatever is left of its budget.
    Stop,
}

impl Move {
    /// Those of one op, or of a lookup and a remove, in groups by what the filter is asked.
    pub fn singles(trial: &Trial) -> Vec<Vec<Move>> {
        let keyed = [Move::Add, Move::Remove, Move::Has, Move::RemoveAbsent];
        let keyed = keyed.map(|on| Source::VARIANTS.iter().copied().map(on).collect());
        let optional = trial.held.rules().verbs.iter().filter(|verb| verb.fits_anywhere());
        keyed.into_iter().chain(optional.map(|verb| vec![Move::Optional(verb)])).collect()
    }

    /// A fuzzer's inputs name these, and the sources of keys, by their places.
    #[rustfmt::skip]
    pub const BULK: [Move; 18] = [
        Move::Fill(0, 4), Move::Fill(4, 4), Move::Fill(4, 16), Move::Copy, Move::Drain, Move::Empty,
        Move::Sweep, Move::Climb, Move::Descend, Move::Ripple, Move::AddTwins, Move::PartTwins,
        Move::Brim, Move::Slide(4), Move::RemoveManyAbsent, Move::Restyle, Move::Repeat,
        Move::Pile,
    ];
}

impl Trial<'_, '_> {
    pub(super) fn make(&mut self, chosen: Move) -> Play {
        if matches!(
            chosen,
            Move::Add(_)
                | Move::Remove(_)
                | Move::Has(_)
                | Move::RemoveAbsent(_)
                | Move::Optional(_)
        ) {
            self.history.drain(..self.history.len().saturating_sub(2));
            self.history.push(chosen);
        }
        match chosen {
            Move::Add(source) => self.single(Op::Add, source),
            Move::Has(source) => self.single(Op::Has, source),
            Move::Remove(source) => {
                let key = Some(self.pick(source))
                    .filter(|key| self.held.holdings().most_copies_of(key) > 0);
                let key = key.unwrap_or_else(|| self.pick(Source::Held));
                self.push(Op::Remove(key), 1)
            }
            Move::RemoveAbsent(source) => {
                self.single(Op::Has, source)?;
                self.single(Op::Remove, Source::Last)
            }
            Move::Optional(verb) => self.optional(verb),
            Move::AnyOptional => {
                let verbs = self.held.rules().verbs.iter().filter(|verb| verb.changes_the_filter());
                let verb = self.rng.choice(verbs.collect::<Vec<_>>());
                verb.map_or(Ok(()), |verb| self.optional(verb))
            }
            Move::Fill(least, most) => {
                let load = self.rng.usize(self.capacity * least / 4..=self.capacity * most / 4);
                let copies = if least == most { 1 } else { self.one_of(&[1, 1, 1, 2, 3]) };
                self.fill(load.max(2).min(self.ops_left() as usize / 3), copies).map(drop)
            }
            Move::Copy => {
                let (keys, copies) = (self.some_held(self.load().div_ceil(2)), self.rng.u32(1..=2));
                self.add(&keys, copies).map(drop)
            }
            Move::Drain => {
                let (count, copies) =
                    (self.rng.usize(1..=self.load().max(1)), self.one_of(&[1, 2, u32::MAX]));
                let leaving = self.some_held(count);
                self.remove(&leaving, copies)
            }
            Move::Stop => Err(End::Spent),
            Move::Empty if !self.may(Verb::Remove) => self.optional(Verb::Clear),
            Move::Slide(_) | Move::Ripple if !self.may(Verb::Remove) => Ok(()),
            Move::Empty => self.empty(),
            Move::Sweep => self.sweep(),
            Move::Climb => self.climb(),
            Move::Pile => self.pile(),
            Move::Descend => self.descend(),
            Move::Ripple => self.ripple(),
            Move::AddTwins => self.add_twins(),
            Move::PartTwins => {
                let mut leaving = std::mem::take(&mut self.twins);
                if self.capacity <= SMALL && self.rng.bool() {
                    leaving = self
                        .some_held(self.load())
                        .into_iter()
                        .filter(|key| !leaving.contains(key))
                        .collect();
                }
                self.remove(&leaving, 1)
            }
            Move::Brim => self.brim(),
            Move::Slide(turnovers) => {
                let load = (self.capacity * self.one_of(&[3, 4]) / 4).max(2);
                self.slide(load, turnovers * self.capacity).map(drop)
            }
            Move::RemoveManyAbsent => {
                let keys = self.keys.take(self.capacity.div_ceil(4).min(50));
                let pairs =
                    keys.iter().flat_map(|key| [Op::Has(key.clone()), Op::Remove(key.clone())]);
                pairs.into_iter().try_for_each(|op| self.push(op, 1))?;
                // A counter that has gone below zero shows only once it is raised again.
                if self.rng.bool() { self.add(&keys, 1).map(drop) } else { Ok(()) }
            }
            Move::Lengths => {
                let lengths =
                    (0..=300).chain((9..=12).flat_map(|bits| (1 << bits) - 1..=(1 << bits) + 1));
                let keys: Vec<_> = lengths.map(|length| self.keys.of_length(length)).collect();
                self.add(&keys, 1).map(drop)
            }
            Move::Restyle => {
                self.keys.style = self.one_of(if self.held.rules().odd_keys {
                    Style::VARIANTS
                } else {
                    &Style::PLAIN
                });
                Ok(())
            }
            Move::Repeat => {
                let moves = self.history[self.rng.usize(..self.history.len().max(1))..].to_vec();
                let times = spread(&mut self.rng, 2, 600) as usize;
                moves.repeat(times).into_iter().try_for_each(|again| self.make(again))
            }
        }
    }

    fn single(&mut self, op: fn(Key) -> Op, source: Source) -> Play {
        let key = self.pick(source);
        self.push(op(key), 1)
    }

    /// A list may be empty, and may have keys that are held, removed, new, or there twice.
    pub(super) fn optional(&mut self, verb: Verb) -> Play {
        if !verb.fits_anywhere() {
            return Ok(());
        }
        let count = match verb.row().takes {
            Takes::Key => 1,
            Takes::Keys => self
                .one_of(&[0, 1, 1, 2, 3, 4, self.capacity / 4, self.capacity / 2])
                .min(self.ops_left() as usize / 2),
            _ => 0,
        };
        let sources =
            [Source::New, Source::New, Source::Last, Source::Held, Source::Hot, Source::Removed];
        let sources = [self.one_of(&sources), self.one_of(&sources), Source::New];
        let mut keys: Vec<_> =
            (0..count).map(|n| self.pick(sources[if n < 4 { n % 2 } else { 2 }])).collect();
        if count > 1 && self.rng.u8(..3) == 0 {
            keys[count - 1] = keys[0].clone();
        }
        self.push(Op::new(verb, &keys), 1)
    }

    /// By halves, with a look at what is left after each.
    fn empty(&mut self) -> Play {
        while self.held.send().map(|()| self.load())? > 0 {
            self.sweep()?;
            let leaving = self.some_held(self.load().div_ceil(2));
            self.remove(&leaving, u32::MAX)?;
        }
        Ok(())
    }

    /// A counter that wraps is at zero only at a power of two, so the key is looked up at each.
    fn climb(&mut self) -> Play {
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

    fn pile(&mut self) -> Play {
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

    fn descend(&mut self) -> Play {
        let key: Vec<_> = self.hot.iter().take(1).cloned().collect();
        self.held.send()?;
        let copies = key.first().map_or(0, |key| self.held.holdings().copies(key));
        self.remove(&key, copies.saturating_sub(1))?;
        self.sweep()?;
        self.remove(&key, 1)?;
        self.each(Op::Has, &key, 1)
    }

    fn ripple(&mut self) -> Play {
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
    fn add_twins(&mut self) -> Play {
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
        let leaving = self.some_held(if refusals > 0 { wanted } else { 0 });
        self.remove(&leaving, 1)?;
        self.add(&twins, 1)?;
        self.reach.collided |= !twins.is_empty();
        self.twins = twins;
        Ok(())
    }

    fn brim(&mut self) -> Play {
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
