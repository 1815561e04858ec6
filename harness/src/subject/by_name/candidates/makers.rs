//! The ways in which a constructor or a factory might be given a size, the likeliest first.

use super::{Candidate, Grounds, Interface, Places};
use crate::subject::by_name::binding::{Binding, Choice};
use crate::subject::by_name::call::{Call, Owner, Term, Variable};
use crate::subject::by_name::host::{Member, Param};
use crate::subject::by_name::names::{self, Op, Role, role};
use Variable::{Bits, Capacity, K, Keys, Log2Capacity, M, Rate, Seed};

/// These are tried for a setting that has no default, such as the size of a bucket.
const INVENTED_VALUES: [u32; 3] = [8, 4, 2];

enum Way {
    /// Each variable goes to a parameter whose name asks for it.
    ByName(&'static [Variable]),
    ByPosition(&'static [Variable]),
    /// The first parameter takes the keys, and another may take the rate.
    FromKeys,
}

/// A rate comes first, since it is one more promise to check.
const WAYS: [Way; 11] = [
    Way::ByName(&[Capacity, Rate]),
    Way::ByName(&[M, K]),
    Way::ByPosition(&[Capacity, Rate]),
    Way::ByPosition(&[Rate, Capacity]),
    Way::ByPosition(&[M, K]),
    Way::ByPosition(&[K, M]),
    Way::ByName(&[Capacity]),
    Way::ByName(&[Log2Capacity]),
    Way::ByName(&[Bits]),
    Way::ByPosition(&[Capacity]),
    Way::FromKeys,
];

/// The roles of the parameters that may take this variable, the clearest first.
pub(super) fn roles_for(variable: Variable) -> &'static [Role] {
    match variable {
        Capacity => &[Role::Capacity, Role::Size],
        Rate => &[Role::Rate, Role::PerhapsRate],
        M | Bits => &[Role::Cells, Role::Size],
        K => &[Role::Probes],
        Log2Capacity => &[Role::Log2Capacity],
        Seed => &[Role::Seed],
        _ => &[],
    }
}

impl Interface<'_> {
    /// Whether it is the constructor, or its name or the user says that it makes a filter.
    pub fn is_a_maker(&self, maker: &Member) -> bool {
        let name = &maker.name;
        match (self.given.calls.get(&Op::New), self.given.calls.get(&Op::Build)) {
            (Some(Choice::Named(given)), _) => name == given,
            (_, Some(Choice::Named(given))) if name == given => true,
            _ => {
                name.is_empty()
                    || names::mentions(name, "create new make of with for optimal init build from")
                        && !super::formats::has_to_do_with_saving(name)
            }
        }
    }

    /// Each has a `new`, or a `build` that makes the filter from its keys.
    pub fn ways_to_make(&self) -> Vec<Candidate> {
        let candidate = |call: &Call, grounds| {
            let op = if call.uses(Keys) { Op::Build } else { Op::New };
            Candidate { binding: Binding::default().with(op, call), grounds }
        };
        match (self.given.calls.get(&Op::New), self.given.calls.get(&Op::Build)) {
            (_, Some(Choice::Exact(call))) if call.on == Owner::Class => {
                return vec![candidate(call, Grounds::Flag)];
            }
            (Some(Choice::Exact(call)), _) => return vec![candidate(call, Grounds::Flag)],
            _ => {}
        }
        let mut makers = Vec::from_iter(self.makers.iter().filter(|maker| self.is_a_maker(maker)));
        makers.sort_by_key(|m| {
            (!m.name.is_empty(), names::place(&m.name, "create new of").is_none())
        });
        let mut all: Vec<Candidate> = Vec::new();
        for (way, maker) in WAYS.iter().flat_map(|way| makers.iter().map(move |m| (way, m))) {
            for (places, grounds) in way.apply(maker) {
                for (places, grounds) in with_other_settings(maker, places, grounds) {
                    let new = candidate(&self.call(Owner::Class, maker, places), grounds);
                    if all.iter().all(|old| old.binding.calls != new.binding.calls) {
                        all.push(new);
                    }
                }
            }
        }
        all.retain(|it| {
            match (it.binding.calls.get(&Op::Build), self.given.calls.get(&Op::Build)) {
                (Some(call), Some(choice)) => *choice == Choice::Named(call.name.clone()),
                _ => true,
            }
        });
        all.sort_by_key(|candidate| candidate.grounds == Grounds::Invented);
        all
    }
}

