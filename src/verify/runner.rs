//! One case set up in a tree, on which commands run with any choice of changes.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::command::Run;
use super::environment::{self, Environments};
use super::suggest::Project;
use super::tree::{self, Changes, Tree};
use super::{Commands, Settings, ShellCommand};
use crate::analysis::Change;
use crate::dataset::{Case, Dataset, Issue, Step};
use crate::git::Repo;
use crate::git::write::Reviewed;
use crate::support::process::{Ending, Limits};
use crate::support::seed::Seed;

pub struct Runner<'a> {
    pub(super) settings: &'a Settings,
    pub(super) repo: &'a Repo,
    pub(super) case: &'a Case,
    /// Set when the command for `--setup` failed, so that no other can be trusted.
    pub(super) setup_fault: Option<String>,
    /// How the formatter ended, if it has failed.
    pub(super) format_fault: Option<Ending>,
    /// The path of the test that is being tried.
    pub(super) test_file: String,
    /// The files that hold the tests which the PR added or changed.
    pub(super) own_tests: Vec<String>,
    /// The linters that the PR's hooks pin.
    tools: String,
    agents_md: String,
    clean: Reviewed,
    tree: Tree,
    sources: Vec<String>,
    logs: PathBuf,
    baselines: BTreeMap<Step, Rc<Run>>,
    repeated_tests: Option<Rc<Run>>,
}

impl<'a> Runner<'a> {
    /// Checks the clean PR out in a free tree of the work folder, and runs the setup command.
    pub fn open(
        dataset: &Dataset,
        case: &'a Case,
        repo: &'a Repo,
        settings: &'a Settings,
    ) -> Result<Self> {
        let source = dataset.source_of(case)?;
        let agents_md = dataset.agents_md(source)?;
        let clean = case.with_issues(repo, &[], &agents_md)?;
        let change = Change::between(repo, case.base_sha.parse()?, case.merged_sha.parse()?)?;
        let sources: Vec<_> =
            change.sources.iter().map(|source| source.file.path().to_owned()).collect();
        let project = Project::at(repo, change.merged)?;
        // Anyone can give a dataset a source's name, so trees are shared by the place as well.
        let folder = format!(
            "{}-{}{}",
            source.name,
            Seed::new(0).with(repo.root()?.as_os_str().as_encoded_bytes()).hex(),
            if settings.keep_environments { "-kept" } else { "" }
        );
        let mut runner = Self {
            settings,
            repo,
            case,
            setup_fault: None,
            format_fault: None,
            test_file: String::new(),
            tree: Tree::claim(&settings.work.join(folder), &clean)?,
            agents_md,
            clean,
            sources,
            own_tests: Vec::new(),
            tools: project.pinned_tools(),
            logs: settings.logs.join(&case.id.0),
            baselines: BTreeMap::new(),
            repeated_tests: None,
        };
        if let Some(line) = &settings.commands.setup {
            runner.set_up(line, &project)?;
        }
        Ok(runner)
    }

    fn set_up(&mut self, line: &str, project: &Project<'_>) -> Result<()> {
        let digest = environment::digest(line, &self.tools, &project.files);
        let kept = self.settings.keep_environments.then(|| Environments::of(&self.tree));
        if kept.as_ref().map_or(Ok(false), |kept| kept.enter(&self.tree, &digest))? {
            return Ok(());
        }
        let ending = self.execute(line, "setup", None)?.ending;
        self.setup_fault = (!ending.is_success()).then(|| format!("the setup {ending}"));
        match kept {
            // What it changed in the PR's own files is undone, as the next case would lack that.
            Some(kept) if ending.is_success() => kept.keep(&self.tree, &digest),
            Some(_) => Ok(()),
            None => self.tree.keep_changes(),
        }
    }

    /// A file as the PR merged it.
    pub(super) fn merged_text(&self, path: &str) -> Result<Option<String>> {
        Ok(self.clean.file(path)?.and_then(|bytes| String::from_utf8(bytes).ok()))
    }

    /// Whether the clean PR has anything at this path, or a link on the way to it.
    pub(super) fn holds(&self, path: &str) -> bool {
        self.tree.holds(path.as_ref())
    }

    /// What plants these issues in the clean PR.
    pub(super) fn planting(&self, issues: &[Issue]) -> Result<Changes> {
        self.showing(&Case { issues: issues.to_vec(), ..self.case.clone() })
    }

