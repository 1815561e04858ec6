//! What a search with its own source of programs, such as a fuzzer, takes from an audit.

use super::{Extent, Referee, Search};
use crate::engine::{self, Settings};
use crate::error::{Error, Result};
use crate::generate::{Sequence, Sizes};
use crate::spec::{Laws, OracleRules, Size};
use crate::store::Report;
use crate::subject::Subject;

pub(crate) struct Prepared {
    pub sizes: Sizes,
    pub sequence: Sequence,
    pub laws: Laws,
}

impl Prepared {
    /// Surveys the sizes, or takes the only one, and runs the profile. The report has what those
    /// have found. The `oracle` stands in for the rules that the profile finds.
    pub fn new(
        subject: &Subject,
        settings: &Settings,
        only: Option<Size>,
        oracle: Option<OracleRules>,
    ) -> Result<(Prepared, Report)> {
        let mut search = Search::new(subject, settings, only, Extent::ProfileAlone);
        search.oracle = oracle;
        let report = engine::run(&mut search, subject, settings)?;
        Ok((search.into_prepared().ok_or(Error::Interrupted)?, report))
    }

    pub fn referee(&self) -> Referee<'_> {
        Referee { sizes: &self.sizes, laws: self.laws }
    }
}
