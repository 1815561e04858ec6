//! Works out a binding. This is the only module that decides what a trial's outcome means.
//!
//! A guess may take a pass away, and may never grant one or invent a fault. So a call that
//! misbehaves is audited only if its names leave no doubt, it is left out only if they leave much,
//! and in between there is no verdict. A flag is suggested only if its call has passed its trial.

mod essentials;
mod keys;

use super::binding::{Binding, Switch, flag};
use super::call::{Owner, Variable};
use super::candidates::{Candidate, Grounds, Interface};
use super::host::Step::{Fill, New, Once, Unpickles};
use super::host::{Host, Member};
use super::names::{self, Op};
use super::trial::{self, FEW, Outcome, size_for, sizes};
use super::{Language, signals};
use crate::error::{Error, Result};
use strum::IntoEnumIterator;

/// After this many crashes and hangs, weak guesses are not tried, since each may cost a long wait.
const MOST_HALTS: usize = 4;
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
        let binding = self.essentials()?;
        let mut binding = self.in_a_file_if_need_be(binding)?;
        binding.signals.clone_from(&given.signals);
        binding.switches.insert(Switch::Duplicates, false);
        self.host.part = "full".into();
        let may_grow =
            binding.has(Op::Add) && signals::of_adds(&mut self.host, &mut binding, given)?;
        for op in Op::iter().filter(|&op| op > Op::Has && op != Op::Load) {
            self.host.part = op.to_string();
            let needs_two = op == Op::Copy || op.row().arguments == [Variable::Other];
            let chosen = match op {
                Op::Save if binding.has(op) => None,
                Op::Save => self.choose_a_format(&binding)?,
                _ if !binding.has(Op::Add) && !op.row().only_reads => None,
                _ if needs_two && binding.is_off(Switch::Use) => None,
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
        if binding.has(Op::Save) && self.interface.language == Language::Python {
            let steps = [New(size_for(&binding)), Fill(FEW), Once(Op::Save), Unpickles];
            let is_builtin = binding.calls[&Op::Load].on == Owner::Builtin;
            binding.loads_a_pickle = is_builtin || self.host.run(&binding, steps)?[3].value();
        }
        self.host.part = "keys".into();
        binding.other_keys = self.other_keys(&binding)?;
        signals::of_ops_with_itself(&mut self.host, &mut binding, given)?;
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

    /// A file for each filter is slow, so it is the last way to save one. It is settled before the
    /// other ops, since a filter with a file may do them differently.
    fn in_a_file_if_need_be(&mut self, binding: Binding) -> Result<Binding> {
        let Some(filed) = self.interface.way_through_its_file(&binding) else { return Ok(binding) };
        for op in [Op::Has, Op::Save] {
            if trial::run(&mut self.host, op, &filed)? != Outcome::Fits {
                return Ok(binding);
            }
        }
        let notes = self.notes.len();
        let has_a_format = self.choose_a_format(&binding)?.is_some();
        self.notes.truncate(notes);
        Ok(if has_a_format { binding } else { filed })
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
                // Most classes were never meant for pickle.
                Decision::LeaveOut if binding.calls[&ops[0]].on == Owner::Builtin => {}
                Decision::LeaveOut if matches!(outcome, Outcome::Faulty(_)) => {
                    let what = format!("{what}, but the names do not say that this is a fault");
                    misfits.push((Decision::LeaveOut, what));
                }
                // A `size` or a `len` may count anything.
                Decision::LeaveOut | Decision::Doubt if ops[0].row().only_reads => {}
                // A method such as `update` may well take something else.
                Decision::LeaveOut
                    if grounds == Grounds::Weak
                        && ops.len() == 1
                        && matches!(outcome, Outcome::Crashes(_)) => {}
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
