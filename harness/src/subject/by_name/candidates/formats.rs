//! The ways in which a filter might be saved and loaded.

use super::makers::roles_for;
use super::{Candidate, Grounds, Interface, Places};
use crate::subject::by_name::Language;
use crate::subject::by_name::binding::{Binding, Choice};
use crate::subject::by_name::call::{Arg, Call, Owner, Term, Variable};
use crate::subject::by_name::host::{Member, Param};
use crate::subject::by_name::names::{self, Op, mentions};

/// The verb of a saver, and that of the loader which goes with it.
const PAIRS: &str = "to/from as/from dumps/loads serialize/deserialize serialise/deserialise \
                     serialize/unserialize marshal/unmarshal encode/decode stringify/destringify \
                     stringify/parse save/load save/restore dump/load export/import write/read";
/// A saver with one of these verbs may write to a file of its own choice.
const WRITES: &str = "save dump export write";
/// What may follow a verb, as in `to_bytes` and `loadFromFile`.
const FORMATS: &str = "bytes json file path disk stream hex base64 string str text buffer binary \
                       uint8array dict obj object state data filter array list";
const FILES: &str = "file path disk stream";

/// The name of a saver or a loader, in its two parts.
struct Name {
    verb: &'static str,
    format: String,
}

fn parse(name: &str, op: Op) -> Option<Name> {
    let name = if name == "__bytes__" { "tobytes".into() } else { names::joined(name) };
    let pairs = PAIRS.split_whitespace().filter_map(|pair| pair.split_once('/'));
    pairs.map(|(saver, loader)| if op == Op::Save { saver } else { loader }).find_map(|verb| {
        let rest = name.strip_prefix(verb)?;
        let format = ["to", "as", "from"].iter().find_map(|w| rest.strip_prefix(w)).unwrap_or(rest);
        let is_known = format.is_empty() || mentions(format, FORMATS);
        is_known.then(|| Name { verb, format: format.into() })
    })
}

/// A bare `from`, `fromArray` or `from_list` may just as well take a list of keys.
fn may_take_keys(name: &str) -> bool {
    names::place(name, "from fromarray fromlist").is_some()
}

pub(super) fn has_to_do_with_saving(name: &str) -> bool {
    let is_about_files = mentions(name, "file* path disk url load* open");
    !may_take_keys(name) && (is_about_files || parse(name, Op::Load).is_some())
}

/// How strongly two names say that the second loads what the first saves.
fn pairing(saver: &str, loader: &str) -> Grounds {
    let (Some(save), Some(load)) = (parse(saver, Op::Save), parse(loader, Op::Load)) else {
        return Grounds::Weak;
    };
    let verbs = format!("{}/{}", save.verb, load.verb);
    let verbs_match = PAIRS.split_whitespace().any(|pair| pair == verbs);
    match (save.format == load.format, save.format.is_empty() || load.format.is_empty()) {
        _ if may_take_keys(loader) => Grounds::Weak,
        (true, is_unnamed) if verbs_match || !is_unnamed => Grounds::Plain,
        (_, true) => Grounds::Likely,
        _ => Grounds::Weak,
    }
}

/// The place of the parameter that takes the file, if its name or the method's says so.
fn file_of(member: &Member, op: Op) -> Option<usize> {
    let is_a_file = |param: &Param| {
        param.is_a_file() || mentions(&param.name, "f fp fh fd stream file* dest* out* where")
    };
    let is_named = parse(&member.name, op).is_some_and(|name| mentions(&name.format, FILES));
    member.known_params().iter().position(is_a_file).or(is_named.then_some(0))
}

