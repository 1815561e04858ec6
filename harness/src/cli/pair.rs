//! The flags that name two adapters as one subject.

use crate::error::{Error, Result};
use crate::subject::{Adapter, Limits, Subject};

#[derive(clap::Args)]
pub(super) struct PairArgs {
    /// The adapter that fills and saves a filter, as one quoted command
    #[arg(long, value_name = "COMMAND", requires = "to", conflicts_with_all = ["builtin", "command", "class"])]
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

    pub fn start(&self, limits: Limits) -> Result<Subject> {
        let [from, to] = [&self.from, &self.to].map(|command| command.clone().unwrap_or_default());
        let start = |command: &str| {
            let open_quote = || Error::Usage(format!("{command:?} has a quote that is not closed"));
            Adapter { limits, ..Adapter::new(shlex::split(command).ok_or_else(open_quote)?) }
                .start()
        };
        let mut subject = Subject::pair(start(&from)?, start(&to)?, self.exact)?;
        subject.args = ["--from".into(), from, "--to".into(), to].into();
        subject.args.extend(self.exact.then(|| "--exact".into()).into_iter().chain(limits.flags()));
        Ok(subject)
    }
}
