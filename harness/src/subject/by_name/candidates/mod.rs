//! The calls that are worth a trial, and how strongly their names speak for each.

mod formats;
mod makers;

use super::Language;
use super::binding::{Binding, Choice, Given};
use super::call::{Arg, Call, Owner, Term, Variable};
use super::host::{Member, Param};
use super::names::{self, Op, Role, role};

/// Why a call is tried, the strongest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grounds {
    /// The user asked for it.
    Flag,
    /// Its names leave no doubt of what it is for.
    Plain,
    /// Its names usually mean this.
    Likely,
    /// Its names may well mean something else, or it has none.
    Weak,
    /// It has a value that only the user can choose, so at most it is suggested.
    Invented,
}

pub(super) struct Candidate {
    /// What is bound so far, with the calls that are on trial.
    pub binding: Binding,
    pub grounds: Grounds,
}

/// What candidates are made from.
pub(super) struct Interface<'a> {
    pub language: Language,
    pub given: &'a Given,
    /// The constructor and the static methods. One may be listed with several signatures.
    pub makers: Vec<Member>,
    /// The members of the last filter that could be made.
    pub members: Vec<Member>,
}

/// Which parameter gets which value.
type Places = Vec<(usize, Term)>;

impl Interface<'_> {
    /// The calls for an op that has names in its row, the likeliest first.
    pub fn methods(&self, op: Op, binding: &Binding) -> Vec<Candidate> {
        let candidate =
            |call: &Call, grounds| Candidate { binding: binding.with(op, call), grounds };
        let row = op.row();
        let given = match self.given.calls.get(&op) {
            Some(Choice::None) => return Vec::new(),
            Some(Choice::Exact(call)) => return vec![candidate(call, Grounds::Flag)],
            Some(Choice::Named(name)) => Some(name),
            None => None,
        };
        let mut calls = Vec::new();
        for member in self.members.iter().filter(|member| !self.is_static(member)) {
            let is_property = !member.is_callable && row.only_reads && row.arguments.is_empty();
            let call =
                Call { is_property, ..Call::new(Owner::Filter, &member.name, row.arguments) };
            let is_usable = is_property || self.takes(member, row.arguments.len());
            calls.extend(is_usable.then_some(call));
        }
        if row.arguments == [Variable::Other] {
            let statics = self.makers.iter().filter(|maker| self.takes(maker, 2));
            let both = [Variable::Filter, Variable::Other];
            calls.extend(statics.map(|maker| Call::new(Owner::Class, &maker.name, &both)));
        }
        if let Some(name) = given {
            // If the filter has no such method, the trial's error says so.
            let named = calls.into_iter().find(|call| call.name == *name);
            let call = named.unwrap_or(Call::new(Owner::Filter, name, row.arguments));
            return vec![candidate(&call, Grounds::Flag)];
        }
        let lists =
            [(Grounds::Plain, row.plain), (Grounds::Likely, row.likely), (Grounds::Weak, row.weak)];
        let rank =
            |name: &str| lists.iter().find_map(|list| Some((list.0, names::place(name, list.1)?)));
        // A method that adds one key, or a filter, is not also the one that adds a list.
        let is_taken = |name: &str| {
            let mut adders = [Op::Add, Op::Merge].into_iter().filter(|&other| other < op);
            adders.any(|other| binding.calls.get(&other).is_some_and(|call| call.name == name))
        };
        calls.retain(|call| !is_taken(&call.name));
        let ranked = calls.iter().filter_map(|call| {
            let by_its_verb = || {
                let (grounds, place) = rank(&names::verb(&call.name))?;
                (row.arguments == [Variable::Key]).then_some((grounds.max(Grounds::Likely), place))
            };
            let (grounds, place) = rank(&call.name).or_else(by_its_verb)?;
            let is_in_doubt = row.needs_a_signature && !self.has_just(call);
            Some(((if is_in_doubt { grounds.max(Grounds::Likely) } else { grounds }, place), call))
        });
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|((grounds, _), call)| candidate(call, grounds)).collect()
    }

    /// Each call for `op`, which is an add or a build, with each lookup.
    pub fn ways_to_fill_and_ask(&self, op: Op, made: &Binding) -> Vec<Candidate> {
        let fillers = match made.has(Op::Build) {
            true => vec![Candidate { binding: made.clone(), grounds: Grounds::Flag }],
            false => self.methods(op, made),
        };
        let with_lookups = fillers.iter().flat_map(|filler| {
            let lookups = self.methods(Op::Has, &filler.binding).into_iter();
            lookups.map(|it| Candidate { grounds: it.grounds.max(filler.grounds), ..it })
        });
        with_lookups.collect()
    }

    pub fn member(&self, call: &Call) -> Option<&Member> {
        self.members.iter().find(|member| call.on == Owner::Filter && member.name == call.name)
    }

    /// Whether its signature is in view, and has defaults for all but the call's arguments.
    fn has_just(&self, call: &Call) -> bool {
        let params = self.member(call).and_then(|member| member.params.as_ref());
        params.is_some_and(|all| all.iter().skip(call.args.len()).all(|param| param.is_optional))
    }

    fn is_static(&self, member: &Member) -> bool {
        self.language == Language::Python && self.makers.iter().any(|m| m.name == member.name)
    }

    /// Whether it can be called with this many arguments, and has nothing to do with files.
    fn takes(&self, member: &Member, count: usize) -> bool {
        let fits = |params: &Vec<Param>| {
            let needed = params.iter().filter(|param| self.is_needed(param)).count();
            (needed..=params.len()).contains(&count) && !params.iter().any(Param::is_a_file)
        };
        member.is_callable && member.params.as_ref().is_none_or(fits)
    }

    /// JavaScript does not say which parameters must be given.
    fn is_needed(&self, param: &Param) -> bool {
        !param.is_optional && self.language == Language::Python
    }

    /// The other parameters keep their defaults, unless one would then name a file of the user's.
    fn call(&self, on: Owner, member: &Member, mut places: Places) -> Call {
        for (place, param) in member.known_params().iter().enumerate() {
            let is_open = places.iter().all(|(taken, _)| *taken != place);
            if is_open && param.is_a_file() && (param.has_default || self.is_needed(param)) {
                places.push((place, Term::Variable(Variable::Path)));
            }
        }
        places.sort_by_key(|(place, _)| *place);
        let mut args: Vec<Arg> = Vec::new();
        for (place, term) in places {
            let is_after_a_gap = place > args.len() || args.iter().any(|arg| arg.keyword.is_some());
            let needs_a_name = is_after_a_gap && self.language == Language::Python;
            let param = member.known_params().get(place);
            let keyword = param.filter(|p| p.is_keyword || needs_a_name).map(|p| p.name.clone());
            // JavaScript fills a gap with `undefined`, before the options as well.
            let positional = member.known_params().iter().take(place).filter(|p| !p.is_keyword);
            while self.language == Language::Node && args.len() < positional.clone().count() {
                args.push(Arg { keyword: None, term: Term::Variable(Variable::Undefined) });
            }
            args.push(Arg { keyword, term });
        }
        Call { args, ..Call::new(on, &member.name, &[]) }
    }
}

impl Member {
    pub fn show(&self, class: &str) -> String {
        let name = if self.name.is_empty() { class } else { &self.name };
        let shown = |p: &Param| format!("{}{}", p.name, if p.is_optional { "=..." } else { "" });
        let params =
            Vec::from_iter(self.known_params().iter().filter(|p| !p.is_guessed).map(shown));
        format!("{name}({})", if self.params.is_some() { params.join(", ") } else { "?".into() })
    }

    pub fn known_params(&self) -> &[Param] {
        self.params.as_deref().unwrap_or_default()
    }

    /// The places of its parameters that have these roles, in the order of the roles.
    fn places_of(&self, roles: &[Role]) -> Vec<usize> {
        let params = || self.known_params().iter().enumerate();
        let with = |&wanted| params().filter(move |(_, param)| role(&param.name) == wanted);
        roles.iter().flat_map(with).map(|(place, _)| place).collect()
    }
}

impl Param {
    pub fn is_a_file(&self) -> bool {
        self.default_is_a_path || role(&self.name) == Role::File
    }
}
