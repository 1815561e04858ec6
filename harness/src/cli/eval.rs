//! `bloomcheck eval`.

use super::subject::SubjectArgs;
use super::{Exit, output};
use crate::error::{Error, Result};
use crate::judge::Model;
use crate::spec::{Case, Outcome, Verb};
use crate::store::CaseFile;
use crate::subject::{Stop, Subject, Watch};
use std::ops::ControlFlow;
use std::path::PathBuf;

/// What does the oracle, or a subject, answer to one case? Prints [results, counters]
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  echo '{"m": 14, "k": 4, "ops": [["add", 87, 8], ["has", 87]]}' | bloomcheck eval -
  bloomcheck eval case.json --impl double-counted-positions"#)]
pub(super) struct Eval {
    /// A case file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    subject: SubjectArgs,
}

impl Eval {
    pub fn run(self) -> Result<Exit> {
        let case = CaseFile::read(&self.file)?.case;
        if !self.subject.is_given() {
            if let Some(cause) = Model::objection(&case) {
                return Err(Error::file(&self.file, cause));
            }
            output::print_json(&Model::eval(&case));
            return Ok(Exit::Clean);
        }
        let subject = self.subject.start(&mut None)?;
        if let Some(cause) = subject.hello.objection(&case) {
            return Err(Error::file(&self.file, cause));
        }
        let mut results = Vec::new();
        match self.eval(&subject, &case, &mut results) {
            Ok(counters) => {
                output::print_json(&(results, counters));
                Ok(Exit::Clean)
            }
            Err(Stop::Error(error)) => Err(error),
            Err(Stop::Halt(halt) | Stop::Untraced(halt)) => {
                let cause = format!("{} after {} ops: {}", halt.kind, results.len(), halt.message);
                output::complain(&Error::file(&self.file, cause));
                Ok(Exit::Finding)
            }
        }
    }

    /// Returns the counters, if the subject shows them.
    fn eval(
        &self,
        subject: &Subject,
        case: &Case,
        results: &mut Vec<Outcome>,
    ) -> Result<Option<Vec<u32>>, Stop> {
        let mut driver = subject.driver();
        if !driver.open(&case.setup)? {
            return Err(Error::file(&self.file, "the subject declined this size or policy").into());
        }
        driver.run(&case.steps, Watch::Never, &mut |_, outcome, _| {
            results.push(outcome);
            ControlFlow::Continue(())
        })?;
        subject.hello.has(Verb::Counters).then(|| driver.counters()).transpose()
    }
}
