//! Runs the threads of a case, and hands their results over as if they had run one after another.

use crate::error::Error;
use crate::spec::{Op, Outcome, Part, Step, parts};
use crate::subject::{Driver, See, Shown, Stop};
use foldhash::HashSet;

/// How often threads were run, and how often their results prove that they ran at the same time.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Overlap {
    pub runs: u64,
    pub overlapped: u64,
}

impl Overlap {
    /// One proof in a thousand may come from false positives, so it takes a few. A whole search
    /// needs a larger share than the first runs do: at a quarter, it has been seen to miss a real race.
    pub fn is_established(self) -> bool {
        let one_in = if self.runs < 50 { 10 } else { 2 };
        self.overlapped >= 3 && self.overlapped * one_in >= self.runs
    }
}

/// The steps are those of one `parallel`, each of one op, with their marks.
pub(super) fn run(driver: &mut dyn Driver, steps: &[Step], see: &mut See) -> Result<(), Stop> {
    let Some(Part::Together(threads)) = parts(steps).next() else {
        unreachable!("they are threads")
    };
    // Which op it was is not known, so the case keeps them all.
    let untraced = |stop| if let Stop::Halt(halt) = stop { Stop::Untraced(halt) } else { stop };
    let mut outcomes = driver.together(&threads).map_err(untraced)?.into_iter().flatten();
    let mut refused = HashSet::default();
    for (index, Step { op, .. }) in steps.iter().enumerate() {
        let outcome = op.key().and_then(|_| outcomes.next()).unwrap_or(Outcome::Done);
        match op {
            Op::Add(key) if outcome == Outcome::Refused => _ = refused.insert(key),
            Op::Add(key) => _ = refused.remove(key),
            Op::Remove(key) if refused.remove(key) && outcome != Outcome::Skipped => {
                let what = "a thread must answer \"skipped\" to a remove whose add was refused";
                return Err(
                    Error::Subject(format!("the adapter broke the protocol: {what}")).into()
                );
            }
            Op::Optional(..) => refused.clear(),
            _ => {}
        }
        _ = see(index, outcome, Shown::Nothing);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Overlap;

    #[test]
    fn overlap_takes_three_proofs_and_a_tenth_of_a_few_runs_or_half_of_many() {
        let least = |runs| (0..).find(|&overlapped| Overlap { runs, overlapped }.is_established());
        assert_eq!([3, 40, 49, 50, 100].map(least), [3, 4, 5, 25, 50].map(Some));
    }
}
