//! Settles what every filter needs: how to make one, fill it and ask it.

use super::{Decision, MOST_HALTS, Resolver, decide};
use crate::error::Result;
use crate::subject::by_name::Language;
use crate::subject::by_name::binding::{Binding, KeyType};
use crate::subject::by_name::call::{Owner, Variable, is_name};
use crate::subject::by_name::candidates::{Candidate, Grounds};
use crate::subject::by_name::host::Step::{Each, Fill, Members, New, Options};
use crate::subject::by_name::host::{Member, Param};
use crate::subject::by_name::names::Op;
use crate::subject::by_name::trial::{self, FEW, FEW_STRANGERS, Outcome, size_for, sizes};
use bloomcheck_oracle::Sizing;

const MOST_TRIES_SHOWN: usize = 8;

fn listed(misfits: &[String]) -> String {
    misfits.iter().take(MOST_TRIES_SHOWN).map(|misfit| format!(";\n  {misfit}")).collect()
}

impl Resolver<'_> {
    pub(super) fn essentials(&mut self) -> Result<Binding> {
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
        let (mut candidates, mut why) = (Vec::new(), None);
        for keys in self.first_types_of_key() {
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
}
