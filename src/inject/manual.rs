//! A user's own bug: a patch to one merged PR, under a few header lines and a description.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::classify::Classes;
use super::gate::Refusal;
use crate::analysis::Change;
use crate::dataset::Proposal;
use crate::dataset::{Family, Label, Origin};
use crate::edit::{Edit, LineSpan, Splice};
use crate::git::ObjectId;
use crate::support::error::problem;
use crate::support::text_file;

const HEADERS: [&str; 7] = ["pr", "commit", "title", "family", "category", "impact", "severity"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ManualBug {
    /// The file and the line on which its patch starts, for messages. A dataset records no path.
    #[serde(skip)]
    pub place: String,
    pr: Option<u64>,
    /// The start of the merged commit's id.
    commit: Option<String>,
    label: Label,
    path: String,
    patch: String,
}

impl ManualBug {
    pub fn read(path: &Path) -> Result<Self> {
        let text = text_file::read_typed(path)?;
        let mut line = 1;
        let bug = Self::parse(&text, &mut line);
        let place = format!("{}:{line}", path.display());
        bug.map(|bug| Self { place: place.clone(), ..bug }).map_err(|error| {
            problem(format!("{place}: {error:#}"), "docs/bugs.md describes bug files")
        })
    }

    /// `line` follows the parser, so that an error can say where it is.
    fn parse(text: &str, line: &mut usize) -> Result<Self> {
        let lines: Vec<&str> = text.lines().collect();
        let start = lines
            .iter()
            .position(|line| line.starts_with("diff --git ") || line.starts_with("--- "))
            .context("it holds no patch")?;
        let first = lines.iter().take_while(|line| line.trim().is_empty()).count();
        let (mut pr, mut commit, mut title, mut end) = (None, None, None, first);
        let mut classes =
            Classes { family: Family::Logic, category: None, impact: None, severity: None };
        for header in lines[first..start].iter().take_while(|line| !line.trim().is_empty()) {
            end += 1;
            *line = end;
            let (name, value) = header.split_once(':').context(
                "expected a header such as `PR: 412`; a blank line goes before the description",
            )?;
            let value = value.trim();
            match name.trim().to_lowercase().as_str() {
                "pr" => {
                    pr = Some(
                        value
                            .trim_start_matches('#')
                            .parse()
                            .with_context(|| format!("`{value}` is not a PR's number"))?,
                    )
                }
                "commit" if value.len() >= 7 => commit = Some(value.to_lowercase()),
                "commit" => bail!("give at least 7 digits of the commit's id"),
                "title" => title = Some(value.to_owned()),
                "family" => classes.family = choice(value)?,
                "category" => classes.category = Some(choice(value)?),
                "impact" => classes.impact = Some(choice(value)?),
                "severity" => classes.severity = Some(choice(value)?),
                other => bail!("unknown header `{other}`; the headers are {}", HEADERS.join(", ")),
            }
        }
        ensure!(pr.is_some() || commit.is_some(), "the header `PR:` or `Commit:` is missing");
        ensure!(classes.family != Family::Compliance, "`compliance` is for rules, not bugs");
        let title =
            title.filter(|title| !title.is_empty()).context("the header `Title:` is missing")?;
        let description = lines[end..start].join("\n").trim().to_owned();
        *line = start + 1;
        ensure!(
            !description.is_empty(),
            "a description must stand between the headers and the patch"
        );
        let last = lines.iter().rposition(|line| !line.is_empty()).unwrap_or(start);
        let patch = lines[start..=last].join("\n") + "\n";
        ensure!(
            lines[start..].iter().filter(|line| line.starts_with("diff --git ")).count() <= 1,
            "a bug may change only one file"
        );
        let parsed = diffy::Patch::from_str(&patch)
            .map_err(|error| anyhow!("this is not a patch to one file: {error}"))?;
        let name = parsed.modified().context("the patch names no file")?;
        let path = name.strip_prefix("b/").unwrap_or(name).trim_end().to_owned();
        Ok(Self {
            place: String::new(),
            pr,
            commit,
            label: classes.label(Origin::Manual, None, title, description),
            path,
            patch,
        })
    }

    pub fn is_for(&self, number: Option<u64>, merged: ObjectId) -> bool {
        self.pr.is_none_or(|pr| number == Some(pr))
            && self.commit.as_ref().is_none_or(|commit| merged.to_string().starts_with(commit))
    }

    pub fn label(&self) -> &Label {
        &self.label
    }

    pub(super) fn propose(&self, change: &Change) -> Result<Proposal, Refusal> {
        let text = change.source(&self.path).ok_or(Refusal::NotSource)?.file.text();
        // The bug file's own line ends say nothing about the source's.
        let old = text.as_str().replace("\r\n", "\n");
        let applied = |old: String, patch: &str| {
            let new = diffy::apply(&old, &diffy::Patch::from_str(patch).ok()?).ok()?;
            Some((old, new))
        };
        // Editors and terminals add and drop spaces at the ends of lines.
        let loosely =
            || applied(without_trailing_spaces(&old), &without_trailing_spaces(&self.patch));
        let (old, new) =
            applied(old.clone(), &self.patch).or_else(loosely).ok_or(Refusal::DoesNotFit)?;
        let splice = |region: crate::edit::Region| {
            let bytes = text.bytes_of(LineSpan::new(region.old.start + 1, region.old.end));
            Splice::new(bytes, region.new.concat().replace('\n', text.newline()))
        };
        let splices = crate::edit::Region::between(&old, &new).into_iter().map(splice).collect();
        Ok(Proposal::new(self.label.clone(), Edit::rewrite(&self.path, splices)))
    }
}

fn without_trailing_spaces(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(str::trim_end)).join("\n")
}

fn choice<T: FromStr + strum::VariantArray + ToString>(value: &str) -> Result<T> {
    let names = || T::VARIANTS.iter().map(T::to_string).collect::<Vec<_>>().join(", ");
    value
        .to_lowercase()
        .replace([' ', '_'], "-")
        .parse()
        .map_err(|_| anyhow!("`{value}` is not one of {}", names()))
}
