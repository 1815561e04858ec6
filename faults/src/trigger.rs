//! When a fault strikes.

use crate::Base;
use crate::ledger::{Event, Ledger};
use fastrand::Rng;
use std::ops::RangeInclusive;

#[derive(Clone, Debug)]
pub(crate) enum Trigger {
    /// These events in a row, perhaps all on one key.
    History {
        events: Vec<Event>,
        on_one_key: bool,
    },
    State(State, Event),
    /// The event, for this many times since the filter was built.
    Count(Event, u64),
    /// An add that brings a key to this many copies.
    Copies(u32),
    /// The add or remove of a key of this length.
    Length(Event, RangeInclusive<usize>),
    NonAscii(Event),
    /// The event with at least this share of the capacity held, and this many keys.
    Load(Event, f64, usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum State {
    New,
    OneKey,
    Drained,
    AtCapacity,
    PastARefusal,
}

/// The filter before an op.
#[derive(Clone, Copy)]
pub(crate) struct Before {
    pub capacity: usize,
    pub load: usize,
    pub is_new: bool,
}

/// Random ops on two keys, after these. Drawing events in this way keeps every trigger possible.
fn walk(ledger: &mut Ledger, steps: usize, on_one_key: bool, rng: &mut Rng) -> Vec<Event> {
    let step = |_| {
        let key = if on_one_key || rng.bool() { "a" } else { "b" };
        let mut other = Ledger::default();
        match rng.u8(..16) {
            0..4 => ledger.add(key),
            4..7 => ledger.remove(key),
            7..10 => ledger.look_up(key),
            10 => Event::Reload,
            11 => Event::Compact,
            12 => Event::Save,
            13 => ledger.clear(),
            _ => {
                (0..rng.u8(..3)).for_each(|_| _ = other.add(key));
                ledger.merge(&other)
            }
        }
    };
    // In fair use, a key that is not held is removed only after a lookup has missed it.
    let fairly =
        |event| (event == Event::RemoveAbsent).then_some(Event::Miss).into_iter().chain([event]);
    let events: Vec<_> = (0..steps).map(step).flat_map(fairly).collect();
    events[events.len() - steps..].into()
}

fn spread(low: f64, high: f64, rng: &mut Rng) -> f64 {
    low * (high / low).powf(rng.f64())
}

impl Trigger {
    pub fn draw(base: Base, rng: &mut Rng) -> Trigger {
        let mut ledger = Ledger::default();
        let next = |ledger: &mut Ledger, rng: &mut Rng| walk(ledger, 1, false, rng)[0];
        let common = [Event::AddNew, Event::AddNew, Event::RemoveLast][rng.usize(..3)];
        match rng.u8(..12) {
            0..4 => {
                let on_one_key = rng.bool();
                walk(&mut ledger, rng.usize(..6), false, rng);
                let events = walk(&mut ledger, [1, 2, 2, 3, 3, 3][rng.usize(..6)], on_one_key, rng);
                Trigger::History { events, on_one_key }
            }
            4 | 5 => {
                let states = [
                    State::New,
                    State::OneKey,
                    State::Drained,
                    State::AtCapacity,
                    State::PastARefusal,
                ];
                let state = states[rng.usize(..states.len() - usize::from(base != Base::Cuckoo))];
                (state != State::New).then(|| ledger.add("a"));
                (state == State::Drained).then(|| ledger.remove("a"));
                Trigger::State(state, next(&mut ledger, rng))
            }
            6 => Trigger::Count(common, spread(2.0, 10_000.0, rng) as u64),
            // A cuckoo filter has room for eight copies.
            7 => Trigger::Copies(
                spread(2.0, if base == Base::Cuckoo { 8.0 } else { 1000.0 }, rng) as u32
            ),
            8 | 9 if rng.u8(..6) == 0 => Trigger::NonAscii(common),
            8 | 9 => {
                let shortest = spread(1.0, 2000.0, rng) as usize - 1;
                Trigger::Length(
                    common,
                    shortest..=shortest + (shortest as f64 * rng.f64()) as usize,
                )
            }
            _ => {
                ledger.add("a");
                let most = if base == Base::Cuckoo { 1.0 } else { 2.0 };
                Trigger::Load(
                    next(&mut ledger, rng),
                    rng.f64() * most,
                    spread(1.0, 2000.0, rng) as usize,
                )
            }
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Trigger::History { .. } => "history",
            Trigger::State(..) => "state",
            Trigger::Count(..) | Trigger::Copies(_) => "count",
            Trigger::Length(..) | Trigger::NonAscii(_) => "key",
            Trigger::Load(..) => "load",
        }
    }

    pub fn keeps_the_promised_rate(&self) -> bool {
        let copies = [Event::AddCopy, Event::RemoveCopy, Event::MergeHeld];
        matches!(self, Trigger::History { events, .. } if !events.iter().any(|e| copies.contains(e)))
    }

    /// By the event that the ledger has just recorded.
    pub fn is_met(&self, before: Before, ledger: &Ledger) -> bool {
        let Some((event, key)) = ledger.recent.last() else { return false };
        let key = key.as_deref().unwrap_or("");
        match self {
            Trigger::History { events, on_one_key } => {
                let last = &ledger.recent[ledger.recent.len().saturating_sub(events.len())..];
                let keys: Vec<_> = last.iter().flat_map(|(_, key)| key).collect();
                last.iter().map(|(event, _)| event).eq(events)
                    && (!on_one_key || keys.iter().all(|key| *key == keys[0]))
            }
            Trigger::State(state, wanted) => {
                wanted == event
                    && match state {
                        State::New => before.is_new,
                        State::OneKey => before.load == 1,
                        State::Drained => before.load == 0 && !before.is_new,
                        State::AtCapacity => before.load == before.capacity,
                        State::PastARefusal => ledger.counts.contains_key(&Event::Refusal),
                    }
            }
            Trigger::Count(wanted, count) => wanted == event && ledger.counts[event] == *count,
            Trigger::Copies(copies) => *event == Event::AddCopy && ledger.copies(key) == *copies,
            Trigger::Length(wanted, lengths) => wanted == event && lengths.contains(&key.len()),
            Trigger::NonAscii(wanted) => wanted == event && !key.is_ascii(),
            Trigger::Load(wanted, share, keys) => {
                wanted == event
                    && before.load >= (*keys).max((share * before.capacity as f64) as usize)
            }
        }
    }
}
