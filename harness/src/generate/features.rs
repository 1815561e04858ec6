//! What a black box's case exercises, in terms of its held keys. Two cases with the same
//! features are alike, to a guided search and to a corpus.

use crate::spec::{Case, Holdings, Key, Oddities, Op, Outcome, Role};
use foldhash::{HashMap, HashSet};

/// Up to here each length of key is a feature, and beyond it each multiple of this.
const EXACT_LENGTHS: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Feature {
    /// Three events in a row, or fewer, and whether all were on one key.
    History([Option<Event>; 3], bool),
    InState(Event, State),
    /// An event at a load, in halves of the capacity or by the bits that the load takes.
    AtLoad(Event, &'static str, u32),
    /// How often something has happened, by the bits that the count takes.
    Counted(Role, &'static str, u32),
    /// The length of a key, and whether it is ASCII.
    Shape(Role, usize, bool),
    /// An op on a key with these oddities.
    Odd(Role, Oddities),
    /// The bits that the capacity takes, or those of the rate.
    Size(&'static str, u32),
}

impl Feature {
    /// 0 for those that take thousands of ops to reach, and 2 for those that take a few.
    pub fn turn(self) -> usize {
        match self {
            Feature::AtLoad(_, "keys", 11..)
            | Feature::Counted(Role::Add | Role::Remove, "ops", 10..) => 0,
            Feature::History(..) => 2,
            _ => 1,
        }
    }
}

/// An op's role, and its key's past. For a list, the past that is furthest from new.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Event(Role, Option<Past>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Past {
    New,
    Removed,
    Held,
    HeldTwice,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum State {
    New,
    Drained,
    OneKey,
    Some,
    Full,
    PastARefusal,
}

pub(crate) fn features(case: &Case, refused: &[u64]) -> HashSet<Feature> {
    let (mut holdings, mut seen) = (Holdings::default(), HashSet::<&Key>::default());
    let (mut counts, mut features) = (HashMap::<Role, u32>::default(), HashSet::default());
    let mut last: [Option<(Event, Option<&Key>)>; 2] = [None; 2];
    let (capacity, bits) = (case.setup.size.capacity().max(1), |n: usize| (n + 1).ilog2());
    features.insert(Feature::Size("capacity", bits(capacity)));
    features.extend(
        case.setup.size.nominal_rate().map(|rate| Feature::Size("rate", -rate.log2() as u32)),
    );
    for (op, outcome) in case.ops_with(refused) {
        let past = |key| match holdings.copies(key) {
            0 if seen.contains(key) => Past::Removed,
            copies => [Past::New, Past::Held, Past::HeldTwice][copies.min(2) as usize],
        };
        let (past, load) = (op.keys().iter().map(past).max(), holdings.load());
        let state = match load {
            _ if counts.contains_key(&Role::RefusedAdd) => State::PastARefusal,
            0 if seen.is_empty() => State::New,
            0 => State::Drained,
            1 => State::OneKey,
            _ if load >= capacity => State::Full,
            _ => State::Some,
        };
        let role = holdings.record(op, outcome);
        let is_added = outcome != Outcome::Refused && !matches!(op, Op::Has(_));
        seen.extend(op.keys().iter().filter(|key| is_added && holdings.copies(key) > 0));
        // A fault can lose a key only where there is one.
        let (event, key) = (Event(role, past), op.keys().first());
        for start in (0..=2).filter(|_| holdings.load() > 0) {
            let earlier = |place: usize| last[place].filter(|_| place >= start);
            let is_one_key = (0..2)
                .filter_map(earlier)
                .all(|(_, other)| other.zip(key).is_none_or(|(a, b)| a == b));
            let [first, second] = [0, 1].map(|place| earlier(place).map(|(event, _)| event));
            features.insert(Feature::History([first, second, Some(event)], is_one_key));
        }
        last = [last[1], Some((event, key))];
        let count = counts.entry(role).or_default();
        *count += 1;
        let copies = key.map_or(0, |key| holdings.copies(key));
        features.extend([
            Feature::InState(event, state),
            Feature::AtLoad(event, "halves", (load * 2 / capacity).min(4) as u32),
            Feature::AtLoad(event, "keys", bits(load)),
            Feature::Counted(role, "ops", bits(*count as usize)),
            Feature::Counted(role, "copies", bits(copies as usize)),
        ]);
        features.extend(key.map(|key| Feature::Odd(role, key.oddities())));
        if let Some(Key::Text(text)) = key.filter(|_| role != Role::Lookup) {
            let length = Some(text.len()).filter(|&n| n <= EXACT_LENGTHS);
            let length = length.unwrap_or(text.len().next_multiple_of(EXACT_LENGTHS));
            features.insert(Feature::Shape(role, length, text.is_ascii()));
        }
    }
    features
}
