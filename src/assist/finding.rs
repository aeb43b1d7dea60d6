//! Asks a model whether a reviewer's finding is real, and for a test and a repair that show it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::witness::{Unfit, Witness, until_fit};
use super::{listing, quote, related};
use crate::analysis::{Change, Project, PullRequest};
use crate::dataset::{AttachedTest, SecondOpinion, TestFile};
use crate::edit::{self, Region, Splice};
use crate::git::Repo;
use crate::support::pattern;

/// Lines deleted plus lines added. A larger repair could make any test pass.
const MAX_REPAIR_LINES: usize = 40;
/// For the whole PR, and again for the code that is one call away from it.
const SETTING_BYTES: usize = 8000;

const TASK: &str = "\
A reviewer claims that a merged pull request has the bug below. Be sceptical: it is a defect only \
if some input that can really reach the new code gives a result that the project plainly does not \
intend. A wish for another design or a further ability is none, nor is a fault that the removed \
lines had too. If it is a defect, show it with one \
new test file that fails on the code as it stands for the reason claimed, and with the smallest \
repair of the source that makes the test pass and breaks nothing else. The test calls the code as \
its users do and checks its behaviour: it never reads source text, and uses no name that the repair \
adds. Be deterministic, use no network and no new dependency, and write only to temporary folders. \
Choose a new path from which the test command will pick the file up.";

static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:def|fn|func|function|class|struct|enum) (\w+)"));

#[derive(Deserialize, Serialize, JsonSchema)]
struct Answer {
    /// A sentence or two
    reason: String,
    is_defect: bool,
    /// Null unless it is a defect that a test can show
    test: Option<TestFile>,
    /// Empty without a test
    #[serde(default)]
    repair: Vec<Replacement>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Replacement {
    file_path: String,
    /// Text copied exactly from the file, without the margin
    search: String,
    /// What takes its place
    replace: String,
    /// The line on which `search` starts
    #[serde(default)]
    line: u32,
}

/// Each repaired file's path, and its text afterwards.
type Repair = Vec<(String, String)>;

/// What came of asking for a test of a finding.
#[derive(Default)]
pub struct Trial {
    /// From the model's last usable answer.
    pub opinion: Option<SecondOpinion>,
    pub proof: Option<(AttachedTest, Repair)>,
    /// Why no test was fit, if that is not for the model's choice.
    pub lack: Option<crate::llm::Unanswered>,
}

/// What a model needs beside a finding's own lines. Most false findings overlook a caller or a guard.
pub fn setting_of_findings(
    title: &str,
    (change, repo): (&Change, &Repo),
    project: &Project<'_>,
    test_command: &str,
) -> String {
    let own = listing::pull_request(title, change, SETTING_BYTES);
    let related = related::listing(&PullRequest::new(change, Some(repo)), project, SETTING_BYTES);
    format!(
        "\n{own}{related}\nThe test command, in which $PRSMITH_TEST_FILE is your file's path: {test_command:?}\n"
    )
}

impl Witness<'_> {
    /// As [`Self::find`], for a bug that has no fix yet and may not be real.
    pub fn try_finding(
        &self,
        (change, setting): (&Change, &str),
        mut run: impl FnMut(TestFile, &Repair) -> Result<Result<AttachedTest, Unfit>>,
    ) -> Result<Trial> {
        let model = self.model.name();
        let mut opinion = None;
        let found = until_fit(
            self.model,
            ("finding", TASK),
            self.material(Some(change))? + setting,
            |answer: Answer| {
                let reason = quote::one_line(&answer.reason);
                opinion = Some(SecondOpinion {
                    model: model.to_owned(),
                    agrees: answer.is_defect,
                    reason,
                });
                let Some(file) = answer.test.filter(|_| answer.is_defect) else {
                    return Ok(Ok(None));
                };
                let file = TestFile { path: file.path.trim_start_matches("./").to_owned(), ..file };
                let repair = match self.objection(&file) {
                    Some(reason) => Err(reason.to_owned()),
                    None => repaired(change, &answer.repair, &file),
                };
                Ok(match repair {
                    Ok(repair) => run(file, &repair)?.map(|test| {
                        Some((AttachedTest { model: Some(model.to_owned()), ..test }, repair))
                    }),
                    Err(reason) => Err(Unfit { reason, output: String::new() }),
                })
            },
        )?;
        Ok(match found {
            Ok(proof) => Trial { opinion, proof, lack: None },
            Err(lack) => Trial { opinion, proof: None, lack: Some(lack) },
        })
    }
}

fn repaired(
    change: &Change,
    replacements: &[Replacement],
    test: &TestFile,
) -> Result<Repair, String> {
    let mut files = BTreeMap::new();
    for Replacement { file_path, search, replace, line } in replacements {
        let file = &quote::source_named(change, file_path)?.file;
        let found = quote::find(file.text(), search, *line)
            .map_err(|fault| format!("a `search` {fault}"))?;
        let is_needed = |name: &&str| test.content.contains(name) && !file.source().contains(name);
        let mut defined = DEFINITION.captures_iter(replace).map(|it| it.extract::<1>().1[0]);
        if let Some(name) = defined.find(is_needed) {
            return Err(format!("the test needs `{name}`, which only the repair defines"));
        }
        let (_, splices) = files.entry(file.path()).or_insert((file, Vec::new()));
        splices.push(Splice::new(found, quote::with_line_ends_of(file.text(), replace)));
    }
    let (mut repair, mut size) = (Repair::new(), 0);
    for (path, (file, splices)) in files {
        let mended = edit::apply(file.source(), &splices).ok_or("two replacements overlap")?;
        let regions = Region::between(file.source(), &mended);
        size += regions.iter().map(|it| it.old.len() + it.new.len()).sum::<usize>();
        repair.extend((!regions.is_empty()).then(|| (path.to_owned(), mended)));
    }
    match size {
        0 => Err("the repair changes nothing".to_owned()),
        1..=MAX_REPAIR_LINES => Ok(repair),
        _ => Err(format!("the repair changes more than {MAX_REPAIR_LINES} lines")),
    }
}
