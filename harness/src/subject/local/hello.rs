//! What a Rust filter says about itself. Its optional methods are found by calling each on an empty filter.

use super::Local;
use crate::spec::{BuildCheck, Hello, Key, KeyType, Op, Setup, Size, Takes, Verb, policies};
use crate::subject::panics;
use bloomcheck_oracle::{Family, Filter, Key as FilterKey, Sizing};

pub(in crate::subject) fn hello<F: Filter>() -> Hello {
    let ops = optional_ops(F::SIZING, F::FAMILY, &|setup, ops| {
        let mut local = Local::<F> { setup, ..Local::new() };
        local.make(setup.params()).then(|| ops.iter().all(|op| local.optional(op).is_some()))
    });
    let mut hello = Hello::new(F::name(), F::SIZING, ops);
    (hello.family, hello.grows, hello.keys) = (F::FAMILY, F::GROWS, key_type::<F::Key>());
    (hello.duplicates, hello.remove_absent) = (F::DUPLICATES, F::REMOVE_ABSENT);
    hello.with_checks(BuildCheck::of_this_build())
}

/// Whether a new filter has all of these ops. `None` if it declines the setup.
type Answers<'a> = dyn Fn(Setup, &[Op]) -> Option<bool> + 'a;

fn optional_ops(sizing: Sizing, family: Family, answers: &Answers) -> Vec<Verb> {
    let is_taken =
        |setup: &Setup| panics::catch(|| answers(*setup, &[])).is_ok_and(|said| said.is_some());
    let Some(setup) = trial_setups(sizing).find(is_taken) else { return Vec::new() };
    let list = Vec::from_iter((0..setup.params().capacity as u64).map(Key::hashed));
    let build = (family == Family::Static).then(|| Op::new(Verb::Build, &list));
    let has = |&verb: &Verb| {
        let tried = match verb.row().takes {
            Takes::Number => {
                vec![Op::Numbered(Verb::Use, 1), Op::Numbered(Verb::New, 1), Op::Numbered(verb, 0)]
            }
            Takes::Key => vec![Op::new(verb, &[Key::Item(0)])],
            _ => vec![Op::new(verb, &[])],
        };
        let ops: Vec<_> = build.clone().into_iter().chain(tried).collect();
        // The default methods never panic.
        panics::catch(|| answers(setup, &ops) == Some(true)).unwrap_or(true)
    };
    let is_declared = |verb: &Verb| {
        verb.row().needs.contains(verb) && !matches!(verb, Verb::Bulk | Verb::Coverage)
    };
    Verb::ALL.iter().copied().filter(is_declared).filter(has).chain([Verb::Bulk]).collect()
}

fn key_type<K: FilterKey + ?Sized>() -> KeyType {
    match (K::from_bytes(b""), K::from_text("")) {
        (Some(_), _) => KeyType::Bytes,
        (_, Some(_)) => KeyType::Text,
        _ => KeyType::Integer,
    }
}

/// Sizes and policies, until one that the filter takes. Most take the first.
fn trial_setups(sizing: Sizing) -> impl Iterator<Item = Setup> {
    let round = (4..=26).map(|bits| 1 << bits).chain((2..=7).map(|digits| 10_usize.pow(digits)));
    let sizes = round.chain(2..=1024).flat_map(move |n| {
        (1..=16).map(move |k| match sizing {
            Sizing::Shape => Size::Shape { m: n, k },
            Sizing::Capacity => Size::Capacity { capacity: n },
            _ => Size::Rate { capacity: n, rate: 0.1_f64.powi(k as i32 % 4 + 1) },
        })
    });
    let policies = policies().map(|policy| Setup::of_shape(64, 2, policy));
    sizes
        .map(|size| Setup::black_box(size, 0))
        .chain(policies.filter(move |_| sizing == Sizing::Shape))
}