impl Interface<'_> {
    fn named_for<'a>(&self, op: Op, members: &'a [Member]) -> Vec<&'a Member> {
        let is_wanted = |member: &&Member| match self.given.calls.get(&op) {
            Some(choice) => *choice == Choice::Named(member.name.clone()),
            None => parse(&member.name, op).is_some(),
        };
        members.iter().filter(|member| member.is_callable).filter(is_wanted).collect()
    }

    fn loaders(&self) -> Vec<(Owner, &Member)> {
        let statics = self.named_for(Op::Load, &self.makers).into_iter();
        let own =
            self.named_for(Op::Load, &self.members).into_iter().filter(|m| !self.is_static(m));
        let all = statics.map(|m| (Owner::Class, m)).chain(own.map(|m| (Owner::Filter, m)));
        all.filter(|(_, member)| member.params.as_ref().is_none_or(|p| !p.is_empty())).collect()
    }

    fn file_forms(&self) -> &'static [Variable] {
        match self.language {
            Language::Python => &[Variable::Stream, Variable::Path],
            Language::Node => &[Variable::Path],
        }
    }

    /// The library's own savers. One that might write a file is never called without its path.
    pub fn savers(&self) -> Vec<Call> {
        if let Some(Choice::Exact(call)) = self.given.calls.get(&Op::Save) {
            return Vec::from_iter((call.on != Owner::Builtin).then(|| call.clone()));
        }
        let mut calls = Vec::new();
        for saver in self.named_for(Op::Save, &self.members) {
            let (file, params) = (file_of(saver, Op::Save), saver.params.as_deref());
            let may_write = parse(&saver.name, Op::Save).is_none_or(|n| mentions(n.verb, WRITES));
            // If its loader takes data, a saver with no parameters must return that data.
            let is_for_data = |(_, loader): &(Owner, &Member)| {
                file_of(loader, Op::Load).is_none()
                    && pairing(&saver.name, &loader.name) == Grounds::Plain
            };
            let has_no_params = params.is_some_and(<[_]>::is_empty);
            let returns_data = !may_write
                || has_no_params
                    && (self.given.names(Op::Save) || self.loaders().iter().any(is_for_data));
            if file.is_none() && returns_data && self.takes(saver, 0) {
                calls.push(Call::new(Owner::Filter, &saver.name, &[]));
            } else if !has_no_params {
                let places = |&form| vec![(file.unwrap_or(0), Term::Variable(form))];
                let wants_a_name = |place: usize| params.is_some_and(|all| all[place].is_a_file());
                let mut forms = self.file_forms().to_vec();
                forms.sort_by_key(|&form| {
                    (form == Variable::Path) != file.is_some_and(wants_a_name)
                });
                calls
                    .extend(forms.iter().map(|form| self.call(Owner::Filter, saver, places(form))));
            }
        }
        calls.sort_by_key(|call| call.args.len());
        calls
    }

    /// Each call that might load what the binding's saver gives, in this form if that is known.
    pub fn ways_to_load(&self, saving: &Binding, form: Option<Variable>) -> Vec<Candidate> {
        let candidate =
            |call: &Call, grounds| Candidate { binding: saving.with(Op::Load, call), grounds };
        let saver = &saving.calls[&Op::Save].name;
        // To name the loader is to name the saver too, if the class has only one.
        let is_the_only_saver = self.savers().iter().all(|other| other.name == *saver);
        let is_given =
            self.given.names(Op::Load) && (self.given.names(Op::Save) || is_the_only_saver);
        if let Some(Choice::Exact(call)) = self.given.calls.get(&Op::Load) {
            let grounds = match form.is_some_and(|form| call.uses(form)) {
                _ if is_given => Grounds::Flag,
                true => pairing(saver, &call.name),
                false => Grounds::Weak,
            };
            return Vec::from_iter((call.on != Owner::Builtin).then(|| candidate(call, grounds)));
        }
        let mut all = Vec::new();
        for (on, loader) in self.loaders() {
            let file = file_of(loader, Op::Load);
            // A format that leaves out a setting asks for it again.
            let settings =
                [Variable::Capacity, Variable::Rate, Variable::M, Variable::K, Variable::Seed];
            let settings = settings.into_iter().filter(|&variable| saving.uses(variable));
            let settings = Places::from_iter(settings.filter_map(|variable| {
                let mut places = loader.places_of(&roles_for(variable)[..1]).into_iter();
                Some((places.find(|&place| place != file.unwrap_or(0))?, Term::Variable(variable)))
            }));
            let needed = loader.known_params().iter().filter(|param| !param.is_optional).count();
            let grounds = match pairing(saver, &loader.name) {
                _ if is_given => Grounds::Flag,
                _ if needed > 1 + settings.len() => Grounds::Weak,
                grounds => grounds,
            };
            let data = [Variable::Bytes, Variable::Json, Variable::Text];
            for &taken in data.iter().filter(|_| file.is_none()).chain(self.file_forms()) {
                let first = vec![(file.unwrap_or(0), Term::Variable(taken))];
                let is_from_a_file = matches!(form, Some(Variable::Stream | Variable::Path));
                let is_apt =
                    form == Some(taken) || is_given && is_from_a_file && taken == Variable::Bytes;
                let grounds = if is_apt { grounds } else { Grounds::Weak };
                let with_settings = [first.clone(), settings.clone()].concat();
                all.push(candidate(&self.call(on, loader, with_settings), grounds));
                if !settings.is_empty() {
                    all.push(candidate(&self.call(on, loader, first), Grounds::Weak));
                }
            }
        }
        // A constructor that takes no size may take a saved filter.
        let is_unused = saving.calls.values().all(|call| !call.name.is_empty());
        if is_unused && !self.given.calls.contains_key(&Op::Load) && self.takes(&self.makers[0], 1)
        {
            let calls =
                [Variable::Json, Variable::Bytes].map(|f| Call::new(Owner::Class, "", &[f]));
            all.extend(calls.iter().map(|call| candidate(call, Grounds::Weak)));
        }
        all
    }

    /// A Python filter that lives in a file may have no saver, but a `copy` to a path and a static
    /// `open`. It can use them only if it is made with a path.
    pub fn way_through_its_file(&self, binding: &Binding) -> Option<Binding> {
        let on_a_path = |on, members: &[Member], name| {
            let member = members.iter().find(|member| member.is_callable && member.name == name)?;
            let takes_a_path = |params: &Vec<Param>| params.first().is_some_and(Param::is_a_file);
            let call = Call::new(on, name, &[Variable::Path]);
            member.params.as_ref().is_none_or(takes_a_path).then_some(call)
        };
        let saver = on_a_path(Owner::Filter, &self.members, "copy")?;
        let loader = on_a_path(Owner::Class, &self.makers, "open")?;
        let mut new = binding.calls.get(&Op::New)?.clone();
        if !new.uses(Variable::Path) && !self.given.names(Op::New) {
            let keyword = match &self.makers.iter().find(|maker| maker.name == new.name)?.params {
                Some(params) => Some(params.iter().find(|param| param.is_a_file())?.name.clone()),
                None => None,
            };
            new.args.push(Arg { keyword, term: Term::Variable(Variable::Path) });
        }
        let is_settled = [Op::Save, Op::Load].iter().any(|op| self.given.calls.contains_key(op));
        let binding = binding.with(Op::New, &new).with(Op::Save, &saver).with(Op::Load, &loader);
        (self.language == Language::Python && !is_settled).then_some(binding)
    }

    /// Pickle, or `JSON.stringify` with each of the library's loaders.
    pub fn ways_of_the_language(&self, binding: &Binding, has_own_code: bool) -> Vec<Candidate> {
        let builtin = |op, name: &str, variable| {
            let call = Call::new(Owner::Builtin, name, &[variable]);
            let choices = [Choice::Named(name.into()), Choice::Exact(call.clone())];
            self.given.calls.get(&op).is_none_or(|given| choices.contains(given)).then_some(call)
        };
        if self.language == Language::Node {
            let saver = builtin(Op::Save, "JSON.stringify", Variable::Filter);
            let saving = saver.map(|saver| binding.with(Op::Save, &saver));
            return saving.map_or(Vec::new(), |saving| self.ways_to_load(&saving, None));
        }
        let saver = builtin(Op::Save, "pickle.dumps", Variable::Filter);
        let pair = saver.zip(builtin(Op::Load, "pickle.loads", Variable::Bytes));
        // Most classes were never meant for pickle.
        let is_meant = has_own_code || self.given.names(Op::Save) || self.given.names(Op::Load);
        Vec::from_iter(pair.map(|(saver, loader)| Candidate {
            binding: binding.with(Op::Save, &saver).with(Op::Load, &loader),
            grounds: if is_meant { Grounds::Plain } else { Grounds::Weak },
        }))
    }
}
