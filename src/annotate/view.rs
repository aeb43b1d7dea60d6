//! Items as the page gets them. `page/types.d.ts` describes the same shapes.
//!
//! What would bias a vote stays here: others' votes until there is a disagreement to settle, and a
//! finding's reviewer and judge.

use serde_json::{Value, json};

use super::diff_view::DiffView;
use super::entry::Annotator;
use super::items::{Claim, Item, Matter};
use super::rules::Rule;
use super::tally::Ballots;

/// A line of the page's list.
pub fn summary(item: &Item<'_>, ballots: &Ballots, annotator: &Annotator) -> Value {
    let (repo, title, tags) = match &item.matter {
        Matter::Issue(case, claim) => {
            let label = &claim.issue.label;
            let mut tags = vec![label.kind.to_string(), label.severity.to_string()];
            tags.extend([label.family.to_string(), label.origin.to_string()]);
            tags.extend(label.operator.iter().chain(&label.rule_id).cloned());
            tags.extend([claim.issue.file_path.clone(), claim.issue.id.clone()]);
            (&case.repo, &label.title, tags)
        }
        Matter::Clean(case) => (&case.repo, &case.pr.title, Vec::new()),
        Matter::Rule(source, rule) => (&source.name, &rule.title, vec![rule.id.clone()]),
        Matter::Finding(case, it) => (&case.repo, &it.message, it.file.iter().cloned().collect()),
    };
    let current = ballots.current();
    let dispute = ballots.is_contested().then(
        || json!({"votes": current.values().collect::<Vec<_>>(), "settlement": ballots.settlement}),
    );
    json!({
        "subject": item.subject,
        "queue": item.subject.queue(),
        "repo": repo,
        "case": item.case().map(|case| &case.id),
        "title": title.chars().take(200).collect::<String>(),
        "tags": tags,
        "mine": current.get(annotator),
        "dispute": dispute,
    })
}

/// One screen. `claims` are those of the item's case, and `rules` those of its source.
pub fn detail(item: &Item<'_>, claims: &[Claim<'_>], rules: &[Rule]) -> Value {
    let mut detail = match &item.matter {
        Matter::Issue(_, claim) => {
            let issue = &claim.issue;
            let rule = rules.iter().find(|rule| Some(&rule.id) == issue.label.rule_id.as_ref());
            json!({
                "issue": issue,
                "raised_by": claim.raised_by,
                "fix": issue.fix.as_deref().map(DiffView::new),
                "rule": rule.map(|rule| &rule.stored),
            })
        }
        Matter::Clean(_) => json!({}),
        Matter::Rule(_, rule) => json!({"rule": rule.stored}),
        Matter::Finding(_, it) => json!({"finding": {
            "key": it.key,
            "message": it.message,
            "file_path": it.file,
            "start_line": it.start_line,
            "end_line": it.end_line,
        }}),
    };
    let known = |Claim { subject, issue, .. }: &Claim<'_>| {
        json!({
            "subject": subject,
            "title": issue.label.title,
            "description": issue.label.description,
            "file_path": issue.file_path,
            "start_line": issue.start_line,
            "end_line": issue.end_line,
        })
    };
    detail["known"] = claims.iter().map(known).collect();
    detail["pr"] = json!(item.case().map(|case| &case.pr));
    detail
}
