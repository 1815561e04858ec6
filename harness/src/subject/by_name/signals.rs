//! Finds out by experiment what the results and errors of an add and a remove mean.

use super::binding::{Binding, RESULTS, flag};
use super::guess::{FEW, FEW_STRANGERS, Guess, ROOMY, STRANGERS, UNUSUAL};
use super::names::{NO_ROOM, mentions, of_op};
use super::trials::Steps::{Each, Fill, New};
use super::trials::{Said, Size, first_error, share};
use crate::error::Result;
use std::collections::BTreeSet;

/// A filter of this size is given keys until it has refused or lost enough of them, or has all.
const SMALL: Size = Size { capacity: 200, rate: 0.001, m: 2900, k: 10 };
const OVERLOAD: u64 = 32 * SMALL.capacity;
const ENOUGH_TROUBLE: usize = 20;
const KEYS_AT_ONCE: u64 = 100;
/// More copies of one key than two buckets hold, or a counter of four bits counts.
const COPIES: usize = 20;

/// The results, and for each error the words by which it is known.
fn signals(answers: &[Said]) -> BTreeSet<String> {
    answers.iter().map(signal).collect()
}

/// Two of a few keys may collide, so what one or two ops said is not what success says.
fn usual_signals(answers: &[Said]) -> BTreeSet<String> {
    let is_usual = |word: &String| answers.iter().filter(|said| signal(said) == *word).count() > 3;
    signals(answers).into_iter().filter(is_usual).collect()
}

/// An error of the library's own class is known by that. Any other is known by how its message
/// begins, since its class is shared with crashes.
fn signal(said: &Said) -> String {
    let Some(error) = &said.error else { return said.token().into() };
    let (class, message) = error.split_once(": ").unwrap_or((error, ""));
    // Numbers and keys differ from one time to the next.
    let is_fixed = |word: &&str| {
        let is_a_key = word.len() == 8 && word.bytes().all(|letter| letter >= b'g');
        !word.is_empty() && !is_a_key && word.chars().all(char::is_alphabetic)
    };
    match message.split(' ').take_while(is_fixed).take(4).collect::<Vec<_>>().join(" ") {
        start if start.is_empty() || said.own => class.into(),
        start => format!("{class}: {start}"),
    }
}

