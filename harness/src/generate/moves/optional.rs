//! The moves that run optional ops: on one filter, between several, and on damaged files.

use super::Source;
use crate::generate::{Player, spread};
use crate::judge::Play;
use crate::spec::{Damage, Effect, Harm, Op, Takes, Verb};
use strum::VariantArray;

/// A program has up to this many filters.
const FILTERS: u8 = 3;
/// A header is seldom longer than the first. Damage is done there, or anywhere up to the second.
const HEADER_BYTES: u64 = 48;
const FARTHEST_DAMAGE: u64 = 4096;
/// Each of so many bytes at the start, and at the end, gets each harm in turn.
const FIRST_BYTES: usize = 32;
const LAST_BYTES: usize = 16;
pub(crate) const DAMAGES_IN_TURN: u64 = ((FIRST_BYTES + LAST_BYTES) * Harm::VARIANTS.len()) as u64;
/// How many keys are asked about round an op, and after damage.
const ASKED: usize = 48;
const LOADS: [Verb; 4] = [Verb::Reload, Verb::Save, Verb::Restart, Verb::Transfer];

impl Player<'_, '_> {
    pub(super) fn optional(&mut self, verb: Verb) -> Play {
        match verb {
            Verb::Damage | Verb::Use | Verb::New | Verb::Copy | Verb::Union | Verb::Intersect
                if !self.may(verb) =>
            {
                Ok(())
            }
            Verb::Damage => self.any_damage(),
            Verb::Use => {
                let number = self.other_number();
                self.use_filter(number)
            }
            Verb::New => self.make_another_filter(),
            Verb::Copy | Verb::Union | Verb::Intersect => self.with_another_filter(verb),
            _ if verb.fits_anywhere() => self.on_keys(verb),
            _ => Ok(()),
        }
    }

