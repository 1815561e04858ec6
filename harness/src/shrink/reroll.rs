//! Passes for a filter with its own hashing, where nothing says which keys will meet.
//!
//! Taking an op away, or changing the size, undoes the luck that the case depends on. So these
//! passes draw other keys and seeds until the luck comes back.

use super::{Minimiser, Pass};
use crate::judge::Failure;
use crate::spec::{Case, Holdings, Key, Role, Setup, Size};
use fastrand::Rng;

/// With more keys than this, a new draw is all but hopeless.
pub(super) const MOST_KEYS: usize = 64;
const DRAWS_FOR_FEWER_OPS: usize = 4000;
/// A case that needs no luck may still have a shorter form that needs a little.
const DRAWS_WITHOUT_LUCK: usize = 400;
const DRAWS_TO_SHOW_LUCK: usize = 12;
/// How many plain numbers are tried in all, for a case's keys and for its seed.
const LOW_NUMBERS: u64 = 2000;

impl Minimiser<'_> {
    /// Lookups are most of what a search plays, and few of them matter.
    pub(super) fn drop_lookups(&mut self) -> Pass {
        self.attempt(without_lookups(&self.best)).map(drop)
    }

    /// Whether the case depends on its keys or its seed.
    pub(super) fn needs_luck(&mut self) -> Pass<bool> {
        let (case, mut rng) = (self.case().clone(), Rng::with_seed(self.improvements));
        for _ in 0..DRAWS_TO_SHOW_LUCK {
            if self.fails(&redraw(&case, &mut rng))?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn redraw_shorter(&mut self) -> Pass {
        let (case, mut rng) = (self.case().clone(), Rng::with_seed(self.improvements));
        let (keys, sizes) = (case.keys(), self.sizes);
        if keys.len() > MOST_KEYS || case.length() <= 2 {
            return Ok(());
        }
        // Keys meet most often in the smallest filters.
        let small = &sizes[..sizes.len().min(12)];
        let count = if self.needs_luck()? { DRAWS_FOR_FEWER_OPS } else { DRAWS_WITHOUT_LUCK };
        let draws = (0..count).map(|_| {
            let size = rng.choice(small).filter(|_| rng.bool()).unwrap_or(&case.setup.size);
            let shorter = shorten(&resize(&case, *size), &keys, &mut rng);
            redraw(&shorter, &mut rng)
        });
        self.attempt_any(draws).map(drop)
    }

    /// Makes the keys and the seed easy to read, where they do not matter.
    pub(super) fn plain_keys(&mut self) -> Pass {
        let case = self.case().clone();
        let keys = case.keys();
        let numbered = case.renamed(keys.iter().zip(0..).map(|(key, n)| (key, Key::Item(n))));
        let seeded = |case: &Case, seed| Case {
            setup: Setup { seed: Some(seed), ..case.setup },
            steps: case.steps.clone(),
        };
        let seeds = 0..(LOW_NUMBERS / case.length().max(1)).max(1) as u32;
        self.attempt_any(
            seeds.clone().map(|seed| seeded(&numbered, seed)).chain([numbered.clone()]),
        )?;
        let case = self.case().clone();
        self.attempt_any(seeds.map(|seed| seeded(&case, seed)))?;
        for key in keys.iter().filter(|_| keys.len() <= MOST_KEYS) {
            let (case, used) = (self.case().clone(), self.case().keys());
            let lower = (0..LOW_NUMBERS / keys.len() as u64)
                .map(Key::Item)
                .filter(|low| low < key && !used.contains(low));
            self.attempt_any(lower.map(|low| case.renamed([(key, low)])))?;
        }
        Ok(())
    }
}

/// Keeps the last op, and each lookup that makes the remove of a key not held fair.
pub(crate) fn without_lookups(Failure { case, refused, .. }: &Failure) -> Case {
    let mut ops = Holdings::roles(case, refused).peekable();
    let kept = std::iter::from_fn(|| {
        let (op, role) = ops.next()?;
        let is_needed = ops.peek().is_none_or(|(_, next)| *next == Role::AbsentRemove);
        Some((role != Role::Lookup || is_needed).then(|| op.clone()))
    });
    case.with_ops(kept.flatten())
}

pub(super) fn resize(case: &Case, size: Size) -> Case {
    Case { setup: Setup { size, ..case.setup }, steps: case.steps.clone() }
}

/// Without one key, without one step, or with fewer repeats.
fn shorten(case: &Case, keys: &[Key], rng: &mut Rng) -> Case {
    let repeats = case.steps.iter().map(|step| step.times).filter(|&times| times > 1).min();
    let mut steps = case.steps.clone();
    match (rng.u8(..3), repeats) {
        (0, _) if keys.len() > 1 => {
            let gone = rng.choice(keys);
            return case.map_keys(|key| (Some(key) != gone).then(|| key.clone()));
        }
        (0 | 1, Some(repeats)) => {
            let fewer = if rng.bool() { 1 } else { repeats / 2 };
            steps.iter_mut().filter(|step| step.times > 1).for_each(|step| step.times -= fewer);
        }
        _ => {
            let at = rng.usize(..steps.len().max(2) - 1);
            steps[at].times -= 1;
        }
    }
    case.with_steps(steps)
}

/// Draws all of the keys and the seed anew, or else some of the keys, since the rest may be lucky.
pub(super) fn redraw(case: &Case, rng: &mut Rng) -> Case {
    let (keys, all) = (case.keys(), rng.bool());
    let first = rng.u64(..1000);
    let drawn = keys.iter().zip(first..).filter(|_| all || rng.u8(..3) == 0);
    let mut case = case.renamed(drawn.map(|(key, n)| (key, Key::Item(n))));
    if all {
        case.setup.seed = Some(rng.u32(..100));
    }
    case
}
