//! Works out a binding. This is the only module that decides what a trial's outcome means.
//!
//! A guess may take a pass away, and may never grant one or invent a fault. So a call that
//! misbehaves is audited only if its names leave no doubt, it is left out only if they leave much,
//! and in between there is no verdict. A flag is suggested only if its call has passed its trial.

use super::binding::{Binding, KeyType, Switch, flag};
use super::call::{Owner, Variable, is_name};
use super::candidates::{Candidate, Grounds, Interface};
use super::host::Step::{Each, Fill, Members, New, Options};
use super::host::{Host, Member, Param};
use super::names::{self, Op};
use super::trial::{self, FEW, FEW_STRANGERS, Outcome, size_for, sizes};
use super::{Language, signals};
use crate::error::{Error, Result};
use bloomcheck_oracle::Sizing;
use strum::IntoEnumIterator;

/// After this many crashes and hangs, weak guesses are not tried, since each may cost a long wait.
const MOST_HALTS: usize = 4;
const MOST_TRIES_SHOWN: usize = 8;
const GROWTH: &str = "scal* grow* expan* dynamic elastic resiz* initial";

#[derive(Debug, PartialEq)]
enum Decision {
    Bind,
    /// There is no verdict.
    Doubt,
    /// There is no verdict, unless another call does the op.
    DoubtUnlessAnotherFits,
    LeaveOut,
}

fn decide(grounds: Grounds, outcome: &Outcome) -> Decision {
    match (grounds, outcome) {
        (_, Outcome::Fits) => Decision::Bind,
        // The audit then finds the fault, and reports it with a case that shows it.
        (Grounds::Flag | Grounds::Plain, Outcome::Faulty(_)) => Decision::Bind,
        (Grounds::Flag, Outcome::Unclear(_)) => Decision::Bind,
        (Grounds::Flag, _) => Decision::DoubtUnlessAnotherFits,
        (Grounds::Plain, Outcome::Unclear(_) | Outcome::Crashes(_)) => Decision::Doubt,
        (Grounds::Likely, Outcome::Faulty(_)) => Decision::DoubtUnlessAnotherFits,
        _ => Decision::LeaveOut,
    }
}

fn listed(misfits: &[String]) -> String {
    misfits.iter().take(MOST_TRIES_SHOWN).map(|misfit| format!(";\n  {misfit}")).collect()
}

pub(super) struct Resolver<'a> {
    pub host: Host<'a>,
    pub interface: Interface<'a>,
    pub class: &'a str,
    pub has_code_for_pickle: bool,
    /// What was left out or assumed, for the result.
    pub notes: Vec<String>,
}

