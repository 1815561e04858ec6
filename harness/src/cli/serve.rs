//! `bloomcheck serve`.

use super::Exit;
use super::class::ClassArgs;
use crate::error::{Error, Result};
use crate::subject::builtins;
use clap::ArgGroup;

/// How do I give `diff` a class? Acts as its adapter, on standard input and output
#[derive(clap::Args)]
#[command(
    group(ArgGroup::new("subject").args(["name", "python", "node"]).required(true)),
    after_help = "\
Example:
  bloomcheck diff --from 'bloomcheck serve --python old:Bloom' \\
    --to 'bloomcheck serve --node ./new.js:Bloom'"
)]
pub(super) struct Serve {
    /// A built-in filter (`bloomcheck list` shows them)
    name: Option<String>,
    #[command(flatten)]
    class: ClassArgs,
}

impl Serve {
    pub fn run(self) -> Result<Exit> {
        if let Some(name) = self.name {
            (builtins::named(&name)?.serve)()
                .map_err(|cause| Error::file("the protocol", cause))?;
        } else {
            self.class.serve()?;
        }
        Ok(Exit::Clean)
    }
}
