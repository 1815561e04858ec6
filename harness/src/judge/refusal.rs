//! When a refusal comes too early.

use super::{Class, Detail, Failure, LEAST_CAPACITY};
use crate::spec::{Case, Holdings, KeyType, Role, Size, Verb};
use crate::text::{counted, thousands};

/// The case up to its first refusal, if that is of a new key and under half of the capacity.
///
/// Half leaves room for a library that counts slots, since no table fills all of those.
pub(super) fn early(
    case: &Case,
    refused: &[u64],
    keys: KeyType,
    size_is_named: bool,
) -> Option<Failure> {
    let capacity = match case.setup.size {
        Size::Shape { .. } => None,
        size => Some(size.capacity()).filter(|&keys| size_is_named || keys >= LEAST_CAPACITY),
    }?;
    let (case, mut holdings) = (case.prefix(*refused.first()?), Holdings::default());
    let role = case.ops_with(refused).map(|(op, outcome)| holdings.record(op, outcome)).last();
    let all = case.keys();
    // A filter may refuse a key for its form, and owes no room to items that are not hashed.
    let keys_are_usual = match keys {
        KeyType::Text => case.last_op()?.keys().iter().all(|key| key.is_plain()),
        KeyType::Integer => all.iter().filter(|key| key.looks_hashed()).count() * 2 > all.len(),
    };
    // A filter that was told to shrink may have less room than it was built with.
    let is_early = !case.uses(Verb::Compact)
        && role == Some(Role::RefusedAdd)
        && keys_are_usual
        && holdings.copies(case.last_op()?.key()?) == 0
        && holdings.most_copies <= 1
        && holdings.most_keys <= capacity
        && holdings.load() * 2 < capacity;
    let detail = detail(holdings.load() as u64, capacity as u64);
    is_early.then(|| Failure {
        case,
        refused: refused[..1].into(),
        class: Class::EarlyRefusal,
        detail,
    })
}

pub(super) fn detail(held: u64, capacity: u64) -> Detail {
    let (held, capacity) = (counted(held, "key"), thousands(capacity));
    Detail::Message(format!(
        "it refuses a new key while it holds {held}, at a capacity of {capacity}"
    ))
}

#[cfg(test)]
mod tests;
