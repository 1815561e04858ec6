//! The ways in which a constructor or a factory might be given a size, the likeliest first.

use super::Language;
use super::binding::{Choice, Given};
use super::call::{Arg, Call, Owner, Term};
use super::names::{self, Role, role};
use super::trials::{Member, Param};

#[derive(Clone)]
pub(super) struct Reading {
    /// A `new`, or a `build` if it takes the keys.
    pub call: Call,
    pub grounds: Grounds,
    /// A method is to be found that takes all the keys at once.
    pub is_built_later: bool,
    /// Readings of one rank are rivals.
    pub rank: (usize, u8, bool),
}

/// The weaker they are, the more an experiment has to show.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grounds {
    Flag,
    ClearNames,
    /// A `size` may count bits.
    VagueSize,
    VagueRate,
    Position,
}

/// The variable for a parameter of each role.
type Wanted = &'static [(&'static str, &'static [Role])];
const CAPACITY: (&str, &[Role]) = ("capacity", &[Role::Capacity, Role::Size]);
const RATE: (&str, &[Role]) = ("rate", &[Role::Rate, Role::PerhapsRate]);

enum Way {
    ByName(Wanted),
    ByPosition(&'static [&'static [&'static str]]),
    /// The first parameter takes the keys, and another may take the rate.
    FromKeys,
}

/// A rate comes first, since it is one more promise to check.
const WAYS: [Way; 8] = [
    Way::ByName(&[CAPACITY, RATE]),
    Way::ByName(&[("m", &[Role::Cells, Role::Size]), ("k", &[Role::Probes])]),
    Way::ByPosition(&[&["capacity", "rate"], &["rate", "capacity"]]),
    Way::ByPosition(&[&["m", "k"], &["k", "m"]]),
    Way::ByName(&[CAPACITY]),
    Way::ByName(&[("log2_capacity", &[Role::Log2Capacity])]),
    Way::ByPosition(&[&["capacity"]]),
    Way::FromKeys,
];

pub(super) fn readings(makers: &[Member], given: &Given, language: Language) -> Vec<Reading> {
    let (new, build) = (given.calls.get("new"), given.calls.get("build"));
    let flagged = |call: &Call| Reading {
        call: call.clone(),
        grounds: Grounds::Flag,
        is_built_later: false,
        rank: (0, 0, false),
    };
    let mut all = match (new, build) {
        (_, Some(Choice::Exact(call))) if call.on == Owner::Class => vec![flagged(call)],
        (Some(Choice::Exact(call)), _) => vec![flagged(call)],
        (Some(Choice::Named(name)), _) => {
            guessed(makers.iter().filter(|maker| maker.name == *name), true, language)
        }
        _ => guessed(makers.iter(), false, language),
    };
    let later = all.iter().filter(|reading| !reading.call.uses("keys")).map(|reading| Reading {
        is_built_later: true,
        rank: (reading.rank.0 + WAYS.len(), reading.rank.1, reading.rank.2),
        ..reading.clone()
    });
    all.extend(later.collect::<Vec<_>>());
    all.retain(|reading| match (reading.call.uses("keys"), reading.is_built_later) {
        (false, false) => !given.names("build") && given.calls.get("add") != Some(&Choice::None),
        (true, _) if matches!(build, Some(Choice::Named(name)) if *name != reading.call.name) => {
            false
        }
        _ => !given.names("add") && build != Some(&Choice::None),
    });
    all.sort_by_key(|reading| reading.rank);
    all
}

fn guessed<'a>(
    makers: impl Iterator<Item = &'a Member> + Clone,
    is_named: bool,
    language: Language,
) -> Vec<Reading> {
    let mut all: Vec<Reading> = Vec::new();
    for (tier, way) in WAYS.iter().enumerate() {
        for maker in makers.clone() {
            let is_usual = is_named || maker.name.is_empty() || names::is_a_factory(&maker.name);
            let standing = match names::place(&maker.name, "create new of") {
                _ if maker.name.is_empty() => 0,
                Some(_) => 1,
                None => 2,
            };
            // An odd static method is called only if its parameters plainly ask for a size.
            if !is_usual && (tier > 1 || names::is_input_or_output(&maker.name)) {
                continue;
            }
            for (places, grounds) in way.apply(maker.params.as_deref()) {
                let seed = find(maker.params.as_deref().unwrap_or(&[]), &[Role::Seed]);
                let seed = seed.filter(|seed| places.iter().all(|(place, _)| place != seed));
                let seeded = seed.map(|seed| [&places[..], &[(seed, "seed")]].concat());
                for places in seeded.into_iter().chain([places]) {
                    let call = call_with(Owner::Class, maker, places, language);
                    let rank = (tier, standing, seed.is_some() && !call.uses("seed"));
                    if all.iter().all(|reading| reading.call != call) {
                        all.push(Reading { call, grounds, is_built_later: false, rank });
                    }
                }
            }
        }
    }
    all
}

/// Which parameter gets which variable.
pub(super) type Places = Vec<(usize, &'static str)>;

impl Way {
    fn apply(&self, params: Option<&[Param]>) -> Vec<(Places, Grounds)> {
        let known = params.unwrap_or(&[]);
        match self {
            Way::ByName(wanted) => {
                let place = |&(variable, roles)| Some((find(known, roles)?, variable));
                let Some(places) = wanted.iter().map(place).collect::<Option<Places>>() else {
                    return Vec::new();
                };
                let has = |vague| places.iter().any(|&(at, _)| role(&known[at].name) == vague);
                let grounds = match (has(Role::PerhapsRate), has(Role::Size)) {
                    (true, _) => Grounds::VagueRate,
                    (_, true) => Grounds::VagueSize,
                    _ => Grounds::ClearNames,
                };
                vec![(places, grounds)]
            }
            Way::ByPosition(orders) => {
                // A name may mislead, but an optional setting that sounds like no size is left alone.
                let may_be_a_size = |param: &Param| match role(&param.name) {
                    Role::Other | Role::Seed => false,
                    Role::Unknown => !param.optional || param.name.len() <= 2,
                    _ => true,
                };
                let first = known.get(..orders[0].len());
                let applies =
                    params.is_none() || first.is_some_and(|f| f.iter().all(may_be_a_size));
                let places = |order: &&[_]| order.iter().copied().enumerate().collect();
                let orders = orders.iter().filter(|_| applies);
                orders.map(|order| (places(order), Grounds::Position)).collect()
            }
            Way::FromKeys if params.is_some_and(<[_]>::is_empty) => Vec::new(),
            Way::FromKeys => {
                let rate = find(known, &[Role::Rate]).filter(|&at| at > 0).map(|at| (at, "rate"));
                vec![([(0, "keys")].into_iter().chain(rate).collect(), Grounds::ClearNames)]
            }
        }
    }
}

/// Arguments for the user to start from, with a gap for each value that only they can know.
pub(super) fn outline(maker: &Member, language: Language) -> String {
    let Some(params) = &maker.params else { return "capacity, rate".into() };
    let args = params.iter().filter_map(|param| {
        let value = match role(&param.name) {
            Role::Capacity | Role::Size => "capacity",
            Role::Rate | Role::PerhapsRate => "rate",
            _ if param.optional => return None,
            _ => "VALUE",
        };
        let is_named = param.keyword || language == Language::Python;
        Some(if is_named { format!("{}={value}", param.name) } else { value.into() })
    });
    args.collect::<Vec<_>>().join(", ")
}

/// The first parameter with the first of these roles that any has.
pub(super) fn find(params: &[Param], roles: &[Role]) -> Option<usize> {
    roles.iter().find_map(|&wanted| params.iter().position(|param| role(&param.name) == wanted))
}

/// The other parameters keep their defaults.
pub(super) fn call_with(
    on: Owner,
    member: &Member,
    mut places: Places,
    language: Language,
) -> Call {
    let mut call = Call::new(on, &member.name, &[]);
    let positional = |variable| Arg { keyword: None, term: Term::Variable(variable) };
    places.sort_unstable();
    for (place, variable) in places {
        let param = member.params.as_ref().and_then(|params| params.get(place));
        let is_after_a_gap =
            place > call.args.len() || call.args.iter().any(|a| a.keyword.is_some());
        match param.filter(|p| p.keyword || is_after_a_gap && language == Language::Python) {
            Some(param) => {
                call.args.push(Arg { keyword: Some(param.name.clone()), ..positional(variable) });
            }
            None => {
                call.args.resize(place, positional("undefined"));
                call.args.push(positional(variable));
            }
        }
    }
    call
}
