//! Plants a deliberate error at each site, to learn whether a green command looks there at all.
//!
//! Each error names itself, so one run can answer for several sites.

use anyhow::Result;
use serde::Deserialize;

use super::command::Run;
use super::compare;
use super::runner::Runner;
use super::tree::Changes;
use crate::dataset::{Issue, Step};
use crate::edit::{self, Splice};
use crate::syntax::{Language, Node, Part, Role, SourceFile};

/// A language's `probes.toml`. `NUMBER` tells one error from another.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Errors {
    /// Fails when it is executed. It spells its name in two parts, as runners quote source code.
    when_run: String,
    /// Fails when it is compiled or linted.
    when_read: String,
    /// Starts an attribute that may keep what follows from being compiled.
    conditional: Option<String>,
    /// Opens a stretch of lines that may not be compiled.
    region: Option<String>,
    /// Only the bodies of functions hold statements.
    items_do_not_run: bool,
}

struct Probe<'a> {
    issue: &'a Issue,
    source: String,
    splice: Splice,
    sign: Sign,
}

/// What shows in a command's output that it met an error.
enum Sign {
    Raised(String),
    Reported(String),
    /// A syntax error has no name, but shows that its file is read.
    File,
}

/// The ids of those `issues` whose sites the step's command reaches.
pub fn reached(runner: &mut Runner<'_>, step: Step, issues: &[&Issue]) -> Result<Vec<String>> {
    let mut pending = Vec::new();
    for (number, &issue) in issues.iter().enumerate() {
        let source = runner.merged_text(edited_path(issue))?;
        pending.extend(source.and_then(|source| Probe::at(issue, source, step, number)));
    }
    let baseline = runner.baseline(step)?;
    let (mut reached, mut groups, mut runs) = (Vec::new(), vec![pending], 0);
    while let Some(group) = groups.pop() {
        if group.is_empty() {
            continue;
        }
        runs += 1;
        let name = format!("probe-{}-{runs}", group[0].issue.id);
        let run = runner.run(step, &changes(&group), &name)?;
        if !compare::is_worse(step, &baseline, &run) {
            continue;
        }
        let is_alone = group.len() == 1;
        let (seen, hidden): (Vec<_>, Vec<_>) =
            group.into_iter().partition(|probe| probe.shows_in(&baseline, &run, is_alone));
        // One error may stop the command before it meets the next.
        if !seen.is_empty() {
            groups.push(hidden);
        } else if !is_alone {
            groups.extend(hidden.into_iter().map(|probe| vec![probe]));
        }
        reached.extend(seen.into_iter().map(|probe| probe.issue.id.clone()));
    }
    Ok(reached)
}

fn edited_path(issue: &Issue) -> &str {
    issue.edit.as_ref().map_or(&issue.file_path, |edit| edit.path())
}

fn changes(probes: &[Probe<'_>]) -> Changes {
    let planted = |Probe { issue, source, .. }: &Probe<'_>| {
        let own = probes.iter().filter(|probe| edited_path(probe.issue) == edited_path(issue));
        let text = edit::apply(source, own.map(|probe| &probe.splice));
        (edited_path(issue).into(), text.map(String::into_bytes))
    };
    probes.iter().map(planted).collect()
}

impl<'a> Probe<'a> {
    fn at(issue: &'a Issue, source: String, step: Step, number: usize) -> Option<Self> {
        let language = Language::of_path(edited_path(issue))?;
        let errors: Errors = language.table("probes.toml");
        let file = SourceFile::parse(language, edited_path(issue), source.clone())?;
        // An edit that needs an import starts with that, but its site is further down.
        let splices = issue.edit.as_ref()?.splices();
        let sites: Vec<_> = splices.iter().filter_map(|it| Site::at(&file, it.start)).collect();
        let site = sites.iter().find(|site| site.is_in_function()).or(sites.first())?;
        if errors.conditional.is_some_and(|mark| site.is_conditional(&mark))
            || errors.region.is_some_and(|mark| site.follows(&mark))
        {
            return None;
        }
        let runs = step == Step::Tests && (site.is_in_function() || !errors.items_do_not_run);
        let error = if runs { errors.when_run } else { errors.when_read };
        let name = format!("prsmith-probe-{number}-");
        let sign = match (runs, error.contains("NUMBER")) {
            _ if error.is_empty() => return None,
            (true, _) => Sign::Raised(name),
            (false, true) => Sign::Reported(name),
            (false, false) => Sign::File,
        };

        let (text, start) = (file.text(), site.statement.range().start);
        let line = text.line_of(start);
        let starts_line = file.source()[..start].trim_end_matches([' ', '\t']).ends_with('\n');
        let gap = if starts_line || start == 0 {
            format!("{}{}", text.newline(), text.indent(line))
        } else {
            " ".to_owned()
        };
        let splice = Splice::new(start..start, error.replace("NUMBER", &number.to_string()) + &gap);
        Some(Self { issue, source, splice, sign })
    }