/// The call with a seed and without, and then with values for the settings that have no default.
fn with_other_settings(maker: &Member, places: Places, grounds: Grounds) -> Vec<(Places, Grounds)> {
    let is_open = |place: &usize| places.iter().all(|(taken, _)| taken != place);
    let params = maker.known_params();
    let seed = maker.places_of(roles_for(Seed)).into_iter().find(is_open);
    let seeded = Places::from_iter(seed.map(|place| (place, Term::Variable(Seed))));
    let seeded = [places.clone(), seeded].concat();
    let is_a_gap =
        |&at: &usize| !params[at].is_optional && !params[at].is_a_file() && Some(at) != seed;
    let invented = INVENTED_VALUES.map(|value| {
        let gaps = (0..params.len()).filter(is_open).filter(is_a_gap);
        let gaps = gaps.map(|place| (place, Term::Literal(value.into())));
        (seeded.iter().cloned().chain(gaps).collect(), Grounds::Invented)
    });
    [(seeded.clone(), grounds), (places.clone(), grounds)].into_iter().chain(invented).collect()
}

impl Way {
    fn apply(&self, maker: &Member) -> Vec<(Places, Grounds)> {
        let params = maker.known_params();
        match self {
            Way::ByName(variables) => {
                let mut all = vec![(Places::new(), Grounds::Plain)];
                for &variable in *variables {
                    let places = maker.places_of(roles_for(variable));
                    let pairs = all.iter().flat_map(|old| places.iter().map(move |&at| (old, at)));
                    all = Vec::from_iter(pairs.map(|((taken, grounds), at)| {
                        let taken = [&taken[..], &[(at, Term::Variable(variable))]].concat();
                        (taken, grounds_for(&params[at], variable).max(*grounds))
                    }));
                }
                all.sort_by_key(|(_, grounds)| *grounds);
                all
            }
            Way::ByPosition(variables) => {
                // A name may mislead, but a setting that sounds like no size is left alone.
                let may_be_a_size = |param: &Param| match role(&param.name) {
                    _ if param.is_keyword || param.is_a_file() => false,
                    Role::Other | Role::Seed => false,
                    Role::Unknown => !param.is_optional || param.name.len() <= 2,
                    _ => true,
                };
                let first = params.get(..variables.len());
                let applies =
                    maker.params.is_none() || first.is_some_and(|f| f.iter().all(may_be_a_size));
                let places = variables.iter().copied().map(Term::Variable).enumerate().collect();
                Vec::from_iter(applies.then_some((places, Grounds::Weak)))
            }
            Way::FromKeys => {
                let is_a_list = |param: &Param| !param.is_keyword && !param.is_a_file();
                let applies = maker.params.is_none() || params.first().is_some_and(is_a_list);
                let rate = maker.places_of(&[Role::Rate]).into_iter().find(|&place| place > 0);
                let mut places = vec![(0, Term::Variable(Keys))];
                places.extend(rate.map(|place| (place, Term::Variable(Rate))));
                Vec::from_iter(applies.then_some((places, Grounds::Plain)))
            }
        }
    }
}

fn grounds_for(param: &Param, variable: Variable) -> Grounds {
    match (role(&param.name), variable) {
        // If `size` counts keys after all, this much room would hide a fault.
        (Role::Size, Bits) => Grounds::Invented,
        _ if param.is_guessed => Grounds::Weak,
        (Role::Size, Capacity) | (Role::PerhapsRate, _) => Grounds::Likely,
        _ => Grounds::Plain,
    }
}
