//! Finds the optional ops. One that does not do what its name says is left out, with a note.

use super::Language;
use super::binding::{Binding, Choice, flag};
use super::call::{Call, Owner};
use super::checks::{self, Misfit};
use super::guess::{FEW, Guess, size_for};
use super::names::{self, Role};
use super::readings::{Places, call_with, find};
use super::trials::Steps::{Fill, New, Once};
use super::trials::{Member, first_error};
use crate::error::{Error, Result};

/// A loader that is given another format may well hang, and each wait is long.
const MOST_HALTS: usize = 2;

impl Guess<'_> {
    pub fn work_out_optional_ops(&mut self, binding: &mut Binding) -> Result<()> {
        for op in ["merge", "clear", "compact", "len", "bytes", "counters", "positions"] {
            let applies = binding.has("add") || !matches!(op, "merge" | "clear" | "compact");
            let options = self.calls_for(op).into_iter().filter(|_| applies);
            let options = options.map(|call| binding.with(op, &call)).collect();
            self.take_first(op, options, binding)?;
        }
        let options = self.ways_to_save(binding)?;
        self.take_first("save", options, binding)
    }

    fn take_first(
        &mut self,
        op: &'static str,
        options: Vec<Binding>,
        binding: &mut Binding,
    ) -> Result<()> {
        let is_given = self.given.names(op) || op == "save" && self.given.names("load");
        let (mut misfits, last_halt) = (Vec::new(), self.trials.halts + MOST_HALTS);
        for option in options {
            let is_builtin = option.calls[op].on == Owner::Builtin;
            if self.trials.halts >= last_halt && !is_builtin {
                continue;
            }
            // Where there is no guess, a lost key is the library's fault.
            let is_certain = is_builtin && self.class.supports_builtin;
            match checks::misfit(&mut self.trials, op, &option)? {
                Some(Misfit::Wrong(_)) if is_certain => {}
                // Most classes were never meant for pickle, and `size` may count anything.
                Some(_) if !is_given && (is_builtin || matches!(op, "len" | "bytes")) => continue,
                Some(misfit) => {
                    misfits.push((option, misfit));
                    continue;
                }
                None => {}
            }
            *binding = option;
            if !is_builtin || is_given {
                return Ok(());
            }
            break;
        }
        // A call that ran is more likely the right one than a call that raised.
        let likeliest =
            misfits.iter().min_by_key(|(_, misfit)| matches!(misfit, Misfit::Raised(_)));
        let Some((option, misfit)) = likeliest else {
            let unfound = format!("no call was found for `{op}`; give it as NAME(ARGUMENTS)");
            return if is_given { Err(Error::Subject(unfound)) } else { Ok(()) };
        };
        // A name leaves its arguments to be guessed, unless only one form of them runs.
        let ran = misfits.iter().filter(|(_, misfit)| matches!(misfit, Misfit::Wrong(_))).count();
        if is_given && ran == 1 {
            *binding = option.clone();
            return Ok(());
        }
        let parts = if op == "save" { &["save", "load"][..] } else { &[op] };
        let flags = parts.iter().map(|&op| flag(op, &option.calls[op].show(self.name)));
        let flags = flags.collect::<Vec<_>>().join(" ");
        let what = if binding.has(op) { "Its own format" } else { &format!("`{op}`") };
        self.notes.push(match misfit {
            Misfit::Raised(error) if is_given => {
                return Err(Error::Subject(format!("with {flags}, it raises {error}")));
            }
            Misfit::Wrong(wrong) if is_given => {
                return Err(Error::Subject(format!(
                    "with its arguments guessed, {wrong}. If the call is right, that is a fault: \
                     pass {flags} to audit it"
                )));
            }
            Misfit::Raised(error) => {
                format!("{what} is left out, since `{}` or what goes with it raised {error}", option.calls[op].name)
            }
            Misfit::Wrong(wrong) => format!(
                "{what} is left out, since {wrong} when it was tried. If the call is right, that is a \
                 fault: pass {flags} to audit it."
            ),
        });
        Ok(())
    }

    fn calls_for(&self, op: &str) -> Vec<Call> {
        let (usual, _) = names::of_op(op);
        let place = |member: &Member| match self.given.calls.get(op) {
            Some(Choice::Named(name)) => (member.name == *name).then_some(0),
            Some(_) => None,
            None => names::place(&member.name, usual),
        };
        let variables: &[_] = match op {
            "merge" => &["other"],
            "positions" => &["key"],
            _ => &[],
        };
        let may_be_read = matches!(op, "len" | "bytes" | "counters");
        let own = self.members.iter().filter_map(|member| {
            let call = Call::new(Owner::Filter, &member.name, variables);
            let fits = self.takes(member, variables.len()) || may_be_read && !member.callable;
            Some((place(member).filter(|_| fits)?, Call { is_property: !member.callable, ..call }))
        });
        let statics =
            self.class.makers.iter().filter(|maker| op == "merge" && self.takes(maker, 2));
        let statics = statics.filter_map(|maker| {
            Some((place(maker)?, Call::new(Owner::Class, &maker.name, &["filter", "other"])))
        });
        let mut calls: Vec<_> = own.chain(statics).collect();
        calls.sort_by_key(|(place, _)| *place);
        self.exact(op).unwrap_or(calls.into_iter().map(|(_, call)| call).collect())
    }

    fn exact(&self, op: &str) -> Option<Vec<Call>> {
        match self.given.calls.get(op)? {
            Choice::Exact(call) => Some(vec![call.clone()]),
            Choice::None => Some(Vec::new()),
            Choice::Named(_) => None,
        }
    }

    /// Each saver with each loader. The library's own formats come before the language's.
    fn ways_to_save(&mut self, binding: &Binding) -> Result<Vec<Binding>> {
        let (mut ways, mut failed) = (Vec::new(), None);
        let loaders = self.exact("load").unwrap_or_else(|| self.loaders(binding));
        for saver in self.exact("save").unwrap_or_else(|| self.savers()) {
            let saving = binding.with("save", &saver);
            let steps = [New(size_for(binding, FEW)), Fill(FEW), Once("save")];
            let works = first_error(&self.trials.run(&saving, steps)?).is_none();
            let is_pickle = |call: &Call| call.name.starts_with("pickle.");
            let loaders = loaders.iter().filter(|loader| is_pickle(loader) == is_pickle(&saver));
            let mut pairs = loaders.map(|loader| saving.with("load", loader));
            match works {
                true => ways.extend(pairs),
                false => failed = failed.or(pairs.next()),
            }
        }
        ways.sort_by_key(|way| {
            let (saver, loader) = (&way.calls["save"], &way.calls["load"]);
            (saver.on == Owner::Builtin, names::difference_in_format(&saver.name, &loader.name))
        });
        // If no format of its own saves at all, the note says why.
        let has_own = ways.iter().any(|way| way.calls["save"].on != Owner::Builtin);
        Ok(failed.into_iter().filter(|_| !has_own).chain(ways).collect())
    }

    /// Those that are named for `op`, the likeliest first.
    fn named_for<'a>(&self, op: &str, members: &'a [Member]) -> Vec<&'a Member> {
        let (usual, words) = names::of_op(op);
        let is_wanted = |member: &&Member| match self.given.calls.get(op) {
            Some(Choice::Named(name)) => member.name == *name,
            _ => {
                names::place(&member.name, usual).is_some() || names::mentions(&member.name, words)
            }
        };
        let mut named: Vec<_> = members.iter().filter(|m| m.callable).filter(is_wanted).collect();
        named.sort_by_key(|m| (names::place(&m.name, usual).unwrap_or(usize::MAX), m.name.len()));
        named
    }

    fn files(&self) -> &'static [&'static str] {
        if self.language == Language::Python { &["stream", "path"] } else { &["path"] }
    }

    fn savers(&self) -> Vec<Call> {
        let mut calls = Vec::new();
        for member in self.named_for("save", &self.members) {
            let call = |variables: &[_]| Call::new(Owner::Filter, &member.name, variables);
            calls.extend(self.takes(member, 0).then(|| call(&[])));
            let files = self.files().iter().filter(|_| self.takes(member, 1));
            calls.extend(files.map(|&file| call(&[file])));
        }
        calls.sort_by_key(|call| call.args.len());
        let name =
            if self.language == Language::Python { "pickle.dumps" } else { "JSON.stringify" };
        calls.extend(self.builtin("save", name, "filter"));
        calls
    }

    fn loaders(&self, binding: &Binding) -> Vec<Call> {
        let is_static = |member: &Member| self.class.makers.iter().any(|m| m.name == member.name);
        let statics = self.named_for("load", &self.class.makers).into_iter();
        let own = self.named_for("load", &self.members).into_iter().filter(|m| !is_static(m));
        let loaders = statics.map(|m| (Owner::Class, m)).chain(own.map(|m| (Owner::Filter, m)));
        let mut calls = Vec::new();
        for (on, member) in loaders {
            // A format that leaves out a setting asks for it again.
            let params = member.params.as_deref().unwrap_or(&[]);
            let settings = [
                ("rate", &[Role::Rate][..]),
                ("capacity", &[Role::Capacity]),
                ("m", &[Role::Cells]),
                ("k", &[Role::Probes]),
                ("seed", &[Role::Seed]),
            ];
            let was_given = |variable| binding.calls.values().any(|call| call.uses(variable));
            let settings = settings.into_iter().filter(|(variable, _)| was_given(variable));
            let settings = settings.filter_map(|(variable, roles)| {
                Some((find(params.get(1..)?, roles)? + 1, variable))
            });
            let settings: Places = settings.collect();
            for &form in ["bytes", "json", "text"].iter().chain(self.files()) {
                let places = [&[(0, form)], &settings[..]].concat();
                calls.push(call_with(on, member, places, self.language));
                calls.extend((!settings.is_empty()).then(|| Call::new(on, &member.name, &[form])));
            }
        }
        // A constructor that takes no size may take a saved filter.
        let is_unused = binding.calls.values().all(|call| !call.name.is_empty());
        if is_unused && !self.given.names("load") {
            calls.extend(["json", "bytes"].map(|form| Call::new(Owner::Class, "", &[form])));
        }
        if self.language == Language::Python {
            calls.extend(self.builtin("load", "pickle.loads", "bytes"));
        }
        calls
    }

    fn builtin(&self, op: &str, name: &str, variable: &'static str) -> Option<Call> {
        let is_wanted = self.given.calls.get(op).is_none_or(|c| *c == Choice::Named(name.into()));
        is_wanted.then(|| Call::new(Owner::Builtin, name, &[variable]))
    }
}
