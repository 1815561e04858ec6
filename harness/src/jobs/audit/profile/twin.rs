//! Which ops keep a filter's false positives where they were, and which leave no trace of a key.
//!
//! An op that draws a new salt, or rebuilds the table, moves the false positives, and may. One that
//! keeps them has kept the hashing, so any further false positive is a fault.

use super::Profiler;
use crate::error::Result;
use crate::generate::Player;
use crate::judge::Play;
use crate::spec::{Key, Op, Size, Verb, Verbs};
use crate::store::WhenFull;

/// False positives are sought in batches of this many keys, until there are enough or the batches are spent.
const BATCH: usize = 500;
const ENOUGH_POSITIVES: usize = 40;
const MOST_BATCHES: usize = 40;
/// Fewer false positives than this do not show that two filters hash alike.
const LEAST_POSITIVES: usize = 8;
/// So many keys each visit an empty filter, and at most so many of them may leave a trace.
const VISITORS: usize = 16;
const MOST_TRACES: usize = 4;
/// A crowded filter's removes leave no trace if that is so in most of this many filters.
const TRIALS: usize = 3;
const STEADY_OPS: [Verb; 4] = [Verb::Reload, Verb::Save, Verb::Restart, Verb::Copy];

/// The keys of a full filter, and what it says of others.
struct Plain {
    size: Size,
    held: Vec<Key>,
    present: Vec<Key>,
    absent: Vec<Key>,
}

impl Profiler<'_, '_> {
    pub(super) fn steady_answers(&mut self) -> Result<()> {
        let (size, hello) = (self.sizes.like(200, 0.1), self.hello);
        let is_steady = self.on(size, |player| {
            player.fill(player.capacity, 1)?;
            let keys = player.keys.take(BATCH);
            Ok(Some(player.look_up(&keys)? == player.look_up(&keys)?))
        })?;
        let mut verbs =
            Verbs::from_iter([Verb::Remove].into_iter().filter(|&verb| hello.has(verb)));
        verbs.set(Verb::Use, is_steady == Some(true) && hello.has(Verb::Use));
        for verb in
            STEADY_OPS.into_iter().filter(|&verb| is_steady == Some(true) && hello.has(verb))
        {
            let keeps_them = self.on(size, |player| {
                let Plain { present, .. } = fill_and_ask(player, 1)?;
                run(player, verb)?;
                Ok(Some(player.look_up(&present)? == present))
            })?;
            verbs.set(verb, keeps_them == Some(true));
        }
        self.design.laws.answers = verbs;
        Ok(())
    }

    pub(super) fn twin(&mut self) -> Result<()> {
        self.design.laws.residue.set(Verb::Clear, self.hello.has(Verb::Clear));
        // Without copies, nothing says how soon its counters stick.
        if self.hello.has(Verb::Remove) && self.hello.duplicates {
            let traces = self.on(self.sizes.like(2000, 0.1), traces_of_visitors)?;
            self.design
                .laws
                .residue
                .set(Verb::Remove, traces.is_some_and(|traces| traces <= MOST_TRACES));
        }
        if self.hello.grows
            || self.design.profile.when_full == Some(WhenFull::Grows)
            || !self.hello.has(Verb::Add)
        {
            return Ok(());
        }
        let size = self.sizes.like(200, 0.1);
        let Some(plain) = self.on(size, |player| fill_and_ask(player, MOST_BATCHES).map(Some))?
        else {
            return Ok(());
        };
        let in_reverse = |player: &mut Player| {
            player.add(&Vec::from_iter(plain.held.iter().rev().cloned()), 1).map(drop)
        };
        if plain.present.len() < LEAST_POSITIVES
            || self.compare(&plain, in_reverse)? != Some(Likeness::Same)
        {
            return Ok(());
        }
        let mut verbs = Verbs::from_iter([Verb::Add]);
        let others = STEADY_OPS.into_iter().chain([Verb::Clear, Verb::AddMany, Verb::Merge]);
        for verb in others.filter(|&verb| self.hello.has(verb)) {
            let likeness =
                self.compare(&plain, |player| add_by_way_of(verb, player, &plain.held))?;
            verbs.set(verb, matches!(likeness, Some(Likeness::Same | Likeness::More)));
        }
        verbs.set(Verb::Union, self.hello.has(Verb::Union) && verbs.contains(Verb::Merge));
        let mut clean = 0;
        for _ in 0..if self.design.laws.residue.contains(Verb::Remove) { TRIALS } else { 0 } {
            let likeness =
                self.compare(&plain, |player| add_by_way_of(Verb::Remove, player, &plain.held))?;
            clean += usize::from(likeness == Some(Likeness::Same));
        }
        verbs.set(Verb::Remove, clean > TRIALS / 2);
        self.design.laws.twin = verbs;
        Ok(())
    }

