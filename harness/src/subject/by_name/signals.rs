//! Finds out by experiment what the results and errors of an add, a remove and a merge mean.

use super::binding::{Binding, Given, Signal, Switch, Words};
use super::host::Step::{Copies, Each, Fill, New, Once, WithItself, WithOther};
use super::host::{Answers, Host, Said, Size};
use super::names::{Op, mentions};
use super::trial::{FEW, FEW_STRANGERS, ODD, ROOMY, STRANGERS, has};
use crate::error::Result;
use std::collections::BTreeMap;

/// A word that is one of these is a result, and is not looked for in errors.
const RESULTS: &str = "true false null 0 1 positive negative filter string object";
/// What a library says when it has no room.
const NO_ROOM: &str = "full capacity space room saturat* overflow* kick* evict* exceed* vacan* \
                       relocat* displac* swap* copies";
/// What it says of a key that is there already.
const SEEN: &str = "true 1 already exist* duplicate* present seen";
/// An error with one of these texts reports a fault, even if it is raised on purpose.
pub(super) const BROKEN: &str =
    "corrupt|invariant|inconsisten|unreachable|internal error|should never";

/// A filter of this size is given keys until it has refused enough, says yes to all, or has these.
const SMALL: Size = Size { capacity: 256, rate: 0.001, m: 4096, k: 10, ..ROOMY };
const OVERLOAD: u64 = 32;
const ENOUGH_REFUSALS: usize = 20;
const KEYS_AT_ONCE: u64 = 128;
/// From this share of its capacity, a table may well be full.
const NEARLY_FULL: f64 = 0.8;
/// More copies of one key than two buckets hold, and more than a counter of eight bits counts.
const SOME_COPIES: usize = 20;
const MANY_COPIES: usize = 300;
const SIZES_TO_MERGE: u64 = 6;
/// Two of a few keys may collide, so what success says is said more often than this.
const RARE: usize = 3;

pub(super) fn is_a_result(word: &str) -> bool {
    RESULTS.split(' ').any(|result| result == word) || word.starts_with(['[', '.'])
}

/// What most of these calls returned. Strings or objects that all differ are known by their kind.
fn usual(answers: &[Said]) -> Words {
    let is_usual = |said: &&Said| answers.iter().filter(|it| it.word == said.word).count() > RARE;
    let (usual, rare): (Vec<_>, Vec<_>) = answers.iter().partition(is_usual);
    let kinds = rare.iter().filter(|said| rare.len() > RARE && !said.kind.is_empty());
    usual.iter().map(|said| said.word.clone()).chain(kinds.map(|said| said.kind.clone())).collect()
}

fn is_among(said: &Said, words: &Words) -> bool {
    words.contains(&said.word) || words.contains(&said.kind)
}

/// The word for an error that was raised on purpose, and says that there is no room.
fn refusal(said: &Said) -> Option<String> {
    let error = said.error.as_ref().filter(|_| said.is_deliberate)?;
    let (class, message) = error.split_once(": ").unwrap_or((error, ""));
    let was_not_added =
        mentions(error, "insert* add") && mentions(error, "fail* unable cannot could");
    match BROKEN.split('|').any(|text| error.to_lowercase().contains(text)) {
        true => None,
        false if class != "OverflowError" && mentions(class, NO_ROOM) => Some(class.into()),
        false => (was_not_added || mentions(message, NO_ROOM)).then(|| said.word.clone()),
    }
}