    /// What turns the clean PR into this form of the case.
    pub(super) fn showing(&self, case: &Case) -> Result<Changes> {
        let reviewed = case.with_issues(self.repo, &case.issues, &self.agents_md)?;
        let withheld =
            case.withheld_edits.iter().filter(|it| !self.case.withheld_edits.contains(it));
        let paths =
            case.issues.iter().flat_map(Issue::edits).chain(withheld).map(|edit| edit.path());
        paths
            .map(|path| {
                tree::check_path(path).and_then(|()| Ok((path.into(), reviewed.file(path)?)))
            })
            .collect()
    }

    /// The step's run on the clean PR, made once.
    pub(super) fn baseline(&mut self, step: Step) -> Result<Rc<Run>> {
        if !self.baselines.contains_key(&step) {
            let run = self.run(step, &Changes::new(), "baseline")?;
            self.baselines.insert(step, Rc::new(run));
        }
        Ok(Rc::clone(&self.baselines[&step]))
    }

    /// A second run of the tests on the clean PR, which shows the flaky ones.
    pub(super) fn repeated_baseline(&mut self) -> Result<Rc<Run>> {
        let run = match self.repeated_tests.take() {
            Some(run) => run,
            None => Rc::new(self.run(Step::Tests, &Changes::new(), "baseline-again")?),
        };
        Ok(Rc::clone(self.repeated_tests.insert(run)))
    }

    /// `name` is the start of its log's name.
    pub(super) fn run(&mut self, step: Step, changes: &Changes, name: &str) -> Result<Run> {
        let line = self.settings.commands.get(step);
        let line = line.with_context(|| format!("no command was given for {step}"))?;
        self.tree.show(changes)?;
        self.execute(line, &format!("{name}.{step}"), None)
    }

    /// Runs the files of `own_tests`, or all tests if there is no command for that.
    pub(super) fn run_own_tests(
        &mut self,
        changes: &Changes,
        name: &str,
        limit: Option<Duration>,
    ) -> Result<Run> {
        let Commands { quick_test, test, .. } = &self.settings.commands;
        let line =
            quick_test.as_ref().or(test.as_ref()).context("no command was given for tests")?;
        self.tree.show(changes)?;
        self.execute(line, &format!("{name}.quick"), limit)
    }

    /// The file at `path` once the formatter has run. `None` without a formatter, or if it fails.
    pub(super) fn formatted(
        &mut self,
        changes: &Changes,
        path: &str,
        name: &str,
    ) -> Result<Option<String>> {
        let Some(line) = &self.settings.commands.format else { return Ok(None) };
        self.tree.show(changes)?;
        let ending = self.execute(line, &format!("{name}.format"), None)?.ending;
        if !ending.is_success() {
            self.format_fault = Some(ending);
            return Ok(None);
        }
        let bytes = tree::read(&self.tree.root(), path);
        Ok(bytes.and_then(|bytes| String::from_utf8(bytes).ok()))
    }

    /// `limit` shortens the time limit.
    fn execute(&self, line: &str, name: &str, limit: Option<Duration>) -> Result<Run> {
        let Settings { limits, environment, .. } = self.settings;
        let command = ShellCommand {
            line: line.to_owned(),
            limits: Limits { time: limits.time.min(limit.unwrap_or(Duration::MAX)), ..*limits },
            environment: environment.clone(),
        };
        let variables = [
            ("PRSMITH_REPO", self.case.repo.clone()),
            ("PRSMITH_FILES", self.sources.join("\n")),
            ("PRSMITH_TOOLS", self.tools.clone()),
            ("PRSMITH_TEST_FILE", self.test_file.clone()),
        ];
        let lists =
            [("PRSMITH_FILE_LIST", &self.sources[..]), ("PRSMITH_TEST_LIST", &self.own_tests)];
        let run = command.run(&self.tree.root(), &variables, &lists)?;
        // An issue's id comes from the dataset, and must not steer the path.
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-.".contains(c), "_");
        let (log, seconds) = (self.logs.join(format!("{name}.log")), run.elapsed.as_secs_f64());
        let text = format!("$ {line}\n{}\n[{} after {seconds:.1} s]\n", run.output, run.ending);
        fs::create_dir_all(&self.logs)
            .and_then(|()| fs::write(&log, text))
            .with_context(|| format!("cannot write {}", log.display()))?;
        Ok(run)
    }
}
