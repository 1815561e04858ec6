//! One sample at a low rate in a large filter. A hash of too few bits shows nowhere else.

use crate::deadline::Deadline;
use crate::error::Result;
use crate::judge::{
    Class, Counted, End, Failure, Judge, Play, Rate, Ruling, confirm_on_fresh_keys, tolerance,
};
use crate::spec::{Bulk, Laws, Setup, Size, Verb};
use crate::subject::Subject;

const KEYS: u64 = 200_000;
const SIZE: Size = Size::Rate { capacity: KEYS as usize, rate: 1e-6 };
/// So many of the held keys are looked up.
const SWEPT: u64 = 10_000;
/// The sample doubles from the first length for as long as it is in doubt, up to the second.
const FIRST_LOOKUPS: u64 = 400_000;
const MOST_LOOKUPS: u64 = 12_800_000;
/// One false positive is over the line in the first sample, and is no grounds for a longer one.
const SUSPICIOUS_POSITIVES: u64 = 2;
/// Each seed has a range of key numbers of this length.
const KEYS_OF_A_SEED: u64 = 1 << 24;

pub(crate) struct LargeSample<'a> {
    subject: &'a Subject,
    judge: Counted<'a>,
    laws: Laws,
    /// That of the first filter.
    pub rate: Option<Rate>,
}

impl<'a> LargeSample<'a> {
    pub fn new(subject: &'a Subject, chosen_tolerance: Option<f64>, deadline: Deadline) -> Self {
        let laws = Laws { tolerance: Some(tolerance(chosen_tolerance, SIZE)), ..Laws::default() };
        LargeSample { subject, judge: Counted::new(subject, deadline), laws, rate: None }
    }

    pub fn ops(&self) -> u64 {
        self.judge.ops()
    }

    pub fn take(&mut self, seed: u32) -> Result<Ruling> {
        let Some(all) = self.failures(seed)? else { return Ok(Ruling::Declined) };
        self.rate = self.judge.rate();
        let (suspects, mut failures): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|failure| failure.class.is_statistical());
        for class in [Class::FalsePositives, Class::EarlyRefusal] {
            if suspects.iter().any(|suspect| suspect.class == class) {
                let fresh = |number| {
                    Ok(self.failures(seed.wrapping_add(number as u32))?.unwrap_or_default())
                };
                failures.extend(confirm_on_fresh_keys(&class, SIZE.capacity(), fresh)?);
            }
        }
        Ok(if failures.is_empty() { Ruling::Pass } else { Ruling::Fail(failures) })
    }

    /// `None` if the subject does not take the size.
    fn failures(&mut self, seed: u32) -> Result<Option<Vec<Failure>>> {
        match self.play(seed) {
            Err(End::Error(error)) => Err(error),
            Err(End::Declined) => Ok(None),
            _ => Ok(Some(std::mem::take(&mut self.judge.failures))),
        }
    }

    fn play(&mut self, seed: u32) -> Play {
        let (judge, first) = (&mut self.judge, u64::from(seed as u16) * KEYS_OF_A_SEED);
        judge.open_unless_rejected(Setup::black_box(SIZE, seed).under(self.laws))?;
        let verb = if self.subject.hello.has(Verb::Build) { Verb::Build } else { Verb::Add };
        judge.add(Bulk { verb, first, count: KEYS })?;
        judge.sweep(first..first + SWEPT)?;
        let mut done = 0;
        while done < MOST_LOOKUPS {
            let more = done.max(FIRST_LOOKUPS);
            judge.look_up_new(first + KEYS + done, more)?;
            done += more;
            if !judge
                .rate()
                .is_some_and(|rate| rate.is_in_doubt() && rate.positives >= SUSPICIOUS_POSITIVES)
            {
                break;
            }
        }
        judge.judge_rate();
        Ok(())
    }
}
