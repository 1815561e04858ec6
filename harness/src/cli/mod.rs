//! The command line. It is no part of the library's API.

mod args;
mod audit;
mod check;
mod class;
mod corpus;
mod eval;
mod exit;
mod init;
mod lab;
mod list;
mod matrix;
mod measure;
mod output;
mod pair;
mod prove;
mod redis;
mod replay;
mod report;

use crate::error::{Error, Result};
use crate::subject::builtins;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use exit::Exit;
use std::process::ExitCode;

/// Finds out whether a filter can lose a key or break its rate, and shows the shortest way.
#[derive(Parser)]
#[command(
    name = "bloomcheck",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  bloomcheck matrix                               see the built-in faults caught
  bloomcheck check --impl non-atomic-remove       see one explained
  bloomcheck init python                          write an adapter for your own filter
  bloomcheck audit -- python3 adapter.py          find out whether it can lose a key

Exit status: 0 nothing found, 1 a finding, 2 no verdict."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    List(list::List),
    Eval(eval::Eval),
    Check(check::Check),
    Matrix(matrix::Matrix),
    Prove(prove::Prove),
    Replay(replay::Replay),
    #[command(subcommand)]
    Corpus(corpus::Corpus),
    Audit(audit::Audit),
    Measure(measure::Measure),
    /// Find out whether what one filter saves still holds its keys when another loads it
    #[command(
        mut_args(|arg| {
            let is_no_pair = arg.get_help_heading() == Some("Subject")
                && !["from", "to", "exact", "timeout", "max_memory"].contains(&arg.get_id().as_str());
            arg.hide(is_no_pair)
        }),
        long_about = None,
        after_help = "Examples:\n  bloomcheck diff --from 'node old/adapter.mjs' --to 'node new/adapter.mjs'\n  bloomcheck diff --exact --from 'python3 adapter.py' --to ./port"
    )]
    Diff(audit::Audit),
    Init(init::Init),
    Report(report::Report),
    Lab(lab::Lab),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  bloomcheck completions bash > ~/.local/share/bash-completion/completions/bloomcheck"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Act as an adapter for a built-in
    #[command(hide = true)]
    Serve {
        name: String,
    },
    /// Act as the adapter behind --redis
    #[command(hide = true)]
    RelayRedis,
}

pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let exit = output::with_no_stale_page(&matches, || run(cli.command)).unwrap_or_else(|error| {
        output::complain(&error);
        Exit::NoVerdict
    });
    ExitCode::from(exit as u8)
}

fn run(command: Command) -> Result<Exit> {
    match command {
        Command::List(list) => list.run(),
        Command::Eval(eval) => eval.run(),
        Command::Check(check) => check.run(),
        Command::Matrix(matrix) => matrix.run(),
        Command::Prove(prove) => prove.run(),
        Command::Replay(replay) => replay.run(),
        Command::Corpus(corpus) => corpus.run(),
        Command::Audit(audit) => audit.run(),
        Command::Diff(audit) => audit.run_on_a_pair(),
        Command::Measure(measure) => measure.run(),
        Command::Init(init) => init.run(),
        Command::Report(report) => report.run(),
        Command::Lab(lab) => lab.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bloomcheck", &mut script);
            output::print(String::from_utf8_lossy(&script))?;
            Ok(Exit::Clean)
        }
        Command::RelayRedis => Ok(redis::relay()),
        Command::Serve { name } => {
            (builtins::named(&name)?.serve)()
                .map_err(|cause| Error::file("the protocol", cause))?;
            Ok(Exit::Clean)
        }
    }
}
