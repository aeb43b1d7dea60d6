//! Rules as text: AGENTS.md for reviewers, and a report with the evidence for the user.

use std::collections::BTreeSet;

use super::EXEMPTING_BREACHES;
use super::profile::Profile;
use super::rule::{Basis, Ignored, Kind, Rule};
use crate::syntax::Language;

pub const HEADING: &str = "# Compliance Rules";

pub fn agents_md(rules: &[Rule]) -> String {
    let mut text = format!(
        "{HEADING}\n\nThese rules apply to the lines that a pull request adds or changes. Rules for a \
         language cover its hand-written source, build scripts included: not tests, test helpers, examples, \
         benchmarks, documentation, or generated or vendored code. A rule does not apply \
         to a file that, before the pull request, already broke it in {EXEMPTING_BREACHES} or more \
         places, or more often than it kept it.\n"
    );
    let families: BTreeSet<&str> = rules.iter().flat_map(languages).map(Language::family).collect();
    for profile in families.into_iter().filter_map(Profile::of) {
        text += &format!("\n{}\n", profile.exempt.trim());
    }
    for (rule, number) in rules.iter().zip(1..) {
        text += &format!("\n## {number}. {}\n\n**Objective:** {}\n\n", rule.title, rule.objective);
        text += &format!("**Applies to:** {}.\n\n", reach(rule));
        text += &format!("**Success Criteria:** {}\n\n", rule.success_criteria);
        text += &format!("**Failure Criteria:** {}\n\n", rule.failure_criteria);
        if rule.checker.is_none() {
            let status = if rule.is_suggested() { "Judged by a model" } else { "Unchecked" };
            text += &format!("*{status}: no tool has measured the code against this rule.*\n\n");
        } else {
            text += &format!("*Tooling: {}.*\n\n", tooling(rule));
        }
        text += "---\n";
    }
    text
}

fn languages(rule: &Rule) -> impl Iterator<Item = &'static Language> {
    rule.language.iter().chain(rule.other_checkers.keys()).filter_map(|name| Language::named(name))
}

/// Whether a linter could report it, and whether one does.
fn tooling(rule: &Rule) -> String {
    match &rule.evidence.enforced_by {
        Some(tool) if rule.evidence.enforced_in_ci => format!("enforced by {tool}, in CI"),
        Some(tool) => format!("enforced by {tool}, not seen in CI"),
        None if rule.is_lintable() => {
            "a stock linter has it, but no setting for it was found here".to_owned()
        }
        None => "no stock linter has it".to_owned(),
    }
}

fn reach(rule: &Rule) -> String {
    let list = |paths: &[String]| format!("`{}`", paths.join("`, `"));
    let titles: Vec<&str> = languages(rule).map(Language::title).collect();
    let mut text = match titles.join(" and ") {
        _ if rule.is_companion() => "Pull requests that change source".to_owned(),
        _ if rule.kind == Kind::Configuration && rule.language.is_none() => {
            "Packages that a pull request adds".to_owned()
        }
        titles if titles.is_empty() => "All files".to_owned(),
        titles => format!("{titles} source"),
    };
    if !rule.scope.paths.is_empty() {
        text += &format!(" in {}", list(&rule.scope.paths));
    }
    if !rule.scope.except.is_empty() {
        text += &format!(", except {}", list(&rule.scope.except));
    }
    text
}

pub fn report(rules: &[Rule], ignored: &[Ignored]) -> Vec<String> {
    let mut lines = Vec::new();
    for (rule, number) in rules.iter().zip(1..) {
        let evidence = &rule.evidence;
        let mut notes = vec![reach(rule)];
        notes.extend(evidence.measured.map(|tally| tally.to_string()));
        notes.push(tooling(rule));
        notes.extend(match &rule.checker {
            None if rule.is_suggested() => Some("judged by a model".to_owned()),
            None => Some("unchecked".to_owned()),
            Some(_) => (!rule.can_be_planted()).then(|| "checked only".to_owned()),
        });
        lines.push(format!("{number:>2}. {}  [{}]", rule.title, rule.id));
        lines.push(format!("    {}", notes.join("; ")));
        for source in &evidence.sources {
            let basis = if source.basis == Basis::Code {
                "example".into()
            } else {
                source.basis.to_string()
            };
            let quote: String = source.quote.chars().take(100).collect();
            lines.push(format!("    {basis}: {source}  {quote}"));
        }
    }
    if !ignored.is_empty() {
        lines.push(String::new());
        lines.push("Asked for, but not kept by the code, so not enforced:".to_owned());
    }
    lines.extend(
        ignored.iter().map(|it| format!("  - {} ({}): {}", it.title, it.source, it.measured)),
    );
    lines
}
