//! The flags that name two adapters as one subject.

use super::signals::stop_in_order_on_a_signal;
use crate::error::{Error, Result};
use crate::subject::{Adapter, Limits, Subject};
use tempfile::NamedTempFile;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "A pair of adapters")]
pub(super) struct PairArgs {
    /// The adapter that fills and saves a filter, as one quoted command
    #[arg(long, value_name = "COMMAND", group = "subject", requires = "to")]
    from: Option<String>,
    /// The adapter that loads it
    #[arg(long, value_name = "COMMAND", requires = "from")]
    to: Option<String>,
    /// Both must also give the same answer to every op; neither need save
    #[arg(long, requires = "from")]
    exact: bool,
}

impl PairArgs {
    pub fn is_given(&self) -> bool {
        self.from.is_some()
    }

    /// The same two, with the other one saving.
    pub fn reversed(&self) -> PairArgs {
        PairArgs { from: self.to.clone(), to: self.from.clone(), exact: self.exact }
    }

    pub fn start(&self, limits: Limits) -> Result<Subject> {
        let (Some(from), Some(to)) = (&self.from, &self.to) else {
            return Err(Error::Usage("name two adapters: `--from COMMAND --to COMMAND`".into()));
        };
        let adapter = |flag: &str, command: &str| match shlex::split(command) {
            Some(words) => {
                let binding = NamedTempFile::new().ok().map(|file| file.into_temp_path().into());
                Ok(Adapter { limits, binding, ..Adapter::new(words) })
            }
            None => Err(Error::Usage(format!("{flag} has a quote that is not closed"))),
        };
        let (saver, loader) = (adapter("--from", from)?, adapter("--to", to)?);
        stop_in_order_on_a_signal();
        let mut subject = Subject::pair(saver.start()?, loader.start()?, self.exact)?;
        subject.args = ["--from".into(), from.clone(), "--to".into(), to.clone()].into();
        subject.args.extend(self.exact.then(|| "--exact".into()).into_iter().chain(limits.flags()));
        Ok(subject)
    }
}