/// Sets `added`, `already`, `full` and `duplicates`. True if the filter never seemed to fill up.
pub(super) fn of_adds(host: &mut Host, binding: &mut Binding, given: &Given) -> Result<bool> {
    let [_, fresh, again] = host.run(binding, [New(ROOMY), Fill(FEW), Fill(FEW)])?;
    let mut added = usual(&fresh);
    // A count or an index goes on from one.
    if fresh.iter().chain(&*again).any(|said| said.word == "positive") {
        added.extend(["1".into(), "positive".into()]);
    }
    // An error at every repeat is meant. One at a few is a fault, for the audit to find.
    let rejects_repeats = again.iter().all(|said| said.is_deliberate);
    let repeats = again.iter().filter(|said| rejects_repeats || said.error.is_none());
    let already = repeats.filter(|said| !is_among(said, &added)).map(|said| said.word.clone());
    let already = Words::from_iter(already);
    binding.switches.insert(Switch::Duplicates, !rejects_repeats);

    let Overfilled { tallies, never_fills } = overfill(host, binding)?;
    let mut full = Words::new();
    for (word, tally) in tallies {
        if added.contains(&word) {
            // If its key was left out, the audit reports that.
        } else if already.contains(&word) {
            // "Not added" may stand both for a key that is there and for a table that is full.
            let is_late = tally.first_left_out.is_some_and(|load| load >= NEARLY_FULL);
            full.extend((is_late && !mentions(&word, SEEN)).then_some(word));
        } else if tally.said.error.is_some() {
            full.extend(refusal(&tally.said));
        } else if mentions(&word, "false negative") || mentions(&word, NO_ROOM) {
            // A cuckoo filter that gives up may have stored the new key, and dropped another.
            full.insert(word);
        } else if !is_among(&tally.said, &added) {
            if tally.held > tally.left_out { &mut added } else { &mut full }.insert(word);
        }
    }
    let is_given = |word: &String| given.signals.values().any(|words| words.contains(word));
    let vague = added.iter().filter(|word| matches!(word.as_str(), "string" | "object"));
    let vague = vague.chain(already.iter().filter(|word| !mentions(word, SEEN)));
    binding.unsettled = vague.filter(|word| !is_given(word)).cloned().collect();
    full.retain(|word| !is_given(word));
    if given.denies(Signal::Full) {
        added.extend(full.iter().filter(|word| is_a_result(word)).cloned());
    }
    set(binding, given, Signal::Added, added);
    set(binding, given, Signal::Already, already);
    set(binding, given, Signal::Full, full);
    Ok(never_fills)
}

/// What the trials found is added to a flag's words, unless the flag says `none`.
fn set(binding: &mut Binding, given: &Given, signal: Signal, words: Words) {
    if !words.is_empty() && !given.denies(signal) {
        binding.signals.entry(signal).or_default().extend(words);
    }
}

/// What became of the new keys whose adds gave one word.
#[derive(Default)]
struct Tally {
    said: Said,
    held: usize,
    left_out: usize,
    /// The load at which the first was left out, as a share of the capacity.
    first_left_out: Option<f64>,
}

struct Overfilled {
    tallies: BTreeMap<String, Tally>,
    /// It kept every key, and still tells them from others.
    never_fills: bool,
}

fn overfill(host: &mut Host, binding: &Binding) -> Result<Overfilled> {
    let is_too_small = host.run(binding, [New(SMALL)])?[0].error().is_some();
    let size = if is_too_small { ROOMY } else { SMALL };
    host.run(binding, [New(size)])?;
    let (mut tallies, mut troubles) = (BTreeMap::<_, Tally>::new(), 0);
    for start in (0..OVERLOAD * size.capacity).step_by(KEYS_AT_ONCE as usize) {
        let keys = start..start + KEYS_AT_ONCE;
        let steps = [Fill(keys.clone()), has(keys), has(FEW_STRANGERS)];
        let [adds, lookups, strangers] = host.run(binding, steps)?;
        for (load, (said, lookup)) in (start..).zip(adds.iter().zip(&*lookups)) {
            let tally = tallies.entry(said.word.clone()).or_default();
            tally.said = said.clone();
            if said.error.is_none() && lookup.is_yes() {
                tally.held += 1;
            } else {
                (tally.left_out, troubles) = (tally.left_out + 1, troubles + 1);
                tally.first_left_out.get_or_insert(load as f64 / size.capacity as f64);
            }
        }
        if troubles >= ENOUGH_REFUSALS || strangers.share() == 1.0 {
            break;
        }
    }
    let [first, strangers] = host.run(binding, [has(0..200), has(STRANGERS..STRANGERS + 200)])?;
    let never_fills = troubles == 0 && first.share() > 0.9 && strangers.share() < 0.25;

    // One key may be refused long before the filter is full, and in other words. A filter that
    // grows may grow for every few copies, so it gets fewer.
    host.run(binding, [New(size)])?;
    let [copies] =
        host.run(binding, [Copies(if never_fills { SOME_COPIES } else { MANY_COPIES })])?;
    for said in copies.iter() {
        tallies
            .entry(said.word.clone())
            .or_insert(Tally { said: said.clone(), ..Tally::default() });
    }
    Ok(Overfilled { tallies, never_fills })
}

