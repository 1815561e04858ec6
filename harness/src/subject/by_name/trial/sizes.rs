//! Experiments on whether a maker's arguments mean what they were taken to, and whether it grows.

use super::{HALF, Outcome, ROOMY, STRANGERS, has, unclear_if};
use crate::error::Result;
use crate::subject::by_name::binding::Binding;
use crate::subject::by_name::host::Step::{Fill, New, Once};
use crate::subject::by_name::host::{Host, Said, Size};
use crate::subject::by_name::names::Op;
use crate::text::percent;
use bloomcheck_oracle::Sizing;

const KEYS: u64 = ROOMY.capacity;
const LOOKUPS: u64 = 1500;
/// Two sizes for the same keys, the first with far more false positives. Neither is a power of
/// two, at which a weak hash may be so bad that the right reading would look wrong.
const LOOSE: Size = Size { rate: 0.06, m: 4160, k: 2, ..ROOMY };
const TIGHT: Size = Size { rate: 0.002, m: 8256, k: 5, ..ROOMY };
/// Past this share of false positives, the size has probably been misread.
const USELESS: f64 = 0.3;
/// How far a measured rate may be from the expected one, and still confirm a reading.
const FACTOR: f64 = 2.0;

/// What a filter did with a load of keys.
struct Loaded {
    /// The error that ended the experiment.
    crash: Outcome,
    /// The share of its keys that it holds.
    held: f64,
    rate: f64,
    has_refused: bool,
}

fn load(host: &mut Host, binding: &Binding, size: Size) -> Result<Loaded> {
    let steps = [New(size), Fill(0..KEYS), has(0..KEYS), has(STRANGERS..STRANGERS + LOOKUPS)];
    let [_, added, held, strangers] = host.run(binding, steps)?;
    let is_refusal = |(said, held): (&Said, &Said)| said.word != added[0].word && !held.is_yes();
    Ok(Loaded {
        crash: super::crashed(&strangers),
        held: held.share(),
        rate: strangers.share(),
        has_refused: added.iter().zip(&*held).any(is_refusal),
    })
}

/// Three standard deviations, so that chance turns away no right reading.
fn noise(rate: f64) -> f64 {
    3.0 * (rate / LOOKUPS as f64).sqrt()
}

fn is_far_above(rate: f64, other: f64) -> bool {
    rate > FACTOR * other + noise(other.max(1.0 / LOOKUPS as f64))
}

/// With `needs_proof`, each argument must be seen to have its effect. Without, it is enough that
/// nothing contradicts the reading.
pub(in crate::subject::by_name) fn run(
    host: &mut Host,
    binding: &Binding,
    needs_proof: bool,
) -> Result<Outcome> {
    let loose = load(host, binding, LOOSE)?;
    if loose.crash != Outcome::Fits {
        return Ok(loose.crash);
    } else if loose.held < HALF {
        return Ok(Outcome::Faulty(format!("it kept {} of {KEYS} keys", percent(loose.held))));
    }
    let is_useless = loose.rate > USELESS;
    let useless = format!("with {KEYS} keys it found {} of others", percent(loose.rate));
    let outcome = match binding.sizing() {
        Sizing::Shape => return meets_the_formula(host, binding, loose.rate),
        Sizing::Rate => match meets_its_rate(host, binding, loose.rate, needs_proof)? {
            Outcome::Faulty(_) if is_useless => Outcome::Unclear(useless),
            outcome => outcome,
        },
        _ => unclear_if(is_useless, &useless),
    };
    // If the second of two numbers is the rate, the first is the capacity. An option that is
    // called `capacity` may still be ignored.
    let has_options =
        binding.calls.values().flat_map(|call| &call.args).any(|a| a.keyword.is_some());
    if outcome != Outcome::Fits || !needs_proof || binding.sizing() == Sizing::Rate && !has_options
    {
        return Ok(outcome);
    }
    let small = load(host, binding, Size { capacity: 32, ..LOOSE })?;
    let is_worse = small.has_refused || is_far_above(small.rate, loose.rate);
    Ok(unclear_if(!is_worse, "a small one held as much"))
}

fn misses(rate: f64, expected: f64) -> String {
    format!("it had {} false positives where {} was due", percent(rate), percent(expected))
}

fn meets_the_formula(host: &mut Host, binding: &Binding, loose: f64) -> Result<Outcome> {
    let judge = |rate, Size { m, k, .. }| {
        let expected = (1.0 - (-((KEYS * k) as f64) / m as f64).exp()).powi(k as i32);
        match (is_far_above(rate, expected), is_far_above(expected, rate)) {
            (true, _) => Outcome::Faulty(misses(rate, expected)),
            // Its size counts something larger than cells.
            (_, true) => Outcome::Absent(misses(rate, expected)),
            _ => Outcome::Fits,
        }
    };
    Ok(judge(loose, LOOSE).or(judge(load(host, binding, TIGHT)?.rate, TIGHT)))
}

/// A filter that misses its rate has still understood it, if a far lower rate makes it far better.
fn meets_its_rate(
    host: &mut Host,
    binding: &Binding,
    loose: f64,
    needs_proof: bool,
) -> Result<Outcome> {
    let tight = load(host, binding, TIGHT)?.rate;
    let measured = [(tight, TIGHT.rate), (loose, LOOSE.rate)];
    let miss = measured.into_iter().find(|&(rate, asked)| is_far_above(rate, asked));
    let Some((rate, asked)) = miss else {
        let is_deaf = needs_proof && !is_far_above(loose, tight);
        return Ok(unclear_if(is_deaf, "its false positives did not follow its arguments"));
    };
    let lowest = load(host, binding, Size { rate: 1e-6, ..ROOMY })?;
    let heeds = lowest.held > HALF && lowest.rate < 0.01 && is_far_above(loose, lowest.rate);
    Ok(if heeds { Outcome::Fits } else { Outcome::Faulty(misses(rate, asked)) })
}

/// Whether twenty times the keys make the saved filter several times as large.
pub(in crate::subject::by_name) fn saves_more_as_it_fills(
    host: &mut Host,
    binding: &Binding,
) -> Result<bool> {
    let small = New(Size { capacity: 128, ..ROOMY });
    let steps = [small, Fill(0..128), Once(Op::Save), Fill(128..2560), Once(Op::Save)];
    let [_, _, before, _, after] = host.run(binding, steps)?;
    Ok(after.value::<u64>() > 6 * before.value::<u64>())
}
