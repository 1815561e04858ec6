//! The interpreters, and the files that they run.

use crate::error::{Error, Result};
use std::ffi::OsString;
use std::process::Command;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Language {
    Python,
    Node,
}

pub(super) struct Interpreter {
    pub flag: &'static str,
    /// How the flag's value is written.
    pub form: &'static str,
    /// The environment variable that names its program.
    variable: &'static str,
    /// Without that, it is the first of these that is on the PATH.
    programs: &'static [&'static str],
    pub options: &'static [&'static str],
    /// The major and minor version of the oldest that works.
    oldest: [u32; 2],
    /// The name and text of each file of the generic adapter, the main one first.
    pub files: &'static [(&'static str, &'static str)],
}

macro_rules! files {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../../templates/", $folder, "/", $name)))),+]
    };
}

impl Language {
    pub(super) fn interpreter(self) -> Interpreter {
        match self {
            Language::Python => Interpreter {
                flag: "--python",
                form: "MODULE:CLASS",
                variable: "BLOOMCHECK_PYTHON",
                // On Windows a virtual environment has no python3, and the system's opens a shop.
                programs: if cfg!(windows) { &["python", "py"] } else { &["python3", "python"] },
                // This leaves no caches in the user's folder.
                options: &["-B"],
                oldest: [3, 9],
                files: files!("python": "by_name.py", "protocol.py", "calls.py", "cover.py", "reflect.py"),
            },
            Language::Node => Interpreter {
                flag: "--node",
                form: "PACKAGE:EXPORT",
                variable: "BLOOMCHECK_NODE",
                programs: &["node"],
                // This lets the adapter resolve a package as if from the user's folder.
                options: &["--experimental-import-meta-resolve"],
                oldest: [18, 0],
                files: files!(
                    "node": "by_name.mjs", "protocol.mjs", "calls.mjs", "cover.mjs", "locate.mjs",
                    "reflect.mjs"
                ),
            },
        }
    }

    pub(super) fn program(self) -> OsString {
        let Interpreter { variable, programs, .. } = self.interpreter();
        let path = std::env::var_os("PATH").unwrap_or_default();
        let is_on_the_path = |name: &&&str| {
            let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
            std::env::split_paths(&path).any(|folder| folder.join(&file).is_file())
        };
        let named = std::env::var_os(variable).filter(|program| !program.is_empty());
        named.unwrap_or_else(|| programs.iter().find(is_on_the_path).unwrap_or(&programs[0]).into())
    }

    pub(super) fn did_not_start(self, cause: std::io::Error) -> Error {
        let (program, variable) = (self.program(), self.interpreter().variable);
        Error::Subject(format!(
            "`{}` did not start; is it on the PATH? {cause}. {variable} can name another.",
            program.display()
        ))
    }

    /// One that is too old would fail with a syntax error in a file that is not the user's.
    pub(super) fn check_version(self) -> Result<()> {
        let (Interpreter { flag, oldest, .. }, program) = (self.interpreter(), self.program());
        let said = Command::new(&program).arg("--version").output();
        let said = said.map_err(|cause| self.did_not_start(cause))?;
        let said = String::from_utf8_lossy(&said.stdout);
        let numbers = said.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
        let version: Vec<u32> = numbers.collect();
        if !version.is_empty() && version[..] < oldest[..] {
            let ([major, minor], found) = (oldest, said.trim());
            let needs = format!("{flag} needs version {major}.{minor} or later");
            return Err(Error::Subject(format!("{needs}, and `{}` is {found}", program.display())));
        }
        Ok(())
    }
}