impl Resolver<'_> {
    pub fn binding(&mut self) -> Result<Binding> {
        let given = self.interface.given;
        let mut binding = self.essentials()?;
        binding.signals.clone_from(&given.signals);
        binding.switches.insert(Switch::Duplicates, false);
        self.host.part = "full".into();
        let may_grow =
            binding.has(Op::Add) && signals::of_adds(&mut self.host, &mut binding, given)?;
        for op in Op::iter().filter(|&op| op > Op::Has && op != Op::Load) {
            self.host.part = op.to_string();
            let chosen = match op {
                Op::Save => self.choose_a_format(&binding)?,
                _ if !binding.has(Op::Add) && !op.row().only_reads => None,
                _ => self.choose(&[op], self.interface.methods(op, &binding))?,
            };
            if chosen.is_none() && (given.names(op) || op == Op::Save && given.names(Op::Load)) {
                let cause = format!("no call for `{op}` works; give it as NAME(ARGUMENTS)");
                return Err(Error::Subject([&[cause], &self.notes[..]].concat().join("\n")));
            }
            binding = chosen.unwrap_or(binding);
            if op == Op::Remove && binding.has(op) {
                signals::of_removes(&mut self.host, &mut binding, given)?;
            }
            binding.switches.extend(&given.switches);
        }
        if binding.has(Op::Merge) && binding.has(Op::Save) {
            signals::of_merges(&mut self.host, &mut binding, given)?;
        }
        if binding.has(Op::Add) && !given.switches.contains_key(&Switch::Grows) {
            let grows = may_grow && self.is_meant_to_grow(&binding)?;
            binding.switches.insert(Switch::Grows, grows);
        }
        let is_cautious = binding.has(Op::Remove) && !binding.is_on(Switch::RemoveAbsent);
        if is_cautious && !given.switches.contains_key(&Switch::RemoveAbsent) {
            self.notes.push(
                "Removing keys that it did not hold did harm or crashed, so only held keys are \
                 removed. Its docs may allow any key: the part `remove_absent` says so."
                    .into(),
            );
        }
        Ok(binding)
    }

    /// How to make a filter, fill it and ask it.
    fn essentials(&mut self) -> Result<Binding> {
        self.find_options()?;
        let mut tried = Vec::new();
        // What became of each call that named a rate, and whether its filter held keys.
        let mut rated: Vec<(Binding, String, bool)> = Vec::new();
        // A filter that is made empty and then built from a list is the last resort.
        let (given, makers) = (self.interface.given, self.interface.ways_to_make());
        let with_add = makers
            .iter()
            .map(|it| (it, if it.binding.has(Op::Build) { Op::Build } else { Op::Add }));
        let with_build =
            makers.iter().filter(|it| it.binding.has(Op::New)).map(|it| (it, Op::Build));
        for (&Candidate { binding: ref made, grounds }, filler) in with_add.chain(with_build) {
            let is_ruled_out = given.names(if filler == Op::Add { Op::Build } else { Op::Add });
            if is_ruled_out || grounds >= Grounds::Weak && self.host.halts >= MOST_HALTS {
                continue;
            }
            let (&op, call) = made.calls.first_key_value().expect("it has one call");
            let (filled, outcome) = match self.add_and_lookup(filler, made)? {
                Err(why) => (None, Outcome::Absent(why)),
                Ok(filled) if grounds == Grounds::Flag => return Ok(filled),
                Ok(filled) => {
                    let outcome = sizes::run(&mut self.host, &filled, grounds >= Grounds::Weak)?;
                    (Some(filled), outcome)
                }
            };
            let what = format!("with {}, {}", call.show(self.class), outcome.text());
            // A crash at a size that plain names asked for is the filter's own.
            let is_its_crash = grounds == Grounds::Plain && matches!(outcome, Outcome::Crashes(_));
            let is_bound = is_its_crash || decide(grounds, &outcome) == Decision::Bind;
            let Some(binding) = filled.clone().filter(|_| is_bound) else {
                if made.uses(Variable::Rate) && grounds <= Grounds::Likely {
                    rated.push((made.clone(), what.clone(), filled.is_some()));
                }
                let is_a_repeat = filler == Op::Build && made.has(Op::New) && !given.names(filler);
                tried.extend((grounds != Grounds::Invented && !is_a_repeat).then_some(what));
                continue;
            };
            // To settle for less than a rate would leave that promise unchecked.
            let unchecked = rated.iter().find(|(other, _, has_held)| match binding.sizing() {
                Sizing::Rate => false,
                Sizing::Shape => *has_held,
                _ => *has_held || other.calls.values().any(|c| c.name == call.name),
            });
            let doubt = match unchecked {
                _ if grounds == Grounds::Invented => {
                    &format!("it works with a value that only you can choose{}", listed(&tried))
                }
                Some((_, what, _)) => &format!("it seems to take a rate, but {what}"),
                None => return self.read_members(&binding).map(|_| binding),
            };
            return Err(self.doubt(doubt, &[self.flags(&[op], &binding)]));
        }
        Err(match tried[..] {
            [] => self.doubt("none of its parameters looks like a size", &[]),
            _ => self.doubt(&format!("no way of using it fits{}", listed(&tried)), &[]),
        })
    }

    /// Adds the signatures in which a JavaScript maker takes an object of options.
    fn find_options(&mut self) -> Result<()> {
        for maker in self.interface.makers.clone() {
            let is_safe = !maker.known_params().iter().any(Param::is_a_file);
            if self.interface.language == Language::Node
                && self.interface.is_a_maker(&maker)
                && is_safe
            {
                let [found] = self.host.run(&Binding::default(), [Options(maker.name)])?;
                self.interface.makers.extend(found.value::<Vec<Member>>());
            }
        }
        Ok(())
    }

    /// Makes a filter to see what it has. The inner error says why none could be made.
    fn read_members(&mut self, made: &Binding) -> Result<Result<(), String>> {
        let keys = if made.has(Op::Build) { FEW } else { 0..0 };
        let answers = self.host.run(made, [New(size_for(made)), Fill(keys), Members])?;
        if let Some(said) = answers.iter().find_map(|answers| answers.error()) {
            return Ok(Err(trial::raised(said)));
        }
        self.interface.members = answers[2].value();
        self.interface.members.retain(|member| is_name(&member.name));
        Ok(Ok(()))
    }

    /// The type of key, the add or build, and the lookup that go with a maker, or why none do.
    fn add_and_lookup(&mut self, op: Op, made: &Binding) -> Result<Result<Binding, String>> {
        let given = self.interface.given;
        let (mut candidates, mut why) = (Vec::new(), None);
        for keys in KeyType::iter().filter(|&keys| given.keys.is_none_or(|given| given == keys)) {
            let made = Binding { keys, ..made.clone() };
            match self.read_members(&made)? {
                Ok(()) => candidates.extend(self.interface.ways_to_fill_and_ask(op, &made)),
                Err(error) if made.has(Op::New) => return Ok(Err(error)),
                Err(error) => _ = why.get_or_insert(error),
            }
        }
        candidates.sort_by_key(|candidate| candidate.grounds);
        let (mut dictated, mut plain_misfits) = (None, Vec::<(KeyType, String)>::new());
        for Candidate { binding, grounds } in candidates {
            let outcome = match trial::run(&mut self.host, Op::Has, &binding)? {
                Outcome::Fits if binding.has(Op::Build) => self.is_static(&binding)?,
                outcome => outcome,
            };
            if outcome == Outcome::Fits {
                let passed_over = plain_misfits.iter().find(|(keys, _)| *keys == binding.keys);
                let note =
                    passed_over.map(|(_, why)| format!("Likelier methods are not used: {why}."));
                self.notes.extend(note.filter(|note| !self.notes.contains(note)));
                return Ok(Ok(binding));
            }
            let methods = binding.calls.values().filter(|call| call.on == Owner::Filter);
            let methods = Vec::from_iter(methods.map(|call| format!("`{}`", call.name)));
            let misfit = format!("through {} {}", methods.join(" and "), outcome.text());
            why.get_or_insert(misfit.clone());
            plain_misfits.extend((grounds == Grounds::Plain).then_some((binding.keys, misfit)));
            // Plain names are not enough here, since the type of key is a guess too.
            if grounds == Grounds::Flag && decide(grounds, &outcome) == Decision::Bind {
                dictated.get_or_insert(binding);
            }
        }
        Ok(dictated.ok_or(why.unwrap_or("no methods are named like `add` and `has`".into())))
    }

    /// A filter that takes a key after its build was made in the wrong way.
    fn is_static(&mut self, built: &Binding) -> Result<Outcome> {
        let adds = self.interface.methods(Op::Add, built).into_iter();
        for add in adds.filter(|add| add.grounds == Grounds::Plain) {
            let [added] = self.host.run(&add.binding, [Each(Op::Add, FEW_STRANGERS)])?;
            let [held] = self.host.run(&add.binding, [trial::has(FEW_STRANGERS)])?;
            if added.error().is_none()
                && held.share() > 0.5
                && !self.interface.given.names(Op::Build)
            {
                return Ok(Outcome::Absent(
                    "it seemed static, but then took one key at a time".into(),
                ));
            }
        }
        Ok(Outcome::Fits)
    }

    /// The library's own formats come before the language's.
    fn choose_a_format(&mut self, binding: &Binding) -> Result<Option<Binding>> {
        let (ops, mut candidates) = ([Op::Save, Op::Load], Vec::new());
        for saver in self.interface.savers() {
            let saving = binding.with(Op::Save, &saver);
            if !self.interface.ways_to_load(&saving, None).is_empty() {
                let form = trial::form_saved(&mut self.host, &saving)?;
                candidates.extend(self.interface.ways_to_load(&saving, form));
            }
        }
        match self.choose(&ops, candidates)? {
            None => {
                let ways = self.interface.ways_of_the_language(binding, self.has_code_for_pickle);
                self.choose(&ops, ways)
            }
            own => Ok(own),
        }
    }

    /// Tries the candidates for an optional op, which `ops` are the calls of. One that fits does
    /// not excuse another whose names are plain.
    fn choose(&mut self, ops: &[Op], mut left: Vec<Candidate>) -> Result<Option<Binding>> {
        let names =
            |it: &Candidate| Vec::from_iter(ops.iter().map(|op| it.binding.calls[op].name.clone()));
        let (mut fit, mut misfits) = (None, Vec::new());
        left.sort_by_key(|candidate| candidate.grounds);
        while left.first().is_some_and(|next| fit.is_none() || next.grounds <= Grounds::Plain) {
            let methods = names(&left[0]);
            let forms = Vec::from_iter(left.extract_if(.., |other| names(other) == methods));
            let Some((Candidate { binding, grounds }, outcome)) = self.try_forms(ops[0], forms)?
            else {
                continue;
            };
            let calls = Vec::from_iter(ops.iter().map(|op| binding.calls[op].show(self.class)));
            let what = format!("with {}, {}", calls.join(" and "), outcome.text());
            match decide(grounds, &outcome) {
                Decision::Bind if outcome == Outcome::Fits => _ = fit.get_or_insert(binding),
                Decision::Bind => {
                    self.notes.push(format!("In a trial {what}."));
                    return Ok(Some(binding));
                }
                // Most classes were never meant for pickle, and `size` may count anything.
                Decision::LeaveOut
                    if ops[0].row().only_reads || binding.calls[&ops[0]].on == Owner::Builtin => {}
                // A method such as `update` may well take a list of keys.
                Decision::LeaveOut
                    if grounds == Grounds::Weak
                        && ops.len() == 1
                        && matches!(outcome, Outcome::Crashes(_)) => {}
                Decision::LeaveOut if matches!(outcome, Outcome::Faulty(_)) => {
                    let what = format!("{what}, but the names do not say that it should keep them");
                    misfits.push((Decision::LeaveOut, what));
                }
                decision => misfits.push((decision, what)),
            }
        }
        let is_a_doubt = |(decision, _): &&(Decision, _)| match decision {
            Decision::DoubtUnlessAnotherFits => fit.is_none(),
            _ => *decision == Decision::Doubt,
        };
        if let Some((_, what)) = misfits.iter().find(is_a_doubt) {
            let other = fit.iter().map(|fit| self.flags(ops, fit));
            let none = format!("{}, to audit the rest", flag(ops[0], "none"));
            let what =
                format!("{what}. Either that is a fault, or it is not meant for `{}`", ops[0]);
            return Err(self.doubt(&what, &Vec::from_iter(other.chain([none]))));
        }
        if let Some((_, what)) = misfits.first().filter(|_| fit.is_none()) {
            self.notes.push(format!("No method of its own is used for `{}`: {what}.", ops[0]));
        }
        Ok(fit)
    }

    /// Tries the same methods with each form of arguments, until one fits. If none does, the
    /// likeliest form speaks for them.
    fn try_forms(&mut self, op: Op, forms: Vec<Candidate>) -> Result<Option<(Candidate, Outcome)>> {
        let mut tried = Vec::new();
        for form in forms {
            let is_builtin = form.binding.calls[&op].on == Owner::Builtin;
            if form.grounds < Grounds::Weak || is_builtin || self.host.halts < MOST_HALTS {
                match trial::run(&mut self.host, op, &form.binding)? {
                    Outcome::Fits => return Ok(Some((form, Outcome::Fits))),
                    outcome => tried.push((form, outcome)),
                }
            }
        }
        Ok(tried.into_iter().min_by(|a, b| (a.0.grounds, &a.1).cmp(&(b.0.grounds, &b.1))))
    }

    /// It took many times its capacity. So does a filter with a high least size, which must not be
    /// held to its rate as it fills: its names or its saved size have to agree.
    fn is_meant_to_grow(&mut self, binding: &Binding) -> Result<bool> {
        let members = self.interface.makers.iter().chain(&self.interface.members);
        let params = members.clone().flat_map(Member::known_params).map(|param| &*param.name);
        let mut names = members.map(|member| &*member.name).chain(params).chain([self.class]);
        let grows = names.any(|name| names::mentions(name, GROWTH))
            || sizes::saves_more_as_it_fills(&mut self.host, binding)?;
        if !grows {
            self.notes.push(
                "It took many times its capacity, but nothing else says that it grows, so it is not \
                 checked as it grows. The part `grows` changes that."
                    .into(),
            );
        }
        Ok(grows)
    }

    fn flags(&self, ops: &[Op], binding: &Binding) -> String {
        let flags = ops.iter().map(|op| flag(op, &binding.calls[op].show(self.class)));
        Vec::from_iter(flags).join(" ")
    }

    /// Says what was seen, what the class has, and which flags would settle it.
    fn doubt(&self, what: &str, flags: &[String]) -> Error {
        let Interface { makers, members, .. } = &self.interface;
        let own = members.iter().filter(|member| makers.iter().all(|m| m.name != member.name));
        let methods = makers.iter().chain(own).filter(|member| member.is_callable);
        let methods = Vec::from_iter(methods.map(|method| method.show(self.class))).join(", ");
        let flags = match flags {
            [] => String::new(),
            _ => format!("Settle it with one of:\n  {}\n", flags.join("\n  ")),
        };
        Error::Subject(format!(
            "cannot tell how to use {}: {what}\nIt has: {methods}\n{flags}A call that you give as \
             PART=NAME(ARGUMENTS) to --bind is audited as it is, faults and all.",
            self.class
        ))
    }
}
