//! What is done to a filter to make it lose a key. Each scenario aims at one kind of fault.
//!
//! The judge leaves out any op that would be misuse, and every held key is looked up at the end.

use super::trial::{Move, Trial};
use crate::audit::keys::Style;
use crate::case::{Key, Op, Outcome, Verb};
use crate::judge::End;
use crate::subject::Extra;
use bloomcheck_oracle::contract;
use std::collections::VecDeque;

/// Something that is done now and then, between adds and removes.
type Twist = fn(&mut Trial) -> Move;

pub(super) fn random(trial: &mut Trial) -> Move {
    bursts(trial, |_| Ok(()))
}

pub(super) fn odd_keys(trial: &mut Trial) -> Move {
    trial.keys.style = trial.one_of(&[Style::Long, Style::NonAscii]);
    let mut keys = trial.keys.odd();
    trial.rng.shuffle(&mut keys);
    keys.truncate(trial.capacity.min(8));
    trial.add(&keys, 1)?;
    bursts(trial, |trial| if trial.rng.u8(..4) == 0 { any_optional_op(trial) } else { Ok(()) })
}

pub(super) fn absent_removes(trial: &mut Trial) -> Move {
    bursts(trial, remove_absent_keys)
}

pub(super) fn reload(trial: &mut Trial) -> Move {
    bursts(trial, |trial| optional_op(trial, Verb::Reload))
}

pub(super) fn compact(trial: &mut Trial) -> Move {
    bursts(trial, |trial| optional_op(trial, Verb::Compact))
}

pub(super) fn merge(trial: &mut Trial) -> Move {
    bursts(trial, |trial| optional_op(trial, Verb::Merge))
}

pub(super) fn all_ops(trial: &mut Trial) -> Move {
    bursts(trial, any_optional_op)
}

/// Random keys come and go in bursts, below the capacity in some trials and far past it in others.
fn bursts(trial: &mut Trial, twist: Twist) -> Move {
    let (copies, halves) = (trial.copies(), trial.one_of(&[1, 2, 2, 4, 8]));
    let ceiling = (trial.capacity * halves / 2).max(2);
    for _ in 0..trial.rng.u8(2..=5) {
        let load = trial.rng.usize(ceiling / 2..=ceiling);
        trial.fill(load, 1)?;
        if copies > 1 {
            let again = trial.some_held(load.div_ceil(2));
            trial.add(&again, copies - 1)?;
        }
        twist(trial)?;
        trial.sweep()?;
        let (count, times) = (trial.rng.usize(1..=load), trial.rng.u32(1..=copies));
        let leaving = trial.some_held(count);
        trial.remove(&leaving, times)?;
        twist(trial)?;
        trial.sweep()?;
    }
    Ok(())
}

fn remove_absent_keys(trial: &mut Trial) -> Move {
    let keys = trial.keys.take(trial.capacity.div_ceil(4).min(200));
    trial.play(keys.iter().flat_map(|key| [Op::Has(key.clone()), Op::Remove(key.clone())]), 1)?;
    // A counter that has gone below zero shows only once it is raised again.
    if trial.rng.bool() {
        trial.add(&keys, 1)?;
    }
    Ok(())
}

fn optional_op(trial: &mut Trial, verb: Verb) -> Move {
    let op = match verb {
        Verb::Reload => Op::Reload,
        Verb::Compact => Op::Compact,
        _ => {
            let count = trial.rng.usize(..=trial.capacity.div_ceil(2));
            let shared = trial.rng.usize(..=count / 2);
            Op::Merge([trial.some_held(shared), trial.keys.take(count - shared)].concat().into())
        }
    };
    trial.play([op], 1).map(drop)
}

fn any_optional_op(trial: &mut Trial) -> Move {
    let offered = Extra::IN_CASES.into_iter().filter(|(op, _)| trial.hello.has(*op));
    let mut verbs: Vec<_> = offered.map(|(_, verb)| verb).collect();
    trial.rng.shuffle(&mut verbs);
    verbs.truncate(trial.rng.usize(1..=2));
    verbs.into_iter().try_for_each(|verb| optional_op(trial, verb))
}

/// One key goes up to each power of two and back down, as far as the budget allows.
pub(super) fn hot_keys(trial: &mut Trial) -> Move {
    let bystanders = trial.one_of(&[0, 2, trial.capacity.min(100) / 2]);
    trial.fill(bystanders, 1)?;
    let with_optional_ops = trial.rng.bool();
    for copies in (1..=9).chain([16]).map(|bits| 1_u32 << bits) {
        if trial.ops_left() < 2 * u64::from(copies) {
            break;
        }
        let key = [trial.keys.one()];
        // In growing steps, to stop soon after a refusal.
        for more in [1].into_iter().chain((0..copies.ilog2()).map(|bits| 1 << bits)) {
            if trial.play([Op::Add(key[0].clone())], more)?.contains(&Outcome::Refused) {
                break;
            }
            trial.look_up(&key)?;
        }
        let held = trial.held.copies(&key[0]);
        trial.reach.copies = trial.reach.copies.max(held);
        // A neighbour may find one of its counters full.
        trial.fill(bystanders + 1 + bystanders.min(2), 1)?;
        if with_optional_ops {
            any_optional_op(trial)?;
        }
        trial.sweep()?;
        trial.remove(&key, held.saturating_sub(1))?;
        trial.sweep()?;
        trial.remove(&key, u32::MAX)?;
        if held < copies {
            break;
        }
    }
    Ok(())
}

