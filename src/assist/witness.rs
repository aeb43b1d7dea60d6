//! Asks a model for a test that shows a bug. Only running the test says whether it does.

use anyhow::Result;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::listing::{self, LEGEND, whole_lines};
use crate::analysis::Change;
use crate::dataset::{AttachedTest, Issue, TestFile};
use crate::edit::{LineSpan, Text};
use crate::git::{ObjectId, Repo, TreeFile};
use crate::llm::{Model, Question, Unanswered, schema_of};
use crate::syntax::Language;

const TRIES: usize = 3;
const HEAD_LINES: u32 = 30;
const AROUND_BUG: u32 = 50;
const EXAMPLE_BYTES: usize = 3000;
const OUTPUT_BYTES: usize = 2500;

const TASK: &str = "\
You write one new test file that witnesses a bug. It must fail on the code with the bug, and pass \
on the code without it. Call the code and check its behaviour: never read its \
source text. Be deterministic, use no network and no new dependency, and write only to temporary \
folders. Choose a new path from which the test command will pick the file up.";

#[derive(Deserialize, Serialize, JsonSchema)]
struct Written {
    /// From the repository's root
    path: String,
    content: String,
}

/// Why a test proves nothing.
#[derive(Debug)]
pub struct Unfit {
    pub reason: String,
    /// What the run that shows it printed, if one does.
    pub output: String,
}

/// A bug that wants a test.
pub struct Witness<'a> {
    pub model: &'a Model,
    pub repo: &'a Repo,
    pub merged: ObjectId,
    pub issue: &'a Issue,
}

impl Witness<'_> {
    /// The first of the model's tests that `run` finds fit. Each failure goes back to the model.
    pub fn find(
        &self,
        mut run: impl FnMut(TestFile) -> Result<Result<AttachedTest, Unfit>>,
    ) -> Result<Result<AttachedTest, Unanswered>> {
        until_fit(
            self.model,
            ("witness", TASK),
            self.material(None)?,
            |Written { path, content }| {
                let file = TestFile { path: path.trim_start_matches("./").to_owned(), content };
                match self.objection(&file) {
                    Some(reason) => {
                        Ok(Err(Unfit { reason: reason.to_owned(), output: String::new() }))
                    }
                    None => run(file),
                }
            },
        )
    }

    /// A test that reads the source would tell the two versions apart and prove nothing.
    pub(super) fn objection(&self, file: &TestFile) -> Option<&'static str> {
        let name = self.issue.file_path.rsplit('/').next().unwrap_or_default();
        let reads_source = |line: &str| {
            ["getsource", "include_str!"].iter().any(|call| line.contains(call))
                || line.contains(name) && ["read", "open("].iter().any(|call| line.contains(call))
        };
        if !self.is_test(&file.path) {
            return Some("its path is not that of a test in the bug's language");
        }
        file.content.lines().any(reads_source).then_some("it reads the source's text")
    }

    fn is_test(&self, path: &str) -> bool {
        let family = |path| Language::of_path(path).map(Language::family);
        let lower = path.to_lowercase();
        family(path) == family(&self.issue.file_path)
            && Language::of_runtime_path(path).is_none()
            && (lower.contains("test") || lower.contains("spec"))
    }

    /// With `change`, the bug is only a claim, and the listing marks what the PR added and removed.
    pub(super) fn material(&self, change: Option<&Change>) -> Result<String> {
        let (issue, files) = (self.issue, self.repo.files(self.merged)?);
        let read =
            |file: &TreeFile| self.repo.text(file.blob).map(|it| Text::new(it.unwrap_or_default()));
        let bug = serde_json::json!({
            "title": issue.label.title,
            "description": issue.label.description,
            "patch_that_removes_it": issue.fix,
        });
        let shown = if issue.edit.is_some() { "is without" } else { "has" };
        let mut material = match change {
            Some(_) => format!("The claim:\n{bug}\n"),
            None => format!("The bug:\n{bug}\nThe code as shown {shown} the bug.\n"),
        };
        if let Some(file) = files.iter().find(|file| file.path == issue.file_path) {
            let spans = issue.lines().map(|lines| lines.widened(AROUND_BUG)).into_iter();
            let spans = spans.chain([LineSpan::new(1, HEAD_LINES)]).collect();
            let text = read(file)?;
            let listing = match change.and_then(|change| change.source(&file.path)) {
                Some(source) => listing::File::new(&file.path, &text, source.before.as_deref()),
                None => listing::File::unchanged(&file.path, &text),
            };
            material += &listing.show(spans);
        }
        let likeness = |file: &&TreeFile| {
            (strsim::sorensen_dice(&file.path, &issue.file_path) * 1000.0) as u32
        };
        if let Some(file) = files.iter().filter(|it| self.is_test(&it.path)).max_by_key(likeness) {
            let text = read(file)?;
            let shown =
                listing::File::unchanged(&file.path, &text).show(vec![LineSpan::new(1, 200)]);
            material += &format!("\nAn existing test:{}", whole_lines(&shown, EXAMPLE_BYTES));
        }
        Ok(material)
    }
}

/// Asks until `attempt` takes an answer. Each refusal goes back to the model with its reason.
pub(super) fn until_fit<A: DeserializeOwned + Serialize + JsonSchema, T>(
    model: &Model,
    (name, task): (&'static str, &str),
    mut user: String,
    mut attempt: impl FnMut(A) -> Result<Result<T, Unfit>>,
) -> Result<Result<T, Unanswered>> {
    let (system, schema) = (format!("{task}\n\n{LEGEND}"), schema_of::<A>());
    let mut last = String::new();
    for number in 1..=TRIES {
        let question = Question { name, system: &system, user: &user, schema: &schema };
        let refusal = match model.ask::<A>(&question) {
            Ok(answer) => {
                let shown = serde_json::json!(answer);
                let Unfit { reason, output } = match attempt(answer)? {
                    Ok(fit) => return Ok(Ok(fit)),
                    Err(unfit) => unfit,
                };
                let start = output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_BYTES));
                // Output holds times and paths, which would make each run's request a new one.
                let occasion = format!("{user}{shown}{reason}");
                let output = model.session().first_seen(&occasion, &output[start..]);
                last = reason;
                format!("{shown}\nRefused, as {last}. The run's last output: {output:?}\n")
            }
            Err(Unanswered::Malformed(fault)) => {
                last = fault;
                format!("Unusable, as {last}.\n")
            }
            Err(unanswered) => return Ok(Err(unanswered)),
        };
        user += &format!("\nYour try {number} of {TRIES}:\n{refusal}");
    }
    Ok(Err(Unanswered::Malformed(last)))
}
