//! Spells tests out, a few lines at a time. A language's template has a branch for each `piece`.

use super::Language;
use super::language::Dialect;
use super::lines::{self, Call, Line};
use super::test::{Test, about};
use crate::spec::{BuildCheck, Op, Setup, Size, Verb};
use crate::store::CaseFile;
use minijinja::value::merge_maps;
use minijinja::{Environment, Value, context};
use std::collections::BTreeMap;
use std::io::{Result, Write};

const LINES_AT_ONCE: usize = 64;
const START: &str = "start";
const PIECES: &str = "pieces";

pub(super) struct Writer<'a> {
    out: &'a mut dyn Write,
    templates: Environment<'static>,
    language: Language,
    /// What the templates know of the file, and of the test that is being written.
    file: Value,
    test: Value,
    depth: usize,
}

pub(super) fn templates() -> Environment<'static> {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_keep_trailing_newline(true);
    templates.add_filter("camel", camel_case);
    templates
}

/// `add_many` as JavaScript spells it: `addMany`.
fn camel_case(name: &str) -> String {
    let (first, rest) = name.split_once('_').unwrap_or((name, ""));
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    first.to_owned() + &rest.split_terminator('_').map(capitalised).collect::<String>()
}

impl<'a> Writer<'a> {
    pub fn new(out: &'a mut dyn Write, language: Language, file: Value) -> Writer<'a> {
        let mut templates = templates();
        for (name, source) in [START, PIECES].into_iter().zip(language.templates()) {
            templates.add_template(name, source).expect("the templates are ours");
        }
        Writer { out, templates, language, file, test: context! {}, depth: 0 }
    }

    /// The glue and the helpers.
    pub fn start(&mut self) -> Result<()> {
        let text = self.render(START, context! {});
        self.out.write_all(text.as_bytes())
    }

    pub fn finish(&mut self, names: &[String]) -> Result<()> {
        self.piece("finish", context! { names })?;
        self.out.flush()
    }

    pub fn test(
        &mut self,
        name: &str,
        test: &Test,
        file: &CaseFile,
        dialect: Dialect,
        has_a_seed: bool,
    ) -> Result<()> {
        let Test { plan, tracked, tries, limit, sample, counters } = test;
        let scales = file.case.steps.iter().filter_map(|step| match step.op {
            Op::Numbered(Verb::New, scale) => Some(scale),
            _ => None,
        });
        let sized = |scale| (scale, arguments(file.case.setup.scaled(scale), has_a_seed));
        self.test = context! {
            name, tracked, tries, limit, sample, counters,
            about => about(file, self.language),
            arguments => scales.chain([1]).map(sized).collect::<BTreeMap<_, _>>(),
            needs => file.needs,
            needs_in_words => file.needs.map(BuildCheck::words),
            keys => dialect.keys,
            named_keys => file.case.setup.keys,
            has_calls => !plan.calls.is_empty() || sample.is_some(),
            filters => plan.filters,
            last_filter => plan.last_filter,
            twin => lines::key_rows(&plan.twin, dialect),
        };
        let blocks = ["test"].into_iter().chain(*limit).chain((*tries > 1).then_some("tries"));
        self.within(&Vec::from_iter(blocks), |writer| writer.body(test, dialect))
    }

    fn body(&mut self, Test { plan, sample, .. }: &Test, dialect: Dialect) -> Result<()> {
        self.piece("open", context! {})?;
        self.calls(&plan.calls, "plain", dialect)?;
        if let Some(sample) = sample {
            self.piece("sample", context! {})?;
            self.calls(&sample.calls, "sample", dialect)?;
        }
        self.piece("check", context! {})?;
        match plan.after_damage.is_empty() {
            true => Ok(()),
            false => self
                .within(&["damage"], |writer| writer.calls(&plan.after_damage, "damage", dialect)),
        }
    }

    /// Begins these blocks, one inside the other, and ends them after the body.
    fn within(
        &mut self,
        blocks: &[&str],
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((block, inner)) = blocks.split_first() else { return body(self) };
        let is_indented = self.piece("begin", context! { block })?;
        self.depth += usize::from(is_indented);
        if *block == "test" {
            self.piece("about", context! {})?;
        }
        self.within(inner, body)?;
        self.depth -= usize::from(is_indented);
        self.piece("end", context! { block }).map(drop)
    }

    fn calls(&mut self, calls: &[Call], stage: &str, dialect: Dialect) -> Result<()> {
        let mut folded = lines::fold(calls, dialect).peekable();
        while folded.peek().is_some() {
            let lines: Vec<Line> = folded.by_ref().take(LINES_AT_ONCE).collect();
            self.piece("lines", context! { lines, stage })?;
        }
        Ok(())
    }

    /// Returns whether it has any code.
    fn piece(&mut self, piece: &str, values: Value) -> Result<bool> {
        let text = self.render(PIECES, context! { piece, ..values });
        let indent = self.language.indent().repeat(self.depth);
        for line in text.lines() {
            writeln!(self.out, "{}{line}", if line.is_empty() { "" } else { &indent })?;
        }
        Ok(!text.trim().is_empty())
    }

    fn render(&self, template: &str, values: Value) -> String {
        let values = context! { test => self.test, ..merge_maps([values, self.file.clone()]) };
        let rendered = self.templates.get_template(template).and_then(|one| one.render(values));
        rendered.expect("the templates are ours")
    }
}

/// What the filter is built from.
fn arguments(setup: Setup, has_a_seed: bool) -> String {
    let size = match setup.size {
        Size::Shape { m, k } => format!("{m}, {k}"),
        Size::Capacity { capacity } => capacity.to_string(),
        Size::Rate { capacity, rate } => format!("{capacity}, {rate:?}"),
    };
    if has_a_seed { format!("{size}, {}", setup.seed.unwrap_or(0)) } else { size }
}