/// A merge that works on a new filter, and raises once the same filter has been saved and loaded,
/// is not refusing for want of room. Its error is added to `crash`.
pub(super) fn of_merges(host: &mut Host, binding: &mut Binding, given: &Given) -> Result<()> {
    let merge = || WithOther(Op::Merge, FEW_STRANGERS);
    // A format may round a size, which then shows at only some.
    for more in 0..SIZES_TO_MERGE {
        let size = Size { capacity: ODD.capacity + more, m: ODD.m + more, ..ODD };
        let [.., fresh] = host.run(binding, [New(size), Fill(FEW), merge()])?;
        let steps = [New(size), Fill(FEW), Once(Op::Save), Once(Op::Load), merge()];
        let [.., loaded] = host.run(binding, steps)?;
        let is_new = loaded[0].is_deliberate && fresh.error().is_none();
        if is_new && !given.signals.contains_key(&Signal::Full) {
            set(binding, given, Signal::Crash, Words::from([loaded[0].word.clone()]));
        }
    }
    Ok(())
}

/// A library may turn down a union or an intersection of a filter with itself. That is a refusal.
pub(super) fn of_ops_with_itself(
    host: &mut Host,
    binding: &mut Binding,
    given: &Given,
) -> Result<()> {
    for op in [Op::Merge, Op::Intersect] {
        if binding.has(op) {
            let [.., call] = host.run(binding, [New(ROOMY), Fill(FEW), WithItself(op)])?;
            let refusals = call.iter().filter(|said| said.is_deliberate);
            set(binding, given, Signal::Full, refusals.map(|said| said.word.clone()).collect());
        }
    }
    Ok(())
}

/// Sets `absent` and `remove_absent`, and whether a key that is added twice is held twice.
pub(super) fn of_removes(host: &mut Host, binding: &mut Binding, given: &Given) -> Result<()> {
    let steps = [New(ROOMY), Fill(FEW), Fill(FEW), Each(Op::Remove, FEW), has(FEW)];
    let [.., first, left] = host.run(binding, steps)?;
    let [second] = host.run(binding, [Each(Op::Remove, FEW)])?;
    let duplicates = binding.is_on(Switch::Duplicates) && left.share() > 0.5;
    binding.switches.insert(Switch::Duplicates, duplicates);
    let removed = usual(&[&first[..], if duplicates { &second } else { &[] }].concat());

    let held = || has(0..ROOMY.capacity / 2);
    let [_, _, before] = host.run(binding, [New(ROOMY), Fill(0..ROOMY.capacity / 2), held()])?;
    let mut answers: Vec<Answers> = Vec::new();
    for key in STRANGERS..STRANGERS + 100 {
        // To remove a false positive would be misuse.
        if host.run(binding, [has(key..key + 1)])?[0].share() == 0.0 {
            answers.extend(host.run(binding, [Each(Op::Remove, key..key + 1)])?);
        }
    }
    let [after] = host.run(binding, [held()])?;
    let answers = || answers.iter().map(|answers| &answers[0]);
    let absent = Words::from_iter(answers().map(|said| said.word.clone()));
    let never_raises = answers().all(|said| said.error.is_none());
    let says_so = absent.len() == 1
        && absent.is_disjoint(&removed)
        && (never_raises || answers().all(|said| said.is_deliberate));
    set(binding, given, Signal::Absent, if says_so { absent } else { Words::new() });
    // A remove that answers yes or no offers to take any key. Of others, only the docs can say.
    let offers = removed.contains("true") && never_raises;
    let is_harmless = after.share() >= before.share() && (says_so || never_raises);
    binding.switches.insert(Switch::RemoveAbsent, offers || is_harmless);
    Ok(())
}
