//! Ready-made calls of review tools. They are data: `tools/known.toml`, and users' own files.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use regex::{Captures, Regex};
use serde::Deserialize;

use super::workspace::Workspace;
use crate::support::error::{problem, usage};
use crate::support::process::{Environment, Job, Limits};
use crate::support::seed::Seed;
use crate::support::wording::excerpt;
use crate::support::{pattern, terminal, text_file};

const KNOWN: &str = include_str!("tools/known.toml");
const PROMPT: &str = include_str!("tools/prompt.md");
const SCHEMA: &str = include_str!("tools/schema.json");

/// The prompt is one argument, and Linux takes none over 128 kB.
const MAX_DESCRIPTION_CHARS: usize = 10_000;
const CHECK_TIME: Duration = Duration::from_secs(120);

const PLACEHOLDERS: [&str; 6] = ["prompt", "schema", "schema_file", "diff", "output", "folder"];
/// With a `$` before it, it is a shell's.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\$?)\{([A-Za-z][\w-]*)\}"));

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Tool {
    #[serde(skip)]
    pub name: String,
    pub(super) command: Vec<String>,
    #[serde(default)]
    environment: BTreeMap<String, String>,
    #[serde(default, alias = "ok_exit")]
    pub(super) ok_exit: Vec<i32>,
    /// Printing nothing is how it says that it found nothing.
    #[serde(default, alias = "may_be_silent")]
    pub(super) may_be_silent: bool,
    /// A shell line that succeeds if the tool can be used.
    check: Option<String>,
    /// Hints, for a tool that is missing and one that fails its check.
    pub(super) install: Option<String>,
    #[serde(alias = "sign_in")]
    sign_in: Option<String>,
}

/// A tool's call for one case.
pub(super) struct Call {
    pub words: Vec<OsString>,
    pub variables: Vec<(String, OsString)>,
}

impl Tool {
    /// The tools of these names. One in a user's file takes the place of a known one.
    pub fn named(names: &[String], files: &[PathBuf]) -> Result<Vec<Self>> {
        let mut all = parse(KNOWN, "known.toml")?;
        for file in files {
            all.extend(parse(&text_file::read_settings(file)?, &file.to_string_lossy())?);
        }
        let mut tools: Vec<Self> = Vec::new();
        for name in names {
            let Some(tool) = all.get(&name.trim().to_lowercase()) else {
                let known = Vec::from_iter(all.keys().map(String::as_str)).join(", ");
                let hint = format!("name one of {known}, or add yours with --reviewer-file");
                return Err(usage(format!("there is no reviewer `{name}`"), hint));
            };
            if tools.iter().all(|earlier| earlier.name != tool.name) {
                tools.push(tool.clone());
            }
        }
        Ok(tools)
    }

    /// Fails if the tool is signed out, as far as it or its files tell.
    pub fn check(&self) -> Result<()> {
        let Some(line) = &self.check else { return Ok(()) };
        let limits = Limits { time: CHECK_TIME, ..Limits::default() };
        let job = Job::shell(line).environment(Environment::Inherited).limits(limits);
        let finished = job.join_streams().run_in(&std::env::current_dir()?)?;
        if finished.ending.is_success() {
            return Ok(());
        }
        let said = excerpt(&finished.stdout.text());
        let said = if said.is_empty() { said } else { format!(": {said}") };
        let next = self.sign_in.as_deref().unwrap_or("sign in to it");
        Err(problem(
            format!("{} is not signed in or set up{said}", self.name),
            format!("{next}; if it does work, pass --no-check"),
        ))
    }

    /// Of what shapes its answers beside the command's words.
    pub(super) fn fingerprint(&self, seed: Seed) -> Seed {
        let prompted = self.command.iter().any(|word| word.contains("{prompt}"));
        seed.with(format!("{:?}", self.environment)).with(if prompted { PROMPT } else { "" })
    }

    /// Whether its answer is the file, so that nothing that it prints may pass for one.
    pub(super) fn writes_a_file(&self) -> bool {
        self.command.iter().any(|word| word.contains("{output}"))
    }

    pub(super) fn call(&self, workspace: &Workspace<'_>) -> Result<Call> {
        let path = |name| workspace.path(name).to_string_lossy().into_owned();
        fs::write(workspace.path("schema.json"), SCHEMA)?;
        // In one pass, so that a PR's own text is never taken for a placeholder.
        let fill = |text: &str| -> OsString {
            let value = |found: &Captures<'_>| match (&found[1], &found[2]) {
                ("", "prompt") => prompt(&path("pr.diff"), &workspace.description()),
                ("", "schema") => SCHEMA.to_owned(),
                ("", "schema_file") => path("schema.json"),
                ("", "diff") => path("pr.diff"),
                ("", "output") => path("findings"),
                ("", "folder") => workspace.folder().to_string_lossy().into_owned(),
                _ => found[0].to_owned(),
            };
            PLACEHOLDER.replace_all(text, value).into_owned().into()
        };
        Ok(Call {
            words: self.command.iter().map(|word| fill(word)).collect(),
            variables: self.environment.iter().map(|(name, it)| (name.clone(), fill(it))).collect(),
        })
    }

    fn fault(&self) -> Option<String> {
        let is_safe = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
        if !self.name.starts_with(char::is_alphanumeric) || !self.name.chars().all(is_safe) {
            return Some("a name has only letters, digits, `.`, `_` and `-`".to_owned());
        } else if self.command.first().is_none_or(|program| program.trim().is_empty()) {
            return Some("`command` names no program".to_owned());
        }
        let texts = self.command.iter().chain(self.environment.values());
        let mut used = texts.flat_map(|text| PLACEHOLDER.captures_iter(text));
        let is_misspelt = |name: &str| {
            let is_near = |known: &&str| strsim::osa_distance(known, &name.to_lowercase()) == 1;
            !PLACEHOLDERS.contains(&name)
                && PLACEHOLDERS.iter().any(|it| is_near(it) || it.eq_ignore_ascii_case(name))
        };
        let wrong = used.find(|found| found[1].is_empty() && is_misspelt(&found[2]))?;
        Some(format!("`{}` is no placeholder; they are {}", &wrong[0], PLACEHOLDERS.join(", ")))
    }
}

fn parse(text: &str, file: &str) -> Result<BTreeMap<String, Tool>> {
    let hint = r#"write a table for each tool: [mine], and under it command = ["mine", "{diff}"]"#;
    let tables: BTreeMap<String, Tool> = toml::from_str(text).map_err(|error| {
        let before = text.bytes().take(error.span().unwrap_or_default().start);
        let line = 1 + before.filter(|&byte| byte == b'\n').count();
        usage(format!("{file}:{line}: {}", error.message()), hint)
    })?;
    if tables.is_empty() {
        return Err(usage(format!("{file} describes no tool"), hint));
    }
    let checked = |(name, tool): (String, Tool)| {
        let tool = Tool { name: name.to_lowercase(), ..tool };
        match tool.fault() {
            Some(fault) => Err(usage(format!("{file}: in [{name}], {fault}"), hint)),
            None => Ok((tool.name.clone(), tool)),
        }
    };
    tables.into_iter().map(checked).collect()
}

fn prompt(diff: &str, description: &str) -> String {
    let description: String = description.chars().take(MAX_DESCRIPTION_CHARS).collect();
    let quote = |line| format!("> {}\n", terminal::plain(line));
    let quoted: String = description.trim_end().lines().map(quote).collect();
    format!("{}\n{quoted}", PROMPT.replace("{diff}", diff))
}
