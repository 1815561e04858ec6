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
mod serve;
mod signals;
mod stale;
mod subject;
mod verdict;

use crate::error::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use exit::Exit;
use std::process::ExitCode;

/// Finds out whether a filter can lose a key or break its rate, and shows the shortest way.
#[derive(Parser)]
#[command(
    name = "bloomcheck",
    version,
    max_term_width = 100,
    subcommand_help_heading = "Commands, and the question that each answers",
    after_help = "\
Words:
  subject    the filter under test
  adapter    a small program that passes calls to a filter in any language
  op, case   one call on a filter, such as an add; a list of ops
  finding    a case that a filter fails, cut down to few ops
  oracle     a plain counting Bloom filter that serves as the specification

Examples:
  bloomcheck audit --python mypackage:MyFilter    test a class, with no code to write
  bloomcheck init rust --fuzz --ci                give a crate a test, a fuzz target and a CI job
  bloomcheck init go                              write an adapter for a filter in another language
  bloomcheck audit -- ./adapter                   test the filter behind that adapter
  bloomcheck check --impl non-atomic-remove       see a built-in fault caught and explained

Exit status: 0 nothing found, 1 a finding, 2 no verdict."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Audit(audit::Audit),
    Measure(measure::Measure),
    Diff(audit::Diff),
    Serve(serve::Serve),
    Check(check::Check),
    Prove(prove::Prove),
    #[command(subcommand)]
    Corpus(corpus::Corpus),
    Replay(replay::Replay),
    Init(init::Init),
    Report(report::Report),
    List(list::List),
    Matrix(matrix::Matrix),
    Eval(eval::Eval),
    Lab(lab::Lab),
    /// How does my shell complete these commands? Prints its script
    #[command(
        after_help = "Example:\n  bloomcheck completions bash > ~/.local/share/bash-completion/completions/bloomcheck"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Act as the adapter behind --redis
    #[command(hide = true)]
    RelayRedis,
}

pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let exit = match stale::with_no_stale_report(&matches, || run(cli.command)) {
        // A finding stands whatever became of its outputs, but a job that lacks one is no success.
        Ok(Exit::Clean) if !output::is_complete() => Exit::NoVerdict,
        Ok(exit) => exit,
        Err(error) => {
            output::complain(&error);
            Exit::NoVerdict
        }
    };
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
        Command::Diff(diff) => diff.run(),
        Command::Measure(measure) => measure.run(),
        Command::Init(init) => init.run(),
        Command::Report(report) => report.run(),
        Command::Lab(lab) => lab.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bloomcheck", &mut script);
            output::print_source(&String::from_utf8_lossy(&script))?;
            Ok(Exit::Clean)
        }
        Command::RelayRedis => Ok(redis::relay()),
        Command::Serve(serve) => serve.run(),
    }
}