impl Guess<'_> {
    /// Methods that all fit are one if they behave alike, as a method and its alias do.
    pub fn one_of(&mut self, op: &'static str, mut fits: Vec<Binding>) -> Result<Binding> {
        let mut behaviours = BTreeSet::new();
        for binding in fits.iter().filter(|_| fits.len() > 1 && op != "build") {
            let removes = self.candidates("remove", "key", UNUSUAL - 1);
            let binding = match removes.first().filter(|_| op == "add") {
                Some((_, remove)) => binding.with("remove", remove),
                None => binding.clone(),
            };
            let steps = [New(ROOMY), Fill(FEW), Fill(FEW), Each("remove", FEW), Each("has", FEW)];
            let [.., held] = self.trials.run(&binding, steps)?;
            behaviours.insert(share(&held) > 0.5);
        }
        if behaviours.len() > 1 {
            let flags: Vec<_> = fits.iter().map(|fit| flag(op, &fit.calls[op].name)).collect();
            let what =
                format!("more than one method fits `{op}`, and they differ on a repeated key");
            return Err(self.doubt(&what, &flags));
        }
        Ok(fits.swap_remove(0))
    }

    /// Sets `full`, `already` and `duplicates`. True if the filter never seemed to fill up.
    pub fn work_out_adds(&mut self, binding: &mut Binding) -> Result<bool> {
        let [_, fresh, again] = self.trials.run(binding, [New(ROOMY), Fill(FEW), Fill(FEW)])?;
        let success = usual_signals(&fresh);
        let repeated: Vec<_> = signals(&again).difference(&success).cloned().collect();
        let is_halted = again.iter().any(|said| said.halted);
        let errors = again.iter().filter(|said| said.error.is_some()).count();
        // An error at every repeat is meant. One at a few is a fault, for the audit to find.
        let is_meant = !is_halted && (errors == 0 || errors == again.len());
        binding.already = if is_meant { repeated } else { Vec::new() };
        binding.duplicates = !is_meant || errors == 0;

        let (trouble, never_fills) = self.overfill(binding)?;
        let mut tokens = [&fresh, &again, &trouble].into_iter().flatten().map(Said::token);
        binding.has_statuses = tokens.any(|token| !token.is_empty() && !RESULTS.contains(&token));
        let usual = match success.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["false"] => "true",
            ["1"] => "0",
            _ => "false",
        };
        // An index may be zero, and a Bloom filter's false is no refusal.
        let mut full = vec![usual.to_string(), "full".into()];
        full.retain(|word| !binding.already.contains(word) && !success.contains(word));
        for said in trouble.iter().filter(|_| !self.given.signals.contains_key("full")) {
            let (word, error) = (signal(said), said.error.as_deref());
            let is_known = success.contains(&word)
                || binding.already.contains(&word)
                || full.contains(&word)
                || error.is_some_and(|error| error.to_lowercase().contains("full"));
            match error {
                _ if is_known => {}
                Some(error) if !said.own && !mentions(error, NO_ROOM) => {
                    let what = format!("an add to a filter that may be full raises {error}");
                    let flags = [
                        format!("{}, if that is how it refuses a key", flag("full", &word)),
                        format!("{}, if that is a crash", flag("full", "none")),
                    ];
                    return Err(self.doubt(&what, &flags));
                }
                _ => full.push(word),
            }
        }
        // Naming an error does not turn a false into a yes.
        binding.full = match self.given.signals.get("full") {
            Some(given) if given.is_empty() => Vec::new(),
            Some(given) => {
                full.retain(|word| !given.contains(word));
                [given.clone(), full].concat()
            }
            None => full,
        };
        let given = self.given.signals.get("full");
        binding.already.retain(|word| !given.is_some_and(|given| given.contains(word)));
        if let Some(given) = self.given.signals.get("already") {
            binding.already.clone_from(given);
        }
        Ok(never_fills)
    }

    /// What adds said that raised an error or left their key out, and whether all went well.
    fn overfill(&mut self, binding: &Binding) -> Result<(Vec<Said>, bool)> {
        let (mut taken, mut trouble) = (Vec::new(), Vec::new());
        if first_error(&self.trials.run(binding, [New(SMALL)])?).is_some() {
            return Ok((trouble, false));
        }
        for start in (0..OVERLOAD).step_by(KEYS_AT_ONCE as usize) {
            let keys = || start..start + KEYS_AT_ONCE;
            let [added, held] = self.trials.run(binding, [Fill(keys()), Each("has", keys())])?;
            if added[0].halted || trouble.len() >= ENOUGH_TROUBLE {
                break;
            }
            for (said, held) in added.into_iter().zip(held) {
                if said.error.is_none() && held.is_yes() { &mut taken } else { &mut trouble }
                    .push(said);
            }
        }
        let lookups = [Each("has", 0..200), Each("has", STRANGERS..STRANGERS + 200)];
        let [first, strangers] = self.trials.run(binding, lookups)?;
        let never_fills = trouble.is_empty() && share(&first) > 0.9 && share(&strangers) < 0.25;
        // A result that also goes with keys that are taken is no refusal: its key was lost.
        let count = |all: &[Said], said: &Said| all.iter().filter(|other| *other == said).count();
        let is_a_refusal = |said: &&Said| count(&trouble, said) > 2 * count(&taken, said) + 2;
        let refusals = trouble.iter().filter(|said| said.error.is_some() || is_a_refusal(said));
        let mut trouble: Vec<_> = refusals.cloned().collect();

        // One key may be refused long before the filter is full, and in other words.
        self.trials.run(binding, [New(SMALL)])?;
        let copies = self.trials.run(binding, [(); COPIES].map(|()| Fill(0..1)))?.concat();
        let is_meant = |error: &String| mentions(error, NO_ROOM) || mentions(error, "many copies");
        let is_a_refusal = |said: &Said| said.own || said.error.as_ref().is_some_and(is_meant);
        trouble.extend(copies.into_iter().filter(|said| !said.halted && is_a_refusal(said)));
        Ok((trouble, never_fills))
    }

    /// Sets `remove`, if it has one, and what goes with it.
    pub fn work_out_removal(&mut self, binding: &mut Binding) -> Result<()> {
        let Some(found) = self.find_remove(binding)? else {
            let is_a_remove = |name: &&String| mentions(name, of_op("remove").1);
            let unused =
                self.members.iter().filter(|m| m.callable).map(|m| &m.name).find(is_a_remove);
            self.notes.extend(unused.filter(|_| !self.given.calls.contains_key("remove")).map(
                |name| {
                    format!("It is taken to be insert-only, since `{name}` did not remove a key.")
                },
            ));
            return Ok(());
        };
        *binding = found;
        let remove = || Each("remove", FEW);
        let steps = [New(ROOMY), Fill(FEW), Fill(FEW), remove(), Each("has", FEW), remove()];
        let [_, _, _, first, left, second] = self.trials.run(binding, steps)?;
        binding.duplicates &= share(&left) > 0.5;
        let success =
            usual_signals(&if binding.duplicates { [first, second].concat() } else { first });

        let held = || Each("has", 0..300);
        let [_, _, before] = self.trials.run(binding, [New(ROOMY), Fill(0..300), held()])?;
        let mut answers = Vec::new();
        for key in STRANGERS..STRANGERS + 100 {
            // To remove a false positive would be misuse.
            let [present] = self.trials.run(binding, [Each("has", key..key + 1)])?;
            if !present[0].is_yes() && present[0].error.is_none() {
                answers.append(&mut self.trials.run(binding, [Each("remove", key..key + 1)])?[0]);
            }
        }
        let [after] = self.trials.run(binding, [held()])?;
        let is_halted = answers.iter().any(|said| said.halted);
        let absent = signals(&answers);
        let says = !is_halted && absent.len() == 1 && absent.is_disjoint(&success);
        binding.absent = match self.given.signals.get("absent") {
            Some(given) => given.clone(),
            None if says => absent.into_iter().collect(),
            None => Vec::new(),
        };
        // A remove that answers yes or no offers to take any key. Of others, only the docs can say.
        let offers = success.contains("true") && first_error([&answers]).is_none();
        let is_harmless =
            share(&after) >= share(&before) && (says || first_error([&answers]).is_none());
        binding.remove_absent = offers || is_harmless;
        if !binding.remove_absent && !self.given.switches.contains_key("remove_absent") {
            self.notes.push(
                "Removing keys that it did not hold did harm, so only held keys are removed. If its \
                 docs allow any key, pass `--bind remove_absent=true`."
                    .into(),
            );
        }
        Ok(())
    }

    fn find_remove(&mut self, binding: &Binding) -> Result<Option<Binding>> {
        let mut candidates = self.candidates("remove", "key", UNUSUAL);
        let is_given = self.given.names("remove");
        candidates.retain(|(_, call)| is_given || binding.calls.values().all(|used| used != call));
        let neither = format!("{}, to audit it as insert-only", flag("remove", "none"));
        for rivals in candidates.chunk_by(|a, b| a.0 == b.0) {
            let (mut fits, mut misfit) = (Vec::new(), None);
            for (_, call) in rivals {
                let with = binding.with("remove", call);
                let has = |keys| Each("has", keys);
                let steps = [New(ROOMY), Fill(FEW), Fill(FEW_STRANGERS), Each("remove", FEW)];
                let [.., removed] = self.trials.run(&with, steps)?;
                let [gone, others] = self.trials.run(&with, [has(FEW), has(FEW_STRANGERS)])?;
                let always_fails = removed.iter().all(|said| said.error.is_some());
                let why = match first_error([&removed]).filter(|_| always_fails) {
                    Some(error) if mentions(&error, "implemented unsupport* support*") => {
                        if !is_given {
                            continue;
                        }
                        error
                    }
                    Some(error) => format!("raises {error}"),
                    None if is_given => String::new(),
                    None if share(&gone) > 0.5 => "leaves its key in the filter".into(),
                    None if share(&others) < 0.5 => "takes other keys out too".into(),
                    None => String::new(),
                };
                match why.is_empty() {
                    true => fits.push(with),
                    false => _ = misfit.get_or_insert((&call.name, why)),
                }
            }
            let (name, why) = match (rivals[0].0, fits.first(), misfit) {
                (UNUSUAL, Some(fit), _) => {
                    (&fit.calls["remove"].name, "seems to remove a key".into())
                }
                (_, Some(_), _) => return self.one_of("remove", fits).map(Some),
                (0, None, Some(misfit)) => misfit,
                _ => continue,
            };
            let it_is = format!("{}, if it is meant to remove one key", flag("remove", name));
            return Err(self.doubt(&format!("`{name}` {why}"), &[it_is, neither]));
        }
        Ok(None)
    }
}
