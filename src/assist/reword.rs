//! Has a model put an operator's description into a reviewer's words, changing no fact.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::listing::LEGEND;
use super::quote;
use crate::analysis::words;
use crate::dataset::Issue;
use crate::llm::{Model, Question, schema_of};

const TASK: &str = "\
You edit the answer key of a benchmark for code reviewers. Reword the description of one bug as a \
good review comment of two or three sentences: the input that triggers it, what the user then sees, \
and the remedy. Change no fact, and state no consequence that the code does not show. Put identifiers \
in backticks. Describe the code as it stands: do not mention an edit or a patch.";

#[derive(Deserialize, JsonSchema)]
struct Reworded {
    description: String,
}

/// `code` shows the issue's surroundings. `None` keeps the operator's own words.
pub fn description(model: &Model, issue: &Issue, code: &str) -> Option<String> {
    let claim = json!({
        "title": issue.label.title,
        "description": issue.label.description,
        "evidence": issue.evidence,
        "patch_that_removes_it": issue.fix,
    });
    let (system, user) = (format!("{TASK}\n\n{LEGEND}"), format!("The bug:\n{claim}\n{code}"));
    let schema = schema_of::<Reworded>();
    let question = Question { name: "description", system: &system, user: &user, schema: &schema };
    let answer = model.ask::<Reworded>(&question).ok()?;
    let reworded = quote::prose("description", &answer.description).ok()?;
    let shown = format!(
        "{code}\n{}\n{}",
        issue.label.description,
        issue.fix.as_deref().unwrap_or_default()
    );
    keeps_the_facts(&reworded, &issue.label.description, &shown).then_some(reworded)
}

/// It must name some of the same code, and none that the model was not shown.
fn keeps_the_facts(reworded: &str, original: &str, shown: &str) -> bool {
    let known: Vec<_> = words::split(shown);
    names(reworded).all(|name| words::split(name).iter().all(|word| known.contains(word)))
        && names(reworded).any(|name| names(original).any(|old| old == name))
}

/// The identifiers in a text's code spans.
fn names(text: &str) -> impl Iterator<Item = &str> {
    let spans = text.split('`').skip(1).step_by(2);
    let pieces = spans.flat_map(|span| span.split(|c: char| !c.is_alphanumeric() && c != '_'));
    pieces.filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'))
}

#[cfg(test)]
mod tests {
    use super::keeps_the_facts;

    #[test]
    fn a_rewording_names_the_same_code_and_invents_none() {
        let keeps = |new| keeps_the_facts(new, "`load` fails.", "def load(path): export(path)");
        assert!(keeps("With no `path`, `load` fails, so `export` writes nothing."));
        assert!(!keeps("`load` fails, and `upload` too.") && !keeps("`export` fails."));
    }
}
