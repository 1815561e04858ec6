//! `bloomcheck list`.

use super::{Exit, output};
use crate::error::Result;
use crate::render::show::BOLD;
use crate::subject::builtins::{self, Builtin};
use serde_json::json;

/// Which filters are built in, and what is wrong with each?
#[derive(clap::Args)]
pub(super) struct List {
    /// Print the list as one line of JSON
    #[arg(long)]
    json: bool,
    /// Also those without removal, and those for threads, saved files and `measure`
    #[arg(long)]
    all: bool,
}

impl List {
    pub fn run(self) -> Result<Exit> {
        let all = builtins::listed(self.all);
        if self.json {
            let row = |Builtin { entry, counting, .. }: &Builtin| json!({"name": entry.name, "about": entry.about, "fault": entry.fault, "black_box": !counting});
            output::print_json(&all.iter().map(row).collect::<Vec<_>>());
            return Ok(Exit::Clean);
        }
        let groups = [
            ("Correct counting Bloom filters", true, false),
            ("\nFaulty counting Bloom filters", true, true),
            ("\nSafe black boxes, for audit only", false, false),
            ("\nFaulty black boxes, for audit only", false, true),
        ];
        let width = all.iter().map(|builtin| builtin.entry.name.len()).max().unwrap_or(0);
        for (title, counting, faulty) in groups {
            output::print(format_args!("{BOLD}{title}{BOLD:#}\n"));
            for Builtin { entry, .. } in
                all.iter().filter(|b| b.counting == counting && b.entry.fault.is_some() == faulty)
            {
                output::print(format_args!("  {:width$}  {}\n", entry.name, entry.about));
            }
        }
        if !self.all {
            output::print(
                "\n--all adds those without removal, and those for threads, saved files and measure.\n",
            );
        }
        Ok(Exit::Clean)
    }
}
