//! Reads what a report is made from: `--json` results, recorded findings and bare cases.

use super::run::{Exhibit, Fate, Run};
use super::scoreboard::Scoreboard;
use super::{results, running, shards};
use crate::error::{Error, Result};
use crate::jobs::replay::{Replay, Status};
use crate::store::{CaseFile, Finding, Verdict, case_files, read_text};
use crate::subject::Subject;
use indexmap::IndexMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Inputs {
    pub runs: Vec<Run>,
    pub scoreboard: Option<Scoreboard>,
    pub unreadable: Vec<Error>,
    /// Of the cases that were run here, one for each subject.
    pub verdicts: Vec<Verdict>,
    /// A sentence for each run of which only some shards were given.
    pub missing_shards: Vec<String>,
}

/// The files to run on one subject. One that cannot be read is `None`, and counts against a pass.
type Due = IndexMap<PathBuf, Option<CaseFile>>;

impl Inputs {
    /// With a subject, every case file is run on it, whatever the file has on record.
    pub fn read(paths: &[PathBuf], subject: Option<&Subject>) -> Result<Inputs> {
        let mut inputs = Inputs::default();
        let mut due = IndexMap::<Vec<String>, Due>::new();
        for path in case_files(paths) {
            match (inputs.read_file(&path), subject) {
                (Ok(None), _) => {}
                (file, Some(subject)) => {
                    let file = file.unwrap_or_else(|error| inputs.refuse(error));
                    due.entry(subject.args.clone()).or_default().insert(path, file);
                }
                (Err(error), None) => _ = inputs.refuse(error),
                // A case from the lab names a built-in, and has nothing on record.
                (Ok(Some(file)), None)
                    if file.seen.is_none() && running::named_by(&file.subject_args).is_some() =>
                {
                    due.entry(file.subject_args.clone()).or_default().insert(path, Some(file));
                }
                (Ok(Some(file)), None) => inputs.add_record(file, &path),
            }
        }
        for (args, files) in due {
            let named = running::named_by(&args).map(|builtin| builtin.local());
            inputs.replay(subject.or(named.as_ref()).expect("one of them is named"), &files)?;
        }
        inputs.drop_files_that_results_hold();
        for report in shards::missing(&inputs.runs) {
            inputs.missing_shards.extend(report.lacking.clone());
            inputs.runs.push(Run { part: Some("missing shards".into()), ..report.into() });
        }
        Ok(inputs)
    }

    fn refuse(&mut self, error: Error) -> Option<CaseFile> {
        self.unreadable.push(error);
        None
    }

    /// Takes in the file's results or its scoreboard, or returns its case.
    fn read_file(&mut self, path: &Path) -> Result<Option<CaseFile>> {
        let text = read_text(path)?;
        let bad = |cause| Error::file(path, cause);
        if let Some(scoreboard) = Scoreboard::read(&text, path).map_err(bad)? {
            if self.scoreboard.is_some() {
                return Err(bad("a page has one scoreboard, and this is a second".into()));
            }
            self.scoreboard = Some(scoreboard);
            return Ok(None);
        }
        let results = results::read(&text, path).map_err(bad)?;
        if !results.is_empty() {
            self.runs.extend(results);
            return Ok(None);
        }
        let file = CaseFile::parse(&text).map_err(bad)?;
        file.verify(path).map(|()| Some(file))
    }

    fn add_record(&mut self, file: CaseFile, path: &Path) {
        let (subject, args) = (file.subject.clone(), file.subject_args.clone());
        let exhibit = Exhibit::recorded(file, path);
        let same =
            |run: &&mut Run| run.report.is_none() && run.subject == subject && run.args == args;
        match self.runs.iter_mut().find(same) {
            Some(run) => run.exhibits.push(exhibit),
            None => {
                self.runs.push(Run { subject, args, exhibits: vec![exhibit], ..Run::default() })
            }
        }
    }

    /// The verdict is that of `bloomcheck replay`, which this is.
    fn replay(&mut self, subject: &Subject, files: &Due) -> Result<()> {
        let (report, statuses) = Replay::new(files.keys()).run_each(subject)?;
        let mut exhibits = Vec::new();
        for (path, status) in statuses {
            let Some(Some(CaseFile { case, about, .. })) = files.get(&path) else { continue };
            let fate = match status {
                Status::Passed => Fate::Passed,
                Status::Skipped(reason) => Fate::Skipped(reason),
                Status::Unreadable(error) => Fate::Skipped(error.to_string()),
                Status::Failed(findings) => {
                    // The counters are worth seeing past the op at which they part.
                    let whole = |found: Finding| match found.seen.evidence {
                        Some(_) => Finding { case: case.clone(), length: case.length(), ..found },
                        None => found,
                    };
                    let shown = |finding| Exhibit::Finding { finding, about: about.clone() };
                    exhibits.extend(findings.into_iter().map(whole).map(Box::new).map(shown));
                    continue;
                }
            };
            let (case, about) = (case.clone(), about.clone());
            exhibits.push(Exhibit::Case { case, about, file: path, fate });
        }
        self.verdicts.push(report.verdict);
        self.runs.push(Run { exhibits, ..report.into() });
        Ok(())
    }

    /// A folder often holds a result, and beside it the files of that result's findings.
    fn drop_files_that_results_hold(&mut self) {
        let identity = |subject: &Option<String>, exhibit: &Exhibit| {
            Some((subject.clone(), exhibit.finding()?.seen.kind, exhibit.finding()?.case_json()))
        };
        let results = self.runs.iter().filter(|run| run.report.is_some());
        let held: foldhash::HashSet<_> = results
            .flat_map(|run| run.exhibits.iter().filter_map(|shown| identity(&run.subject, shown)))
            .collect();
        for Run { subject, exhibits, .. } in self.runs.iter_mut().filter(|run| run.report.is_none())
        {
            exhibits.retain(|shown| identity(subject, shown).is_none_or(|id| !held.contains(&id)));
        }
        self.runs.retain(|run| run.report.is_some() || !run.exhibits.is_empty());
    }
}
