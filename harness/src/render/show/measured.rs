//! What an audit measured, as text.

use crate::judge::Rate;
use crate::store::{Profile, Report, WhenFull};
use crate::text::{percent, thousands};
use std::fmt::{self, Display, Formatter};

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
        let when = match (self.removed, self.churned, &self.after[..]) {
            (true, ..) => "on removed keys".into(),
            (_, true, _) => "after churn".into(),
            (_, _, []) => "fresh".into(),
            (_, _, ops) => format!("after {}", ops.join(", ")),
        };
        write!(f, ", with {} {} keys, {when}", thousands(self.held), self.keys)
    }
}

pub(super) fn measurements(f: &mut Formatter, report: &Report) -> fmt::Result {
    if let Some(profile) = &report.profile {
        writeln!(f, "profile: {profile}")?;
    }
    if !report.rates.is_empty() {
        writeln!(f, "false positives (95% interval):")?;
        report.rates.iter().try_for_each(|rate| writeln!(f, "  {rate}"))?;
    }
    if !report.tried.is_empty() {
        let each =
            report.tried.iter().map(|tried| format!("{} {}", tried.scenario, thousands(tried.ops)));
        writeln!(f, "{}", super::wrap("ops by scenario: ", &each.collect::<Vec<_>>().join(", ")))?;
    }
    Ok(())
}
