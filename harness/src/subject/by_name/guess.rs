//! Works out a binding: first how to make a filter, fill it and ask it, and then the rest.

use super::Language;
use super::binding::{Binding, Choice, Given, KEY_TYPES, flag};
use super::call::{Call, Owner, is_name};
use super::names;
use super::readings::{Grounds, Reading, outline, readings};
use super::trials::Steps::{Each, Fill, New, Once};
use super::trials::{Class, Member, Param, Size, Trials, first_error, garbled, share};
use crate::error::{Error, Result};
use bloomcheck_oracle::Sizing;
use std::ops::Range;

/// So few keys in so much room that even a faulty filter holds them.
pub(super) const FEW: Range<u64> = 0..24;
pub(super) const ROOMY: Size = Size { capacity: 600, rate: 0.002, m: 4800, k: 4 };
/// Keys that no trial adds begin here.
pub(super) const STRANGERS: u64 = 1 << 32;
pub(super) const FEW_STRANGERS: Range<u64> = STRANGERS..STRANGERS + 24;
/// The rank of a method whose name says nothing.
pub(super) const UNUSUAL: u8 = 2;
/// Each may have cost a wait for a hang.
const MOST_HALTS: usize = 6;
const MOST_TRIES_SHOWN: usize = 8;

/// A reading fits, or else this is why not.
pub(super) type Fit<T> = Result<Result<T, String>>;

pub(super) struct Guess<'a> {
    pub trials: Trials,
    pub class: Class,
    pub name: &'a str,
    pub language: Language,
    pub given: &'a Given,
    /// Those of the last filter that could be made.
    pub members: Vec<Member>,
    /// What was left out or assumed, for the result.
    pub notes: Vec<String>,
}

