//! What a search with its own source of programs, such as a fuzzer, takes from an audit.

use super::{Extent, Referee, Search};
use crate::engine::{self, Settings};
use crate::error::{Error, Result};
use crate::generate::{Sequence, Sizes};
use crate::spec::{Laws, OracleRules, Size};
use crate::subject::Subject;

pub(crate) struct Prepared {
    pub sizes: Sizes,
    pub sequence: Sequence,
    pub laws: Laws,
}

impl Prepared {
    /// Surveys the sizes, or takes the only one, and runs the profile. Nothing is saved: the programs
    /// meet any fault that those do. The `oracle` stands in for the rules that the profile finds.
    pub fn new(
        subject: &Subject,
        only: Option<Size>,
        oracle: Option<OracleRules>,
    ) -> Result<Prepared> {
        let settings = Settings { jobs: Some(1), out: None, ..Settings::default() };
        let mut search = Search::new(subject, &settings, only, Extent::ProfileAlone);
        search.oracle = oracle;
        _ = engine::run(&mut search, subject, &settings)?;
        search.into_prepared().ok_or(Error::Interrupted)
    }

    pub fn referee(&self) -> Referee<'_> {
        Referee { sizes: &self.sizes, laws: self.laws }
    }
}
