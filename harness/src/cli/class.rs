//! The flags that name a Python or JavaScript class.

use super::output;
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::subject::Limits;
use crate::subject::by_name::{Bound, ByName, Language};
use crate::text::one_line;
use std::time::Duration;

#[derive(clap::Args)]
pub(super) struct ClassArgs {
    /// A class, in the Python on the PATH, or the one that BLOOMCHECK_PYTHON names
    #[arg(long, value_name = "MODULE:CLASS", group = "class")]
    python: Option<String>,
    /// A class, in the node on the PATH, found from this folder or NODE_PATH
    #[arg(long, value_name = "PACKAGE:EXPORT", group = "class")]
    node: Option<String>,
    /// Settle one part of how that class is used: add=insert, 'new=create(capacity, rate)',
    /// full=NoRoom, merge=none
    #[arg(long, value_name = "PART=HOW", requires = "class")]
    bind: Vec<String>,
}

impl ClassArgs {
    pub fn named(&self) -> Option<(Language, &str)> {
        let python = self.python.as_deref().map(|target| (Language::Python, target));
        python.or(self.node.as_deref().map(|target| (Language::Node, target)))
    }

    pub fn bind_flags(&self) -> &[String] {
        &self.bind
    }

    /// Works out how to use the class, if one is named, and shows that at once.
    pub fn bind(&self, limits: Limits, time: Option<Duration>) -> Result<Option<Bound<'_>>> {
        let Some((language, target)) = self.named() else { return Ok(None) };
        output::note(format_args!("Trying the methods of {}", one_line(target)));
        let progress =
            |part: &str| output::note(format_args!("Still trying them, now for `{part}`"));
        let (flags, deadline) = (&self.bind, Deadline::after(time));
        let bound = ByName { language, target, flags, limits, deadline, progress }.bind()?;
        output::note(format_args!("Using {} like this; --bind changes a line:", one_line(target)));
        for part in bound.parts() {
            output::note(format_args!("  {}", one_line(&part)));
        }
        Ok(Some(bound))
    }

    /// Acts as the adapter of the class, if one is named. It shows nothing, since an adapter's
    /// standard error is its log.
    pub fn serve(&self) -> Result<()> {
        let Some((language, target)) = self.named() else { return Ok(()) };
        let (flags, limits, deadline) = (&self.bind, Limits::DEFAULT, Deadline::after(None));
        ByName { language, target, flags, limits, deadline, progress: |_| () }.serve()
    }

    /// Puts the binding, if a class is named, in the marked part of a template's adapter.
    pub fn write_into(&self, (file, text): &mut (&str, String)) -> Result<()> {
        let suits = |(language, _)| match language {
            Language::Python => *file == "adapter.py",
            Language::Node => *file == "adapter.mjs",
        };
        if !self.named().is_none_or(suits) {
            let cause = "--python goes with `init python`, and --node with `init node`";
            return Err(Error::Usage(cause.into()));
        }
        if let Some(bound) = self.bind(Limits::DEFAULT, None)? {
            for note in &bound.notes {
                output::note(format_args!("note: {}", one_line(note)));
            }
            *text = bound.adapter_from(text)?;
        }
        Ok(())
    }
}
