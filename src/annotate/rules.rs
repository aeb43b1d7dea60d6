//! A source's rules as the dataset stores them, and the same files without some of them.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::item_id::{ItemId, Queue};
use crate::dataset::{Dataset, SourceInfo};
use crate::support::error::problem;

pub struct Rule {
    pub id: String,
    pub title: String,
    pub subject: ItemId,
    /// Its entry in `rules.json`.
    pub stored: Value,
}

pub fn rules_of(dataset: &Dataset, source: &SourceInfo) -> Result<Vec<Rule>> {
    #[derive(Deserialize)]
    struct File {
        rules: Vec<Value>,
    }
    let file: File = serde_json::from_str(&dataset.rules_json(source)?)
        .with_context(|| format!("cannot read {}", source.file("rules.json")))?;
    let rule = |stored: Value| {
        let words = ["id", "title", "objective", "success_criteria", "failure_criteria", "scope"];
        let content = json!([source.name, words.map(|field| &stored[field])]);
        let [id, title] = ["id", "title"].map(|it| stored[it].as_str().unwrap_or_default().into());
        Rule { id, title, subject: ItemId::hashed(Queue::Rule, &content), stored }
    };
    Ok(file.rules.into_iter().map(rule).collect())
}

pub fn json_without(rules_json: &str, dropped: &[Rule]) -> Result<String> {
    let mut file: Value = serde_json::from_str(rules_json)?;
    if let Some(rules) = file.get_mut("rules").and_then(Value::as_array_mut) {
        rules.retain(|stored| dropped.iter().all(|rule| rule.stored != *stored));
    }
    Ok(format!("{file:#}\n"))
}

/// Cuts sections out rather than rendering the file again, so the rest reads as reviewers saw it.
pub fn agents_md_without(agents_md: &str, titles: &[&str]) -> Result<String> {
    let (mut text, mut number, mut cut, mut is_cutting) = (String::new(), 0, Vec::new(), false);
    for line in agents_md.split_inclusive('\n') {
        let heading = line.strip_prefix("## ").and_then(|rest| rest.split_once(". "));
        match heading.filter(|(number, _)| number.parse::<u32>().is_ok()) {
            Some((_, title)) if titles.contains(&title.trim_end()) => {
                cut.push(title.trim_end());
                is_cutting = true;
            }
            Some((_, title)) => {
                (number, is_cutting) = (number + 1, false);
                text += &format!("## {number}. {title}");
            }
            None if is_cutting => {}
            None => text += line,
        }
    }
    match titles.iter().find(|title| !cut.contains(title)) {
        None => Ok(text.trim_end().to_owned() + "\n"),
        Some(title) => Err(problem(
            format!("AGENTS.md has no section for the rejected rule \"{title}\""),
            "give the rule the same title in AGENTS.md and in rules.json",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::agents_md_without;

    #[test]
    fn the_remaining_rules_are_numbered_again() {
        let text = "# Rules\n\n## 1. A\n\na\n---\n\n## 2. B. b\n\nb\n---\n\n## 3. C\n\nc\n---\n";
        let left = agents_md_without(text, &["A", "C"]).unwrap();
        assert_eq!(left, "# Rules\n\n## 1. B. b\n\nb\n---\n");
        assert!(agents_md_without(text, &["B"]).is_err());
    }
}
