//! Works out what a filter really does, by experiments that are not judged.

mod bench;
mod counters;
mod width;

use super::sizes::{Sizes, capacity};
use crate::case::{Op, Outcome, Size};
use crate::error::Result;
use crate::generate::policies_of_width;
use crate::record::{Profile, WhenFull};
use crate::show::{counted, thousands};
use crate::subject::{Extra, Subject};
use bench::{Bench, Trial, Void, result};
use bloomcheck_oracle::{Overflow, Policy, Removal, Repeats, Sizing};
use width::{Limit, MOST_BITS, Trip};

/// How many copies of a typical key a roomy filter can hold without loss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Depth {
    /// The subject forbids duplicates, halted, or did not keep even one copy.
    Untested,
    OneCopy,
    /// Past the top of a counter, removes lose the key.
    Counted,
    /// The same, past some other number, such as the slots that a key can use.
    Limited,
    /// At some number, adds alone lose the key.
    Wraps,
    /// As many as it accepts, or as were tried.
    Ample,
}

pub(super) struct Portrait {
    pub profile: Profile,
    pub depth: Depth,
    pub notes: Vec<String>,
}

pub(super) fn portray(subject: &Subject, sizes: &Sizes, seed: u64) -> Result<Portrait> {
    let mut bench = Bench::new(subject, seed);
    let mut portrait =
        Portrait { profile: Profile::default(), depth: Depth::Untested, notes: Vec::new() };
    if subject.hello.duplicates {
        portrait.measure_width(&mut bench, sizes)?;
    }
    if subject.hello.remove_absent {
        portrait.profile.removal = result(bench.removal(sizes.like(200, 0.01)))?;
    }
    portrait.profile.when_full = result(bench.when_full(sizes.like(200, 0.01)))?;
    if subject.hello.has(Extra::Counters) {
        portrait.confirm_in_lock_step(&mut bench, sizes)?;
    }
    if subject.hello.has(Extra::Len) {
        portrait.notes.extend(result(bench.miscount(sizes.like(200, 0.01)))?);
    }
    portrait.note_safe_differences();
    Ok(portrait)
}

impl Portrait {
    /// Counters of two bits stick at 3, so that ordinary churn fills them for good.
    pub fn never_drains(&self) -> bool {
        self.profile.bits == Some(2) && self.profile.overflow == Some(Overflow::Sticky)
    }

    fn measure_width(&mut self, bench: &mut Bench, sizes: &Sizes) -> Result<()> {
        let Some(limit) = result(bench.limit(sizes.like(2000, 0.1)))? else { return Ok(()) };
        self.depth = match limit {
            Some(Limit { bits: 1, trip: Trip::Off(Overflow::Decrement), .. }) => Depth::OneCopy,
            Some(Limit { trip: Trip::Off(Overflow::Decrement), is_sharp, .. }) => {
                if is_sharp {
                    Depth::Counted
                } else {
                    Depth::Limited
                }
            }
            Some(Limit { trip: Trip::Off(Overflow::Wrap), .. }) => Depth::Wraps,
            _ => Depth::Ample,
        };
        match limit {
            None => self.notes.push(format!(
                "It counts {} copies of a key exactly, so any counters are wider than {MOST_BITS} bits.",
                thousands(1 << MOST_BITS)
            )),
            Some(Limit { bits, trip: Trip::Off(rule), is_sharp: true }) => {
                (self.profile.bits, self.profile.overflow) = (Some(bits), Some(rule));
                let crowded = (bench.hello.sizing == Sizing::Shape).then(|| bench.repeats(bits, rule));
                self.profile.repeats = match crowded.map(result).transpose()?.flatten() {
                    None => result(bench.repeats_by_chance(sizes.like(4, 0.001), bits, rule))?,
                    found => found,
                };
            }
            Some(_) => {}
        }
        Ok(())
    }

