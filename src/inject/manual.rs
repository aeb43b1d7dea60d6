//! A user's own bug: a patch to one merged PR, under a few header lines and a description.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::classify::Classes;
use super::pr_files::PrFiles;
use super::refusal::{Refusal, require};
use crate::dataset::{Family, Label, Location, Origin, Proposal};
use crate::edit::{Edit, LineSpan, Region, Splice};
use crate::git::ObjectId;
use crate::support::error::problem;
use crate::support::text_file;
use crate::syntax::Language;

const HEADERS: [&str; 9] =
    ["pr", "commit", "title", "family", "category", "impact", "severity", "fault", "also-at"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ManualBug {
    /// The file and the line on which its patch starts, for messages. A dataset records no path.
    #[serde(skip)]
    pub place: String,
    pr: Option<u64>,
    /// The start of the merged commit's id.
    commit: Option<String>,
    label: Label,
    /// The first file of the patch.
    path: String,
    patch: String,
    /// On the lines of the patched PR, like `also_at`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fault: Option<Location>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    also_at: Vec<Location>,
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
        let (mut fault, mut also_at) = (None, Vec::new());
        let mut classes =
            Classes { family: Family::Logic, category: None, impact: None, severity: None };
        for header in lines[first..start].iter().take_while(|line| !line.trim().is_empty()) {
            end += 1;
            *line = end;
            let (name, value) = header.split_once(':').context(
                "expected a header such as `PR: 412`; a blank line goes before the description",
            )?;
            let value = value.trim();
            match name.trim().to_lowercase().replace([' ', '_'], "-").as_str() {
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
                "fault" if fault.is_none() => fault = Some(location(value)?),
                "fault" => bail!("a bug has one `Fault:`; name other places with `Also-At:`"),
                "also-at" => also_at.push(location(value)?),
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
        let path = file_patches(&patch)?.swap_remove(0).path;
        Ok(Self {
            place: String::new(),
            pr,
            commit,
            label: classes.label(Origin::Manual, None, title, description),
            path,
            patch,
            fault,
            also_at,
        })
    }

    pub fn is_for(&self, number: Option<u64>, merged: ObjectId) -> bool {
        self.pr.is_none_or(|pr| number == Some(pr))
            && self.commit.as_ref().is_none_or(|commit| merged.to_string().starts_with(commit))
    }

    pub fn label(&self) -> &Label {
        &self.label
    }

    pub(super) fn propose(&self, files: &PrFiles<'_>) -> Result<Proposal, Refusal> {
        let patches = file_patches(&self.patch).map_err(|_| Refusal::DoesNotFit)?;
        let mut edits = patches.iter().map(|it| it.edit(files)).collect::<Result<Vec<_>, _>>()?;
        // git lists files by name, but the first edit should be the one that is reported.
        edits.sort_by_key(|edit| {
            let is_fault = self.fault.as_ref().is_some_and(|it| it.file_path == edit.path());
            (!is_fault, edit.is_withholding(), Language::of_runtime_path(edit.path()).is_none())
        });
        let proposal = Proposal::spanning(self.label.clone(), edits).ok_or(Refusal::NoChange)?;
        Ok(Proposal { fault: self.fault.clone(), affected: self.also_at.clone(), ..proposal })
    }
}

/// `path:3` or `path:3-5`.
fn location(value: &str) -> Result<Location> {
    let parse = || {
        let (path, lines) = value.trim_matches(['`', '"']).rsplit_once(':')?;
        let (start, end) = lines.split_once(['-', '–']).unwrap_or((lines, lines));
        let lines = LineSpan::new(start.trim().parse().ok()?, end.trim().parse().ok()?);
        let path = path.trim().trim_start_matches("./");
        (0 < lines.start && lines.start <= lines.end).then(|| Location::new(path, lines))
    };
    parse().with_context(|| {
        format!("`{value}` is not a place such as `cart.py:21` or `cart.py:21-23`")
    })
}

/// The part of a patch that is about one file.
struct FilePatch {
    path: String,
    deletes: bool,
    text: String,
}

/// At least one.
fn file_patches(patch: &str) -> Result<Vec<FilePatch>> {
    let lines: Vec<&str> = patch.split_inclusive('\n').collect();
    let starts_with =
        |at: usize, start: &str| lines.get(at).is_some_and(|it| it.starts_with(start));
    let starts_file = |&at: &usize| match starts_with(0, "diff --git ") {
        true => starts_with(at, "diff --git "),
        false => {
            starts_with(at, "--- ") && starts_with(at + 1, "+++ ") && starts_with(at + 2, "@@")
        }
    };
    let mut starts = vec![0];
    starts.extend((1..lines.len()).filter(starts_file).chain([lines.len()]));
    let file = |bounds: &[usize]| {
        let text = lines[bounds[0]..bounds[1]].concat().trim_end_matches('\n').to_owned() + "\n";
        let parsed = diffy::Patch::from_str(&text)
            .map_err(|error| anyhow!("this is not a patch: {error}"))?;
        let deletes = parsed.modified() == Some("/dev/null");
        let (name, prefix) =
            if deletes { (parsed.original(), "a/") } else { (parsed.modified(), "b/") };
        let name = name.context("the patch names no file")?;
        let path = name.strip_prefix(prefix).unwrap_or(name).trim_end().to_owned();
        Ok(FilePatch { path, deletes, text })
    };
    starts.windows(2).map(file).collect()
}

impl FilePatch {
    fn edit(&self, files: &PrFiles<'_>) -> Result<Edit, Refusal> {
        let file = files.get(&self.path).ok_or_else(|| Refusal::NotInPr(self.path.clone()))?;
        if self.deletes {
            require(file.before.is_none(), Refusal::OutsideChange)?;
            return Ok(Edit::Withhold { path: self.path.clone() });
        }
        let text = &file.text;
        // The bug file's own line ends say nothing about the source's.
        let old = text.as_str().replace("\r\n", "\n");
        let applied = |old: String, patch: &str| {
            let new = diffy::apply(&old, &diffy::Patch::from_str(patch).ok()?).ok()?;
            Some((old, new))
        };
        // Editors and terminals add and drop spaces at the ends of lines.
        let loosely =
            || applied(without_trailing_spaces(&old), &without_trailing_spaces(&self.text));
        let (old, new) =
            applied(old.clone(), &self.text).or_else(loosely).ok_or(Refusal::DoesNotFit)?;
        let splice = |region: Region| {
            let bytes = text.bytes_of(LineSpan::new(region.old.start + 1, region.old.end));
            Splice::new(bytes, region.new.concat().replace('\n', text.newline()))
        };
        Ok(Edit::rewrite(&self.path, Region::between(&old, &new).into_iter().map(splice).collect()))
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
