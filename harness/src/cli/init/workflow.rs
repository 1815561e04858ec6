//! A CI job, for GitHub Actions.

use super::absolute;
use super::plan::{Step, filled, literal, template};
use crate::error::{Error, Result};
use std::path::{Path, PathBuf};

const FILE: &str = ".github/workflows/bloomcheck.yml";

/// Its place, at the top of the repository that has this folder, and its text.
pub(super) fn file(job: &[Step], folder: &Path, source: Option<&str>) -> Result<(PathBuf, String)> {
    let folder = absolute(folder);
    let top = folder.ancestors().find(|above| above.join(".git").exists()).unwrap_or(&folder);
    let below = folder.strip_prefix(top).expect("the top is one of the folder's ancestors");
    let below =
        below.iter().fold(".".into(), |path: String, name| path + "/" + &name.to_string_lossy());
    let steps = job.iter().map(|step| match (step, source) {
        (Step::Uses(action), _) => Ok(format!("      - uses: {action}")),
        (Step::Run(command), _) => run(command),
        (Step::Install(command), Some(source)) => run(&command(source)),
        (Step::Install(_), None) => Err(Error::Usage(
            "the CI job installs bloomcheck, so --ci needs --source to say where from".into(),
        )),
    });
    let steps = steps.collect::<Result<Vec<_>>>()?.join("\n");
    let values: [(_, &str); 2] = [("folder", &text(&below)?), ("steps", &steps)];
    let path = top.join(FILE);
    let path = path.strip_prefix(absolute(Path::new("."))).unwrap_or(&path).into();
    Ok((path, filled(template!("project", "workflow.yml.in"), &values)))
}

fn run(command: &str) -> Result<String> {
    Ok(format!("      - run: {}", text(command)?))
}

/// GitHub evaluates an expression even inside a quoted string.
fn text(text: &str) -> Result<String> {
    match text.contains("${{") {
        false => Ok(literal(text)),
        true => Err(Error::Usage(format!("a workflow would evaluate part of {text:?}"))),
    }
}