    /// The counters overrule what the results suggested about repeats and removal.
    fn confirm_in_lock_step(&mut self, bench: &mut Bench, sizes: &Sizes) -> Result<()> {
        let Profile { bits, overflow, .. } = self.profile;
        let candidates = policies_of_width(bits.unwrap_or(32))
            .filter(|policy| overflow.is_none_or(|rule| rule == policy.overflow));
        let size = sizes.like(5, 0.01);
        // Reading all counters after every op is too slow in a large filter.
        let matching =
            (capacity(size) <= 20_000).then(|| bench.matching_policies(size, candidates.collect()));
        match matching.map(result).transpose()?.flatten().as_deref() {
            None => self.notes.push("The profile could not be checked against the counters.".into()),
            Some([]) => self.notes.push("Its counters match the oracle's under no policy, so the profile is only what its results suggest.".into()),
            Some(policies) => {
                self.profile.confirmed = true;
                self.profile.repeats = agreed(policies, |policy| policy.repeats).or(self.profile.repeats);
                self.profile.removal = agreed(policies, |policy| policy.removal);
            }
        }
        Ok(())
    }

    fn note_safe_differences(&mut self) {
        if self.profile.overflow != Some(Overflow::Sticky) {
            return;
        }
        if self.profile.repeats == Some(Repeats::Each) {
            self.notes.push("A repeated probe counts each time, unlike in the contract. With sticky counters that is safe.".into());
        }
        if self.never_drains() {
            self.notes.push("Sticky counters of 2 bits fill up under churn, so false positives were judged only when fresh.".into());
        }
    }
}

fn agreed<T: PartialEq>(policies: &[Policy], rule: fn(&Policy) -> T) -> Option<T> {
    let first = rule(policies.first()?);
    policies.iter().all(|policy| rule(policy) == first).then_some(first)
}

impl Bench<'_> {
    /// Removes keys that the filter reports absent, and sees what it says and what it loses.
    fn removal(&mut self, size: Size) -> Trial<Removal> {
        self.open(size)?;
        let held = self.fill(capacity(size).min(20_000) * 3 / 4 + 1)?;
        let (present, mut answers) = (self.select(Op::Has, &held, Outcome::Yes)?, Vec::new());
        for key in self.keys.take(200) {
            let key = [key];
            if self.each(Op::Has, &key)? == [Outcome::No] {
                answers.extend(self.each(Op::Remove, &key)?);
            }
        }
        let lost = !self.select(Op::Has, &present, Outcome::No)?.is_empty();
        let always = |said| answers.len() >= 20 && answers.iter().all(|answer| *answer == said);
        match lost {
            false if always(Outcome::Absent) || always(Outcome::Unsaid) => Ok(Removal::Atomic),
            true if always(Outcome::Absent) => Ok(Removal::Partial),
            true if always(Outcome::Removed) => Ok(Removal::Blind),
            _ => Err(Void::Balked),
        }
    }

    /// Adds 64 times the capacity, if that is few enough keys.
    fn when_full(&mut self, size: Size) -> Trial<WhenFull> {
        let wanted = capacity(size) * 64;
        self.open(size)?;
        let count = wanted.min(100_000);
        let held = self.fill(count)?;
        if held.len() < count {
            return Ok(WhenFull::Refuses);
        }
        let sample = self.keys.take(1000);
        match self.select(Op::Has, &sample, Outcome::Yes)?.len() {
            500.. => Ok(WhenFull::Degrades),
            // A filter that drops keys stays just as empty as one that grows.
            ..100 if count == wanted && self.select(Op::Has, &held, Outcome::No)?.is_empty() => {
                Ok(WhenFull::Grows)
            }
            _ => Err(Void::Balked),
        }
    }

    /// A note, if the filter's own count of its keys is wrong.
    fn miscount(&mut self, size: Size) -> Trial<String> {
        self.open(size)?;
        let keys = self.fill(capacity(size).min(3))?;
        self.each(Op::Remove, &keys)?;
        match self.driver.count()? {
            0 => Err(Void::Balked),
            count => Ok(format!(
                "Its own count is {count} after {} went in and out again.",
                counted(keys.len() as u64, "key")
            )),
        }
    }
}