impl Guess<'_> {
    pub fn binding(&mut self) -> Result<Binding> {
        let mut binding = self.essentials()?;
        self.read_members(&binding)?.map_err(Error::Subject)?;
        let may_grow = binding.has("add") && self.work_out_adds(&mut binding)?;
        if binding.has("add") {
            self.work_out_removal(&mut binding)?;
        }
        let switch = |name, guessed| self.given.switches.get(name).copied().unwrap_or(guessed);
        binding.duplicates = switch("duplicates", binding.duplicates);
        binding.remove_absent = switch("remove_absent", binding.remove_absent);
        binding.parallel = switch("parallel", false);
        self.work_out_optional_ops(&mut binding)?;
        binding.grows = match self.given.switches.get("grows") {
            Some(&grows) => grows,
            None => may_grow && self.is_meant_to_grow(&binding)?,
        };
        Ok(binding)
    }

    /// The first reading that fits, with its add or build and its lookup.
    fn essentials(&mut self) -> Result<Binding> {
        let readings = readings(&self.class.makers, self.given, self.language);
        let (mut tried, mut missed_its_rate) = (Vec::new(), None);
        for rivals in readings.chunk_by(|a, b| a.rank == b.rank) {
            let mut fits = Vec::new();
            for reading in rivals {
                let shown = reading.call.show(self.name);
                let (is_working, why) = match self.methods(reading)? {
                    Err(why) => (false, why),
                    Ok(binding) => match self.misfit(&binding, reading.grounds)? {
                        None => {
                            fits.push((shown, binding));
                            continue;
                        }
                        Some(why) => (reading.grounds != Grounds::Position, why),
                    },
                };
                if is_working && missed_its_rate.is_none() {
                    missed_its_rate = Some((reading.call.clone(), why.clone()));
                }
                if !reading.is_built_later || self.given.names("build") {
                    tried.push(format!("{shown}: {why}"));
                }
            }
            // To settle for less would leave the rate unchecked, and might pass a bad filter.
            let rated = missed_its_rate.as_ref().is_some_and(|(call, _)| call.uses("rate"));
            match &fits[..] {
                [] => {}
                [(_, binding), ..] if rated && binding.sizing() != Sizing::Rate => break,
                [(_, binding)] => return Ok(binding.clone()),
                [(_, first), ..] => {
                    let op = if first.has("new") { "new" } else { "build" };
                    let flags: Vec<_> = fits.iter().map(|(shown, _)| flag(op, shown)).collect();
                    return Err(self.doubt("it can be made in more than one way", &flags));
                }
            }
        }
        Err(match missed_its_rate {
            Some((call, why)) => {
                let (op, shown) = (op_of(&call), call.show(self.name));
                let doubt = format!(
                    "{shown} holds keys, but {why}. Either that is a fault, or its arguments mean \
                     something else. Confirm the call, or correct it"
                );
                self.doubt(&doubt, &[flag(op, &shown)])
            }
            None => self.nothing_fits(&tried),
        })
    }

    fn nothing_fits(&self, tried: &[String]) -> Error {
        let tried = tried.iter().take(MOST_TRIES_SHOWN).map(|line| format!("\n  {line}"));
        let tried = match tried.collect::<String>() {
            none if none.is_empty() => "none of its parameters looks like a size".into(),
            lines => format!("no way of using it fits. These were tried:{lines}"),
        };
        let new = format!("{}({})", self.name, outline(&self.class.makers[0], self.language));
        let flags = [
            format!("{}, mended as it needs", flag("new", &new)),
            format!("{} {}", flag("add", "METHOD"), flag("has", "METHOD")),
            format!(
                "{}, if it is made from a list",
                flag("build", &format!("{}(keys)", self.name))
            ),
        ];
        self.doubt(&tried, &flags)
    }

    fn check_halts(&self, error: &str) -> Result<()> {
        match self.trials.halts {
            ..MOST_HALTS => Ok(()),
            _ => Err(self.nothing_fits(&[format!("guess after guess crashed or hung: {error}")])),
        }
    }

    /// Says what was seen, and which flags would settle it.
    pub fn doubt(&self, what: &str, flags: &[String]) -> Error {
        let is_new = |member: &&Member| self.class.makers.iter().all(|m| m.name != member.name);
        let seen = self.class.makers.iter().chain(self.members.iter().filter(is_new));
        let seen: Vec<_> = seen.filter(|m| m.callable).map(|m| m.show(self.name)).collect();
        Error::Subject(format!(
            "cannot tell how to use {}: {what}\nIt has: {}\nSettle it with one of:\n  {}",
            self.name,
            seen.join(", "),
            flags.join("\n  ")
        ))
    }

    /// The type of key, the add or build, and the lookup that go with a reading.
    fn methods(&mut self, reading: &Reading) -> Fit<Binding> {
        let made = Binding::default().with(op_of(&reading.call), &reading.call);
        let key_types = self.given.keys.map_or(KEY_TYPES.to_vec(), |keys| vec![keys]);
        let filler = if reading.is_built_later { "build" } else { "add" };
        let is_dictated = self.given.names("has") && self.given.names(filler);
        let mut first_why = None;
        // The usual names with any type of key come before other names. Flags are obeyed in the end.
        let rounds = [(UNUSUAL - 1, true), (UNUSUAL, true), (UNUSUAL, false)];
        for (worst, must_hold) in rounds.into_iter().filter(|round| round.1 || is_dictated) {
            for &keys in &key_types {
                let made = Binding { keys, ..made.clone() };
                let fit = match self.read_members(&made)? {
                    Ok(()) => self.pair(&made, filler, worst, must_hold)?,
                    Err(why) if made.has("new") => return Ok(Err(why)),
                    Err(why) => Err(why),
                };
                match fit {
                    Ok(binding) if binding.has("build") => return self.if_static(binding),
                    Ok(binding) => return Ok(Ok(binding)),
                    Err(why) => _ = first_why.get_or_insert(why),
                }
            }
        }
        Ok(Err(first_why.unwrap_or_default()))
    }

    fn read_members(&mut self, made: &Binding) -> Fit<()> {
        let build = if made.has("new") { Each("has", 0..0) } else { Fill(FEW) };
        let answers = self.trials.run(made, [New(size_for(made, FEW)), build, Once("members")])?;
        if let Some(error) = first_error(&answers) {
            self.check_halts(&error)?;
            return Ok(Err(error));
        }
        self.members = serde_json::from_value(answers[2][0].value.clone()).map_err(garbled)?;
        self.members.retain(|member| is_name(&member.name));
        Ok(Ok(()))
    }

    /// The best ranked method that puts keys in, with one that then finds them.
    fn pair(
        &mut self,
        made: &Binding,
        op: &'static str,
        worst: u8,
        must_hold: bool,
    ) -> Fit<Binding> {
        let fillers = match made.calls.get("build") {
            Some(call) => vec![(0, call.clone())],
            None => self.candidates(op, if op == "add" { "key" } else { "keys" }, worst),
        };
        let op = if made.has("build") { "build" } else { op };
        let lookups = self.candidates("has", "key", worst);
        let mut first_why = None;
        for rivals in fillers.chunk_by(|a, b| a.0 == b.0) {
            let mut fits = Vec::new();
            for (_, filler) in rivals {
                for (_, lookup) in lookups.iter().filter(|(_, lookup)| lookup != filler) {
                    let binding = made.with(op, filler).with("has", lookup);
                    let Some((why, is_the_fillers)) = self.fails_to_hold(&binding, must_hold)?
                    else {
                        fits.push(binding);
                        break;
                    };
                    let (filler, lookup) = (filler.show(self.name), &lookup.name);
                    first_why.get_or_insert(format!("with {filler} and {lookup}, {why}"));
                    if is_the_fillers {
                        break;
                    }
                }
            }
            if !fits.is_empty() {
                return self.one_of(op, fits).map(Ok);
            }
        }
        let missing = if fillers.is_empty() { op } else { "has" };
        Ok(Err(first_why.unwrap_or(format!("no method was found for `{missing}`"))))
    }

    /// Why these are no add and lookup, and whether any other lookup would do as badly.
    fn fails_to_hold(
        &mut self,
        binding: &Binding,
        must_hold: bool,
    ) -> Result<Option<(String, bool)>> {
        let (held, strangers) = (|| Each("has", FEW), || Each("has", FEW_STRANGERS));
        // A lookup is asked twice, since one that adds or removes is no lookup.
        let steps =
            [New(size_for(binding, FEW)), Fill(FEW), held(), strangers(), held(), strangers()];
        let answers = self.trials.run(binding, steps)?;
        if let Some(error) = first_error(&answers) {
            self.check_halts(&error)?;
            let is_the_fillers = answers[1].iter().any(|said| said.error.is_some() && !said.halted);
            return Ok(Some((error, is_the_fillers)));
        }
        let [.., held, strangers] = &answers;
        // An index would pass for a yes, except where it is zero.
        let plain = held.iter().filter(|said| matches!(said.token(), "true" | "1")).count();
        let is_a_no = |token: &str| matches!(token, "false" | "0" | "null");
        let noes = strangers.iter().filter(|said| is_a_no(said.token())).count();
        let why = match (plain * 4 >= held.len() * 3, noes * 2 >= strangers.len()) {
            (false, _) if must_hold && share(held) < 0.75 => {
                "it does not find keys that it was given"
            }
            (false, _) if must_hold => "its answers are no plain yes or no",
            (_, false) if must_hold => "it finds keys that it was not given",
            _ => return Ok(None),
        };
        Ok(Some((why.into(), false)))
    }

    /// A filter that takes a key after its build was made in the wrong way, and is not static.
    fn if_static(&mut self, binding: Binding) -> Fit<Binding> {
        let adds =
            if self.given.names("build") { vec![] } else { self.candidates("add", "key", 0) };
        for (_, add) in adds {
            let steps = [New(size_for(&binding, FEW)), Fill(FEW), Each("add", FEW_STRANGERS)];
            if first_error(&self.trials.run(&binding.with("add", &add), steps)?).is_none() {
                return Ok(Err(format!("it seems static, but `{}` takes one key", add.name)));
            }
        }
        Ok(Ok(binding))
    }

    /// The filter's methods that might do `op` when given `variable`, with their ranks, the best first.
    pub fn candidates(&self, op: &str, variable: &'static str, worst: u8) -> Vec<(u8, Call)> {
        let call = |name: &str| Call::new(Owner::Filter, name, &[variable]);
        match self.given.calls.get(op) {
            Some(Choice::None) => return Vec::new(),
            Some(Choice::Named(name)) => return vec![(0, call(name))],
            Some(Choice::Exact(call)) => return vec![(0, call.clone())],
            None => {}
        }
        let (usual, words) = names::of_op(op);
        let ranked = self.members.iter().filter(|member| member.callable).filter_map(|member| {
            let name = &member.name;
            let is_for_a_key = !names::is_input_or_output(name)
                && !name.starts_with('_')
                && !names::mentions(name, names::of_op("build").1)
                && self.class.makers.iter().all(|maker| maker.name != *name);
            let rank = match names::place(name, usual) {
                // If it needs more than a key, its error says so.
                Some(place) => (0, place),
                None if !self.takes(member, 1) => return None,
                None if names::mentions(name, words) && !name.starts_with('_') => (1, name.len()),
                None if is_for_a_key && variable == "key" => (UNUSUAL, 0),
                None => return None,
            };
            (rank.0 <= worst).then(|| (rank, call(name)))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|((rank, _), call)| (rank, call)).collect()
    }

    /// Whether it can be called with this many arguments. JavaScript does not say which are needed.
    pub fn takes(&self, member: &Member, count: usize) -> bool {
        let needed = |params: &[_]| match self.language {
            Language::Python => params.iter().filter(|p: &&Param| !p.optional).count(),
            Language::Node => 0,
        };
        let fits = |params: &Vec<_>| (needed(params)..=params.len()).contains(&count);
        member.callable && member.params.as_ref().is_none_or(fits)
    }
}

fn op_of(maker: &Call) -> &'static str {
    if maker.uses("keys") { "build" } else { "new" }
}

/// A static filter is made for just the keys that it gets.
pub(super) fn size_for(binding: &Binding, keys: Range<u64>) -> Size {
    if binding.has("build") { Size { capacity: keys.end - keys.start, ..ROOMY } } else { ROOMY }
}
