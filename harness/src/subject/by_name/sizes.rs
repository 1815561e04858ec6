//! Checks that a filter's arguments mean what they were taken to, and whether it grows.

use super::binding::Binding;
use super::guess::{Guess, ROOMY, STRANGERS};
use super::names::{GROWTH, mentions};
use super::readings::Grounds;
use super::trials::Steps::{Each, Fill, New, Once};
use super::trials::{Said, Size, first_error, share};
use crate::error::Result;
use crate::text::percent;
use bloomcheck_oracle::Sizing;

const LOOKUPS: u64 = 2000;
/// Past this share of false positives, the size must have been misread, or all but.
const USELESS: f64 = 0.3;
/// Two sizes for the same keys, the first with far more false positives.
const PAIR: [Size; 2] =
    [Size { rate: 0.06, m: 3000, k: 2, ..ROOMY }, Size { rate: 0.004, m: 5400, k: 5, ..ROOMY }];
/// How far a measured rate may be from the expected one, where it is what confirms a reading.
const FACTOR: f64 = 2.0;

/// What a filter did with a load of keys.
struct Loaded {
    held: f64,
    rate: f64,
    /// The last add said something that the first did not.
    has_refused: bool,
}

impl Guess<'_> {
    /// Why the size does not seem to have been understood. A fault that is no worse than real
    /// filters have is left for the audit to find, if the names are clear.
    pub fn misfit(&mut self, binding: &Binding, grounds: Grounds) -> Result<Option<String>> {
        if grounds == Grounds::Flag {
            return Ok(None);
        }
        let Some(full) = self.load(binding, Size { rate: 0.02, ..ROOMY }, ROOMY.capacity)? else {
            // The audit traces a crash or hang, which under clear names is the filter's own.
            let why = "it crashes or hangs before it is full";
            return Ok((grounds != Grounds::ClearNames).then(|| why.into()));
        };
        let keys = ROOMY.capacity;
        if full.rate > USELESS && !self.heeds_a_low_rate(binding, grounds)? {
            return Ok(Some(format!("with {keys} keys it finds {} of others", percent(full.rate))));
        } else if full.held < 0.5 && grounds != Grounds::ClearNames {
            return Ok(Some(format!("it has room for {} of {keys} keys", percent(full.held))));
        }
        match (binding.sizing(), grounds) {
            (Sizing::Rate, Grounds::ClearNames) => Ok(None),
            (Sizing::Rate, Grounds::VagueSize) if self.fills_near_its_size(binding)? => Ok(None),
            (Sizing::Capacity, Grounds::Position) => {
                let small = self.load(binding, Size { capacity: 8, ..ROOMY }, keys)?;
                let is_worse = |small: Loaded| small.has_refused || small.rate > 2.0 * full.rate;
                Ok((!small.is_some_and(is_worse)).then(|| "a small one holds as much".into()))
            }
            (Sizing::Capacity, _) => Ok(None),
            (sizing, _) => self.misses_rates(binding, sizing == Sizing::Shape, grounds),
        }
    }

    /// Then it has room for its keys, and what is wrong is how it meets a rate.
    fn heeds_a_low_rate(&mut self, binding: &Binding, grounds: Grounds) -> Result<bool> {
        if (binding.sizing(), grounds) != (Sizing::Rate, Grounds::ClearNames) {
            return Ok(false);
        }
        let loaded = self.load(binding, Size { rate: 1e-6, ..ROOMY }, ROOMY.capacity)?;
        Ok(loaded.is_some_and(|loaded| loaded.held > 0.5 && loaded.rate < 0.01))
    }

    /// Then its size counts keys, whatever its rate.
    fn fills_near_its_size(&mut self, binding: &Binding) -> Result<bool> {
        let size = Size { capacity: 100, ..ROOMY };
        let loaded = if binding.has("add") { self.load(binding, size, 250)? } else { None };
        Ok(loaded.is_some_and(|loaded| loaded.has_refused))
    }

    fn misses_rates(
        &mut self,
        binding: &Binding,
        is_shape: bool,
        grounds: Grounds,
    ) -> Result<Option<String>> {
        let mut rates = Vec::new();
        for size in PAIR {
            let Size { capacity, m, k, .. } = size;
            let formula = (1.0 - (-((capacity * k) as f64) / m as f64).exp()).powi(k as i32);
            let expected = if is_shape { formula } else { size.rate };
            let rate = self.load(binding, size, capacity)?.map_or(1.0, |loaded| loaded.rate);
            // Three standard deviations, so that chance turns away no right reading.
            let noise = 3.0 * (expected / LOOKUPS as f64).sqrt();
            if rate > FACTOR * expected + noise || is_shape && rate < expected / FACTOR - noise {
                let (rate, expected) = (percent(rate), percent(expected));
                return Ok(Some(format!("it has {rate} false positives where {expected} is due")));
            }
            rates.push(rate);
        }
        let is_deaf = grounds == Grounds::Position && rates[0] < 2.0 * rates[1] + 0.002;
        Ok(is_deaf.then(|| "its false positives do not follow its arguments".into()))
    }

    /// `None` if it could not be made, or halted.
    fn load(&mut self, binding: &Binding, size: Size, keys: u64) -> Result<Option<Loaded>> {
        let strangers = Each("has", STRANGERS..STRANGERS + LOOKUPS);
        let steps = [New(size), Fill(0..keys), Each("has", 0..keys), strangers];
        let [made, added, held, strangers] = self.trials.run(binding, steps)?;
        let is_refusal = |said: &Said| said.error.is_some() || *said != added[0];
        let late = added.iter().zip(&held).rev().take(20);
        Ok(first_error([&made]).is_none().then(|| Loaded {
            held: share(&held),
            rate: share(&strangers),
            has_refused: late.into_iter().any(|(said, held)| is_refusal(said) && !held.is_yes()),
        }))
    }

    /// It took many times its capacity. So does a filter with a high least size, which must not be
    /// held to its rate as it fills: its names or its saved size have to agree.
    pub fn is_meant_to_grow(&mut self, binding: &Binding) -> Result<bool> {
        let members = self.class.makers.iter().chain(&self.members);
        let params = members.clone().flat_map(|member| member.params.iter().flatten());
        let mut names = members.map(|member| &member.name).chain(params.map(|param| &param.name));
        if mentions(self.name, GROWTH) || names.any(|name| mentions(name, GROWTH)) {
            return Ok(true);
        }
        let small = New(Size { capacity: 100, ..ROOMY });
        let steps = [small, Fill(0..100), Once("save"), Fill(100..2000), Once("save")];
        let [_, _, before, _, after] = self.trials.run(binding, steps)?;
        let sizes = before[0].value.as_u64().zip(after[0].value.as_u64());
        let grew = sizes.is_some_and(|(before, after)| after > 6 * before);
        if !grew {
            self.notes.push(
                "It took many times its capacity, but nothing else says that it grows. If it does, \
                 `--bind grows=true` checks it as it grows."
                    .into(),
            );
        }
        Ok(grew)
    }
}
