//! `len` and `count` agree with the keys that are held.

use super::{Breach, Event};
use crate::judge::{Class, rated_load};
use crate::spec::{Contents, LenMeaning, Size, Verb};
use crate::text::counted;
use std::ops::RangeInclusive;

/// A `len` that is not exact may be off by this share of the keys, and by this many more.
const LOOSE_SHARE: f64 = 0.25;
const LOOSE_KEYS: u64 = 8;
/// It is judged only in a filter that is large enough, and asks for a low enough rate, to make a fair estimate.
const LEAST_CAPACITY: usize = 100;
const HIGHEST_RATE: f64 = 0.1;
/// A filter that is sized by capacity alone may have one size whatever its capacity, so it is judged only up to this load.
const MOST_KEYS_WITHOUT_A_RATE: usize = 500;

#[inline]
pub(in crate::judge) fn see(event: &Event) -> Option<Breach> {
    let (verb, &[said]) = (event.op.verb(), event.numbers) else { return None };
    (!allowed(event)?.contains(&(said as u64))).then(|| {
        let filter = event.holdings.filter();
        let held = match event.op.keys() {
            [key] => format!("{} of it", copies_in_words(filter.copies_of(key).into())),
            _ => holding(filter),
        };
        // An adapter's number below zero arrives as a very large one.
        let message = format!("`{}` says {}, while the filter holds {held}", event.op, said as i64);
        Breach::new(event.number, Class::WrongCount(verb), message)
    })
}

/// What the op may give. `None` if its number is not judged.
pub(super) fn allowed(event: &Event) -> Option<RangeInclusive<u64>> {
    let (filter, laws) = (event.holdings.filter(), event.setup.laws);
    match (event.op.verb(), event.op.keys()) {
        _ if !event.is_exactly_known() => None,
        (Verb::Len, _) => {
            Some(allowed_len(laws.len?, filter, event.setup.size, event.items_are_hashed))
        }
        (Verb::Count, [key]) => {
            let most = if filter.past.most_keys == 0 { 0 } else { u64::MAX };
            Some(u64::from(filter.copies_of(key).min(laws.count?))..=most)
        }
        _ => None,
    }
}

fn copies_in_words(copies: u64) -> String {
    if copies == 1 { "1 copy".into() } else { format!("{} copies", crate::text::thousands(copies)) }
}

fn holding(filter: &Contents) -> String {
    let keys = counted(filter.load as u64, "key");
    if filter.total == filter.load as u64 {
        keys
    } else {
        format!("{} of {keys}", copies_in_words(filter.total))
    }
}

fn allowed_len(
    meaning: LenMeaning,
    filter: &Contents,
    size: Size,
    items_are_hashed: bool,
) -> RangeInclusive<u64> {
    let (past, keys, copies) = (filter.past, filter.load as u64, filter.total);
    let has_united = past.verbs.contains(Verb::Merge) || past.verbs.contains(Verb::Union);
    let is_exact = meaning == LenMeaning::Copies || meaning == LenMeaning::Adds && !has_united;
    if is_exact || past.most_keys == 0 {
        return copies..=copies;
    }
    let most_keys = match size {
        Size::Capacity { capacity } => capacity.min(MOST_KEYS_WITHOUT_A_RATE),
        _ => rated_load(size),
    };
    // Each false positive among the adds may put such a count off for good, so much churn rules it out too.
    let can_estimate = size.capacity() >= LEAST_CAPACITY
        && size.rate().is_none_or(|rate| rate <= HIGHEST_RATE)
        && past.most_keys <= most_keys
        && past.removes <= LOOSE_KEYS
        && (!items_are_hashed || !past.has_unhashed_keys);
    let slack = |exact: u64| (exact as f64 * LOOSE_SHARE) as u64 + LOOSE_KEYS;
    let (least, most) = match can_estimate {
        true => (keys.saturating_sub(slack(keys)), copies + slack(copies)),
        false => (0, u64::MAX),
    };
    let is_only_filled = meaning == LenMeaning::Distinct && !has_united && past.removes == 0;
    if is_only_filled { least.max(1)..=keys } else { least..=most }
}
