//! Asks a model for the bugs that syntax operators reach least.

use schemars::JsonSchema;
use serde::Deserialize;
use strum::VariantArray;

use super::quote::{self, Quote};
use super::replacement::Replacement;
use crate::analysis::Change;
use crate::dataset::Proposal;
use crate::dataset::{Evidence, Family, Location, Origin, Severity};
use crate::edit::{Edit, Splice};
use crate::inject::{Classes, Settings};

pub const TASK: &str = "\
You help to build a benchmark for code reviewers, by planting bugs in a merged pull request. \
A bug must meet four tests.
1. It builds: no new compiler, type or lint error, and no name left unused or undefined.
2. It is a bug: some reachable input behaves worse. Not equivalent code, another fair design, a \
log line, a message or a tuning value.
3. It can be known: other code that is shown (a sibling, caller, comment, signature or message) \
says what was intended. Quote that as the evidence.
4. It looks like an honest slip: small, in the file's own style, with no new or changed comment \
and no telling name.
Prefer races, resource leaks and broken contracts between functions or files where the code \
offers one; never force them. Put each bug in a different function. Propose nothing rather than \
something doubtful.";

#[derive(Deserialize, JsonSchema)]
pub struct Bug {
    #[serde(flatten)]
    edit: Replacement,
    /// Code that the edit leaves alone, and that shows the intent
    evidence: Quote,
    /// What that code shows, in a few words
    evidence_note: String,
    family: Family,
    severity: Severity,
    title: String,
    /// What is wrong, what triggers it and what follows, with the real identifiers. Describe the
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
    pub fn proposal(self, change: &Change, families: &[Family]) -> Result<Proposal, String> {
        if !families.contains(&self.family) {
            return Err(format!("the family {} was not asked for", self.family));
        }
        let edit = self.edit.place(change)?;
        let evidence = vec![self.evidence(change, &edit)?];
        let title = quote::title(&self.title)?;
        let description = quote::prose("description", &self.description)?;
        let (family, severity) = (self.family, Some(self.severity));
        let classes = Classes { family, severity, category: None, impact: None };
        let label = classes.label(Origin::Model, None, title, description);
        Ok(Proposal { evidence, ..Proposal::new(label, edit) })
    }

    fn evidence(&self, change: &Change, edit: &Edit) -> Result<Evidence, String> {
        let found =
            self.evidence.locate(change).map_err(|it| it.replace("its", "its evidence's"))?;
        let file = &found.source.file;
        let quoted = &file.source()[found.bytes.clone()];
        let changes_it = |splice: &Splice| {
            splice.start < found.bytes.end
                && found.bytes.start < splice.end
                && !splice.text.contains(quoted)
        };
        if file.path() == edit.path() && edit.splices().iter().any(changes_it) {
            return Err("its evidence is code that the edit changes".to_owned());
        }
        let at = Location::new(file.path(), file.text().lines_of(&found.bytes));
        Ok(Evidence {
            at,
            note: crate::support::wording::excerpt(&quote::one_line(&self.evidence_note)),
        })
    }
}
