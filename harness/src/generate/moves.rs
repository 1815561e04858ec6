//! What can be done to a filter. Any move can follow any other, in any state.
//!
//! A move proposes ops, and the judge leaves out those that would be misuse.

use super::{Style, Trial, spread};
use crate::judge::{End, Play};
use crate::spec::{Key, Op, Takes, Verb};
use strum::VariantArray;

/// Up to this capacity, looking for colliding keys costs little.
pub(super) const SMALL: usize = 1024;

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
    /// Plays each single move once, so that every op meets a state that is costly to reach.
    Tour,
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
            Move::Tour => self.tour(),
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
                let longer = [400, 511, 512, 700, 1023, 1024, 1025, 1400, 2048, 2900, 4097];
                let keys: Vec<_> =
                    (0..=300).chain(longer).map(|length| self.keys.of_length(length)).collect();
                self.add(&keys, 1)?;
                self.each(Op::Has, &keys, 1)?;
                if self.rng.bool() { self.remove(&keys, 1) } else { Ok(()) }
            }
            Move::Restyle => {
                self.keys.style = self.one_of(Style::VARIANTS);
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
}
