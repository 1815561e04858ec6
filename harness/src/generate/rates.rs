//! The cases that measure false positives.

use super::mix::Mix;
use super::moves::Move;
use super::{Style, Trial};
use crate::judge::{LEAST_SAMPLE, Play, Rate};
use crate::spec::{Effect, Hello, Key, Op, Takes, Verb};

/// How often the keys are replaced before a rate "after churn" is measured.
const TURNOVERS: usize = 8;
/// A filter larger than this is filled only once. Its other cases hold, or replace, about this many keys.
pub(super) const QUICK_LOAD: usize = 10_000;
/// A sample is long enough to expect this many false positives, within these numbers of lookups.
const EXPECTED_POSITIVES: f64 = 50.0;
const LOOKUPS: (usize, usize) = (1000, 50_000);
/// A filter that grows is taken to at most this many keys.
const MOST_GROWTH: usize = 2_000_000;
/// A sample that is over the line, but not beyond doubt, is made four times as long up to this often.
const EXTENSIONS: u32 = 2;
const OPS_FOR_ANY_MOVES: u64 = 3000;
/// Lookups that show whether a filter has begun to say yes to everything.
const GLANCE: usize = 4;

pub(super) struct Measurement {
    pub keys: usize,
    pub rate: f64,
    pub style: Style,
    pub after: After,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum After {
    /// Each optional op in turn, which also shows that each goes through.
    EachOp,
    /// Filling it, however large it is.
    Filling,
    /// Filling it, and then replacing its keys many times over.
    Churn,
    /// Any moves that keep it within its load.
    AnyMoves,
    /// Filling it to ten times its capacity, and so on up to this many times.
    Growth(usize),
}

const fn measure(keys: usize, rate: f64, style: Style, after: After) -> Measurement {
    Measurement { keys, rate, style, after }
}

/// These come first, since a pass needs them.
pub(super) const EVIDENCE: [Measurement; 4] = [
    measure(500, 0.1, Style::Random, After::EachOp),
    measure(1000, 0.01, Style::Sequential, After::Filling),
    measure(1000, 0.01, Style::Random, After::Churn),
    measure(100, 0.01, Style::Random, After::Growth(100)),
];

pub(super) const OTHERS: [Measurement; 7] = [
    measure(500, 0.01, Style::Sequential, After::Churn),
    measure(500, 0.01, Style::Prefixed, After::Churn),
    measure(500, 0.1, Style::Long, After::Churn),
    measure(500, 0.1, Style::NonAscii, After::Churn),
    measure(2000, 0.001, Style::Random, After::Filling),
    measure(10_000, 0.01, Style::Prefixed, After::Filling),
    measure(100, 0.01, Style::Random, After::Growth(1000)),
];

pub(super) const AFTER_ANY_MOVES: Measurement = measure(500, 0.1, Style::Random, After::AnyMoves);

impl Measurement {
    pub fn applies(&self, hello: &Hello) -> bool {
        !matches!(self.after, After::Growth(_)) || hello.grows
    }
}

impl Trial<'_, '_> {
    pub(super) fn measure(&mut self, Measurement { style, after, .. }: &Measurement) -> Play {
        // An integer counts as already hashed, so only random ones are owed a rate.
        self.keys.style = if self.held.hello.takes_text() { *style } else { Style::Random };
        let load =
            if *after == After::Filling { self.capacity } else { self.capacity.min(QUICK_LOAD) };
        self.held.keep_to_distinct_keys(if let After::Growth(_) = after {
            usize::MAX
        } else {
            load
        });
        self.runs_on = true;
        match after {
            After::EachOp => {
                for verb in self.held.rules().verbs.iter().filter(|verb| verb.fits_anywhere()) {
                    self.fill_past_refusals(load.div_ceil(2))?;
                    let before = self.some_held(load);
                    let keys = self.keys.take(usize::from(verb.row().takes != Takes::Nothing));
                    self.push(Op::new(verb, &keys), 1)?;
                    if verb.row().effect == Effect::Clears {
                        self.sample(&before, false, 0)?;
                    }
                    self.glance()?;
                }
            }
            After::AnyMoves => {
                let mix = Mix::draw(self, true);
                let moves = self.rng.u8(4..40);
                self.within(OPS_FOR_ANY_MOVES, |trial| {
                    (0..moves).try_for_each(|_| mix.play(trial))
                })?;
                self.keys.style = Style::Random;
                self.glance()?;
            }
            After::Growth(most) => {
                for factor in [10, 100, 1000].into_iter().take_while(|factor| factor <= most) {
                    let load = (self.capacity * factor).min(MOST_GROWTH);
                    self.fill_past_refusals(load)?;
                    self.sample_new_keys(factor == 1000 || *most < 1000)?;
                    if self.held.has_failed() {
                        break;
                    }
                }
                return Ok(());
            }
            After::Filling | After::Churn => {}
        }
        self.fill_past_refusals(load)?;
        // Where keys are then replaced, the rate is shown only as it is at the end.
        let churns = *after == After::Churn && self.may(Verb::Remove);
        self.sample_new_keys(!churns && *after != After::AnyMoves)?;
        if churns {
            let replaced = (load * TURNOVERS).clamp(2 * LEAST_SAMPLE, 2 * QUICK_LOAD);
            // With no room for a key at its rate, a filter still has one to remove.
            let removed = if load > 0 { self.slide(load, replaced)? } else { Vec::new() };
            self.sample(&removed, self.keys.style == Style::Random, 0)?;
            self.sample_new_keys(true)?;
        }
        Ok(())
    }

    /// A filter may refuse some keys for their own sake, so the first refusals do not end this.
    fn fill_past_refusals(&mut self, load: usize) -> Play {
        while !self.fill(load, 1)?
            && self.may(Verb::Add)
            && self.load() * 2 < load
            && self.held.refusals() < self.load()
        {}
        Ok(())
    }

    /// Takes a whole sample only if a few lookups give grounds for one.
    pub(super) fn glance(&mut self) -> Play {
        let keys = self.keys.take(GLANCE);
        if self.look_up(&keys)?.len() == GLANCE { self.sample_new_keys(false) } else { Ok(()) }
    }

    fn sample_new_keys(&mut self, is_shown: bool) -> Play {
        let promised = self.held.played().0.setup.size.rate().unwrap_or(0.01);
        let lookups = ((EXPECTED_POSITIVES / promised) as usize).clamp(LOOKUPS.0, LOOKUPS.1);
        let keys = self.keys.take(if is_shown { lookups } else { LOOKUPS.0 });
        self.sample(&keys, is_shown, EXTENSIONS)
    }

    fn sample(&mut self, keys: &[Key], is_shown: bool, extensions: u32) -> Play {
        // A key that has been asked about is no part of a sample, so this ends any earlier one.
        self.make(Move::Has(super::moves::Source::Last))?;
        self.each(Op::Has, keys, 1)?;
        let style: &str = self.keys.style.into();
        let mut rate = self.held.judge_promises()?;
        for _ in 0..extensions {
            let Some(doubtful) = rate.as_ref().filter(|rate| rate.is_in_doubt()) else { break };
            let more = self.keys.take(3 * doubtful.lookups as usize);
            self.each(Op::Has, &more, 1)?;
            rate = self.held.judge_promises()?;
        }
        let rate = rate.filter(|_| is_shown);
        self.reach.rates.extend(rate.map(|rate| Rate { keys: style.into(), ..rate }));
        Ok(())
    }
}
