//! How one case plays: its own odds for each move, and its aim between them.

use super::moves::Move::{self, *};
use super::moves::Source;
use super::{Style, Trial, spread};
use crate::judge::{End, LEAST_CAPACITY, Play, rated_load};
use crate::spec::Size;
use strum::VariantArray;

/// Where a short history begins: most often in a new filter.
const OPENINGS: [&[Move]; 8] =
    [&[], &[], &[], &[], &[Fill(0, 3)], &[Fill(4, 4)], &[Fill(1, 2), Empty], &[Brim]];
const HISTORY_MOVES: (u64, u64) = (4, 128);

/// One case's own odds for each move. Many are zero, since a move that is left out cannot undo another.
pub(super) struct Mix(Vec<Vec<Move>>);

impl Mix {
    pub fn draw(trial: &mut Trial, with_bulk: bool) -> Mix {
        let mut groups = Vec::new();
        for (place, all) in Move::singles(trial).into_iter().enumerate() {
            let mut group = all[..1].to_vec();
            for single in all {
                let is_odd = matches!(
                    single,
                    Add(Source::Odd) | Has(Source::Odd) | RemoveAbsent(Source::Odd)
                );
                let weight = if is_odd {
                    trial.one_of(&[0, 0, 0, 0, 0, 0, 0, 1])
                } else {
                    trial.one_of(&[0, 0, 1, 3])
                };
                group.extend([single].repeat(weight));
            }
            group.extend((place == 0).then_some(Add(Source::New)));
            let weights: &[usize] = match group[0] {
                // Adds are never turned off: without them there is nothing to lose.
                Add(_) => &[1, 2, 4],
                Optional(verb) if !verb.changes_the_filter() => &[0, 0, 0, 0, 0, 0, 0, 1],
                RemoveAbsent(_) | Optional(_) => &[0, 0, 1, 1, 2],
                _ => &[0, 1, 2, 4],
            };
            groups.extend(vec![group; trial.one_of(weights)]);
        }
        let bulk: Vec<_> =
            Move::BULK.into_iter().filter(|_| with_bulk && trial.rng.u8(..4) == 0).collect();
        groups.extend(vec![bulk.clone(); if bulk.is_empty() { 0 } else { trial.one_of(&[1, 4]) }]);
        Mix(groups)
    }

    pub fn play(&self, trial: &mut Trial) -> Play {
        let group = &self.0[trial.rng.usize(..self.0.len())];
        let chosen = trial.one_of(group);
        trial.make(chosen)
    }
}

impl Trial<'_, '_> {
    pub(super) fn build(&mut self, keys: usize, repeats: usize) -> Play {
        self.keys.style = self.one_of(&Style::PLAIN);
        let mut list = self.keys.take(keys);
        list.extend_from_within(..repeats.min(keys));
        self.add(&list, 1)?;
        // A lookup in a filter of no keys is a case too.
        let others = self.keys.take(2);
        self.look_up(&others)?;
        self.make(AnyOptional)
    }

    /// Plays the aim's moves in turn, with the case's own mix between them, until the budget is spent.
    pub(super) fn pursue(&mut self, aim: &[Move], size: Size) -> Play {
        self.runs_on = self.rng.u8(..4) == 0;
        // A large case spends its ops on its aim. A simple hash can keep similar keys apart far better than chance would.
        let is_large = self.budget > 20_000;
        let styles =
            if aim.is_empty() && self.rng.bool() { Style::VARIANTS } else { &Style::PLAIN };
        self.keys.style =
            if is_large && aim.contains(&AddTwins) { Style::Random } else { self.one_of(styles) };
        // Short keys keep such a case small enough for a suite.
        self.keys.style = if aim.contains(&Tour) { Style::Sequential } else { self.keys.style };
        if !aim.is_empty() {
            let with_bulk = !is_large && self.rng.bool();
            let mix = Mix::draw(self, with_bulk);
            return aim.iter().cycle().try_for_each(|&aimed| {
                self.make(aimed)?;
                // Each turn costs something, so that a case ends even if its moves have nothing to do.
                self.budget = self.budget.saturating_sub(1);
                (0..self.rng.u8(..4)).try_for_each(|_| mix.play(self))?;
                if self.ops_left() > 0 { Ok(()) } else { Err(End::Spent) }
            });
        }
        let is_rated = size.capacity() >= LEAST_CAPACITY || self.held.size_is_named;
        if is_rated && self.rng.bool() {
            self.held.keep_to_distinct_keys(rated_load(size));
        }
        let opening = if self.capacity < LEAST_CAPACITY || self.rng.u8(..8) == 0 {
            self.one_of(&OPENINGS)
        } else {
            &[]
        };
        opening.iter().try_for_each(|&first| self.make(first))?;
        let (mix, moves) =
            (Mix::draw(self, false), spread(&mut self.rng, HISTORY_MOVES.0, HISTORY_MOVES.1));
        (0..moves).try_for_each(|_| mix.play(self))?;
        if self.rng.u8(..16) == 0 {
            self.make(Repeat)?;
        }
        if is_rated { self.glance() } else { Ok(()) }
    }
}