    /// A list may be empty, and may have keys that are held, removed, new, or there twice.
    fn on_keys(&mut self, verb: Verb) -> Play {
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

    /// One of the verbs that the rules allow, and that pass the test.
    fn any_verb(&mut self, wanted: impl Fn(Verb) -> bool) -> Option<Verb> {
        let verbs: Vec<_> =
            self.session.rules().verbs.iter().filter(|&verb| wanted(verb)).collect();
        self.rng.choice(verbs)
    }

    pub(super) fn any_optional(&mut self) -> Play {
        let verb = self.any_verb(|verb| {
            verb.changes_the_filter() || matches!(verb, Verb::Copy | Verb::Union | Verb::Intersect)
        });
        verb.map_or(Ok(()), |verb| self.optional(verb))
    }

    pub(super) fn any_load(&mut self) -> Play {
        self.any_verb(|verb| LOADS.contains(&verb)).map_or(Ok(()), |verb| self.optional(verb))
    }

    pub(super) fn run_every_load(&mut self) -> Play {
        LOADS
            .into_iter()
            .try_for_each(|verb| if self.may(verb) { self.optional(verb) } else { Ok(()) })
    }

    pub(super) fn run_every_optional_op(&mut self) -> Play {
        for verb in self.session.rules().verbs.iter().filter(|verb| verb.fits_anywhere()) {
            self.fill_past_refusals(self.capacity.div_ceil(2))?;
            self.left = self.some_held(self.capacity);
            let keys = self.keys.take(usize::from(verb.row().takes != Takes::Nothing));
            self.push(Op::new(verb, &keys), 1)?;
            if verb.row().effect == Effect::Clears {
                self.sample_removed_keys()?;
            }
            self.spot_check()?;
        }
        Ok(())
    }

    fn other_number(&mut self) -> u8 {
        (self.session.holdings().number() % FILTERS + self.rng.u8(1..FILTERS)) % FILTERS
    }

    /// Goes on with that filter, which is made if it has to be.
    pub fn use_filter(&mut self, number: u8) -> Play {
        self.push(Op::Numbered(Verb::Use, number), 1)?;
        match self.session.holdings().numbered(number) {
            Some(_) => Ok(()),
            None => self.push(Op::Numbered(Verb::New, 1), 1),
        }
    }

    /// Makes a filter beside this one, of the same size or not, gives it a key, and comes back.
    fn make_another_filter(&mut self) -> Play {
        let (own, other, scale) =
            (self.session.holdings().number(), self.other_number(), self.one_of(&[1, 2, 3]));
        let scale = if self.session.size_is_named { 1 } else { scale };
        self.push(Op::Numbered(Verb::Use, other), 1)?;
        self.push(Op::Numbered(Verb::New, scale), 1)?;
        self.single(Op::Add, Source::New)?;
        self.use_filter(own)
    }

    /// The other side is any filter of this size that there is, and now and then this one. If there is none, it
    /// is made with some of this one's keys and some new ones.
    fn with_another_filter(&mut self, verb: Verb) -> Play {
        let (holdings, own) = (self.session.holdings(), self.session.holdings().number());
        let others: Vec<_> = holdings
            .others()
            .filter(|(_, other)| other.scale == holdings.filter().scale)
            .map(|(number, _)| number)
            .collect();
        let other = match self.rng.choice(others) {
            _ if verb != Verb::Copy && self.rng.u8(..8) == 0 => own,
            Some(other) => other,
            // A copy is made of this filter, and play goes on with the one or the other.
            None if verb == Verb::Copy => {
                let copy = self.other_number();
                self.use_filter(copy)?;
                self.push(Op::Numbered(verb, own), 1)?;
                return if self.rng.bool() { self.use_filter(own) } else { Ok(()) };
            }
            None => {
                let (other, most) = (
                    self.other_number(),
                    (self.capacity as u64 / 2).clamp(1, self.ops_left() / 4 + 1),
                );
                let (shared, new) = (
                    self.rng.usize(..=self.load().min(most as usize)),
                    spread(&mut self.rng, 1, most),
                );
                let mut keys = self.some_held(
                    if verb == Verb::Union && self.session.rules().most_copies == 1 {
                        0
                    } else {
                        shared
                    },
                );
                keys.extend(self.keys.take(new as usize));
                self.use_filter(other)?;
                self.add(&keys, 1)?;
                self.use_filter(own)?;
                other
            }
        };
        self.push(Op::Numbered(verb, other), 1)
    }

    pub(super) fn ask_twice(&mut self) -> Play {
        let (keys, own) = (self.keys.take(ASKED), self.session.holdings().number());
        self.each(Op::Has, &keys, 1)?;
        match self.any_verb(|verb| {
            LOADS.contains(&verb) || matches!(verb, Verb::Use | Verb::New | Verb::Copy)
        }) {
            // The other filter is given the very keys that this one must go on reporting absent.
            Some(verb @ (Verb::Use | Verb::Copy)) => {
                let other = self.other_number();
                self.use_filter(other)?;
                self.push(Op::Numbered(Verb::Copy, own), (verb == Verb::Copy).into())?;
                self.each(Op::Has, &keys, (verb == Verb::Copy).into())?;
                self.add(&keys[..ASKED.min(self.capacity / 4 + 1)], 1)?;
                self.use_filter(own)?;
            }
            verb => verb.map_or(Ok(()), |verb| self.optional(verb))?,
        }
        self.each(Op::Has, &keys, 1)
    }

    pub(super) fn damage_in_turn(&mut self, turn: usize) -> Play {
        let (place, harm) = (turn / Harm::VARIANTS.len(), turn % Harm::VARIANTS.len());
        let at = (place % (FIRST_BYTES + LAST_BYTES)) as i32 - LAST_BYTES as i32;
        self.damage(Damage { harm: Harm::VARIANTS[harm], at })
    }

    fn any_damage(&mut self) -> Play {
        let harm =
            if self.session.hello.altered_files { self.one_of(Harm::VARIANTS) } else { Harm::Cut };
        let distance = match self.rng.u8(..3) {
            0 => spread(&mut self.rng, 1, FARTHEST_DAMAGE),
            _ => self.rng.u64(..HEADER_BYTES),
        } as i32;
        let at = if self.rng.u8(..4) == 0 { -1 - distance } else { distance };
        self.damage(Damage { harm, at })
    }

    /// A filter that has loaded a damaged file may go wrong only at a later op.
    fn damage(&mut self, damage: Damage) -> Play {
        let keys = [self.some_held(ASKED), self.keys.take(ASKED)].concat();
        self.push(Op::Damage(damage), 1)?;
        self.each(Op::Has, &keys, 1)?;
        self.each(Op::Add, &keys[..keys.len().min(4)], 1)
    }
}
