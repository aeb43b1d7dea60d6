//! Holds every template to its own examples, and writes docs/rules.md from the templates.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde::Deserialize;

use super::RuleSet;
use super::checker::Learned;
use super::profile::{self, DATA, Profile};
use super::rule::{Evidence, Scope};
use super::template::Template;
use crate::analysis::{Change, ChangedSource, Project};
use crate::dataset::Proposal;
use crate::edit::{self, LineSet};
use crate::support::pattern;
use crate::support::seed::Seed;
use crate::syntax::{Language, SourceFile};

#[derive(Deserialize)]
struct WithExamples {
    #[serde(default)]
    examples: Examples,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Examples {
    learned: Learned,
    /// Code that keeps the rule, and the same code with a violation planted.
    broken: Vec<(String, String)>,
    /// Code that keeps the rule, and where no violation may be planted.
    kept: Vec<String>,
    /// Further violations.
    flagged: Vec<String>,
    /// Sentences that state the rule.
    stated: Vec<String>,
}

fn examples(template: &Template) -> Examples {
    profile::read::<WithExamples>(DATA.get_file(format!("{}.yml", template.id)).unwrap()).examples
}

fn change(language: &'static Language, code: &str) -> Change {
    let file = SourceFile::parse(language, "example", code.to_owned()).unwrap();
    let source = ChangedSource { file, added: LineSet::everything(), before: None };
    Change { merged: "0".repeat(40).parse().unwrap(), files: Vec::new(), sources: vec![source] }
}

fn proposals(rule_set: &RuleSet, change: &Change) -> Vec<Proposal> {
    rule_set.propose(change, &Project::of_files(&[]), 1.0, Seed::new(0))
}

fn faults(template: &Template) -> anyhow::Result<Vec<String>> {
    let examples = examples(template);
    let rule = template.rule(&examples.learned, Scope::default(), Evidence::default());
    let text = [&rule.title, &rule.objective, &rule.success_criteria, &rule.failure_criteria];
    anyhow::ensure!(!text.iter().any(|it| pattern(r"\$[A-Z]").is_match(it)), "unfilled text");
    anyhow::ensure!(!examples.kept.is_empty(), "no `kept` example");
    anyhow::ensure!(examples.broken.len() + examples.flagged.len() > 0, "no violation shown");
    anyhow::ensure!(examples.broken.len() >= template.checker.breaks.len(), "a break is not shown");
    let tools = &Profile::of(template.family()).unwrap().linters;
    anyhow::ensure!(
        template.lints.keys().all(|it| tools.iter().any(|known| known.tool == *it)),
        "unknown tool"
    );
    let prose = pattern(&format!("(?i){}", template.prose.as_deref().unwrap_or("^$")));
    anyhow::ensure!(
        examples.stated.iter().all(|it| prose.is_match(it)),
        "`prose` misses a sentence"
    );
    // Through JSON, as a dataset's rules come back.
    let rule_set = RuleSet::from_json(&RuleSet::new(vec![rule], Vec::new())?.rules_json())?;
    let mut faults = Vec::new();
    for language in Language::all().iter().filter(|language| template.applies_to(language)) {
        template.checker.compile_breaks(language)?;
        for line_end in ["\n", "\r\n"] {
            let ended = |code: &str| format!("{}\n", code.trim_end()).replace('\n', line_end);
            let titles = |code: &str| -> Vec<String> {
                let natural = rule_set.on_added_lines(&change(language, &ended(code)));
                natural.into_iter().map(|it| it.label.title).collect()
            };
            let planted = |code: &str| -> Vec<(String, String)> {
                let all = proposals(&rule_set, &change(language, &ended(code))).into_iter();
                all.map(|it| {
                    (edit::apply(&ended(code), it.edit.splices()).unwrap(), it.label.title)
                })
                .collect()
            };
            let mut expect = |holds: bool, fault: String| faults.extend((!holds).then_some(fault));
            for code in examples.broken.iter().map(|(before, _)| before).chain(&examples.kept) {
                expect(titles(code).is_empty(), format!("flags {code:?}"));
            }
            for code in examples.broken.iter().map(|(_, after)| after).chain(&examples.flagged) {
                let is_worded =
                    titles(code).first().is_some_and(|it| !it.ends_with("is not allowed here"));
                expect(is_worded, format!("gives {:?} for {code:?}", titles(code)));
                let errors = change(language, &ended(code)).sources[0].file.error_count();
                expect(errors == 0, format!("{code:?} does not parse"));
            }
            for code in &examples.kept {
                expect(planted(code).is_empty(), format!("plants {:?}", planted(code)));
            }
            for (before, after) in &examples.broken {
                let all = planted(before);
                let is_planted = all
                    .iter()
                    .any(|(code, title)| *code == ended(after) && titles(after).contains(title));
                expect(is_planted, format!("plants {all:?}, not {after:?} {:?}", titles(after)));
            }
            if !faults.is_empty() {
                return Ok(faults);
            }
        }
    }
    Ok(faults)
}

#[test]
fn every_template_does_what_its_examples_show() {
    let templates = Template::all().par_iter().filter(|template| template.language().is_some());
    let faults: Vec<String> = templates
        .flat_map_iter(|template| {
            let faults = faults(template).unwrap_or_else(|error| vec![format!("{error:#}")]);
            faults.into_iter().map(|fault| format!("{}: {fault}", template.id))
        })
        .collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_violation_that_redirects_a_message_says_so() {
    for id in
        ["python", "rust", "typescript", "javascript"].map(|it| format!("{it}/project-logger"))
    {
        let template = Template::all().iter().find(|template| template.id == id).unwrap();
        let examples = examples(template);
        let rule = template.rule(&examples.learned, Scope::default(), Evidence::default());
        let rule_set = RuleSet::new(vec![rule], Vec::new()).unwrap();
        let language = Language::named(template.family()).unwrap();
        let (before, after) = &examples.broken[0];
        let effect = template.checker.effect.as_deref().unwrap();
        assert!(
            proposals(&rule_set, &change(language, before))[0].label.description.ends_with(effect)
        );
        // Nothing is known of what a PR's own violation replaced.
        assert!(
            !rule_set.on_added_lines(&change(language, after))[0]
                .label
                .description
                .contains(effect)
        );
    }
}

fn reference() -> String {
    let mut page =
        "# Rule templates\n\nGenerated from the files under `rules/` by `UPDATE_DOCS=1 cargo test \
        the_reference`. A repository gets a rule only where its own code keeps it; \
        [finding-rules.md](finding-rules.md) says how. A `$NAME` is learned from the repository.\n"
            .to_owned();
    for templates in Template::all().chunk_by(|a, b| a.family() == b.family()) {
        let language = Language::named(templates[0].family());
        page += &format!("\n## {}\n", language.map_or("Any language", Language::title));
        for template in templates {
            page +=
                &format!("\n### {}\n\n{}. {}\n\n", template.id, template.title, template.objective);
            page += &format!("- Kind: {}\n- Fails when: {}\n", template.kind, template.failure);
            for (tool, codes) in &template.lints {
                page += &format!("- Asked for by {tool}: `{}`\n", codes.join("`, `"));
            }
            if let Some(effect) = &template.checker.effect {
                page += &format!("- When planted: {effect}\n");
            }
            if !template.lintable {
                page += "- No stock linter has it\n";
            }
            if template.only_if_cited || template.slight {
                page += "- Only where configuration or prose asks for it\n";
            }
            match examples(template).broken.first() {
                Some((before, after)) => {
                    let (before, after) =
                        (format!("{}\n", before.trim_end()), format!("{}\n", after.trim_end()));
                    page += "\n```diff\n";
                    for line in similar::TextDiff::from_lines(&before, &after).iter_all_changes() {
                        page +=
                            &format!("{}\n", format!("{}{}", line.tag(), line.value()).trim_end());
                    }
                    page += "```\n";
                }
                None if language.is_some() => {
                    page += "- Checked, never planted: no edit is sure to keep behaviour\n"
                }
                None => {}
            }
        }
    }
    page
}

#[test]
fn the_reference_is_up_to_date() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, reference()).unwrap();
    }
    let page = fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(
        page == reference(),
        "docs/rules.md is stale: run `UPDATE_DOCS=1 cargo test the_reference`"
    );
}
