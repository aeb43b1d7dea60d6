//! Words a violation for the answer key.

use super::rule::Rule;
use crate::dataset::{Category, Family, Impact, IssueKind, Label, Origin, Severity};
use crate::syntax::pattern::Match;
use crate::syntax::{Part, Role, SourceFile};

const MAX_QUOTE_CHARS: usize = 60;

pub fn existing(rule: &Rule, file: &SourceFile, found: Match) -> Label {
    let learned = rule.checker.as_ref().map(|checker| checker.learned.clone()).unwrap_or_default();
    located(rule, Origin::Natural, file, &found.completed(file.source(), &learned))
}

pub fn planted(rule: &Rule, file: &SourceFile, found: &Match) -> Label {
    let mut label = located(rule, Origin::Operator, file, found);
    if let Some(effect) = rule.checker.as_ref().and_then(|checker| checker.effect.as_ref()) {
        label.description += &format!(" {effect}");
    }
    label
}

fn located(rule: &Rule, origin: Origin, file: &SourceFile, found: &Match) -> Label {
    let finding = rule.checker.as_ref().map(|it| it.finding.as_str()).filter(|it| !it.is_empty());
    let title = finding.and_then(|finding| found.fill_with(finding, shortened));
    let title = title.or_else(|| found.fill_with("`$MATCH` is not allowed here", shortened));
    let at = found.reported();
    let owners =
        file.node_at(&at).and_ancestors().filter(|it| it.is_any(&[Role::Function, Role::Class]));
    let owner = owners.filter_map(|it| it.part(Part::Name)).find(|name| name.range() != at);
    let place = match owner {
        Some(name) => format!("In `{}` ({})", name.text(), file.path()),
        None => format!("In {}", file.path()),
    };
    label(rule, origin, title.unwrap_or_default(), &place)
}

pub fn label(rule: &Rule, origin: Origin, title: String, place: &str) -> Label {
    Label {
        kind: IssueKind::Violation,
        origin,
        operator: None,
        rule_id: Some(rule.id.clone()),
        rule_name: Some(rule.title.clone()),
        family: Family::Compliance,
        category: Category::Coding,
        impact: Impact::Maintainability,
        severity: Severity::Low,
        description: format!(
            "{place}: {}. This breaks the rule \"{}\". {}",
            title.trim_end_matches('.'),
            rule.title,
            rule.objective
        )
        .trim_end()
        .to_owned(),
        title,
    }
}

/// Code on one line, cut to fit a title.
fn shortened(code: &str) -> String {
    let line = code.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(MAX_QUOTE_CHARS) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line,
    }
}