    /// `run` is known to be worse than the baseline.
    fn shows_in(&self, baseline: &Run, run: &Run, is_alone: bool) -> bool {
        match &self.sign {
            Sign::Reported(name) => run.output.contains(name),
            // A probe that does not compile fails the command too, but no test.
            Sign::Raised(name) => {
                let fails_tests = !run.tests.failed.is_subset(&baseline.tests.failed);
                run.output.contains(name)
                    || (is_alone && (fails_tests || baseline.tests.passes.is_none()))
            }
            Sign::File => {
                let is_in_path = |c: char| c.is_alphanumeric() || "/._-".contains(c);
                let lines = compare::new_lines(baseline, run);
                let mut words = lines.iter().flat_map(|line| line.split(|c| !is_in_path(c)));
                is_alone
                    || words.any(|word| word.trim_start_matches("./") == edited_path(self.issue))
            }
        }
    }
}

/// A place in the clean PR, and the statement that must be reached for it to matter.
struct Site<'a> {
    node: Node<'a>,
    statement: Node<'a>,
}

impl<'a> Site<'a> {
    fn at(file: &'a SourceFile, byte: usize) -> Option<Self> {
        let rest = file.source().get(byte..)?.trim_start();
        let byte = (file.source().len() - rest.len()).min(file.source().len().checked_sub(1)?);
        let node = file.node_at(&(byte..byte + 1));
        // A change to a signature matters when the function is called.
        let body = |node: Node<'a>| node.as_a(Role::Function)?.part(Part::Body)?.as_a(Role::Block);
        let statement = node.and_ancestors().find_map(|outer| {
            let block = outer.as_a(Role::Block).or_else(|| body(outer))?;
            block.children().find(|it| it.range().end > byte).or_else(|| block.children().last())
        })?;
        Some(Self { node, statement })
    }

    fn is_in_function(&self) -> bool {
        self.statement.enclosing(Role::Function).is_some()
    }

    /// Whether `mark` stands between the probe's place and the site.
    fn follows(&self, mark: &str) -> bool {
        let between = self.statement.range().start..self.node.range().end;
        self.node.file().source().get(between).is_some_and(|text| text.contains(mark))
    }

    /// Whether an attribute within the statement, which the probe would stand outside, may hide it.
    fn is_conditional(&self, mark: &str) -> bool {
        let text = self.node.file().text();
        let is_prelude = |&line: &u32| text.line(line).trim_start().starts_with(['#', '/']);
        let is_inner = |node: &Node<'_>| self.statement.contains(*node) && *node != self.statement;
        self.node.and_ancestors().take_while(is_inner).any(|node| {
            let first = node.lines().start;
            let above = (self.statement.lines().start..first).rev().take_while(is_prelude);
            let below = (first..=text.line_count()).take_while(is_prelude);
            above.chain(below).any(|line| text.line(line).contains(mark))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first line of the statement before which a probe for `site` goes.
    fn statement(language: &str, source: &str, site: &str) -> Option<String> {
        let file = SourceFile::parse(Language::named(language)?, "a", source.to_owned())?;
        let site = Site::at(&file, source.find(site)?).filter(|it| !it.is_conditional("#[cfg("))?;
        site.statement.text().lines().next().map(str::to_owned)
    }

    #[test]
    fn a_probe_goes_before_the_innermost_statement() {
        let python = "def f(a=1):\n    b = 2\n    if a:\n        return b + 3\n";
        assert_eq!(statement("python", python, "3").unwrap(), "return b + 3");
        assert_eq!(statement("python", python, "a:").unwrap(), "if a:");
        assert_eq!(statement("python", python, "1").unwrap(), "b = 2");
    }

    #[test]
    fn every_language_has_probes_and_a_preprocessor_test_hides_a_site() {
        for language in Language::all() {
            let errors: Errors = language.table("probes.toml");
            let is_complete = errors.when_run.contains("NUMBER") && !errors.when_read.is_empty();
            assert!(is_complete, "{}", language.name());
        }
        let c = "void f() {\n    a();\n#if X\n    b();\n    c();\n#endif\n}\n";
        let file = SourceFile::parse(Language::named("c").unwrap(), "a", c.to_owned()).unwrap();
        let is_hidden = |site| Site::at(&file, c.find(site).unwrap()).unwrap().follows("#if");
        assert!(is_hidden("c()") && !is_hidden("a()"));
    }

    #[test]
    fn a_site_that_a_cfg_may_hide_from_its_statement_gets_none() {
        let rust = "fn f() {\n    match g() {\n        #[cfg(windows)]\n        1 => 2,\n        _ => 3,\n    }\n}\n";
        assert_eq!(statement("rust", rust, "2"), None);
        assert_eq!(statement("rust", rust, "3").unwrap(), "match g() {");
    }
}
