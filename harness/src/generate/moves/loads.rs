//! The moves that fill a filter, drain it, and replace its keys.

use crate::generate::{Player, spread};
use crate::judge::Play;
use crate::spec::{Op, Verb};
use std::collections::VecDeque;

/// After this many refusals, churn has shown that the filter is stuck.
const MOST_REFUSALS: usize = 200;
/// Of the keys that leave, at least this many are kept for a sample.
const KEPT_FOR_A_SAMPLE: usize = 1024;
const A_FEW: u64 = 64;

impl Player<'_, '_> {
    pub(super) fn fill_quarters(&mut self, least: usize, most: usize) -> Play {
        let quarters = |count: usize| self.capacity.saturating_mul(count) / 4;
        let (least_load, most_load) = (quarters(least), quarters(most.max(least)));
        let load = self.rng.usize(least_load..=most_load);
        let copies = if least == most { 1 } else { self.one_of(&[1, 1, 1, 2, 3]) };
        if self.is_keeping_the_promise {
            return self.fill_past_refusals(load);
        }
        self.fill(load.max(2).min(self.ops_left() as usize / 3), copies).map(drop)
    }

    /// A filter may refuse some keys for their own sake, so the first refusals do not end this.
    pub(super) fn fill_past_refusals(&mut self, load: usize) -> Play {
        while !self.fill(load, 1)?
            && self.may(Verb::Add)
            && self.load() * 2 < load
            && self.session.refusals() < self.load()
        {}
        Ok(())
    }

    pub(super) fn add_a_list(&mut self, repeats: usize) -> Play {
        let mut list = self.keys.take(self.capacity.min(self.ops_left() as usize));
        list.extend_from_within(..repeats.min(list.len()));
        match self.may(Verb::AddMany) {
            true => self.push(Op::new(Verb::AddMany, &list), 1),
            false => self.add(&list, 1).map(drop),
        }
    }

    pub(super) fn add_a_few(&mut self) -> Play {
        let keys = self.keys.take(spread(&mut self.rng, 1, A_FEW) as usize);
        self.add(&keys, 1).map(drop)
    }

    pub(super) fn overfill(&mut self) -> Play {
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

    pub(super) fn drain(&mut self) -> Play {
        let (count, copies) =
            (self.rng.usize(1..=self.load().max(1)), self.one_of(&[1, 2, u32::MAX]));
        let leaving = self.some_held(count);
        self.remove(&leaving, copies)
    }

    /// By halves, with a look at what is left after each.
    pub(super) fn empty(&mut self) -> Play {
        if !self.may(Verb::Remove) {
            return self.optional(Verb::Clear);
        }
        while self.session.send().map(|()| self.load())? > 0 {
            self.sweep()?;
            let leaving = self.some_held(self.load().div_ceil(2));
            self.remove(&leaving, u32::MAX)?;
        }
        Ok(())
    }

    pub(super) fn visit(&mut self, keys: usize) -> Play {
        let keys = self.keys.take(keys.min(self.ops_left() as usize));
        for key in &keys {
            self.push(Op::Add(key.clone()), 1)?;
            self.push(Op::Remove(key.clone()), 1)?;
        }
        self.left = keys;
        Ok(())
    }

    /// Fills it, and then replaces its keys, the oldest first.
    pub(super) fn churn(&mut self, turnovers: usize) -> Play {
        let load = (self.capacity
            * if self.is_keeping_the_promise { 4 } else { self.one_of(&[3, 4]) }
            / 4)
        .max(2);
        let replaced = turnovers.saturating_mul(self.capacity).min(self.ops_left() as usize / 3);
        self.fill(load, 1)?;
        let mut window: VecDeque<_> = self.session.holdings().keys().keys().cloned().collect();
        let block = window.len().div_ceil(self.one_of(&[2, 3])).clamp(1, replaced.max(1));
        let (refusals, capacity) = (self.session.refusals(), self.size().capacity().max(1));
        self.left.clear();
        for done in (block..replaced + block).step_by(block) {
            let (leaving, arriving) =
                (Vec::from_iter(window.drain(..block.min(window.len()))), self.keys.take(block));
            self.each(Op::Has, &leaving, 1)?;
            self.each(Op::Remove, &leaving, 1)?;
            self.each(Op::Add, &arriving, 1)?;
            self.session.send()?;
            window
                .extend(arriving.into_iter().filter(|key| self.session.holdings().copies(key) > 0));
            self.left.drain(..self.left.len() / (2 * KEPT_FOR_A_SAMPLE) * KEPT_FOR_A_SAMPLE);
            self.left.extend(leaving);
            if self.session.refusals() > refusals + MOST_REFUSALS {
                break;
            }
            self.reach.turnovers = self.reach.turnovers.max((done / capacity) as u64);
        }
        Ok(())
    }

    /// Fills it past its capacity. The rate is sampled at each tenfold load.
    pub(super) fn grow(&mut self, times: usize, with_loads: bool) -> Play {
        let most = self.capacity.saturating_mul(times).min(self.ops_left() as usize / 2);
        let mut next_sample = self.capacity * 10;
        while self.load() < most && !self.session.has_failed() {
            let (before, step) =
                (self.load(), self.rng.usize(self.capacity.div_ceil(2)..=self.capacity.max(1)));
            self.fill_past_refusals(
                if with_loads { before + step } else { next_sample }.min(most),
            )?;
            if self.session.send().map(|()| self.load())? == before {
                break;
            } else if with_loads {
                self.any_load()?;
            }
            if self.load() >= next_sample.min(most) {
                next_sample *= 10;
                self.sample_new_keys(self.load() >= most)?;
            }
        }
        Ok(())
    }
}
