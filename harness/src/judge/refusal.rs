//! When a refusal comes too early.

use super::{Class, Detail, Failure, LEAST_CAPACITY};
use crate::spec::{Case, Holdings, KeyType, Role, Size, Verb};
use crate::text::{counted, thousands};

/// The case up to its first refusal, if that is of a new key and under half of the capacity.
pub(super) fn early(
    case: &Case,
    refused: &[u64],
    keys: KeyType,
    size_is_named: bool,
) -> Option<Failure> {
    let size = case.setup.size;
    let capacity = Some(size.capacity()).filter(|&keys| size_is_named || keys >= LEAST_CAPACITY)?;
    let (case, mut holdings) = (case.prefix(*refused.first()?), Holdings::default());
    let role = case.ops_with(refused).map(|(op, outcome)| holdings.record(op, outcome)).last();
    let (all, refused_op) = (case.keys(), case.last_op()?);
    let keys_are_new = match role? {
        Role::RefusedAdd => holdings.copies(refused_op.key()?) == 0,
        Role::Build => all.len() == refused_op.keys().len(),
        _ => false,
    };
    // A filter may refuse a key for its form, and owes no room to items that are not hashed.
    let keys_are_usual = match keys {
        KeyType::Text | KeyType::Bytes => refused_op.keys().iter().all(|key| key.is_plain()),
        KeyType::Integer => all.iter().filter(|key| key.looks_hashed()).count() * 2 > all.len(),
    };
    // A filter that was told to shrink may have less room than it was built with.
    let is_early = !case.uses(Verb::Compact)
        && !case.uses(Verb::Use)
        && !case.uses(Verb::Damage)
        && keys_are_usual
        && keys_are_new
        && holdings.most_copies <= 1
        && holdings.most_keys <= capacity;
    let detail = too_early(refused_op.verb(), holdings.load() as u64, size)?;
    is_early.then(|| Failure {
        case,
        refused: refused[..1].into(),
        class: Class::EarlyRefusal,
        detail,
    })
}

/// What to say of a filter that refuses new and distinct keys while it holds so many, if that is too early.
///
/// Half of the capacity leaves room for a library that counts slots, since no table fills all of those.
/// A shape promises no capacity.
pub(super) fn too_early(verb: Verb, held: u64, size: Size) -> Option<Detail> {
    let capacity = size.capacity() as u64;
    let message = match verb {
        Verb::Build => format!("it refuses a list of {}", counted(capacity, "distinct key")),
        _ => format!(
            "it refuses a new key while it holds {}, at a capacity of {}",
            counted(held, "key"),
            thousands(capacity)
        ),
    };
    (held * 2 < capacity && !matches!(size, Size::Shape { .. })).then_some(Detail::Message(message))
}

#[cfg(test)]
mod tests;
