//! What an audit measured, as text.

use crate::judge::Rate;
use crate::store::{Damaged, Fate, Profile, Report, WhenFull};
use crate::text::{percent, plain, thousands};
use std::fmt::{self, Display, Formatter};

impl Damaged {
    fn words(self) -> &'static str {
        match self {
            Damaged::KeepsKeys => "loads and keeps its keys",
            Damaged::Refuses => "is refused",
            Damaged::Crashes => "crashes it",
            Damaged::LosesKeys => "loads and loses keys",
        }
    }
}

impl Display for Profile {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let parts = [
            self.bits.map(|bits| format!("{bits}-bit counters")),
            self.overflow.map(|rule| format!("overflow {rule:?}").to_lowercase()),
            self.repeats.map(|rule| format!("repeats {rule:?}").to_lowercase()),
            self.removal.map(|rule| format!("removal {rule:?}").to_lowercase()),
            self.when_full.map(|full| match full {
                WhenFull::Refuses => "refuses when full".into(),
                WhenFull::Degrades => "degrades when full".into(),
                WhenFull::Grows => "grows when full".into(),
            }),
            self.truncated.map(|fate| format!("a short file {}", fate.words())),
            self.empty.map(|fate| format!("an empty file {}", fate.words())),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        f.write_str(&if parts.is_empty() { "not established".into() } else { parts.join(", ") })?;
        f.write_str(if self.confirmed { " (its counters match the oracle's)" } else { "" })
    }
}

impl Display for Rate {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} ({} to {})", percent(self.measured), percent(self.low), percent(self.high))?;
        if let Some(rate) = self.promised {
            write!(f, " for a promised {}", percent(rate))?;
        }
        write!(f, ", line {}", percent(self.line()))?;
        let when = match (self.removed, self.churned, &self.after[..]) {
            (true, ..) => "on removed keys".into(),
            _ if self.held > self.setup.size.capacity() as u64 && self.setup.shape().is_none() => {
                "after growth".into()
            }
            (_, true, []) => "after churn".into(),
            (_, _, []) => "fresh".into(),
            (_, _, ops) => format!("after {}", ops.join(", ")),
        };
        write!(f, ", with {} {} keys, {when}", thousands(self.held), self.keys)
    }
}

/// The rows of `measure`, and what `diff` saw become of each shape of key.
pub(super) fn tables(f: &mut Formatter, report: &Report) -> fmt::Result {
    if !report.rows.is_empty() {
        super::table::table(f, &report.rows)?;
    }
    for (fate, lead) in [
        (Fate::Survive, "survive: "),
        (Fate::Untested, "untested, since the first side fails alone: "),
        (Fate::Differ, "treated differently: "),
        (Fate::Refused, "refused: "),
        (Fate::Lost, "lost in silence: "),
    ] {
        let shapes = report.shapes.iter().filter(|(_, its)| **its == fate);
        if let shapes @ [_, ..] = &shapes.map(|(shape, _)| shape.as_str()).collect::<Vec<_>>()[..] {
            writeln!(f, "{}", super::wrap(lead, &shapes.join(", ")))?;
        }
    }
    Ok(())
}

/// What `--verbose` adds to a report: how each law was judged, the rates and the scenarios.
pub(crate) struct Details<'a>(pub &'a Report);

impl Display for Details<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Details(report) = self;
        for (is_judged, lead) in [(true, "laws judged: "), (false, "laws not judged: ")] {
            let laws = report.laws.iter().filter(|law| law.judged == is_judged);
            if let laws @ [_, ..] =
                &Vec::from_iter(laws.map(|law| format!("{} ({})", law.law, law.detail)))[..]
            {
                writeln!(f, "{}", super::wrap(lead, &plain(&laws.join("; "))))?;
            }
        }
        if let Some(threads) = report.threads {
            writeln!(
                f,
                "threads: seen to overlap in {} of {} runs",
                threads.overlapped, threads.runs
            )?;
        }
        if !report.rates.is_empty() {
            writeln!(f, "false positives (95% interval):")?;
            report.rates.iter().try_for_each(|rate| writeln!(f, "  {rate}"))?;
        }
        if !report.tried.is_empty() {
            let each = report
                .tried
                .iter()
                .map(|tried| format!("{} {}", tried.scenario, thousands(tried.ops)));
            writeln!(
                f,
                "{}",
                super::wrap("ops by scenario: ", &each.collect::<Vec<_>>().join(", "))
            )?;
        }
        Ok(())
    }
}