    /// `None` unless the filter comes to hold the plain one's keys.
    fn compare(
        &mut self,
        plain: &Plain,
        fill: impl FnOnce(&mut Player) -> Play,
    ) -> Result<Option<Likeness>> {
        self.on(plain.size, |player| {
            fill(player)?;
            let (kept, more) = (player.look_up(&plain.present)?, player.look_up(&plain.absent)?);
            Ok((player.load() == plain.held.len()).then_some(
                match (kept == plain.present, more.is_empty()) {
                    (true, true) => Likeness::Same,
                    (true, false) => Likeness::More,
                    (false, _) => Likeness::Others,
                },
            ))
        })
    }
}

/// How a filter's false positives compare with the plain one's.
#[derive(PartialEq)]
enum Likeness {
    Same,
    More,
    Others,
}

fn fill_and_ask(player: &mut Player, most_batches: usize) -> Play<Plain> {
    // A table that is quite full may refuse a key in one order, and take it in another.
    player.fill((player.capacity * 3).div_ceil(4), 1)?;
    let (size, held) = (player.session.played().0.setup.size, player.some_held(player.load()));
    let mut plain = Plain { size, held, present: Vec::new(), absent: Vec::new() };
    for _ in 0..most_batches {
        let keys = player.keys.take(BATCH);
        let present = player.look_up(&keys)?;
        plain.absent.extend(
            keys.into_iter()
                .filter(|key| !present.contains(key))
                .take((4 * BATCH).saturating_sub(plain.absent.len())),
        );
        plain.present.extend(present);
        if plain.present.len() >= ENOUGH_POSITIVES {
            break;
        }
    }
    Ok(plain)
}

/// After a copy, play goes on with the copy.
fn run(player: &mut Player, verb: Verb) -> Play {
    if verb != Verb::Copy {
        return player.push(Op::new(verb, &[]), 1);
    }
    player.use_filter(1)?;
    player.push(Op::Numbered(verb, 0), 1)
}

/// Gives the filter these keys, with such an op halfway.
fn add_by_way_of(verb: Verb, player: &mut Player, keys: &[Key]) -> Play {
    let (first, rest) = keys.split_at(keys.len() / 2);
    player.add(first, 1)?;
    match verb {
        Verb::AddMany | Verb::Merge => return player.push(Op::new(verb, rest), 1),
        Verb::Remove => {
            let visitors = player.keys.take(rest.len());
            player.add(&visitors, 1)?;
            player.remove(&visitors, 1)?;
        }
        Verb::Clear => run(player, verb).and_then(|()| player.add(first, 1).map(drop))?,
        _ => run(player, verb)?,
    }
    player.add(rest, 1).map(drop)
}

/// How many keys are still reported present after each has been alone in the filter.
fn traces_of_visitors(player: &mut Player) -> Play<Option<usize>> {
    let keys = player.keys.take(VISITORS);
    for key in keys.chunks(1) {
        player.add(key, 1)?;
        player.remove(key, 1)?;
    }
    Ok(Some(player.look_up(&keys)?.len()))
}
