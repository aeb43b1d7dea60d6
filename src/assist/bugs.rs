//! Asks a model for the bugs that syntax operators reach least.

use schemars::JsonSchema;
use serde::Deserialize;
use strum::VariantArray;

use super::quote::{self, Quote};
use super::replacement::{self, Quoted, Replacement};
use crate::analysis::Change;
use crate::dataset::Proposal;
use crate::dataset::{Evidence, Family, Location, Origin, Severity};
use crate::edit::{Edit, Splice};
use crate::git::Repo;
use crate::inject::{Classes, Settings};

pub const TASK: &str = "\
You help to build a benchmark for code reviewers. Rewrite a part of a merged pull request as a \
competent author might have written it at first: right on the common input, and wrong on one that \
they did not think of. A bug must meet five tests.
1. It builds: no new compiler, type or lint error, and no name left unused or undefined.
2. It is a bug: some input that can really reach it behaves worse. Not equivalent code, another fair \
design, a lost fast path, a log line, a message or a tuning value.
3. It can be known: other code that is shown says what was intended. Best is an unchanged caller or \
callee; a parallel place, a test or a doc comment will do. Quote that as the evidence.
4. It looks like an honest slip: natural code in the file's own style, with no new or changed comment, \
no comment left that speaks of what is gone, and no telling name.
5. It would get as far as a pull request: the feature works when it is tried once.
Real bugs lack something. One of several parallel places is missed; a guard, fallback or clean-up for a \
rare input or a failure is missing; the project's helper is bypassed; a customary step (normalise, \
escape, authorise, lock, invalidate, close) is skipped; a raw value stands for the normalised one; moved \
code loses a behaviour; a library call agrees only on common input. Do not invert a test, flip a flag, \
swap a pair or misspell a string. Prefer races, leaks and security faults where the code offers one; \
never force them. Put each bug in a different function. Propose nothing rather than something doubtful.";

#[derive(Deserialize, JsonSchema)]
pub struct Bug {
    #[serde(flatten)]
    edit: Replacement,
    /// Further edits that the same rewrite needs, in this file or others. Usually empty
    #[serde(default)]
    more_edits: Vec<Replacement>,
    /// Where the fault is, in at most 15 lines. Null if that is simply the first edit
    #[serde(default)]
    fault: Option<Quoted>,
    /// Other places where a comment on this bug would be right, such as a caller that it breaks
    #[serde(default)]
    affected: Vec<Quoted>,
    /// Code in any file shown that the edits leave alone, and that shows the intent
    evidence: Quote,
    /// What that code shows, in a few words
    evidence_note: String,
    family: Family,
    /// By the consequence: high for a crash, lost data or a security hole; medium for a wrong result
    /// on uncommon input; low for a small leak or a poor message
    severity: Severity,
    title: String,
    /// The input that triggers it, what the user then sees, and the remedy, with the real
    /// identifiers. Describe the
    /// code as a reviewer will find it: do not mention an edit or what stood there before
    description: String,
}

pub fn families(settings: &Settings) -> Vec<Family> {
    let is_wanted = |family: &Family| {
        *family != Family::Compliance
            && (settings.families.is_empty() || settings.families.contains(family))
            && !settings.exclude_families.contains(family)
    };
    Family::VARIANTS.iter().copied().filter(is_wanted).collect()
}

impl Bug {
    pub fn proposal(
        self,
        repo: &Repo,
        change: &Change,
        families: &[Family],
    ) -> Result<Proposal, String> {
        if !families.contains(&self.family) {
            return Err(format!("the family {} was not asked for", self.family));
        }
        let replacements: Vec<_> = [self.edit].into_iter().chain(self.more_edits).collect();
        let edits = replacement::place_all(change, &replacements)?;
        let at = evidence(self.evidence, repo, change, &edits)?;
        let note = crate::support::wording::excerpt(&quote::one_line(&self.evidence_note));
        let locate = |place: &Quoted| place.locate(repo, change, &edits);
        let fault = self.fault.as_ref().map(locate).transpose()?;
        let affected = self.affected.iter().map(locate).collect::<Result<_, _>>()?;
        let title = quote::title(&self.title)?;
        let description = quote::prose("description", &self.description)?;
        let (family, severity) = (self.family, Some(self.severity));
        let classes = Classes { family, severity, category: None, impact: None };
        let label = classes.label(Origin::Model, None, title, description);
        let proposal = Proposal::spanning(label, edits).ok_or("it has no edit")?;
        Ok(Proposal { fault, affected, evidence: vec![Evidence { at, note }], ..proposal })
    }
}

/// Where the quoted evidence stands in the PR as it was merged.
fn evidence(
    cited: Quote,
    repo: &Repo,
    change: &Change,
    edits: &[Edit],
) -> Result<Location, String> {
    if quote::source_named(change, &cited.file_path).is_err() {
        let Quote { file_path, quote: text, line } = cited;
        return Quoted { file_path, text, line }.locate(repo, change, &[]);
    }
    let found = cited.locate(change).map_err(|it| it.replace("its", "its evidence's"))?;
    let file = &found.source.file;
    let quoted = &file.source()[found.bytes.clone()];
    let changes_it = |splice: &Splice| {
        splice.start < found.bytes.end
            && found.bytes.start < splice.end
            && !splice.text.contains(quoted)
    };
    if edits
        .iter()
        .filter(|edit| edit.path() == file.path())
        .flat_map(Edit::splices)
        .any(changes_it)
    {
        return Err("its evidence is code that the edit changes".to_owned());
    }
    Ok(Location::new(file.path(), file.text().lines_of(&found.bytes)))
}