/// Many keys each go up and down a little, which is enough for one whose probes coincide.
pub(super) fn repeated_probes(trial: &mut Trial) -> Move {
    let group = trial.capacity.div_ceil(4).min(64);
    let most_repeats = match trial.hello.has(Extra::Positions) {
        true => keys_with_most_repeats(trial, group)?,
        false => Vec::new(),
    };
    let bystanders = trial.one_of(&[0, group]);
    trial.fill(bystanders, 1)?;
    let mut keys = most_repeats;
    loop {
        for copies in [1, 2, 4, 8].into_iter().filter(|&n| n == 1 || trial.hello.duplicates) {
            let keys = if keys.is_empty() { trial.keys.take(group) } else { keys.clone() };
            trial.add(&keys, copies)?;
            trial.remove(&keys, copies - 1)?;
            trial.sweep()?;
            trial.remove(&keys, copies)?;
        }
        keys.clear();
    }
}

fn keys_with_most_repeats(trial: &mut Trial, count: usize) -> Move<Vec<Key>> {
    let keys = trial.keys.take(trial.ops_left() as usize);
    let probes = trial.held.probes(&keys.iter().collect::<Vec<_>>()).map_err(End::Error)?;
    let Some(probes) = probes else { return Err(super::trial::Over::Spent) };
    let mut ranked: Vec<_> = probes.iter().zip(keys).collect();
    ranked.sort_by_cached_key(|(probes, _)| contract::positions(probes).len());
    Ok(ranked.into_iter().take(count).map(|(_, key)| key).collect())
}

/// A false positive is a key that the filter cannot tell from a held one. Both are then held, and one goes.
pub(super) fn colliding_keys(trial: &mut Trial) -> Move {
    let is_large = trial.capacity > 1024;
    // Past its capacity a filter may have grown, and the two keys land in different parts.
    let load = trial.capacity * if is_large { 1 } else { trial.one_of(&[1, 1, 2, 4]) };
    // A simple hash can keep similar keys apart far better than chance would.
    trial.keys.style = if is_large { Style::Random } else { trial.keys.style };
    let room = load.div_ceil(8);
    if !trial.fill(load, 1)? {
        let leaving = trial.some_held(room);
        trial.remove(&leaving, 1)?;
    }
    let (originals, wanted) = (trial.some_held(load), room.min(16));
    let mut twins = Vec::new();
    for batch in 0.. {
        let enough = twins.len() >= if batch < 20 { wanted } else { 1 };
        if enough || trial.ops_left() < (load + 2048) as u64 {
            break;
        }
        let candidates = trial.keys.take((load * 8).min(1024));
        twins.extend(trial.look_up(&candidates)?);
    }
    twins.truncate(wanted);
    trial.add(&twins, 1)?;
    trial.reach.collided |= !twins.is_empty();
    if trial.rng.bool() {
        any_optional_op(trial)?;
    }
    let leaving = if is_large || trial.rng.bool() { twins } else { originals };
    trial.remove(&leaving, 1)
}

/// Up to the first refusal and on until no slot is left, then to and fro at the brim, then down to empty.
pub(super) fn full(trial: &mut Trial) -> Move {
    let copies = trial.copies();
    let load = (trial.capacity * trial.one_of(&[2, 8, 16]))
        .min(trial.ops_left() as usize / 6 / copies as usize);
    if !trial.fill(load, copies)? {
        let count = trial.one_of(&[4, 24]);
        let more = trial.keys.take(count);
        trial.play(more.into_iter().map(Op::Add), 1)?;
    }
    trial.sweep()?;
    for key in trial.some_held(3) {
        trial.remove(&[key], copies)?;
        let new = trial.keys.take(2);
        trial.play(new.into_iter().map(Op::Add), copies)?;
    }
    while trial.held.keys().len() > 0 {
        trial.sweep()?;
        let half = trial.held.keys().len().div_ceil(2);
        let leaving = trial.some_held(half);
        trial.remove(&leaving, copies)?;
    }
    // A filter that miscounts may still believe that it is full.
    trial.fill(trial.capacity.min(100), 1).map(drop)
}

/// The oldest keys leave as new ones arrive, a thousand capacities over.
pub(super) fn sliding_window(trial: &mut Trial) -> Move {
    let load = (trial.capacity * trial.one_of(&[3, 4]) / 4).max(2);
    slide(trial, load, 1000 * trial.capacity)
}

/// Fills to `load`, then replaces this many keys, oldest first.
pub(super) fn slide(trial: &mut Trial, load: usize, replaced: usize) -> Move {
    trial.fill(load, 1)?;
    let mut window: VecDeque<_> = trial.held.keys().cloned().collect();
    let block = window.len().div_ceil(trial.one_of(&[2, 3])).max(1);
    let (mut refusals, recheck) = (0, trial.rechecks);
    for done in (block..replaced + block).step_by(block) {
        let leaving: Vec<_> = window.drain(..block.min(window.len())).collect();
        let arriving = trial.keys.take(block);
        let lookups = leaving.iter().filter(|_| recheck).cloned().map(Op::Has);
        let removes = leaving.iter().cloned().map(Op::Remove);
        let said =
            trial.play(lookups.chain(removes).chain(arriving.iter().cloned().map(Op::Add)), 1)?;
        window.extend(arriving.into_iter().filter(|key| trial.held.copies(key) > 0));
        refusals += said.iter().filter(|said| **said == Outcome::Refused).count();
        if refusals > 200 {
            break;
        }
        trial.reach.turnovers = trial.reach.turnovers.max((done / trial.capacity) as u64);
    }
    Ok(())
}
