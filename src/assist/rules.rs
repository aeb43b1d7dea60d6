//! Asks a model for the rules that no template knows.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::attempts::Task;
use super::listing::{self, LEGEND, whole_lines};
use super::{Assistant, Use, quote};
use crate::edit::LineSpan;
use crate::git::{ObjectId, Repo};
use crate::rules::{Guidance, RuleSet, Suggestion};

const MOST_RULES: usize = 6;

const TASK: &str = "\
You find the coding rules that one repository really keeps, from its guides and a sample of its \
code. A rule must be particular to this project, visible in a diff of runtime source, and possible \
to break without changing behaviour. Leave out generic advice, process, tests, formatting and the \
rules already known. Word it so that a reviewer can apply it alone, and quote no line of the code.
Where you can, give two ast-grep patterns: code of the language in which $NAME stands for one node \
and $$$NAMES for several, such as `print($$$ARGS)`. They are counted over the whole repository, and \
the rule is kept only if the code nearly always complies. A rule without patterns must cite a \
sentence of the guides.";

#[derive(Deserialize, JsonSchema)]
struct Proposed {
    /// A short imperative sentence
    title: String,
    /// Why the project wants it
    objective: String,
    success_criteria: String,
    failure_criteria: String,
    /// As named beside the sampled files
    language: String,
    /// The folder to which it applies; empty for everywhere
    #[serde(default)]
    folder: String,
    /// The number of the sentence that asks for it
    sentence: Option<usize>,
    /// Matches only code that breaks the rule
    violation_pattern: Option<String>,
    /// Matches code that keeps it
    complying_pattern: Option<String>,
    /// Whether a stock linter has this very rule
    #[serde(default)]
    lintable: bool,
}

impl Assistant {
    /// Adds those of the model's rules that the repository bears out.
    pub fn add_rules(&self, rule_set: &mut RuleSet, repo: &Repo, tip: ObjectId) -> Result<()> {
        let Some(proposer) = self.proposer_of(Use::Rules) else { return Ok(()) };
        let guidance = Guidance::read(repo, tip)?;
        if guidance.samples.is_empty() {
            return Ok(());
        }
        let (system, material) =
            (format!("{TASK}\n\n{LEGEND}"), self.material(rule_set, &guidance));
        let task = Task { name: "rules", system: &system, material: &material, most: MOST_RULES };
        proposer.solicit(&task, |rule: Proposed| rule_set.adopt(rule.suggestion()?, &guidance));
        Ok(())
    }

    fn material(&self, rule_set: &RuleSet, guidance: &Guidance<'_>) -> String {
        let known: Vec<&str> = rule_set.rules().iter().map(|rule| rule.title.as_str()).collect();
        let (mut guides, mut current) = (String::new(), "");
        for (number, (path, sentence)) in guidance.sentences().enumerate() {
            if std::mem::replace(&mut current, path) != path {
                guides += &format!("\nGuide {path:?}\n");
            }
            guides += &format!("{number} |{}\n", quote::one_line(sentence));
        }
        let guides = whole_lines(&guides, self.context / 2);
        let mut text = format!("Rules already known: {known:?}\n{guides}");
        let room = (self.context - guides.len()) / guidance.samples.len();
        for file in &guidance.samples {
            let lines = file.text().line_count();
            // The top of a long file is all licence and imports.
            let start = if file.source().len() > 2 * room { lines / 3 } else { 0 };
            let shown = listing::File::unchanged(file.path(), file.text())
                .show(vec![LineSpan::new(start + 1, lines)]);
            text += &format!("\nLanguage: {}{}", file.language().name(), whole_lines(&shown, room));
        }
        text
    }
}

impl Proposed {
    fn suggestion(self) -> Result<Suggestion, String> {
        let patterns = [self.violation_pattern, self.complying_pattern];
        let patterns = match patterns.map(|it| it.filter(|pattern| !pattern.trim().is_empty())) {
            [Some(violation), Some(complying)] => Some([violation, complying]),
            [None, None] => None,
            _ => return Err("it needs both patterns or neither".to_owned()),
        };
        Ok(Suggestion {
            title: quote::title(&self.title)?,
            objective: quote::prose("objective", &self.objective)?,
            success_criteria: quote::prose("success_criteria", &self.success_criteria)?,
            failure_criteria: quote::prose("failure_criteria", &self.failure_criteria)?,
            language: self.language,
            folder: self.folder,
            sentence: self.sentence,
            patterns,
            lintable: self.lintable,
        })
    }
}
