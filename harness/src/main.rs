//! The `bloomcheck` command.

fn main() -> std::process::ExitCode {
    bloomcheck::cli::main()
}
