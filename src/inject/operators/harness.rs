//! Runs every operator's examples through the gate, and keeps `docs/operators.md` in step.
//!
//! An example is a file extension and code. `«old→new»` marks the edit that the operator must make,
//! and `‹old→new›` a separate one that it makes too. It may make no other. Without a mark, its own
//! guards must hold it back, unless the example ends with `--- left to the gate`. A line `---` starts
//! another file of the same project. After `--- before` comes the file as it was before the PR.

use std::collections::BTreeSet;
use std::fmt::Write;

use strum::VariantArray;

use super::*;
use crate::analysis::{Change, ChangedSource, Project, PullRequest};
use crate::dataset::Proposal;
use crate::edit::LineSet;
use crate::inject::Refusal;
use crate::inject::gate::Gate;
use crate::rules::RuleSet;
use crate::syntax::{Language, SourceFile};

type Examples = &'static [(&'static str, &'static str)];

/// Each operator with its source and examples, by name.
fn catalogue() -> Vec<(&'static Operator, (&'static str, Examples))> {
    let groups = GROUPS.iter().map(|group| group.operators.iter().zip(group.files));
    let mut all: Vec<_> = groups.flatten().map(|(operator, file)| (*operator, *file)).collect();
    all.sort_by_key(|(operator, _)| operator.name);
    all
}

struct Example<'a> {
    code: String,
    /// The code after each edit, the marked one first.
    edited: Vec<String>,
    other_files: Vec<&'a str>,
    before_pr: Option<&'a str>,
    is_left_to_gate: bool,
}

impl<'a> Example<'a> {
    fn read(text: &'a str) -> Self {
        let gated = text.strip_suffix("\n--- left to the gate");
        let text = gated.unwrap_or(text);
        let versions = text.split_once("\n--- before");
        let mut files = versions.map_or(text, |(now, _)| now).split("\n---\n");
        let marked = files.next().unwrap();
        let with = |marks: [char; 2], is_made: bool, text: &str| -> String {
            let pieces =
                text.split(marks).enumerate().map(|(at, piece)| match piece.split_once('→') {
                    Some((old, new)) if at % 2 == 1 => {
                        if is_made {
                            new
                        } else {
                            old
                        }
                    }
                    _ => piece,
                });
            pieces.collect()
        };
        let version =
            |first, second| with(['«', '»'], first, &with(['‹', '›'], second, marked)) + "\n";
        let code = version(false, false);
        let mut edited = vec![version(true, false), version(false, true)];
        edited.retain(|text| *text != code);
        let before_pr = versions.map(|(_, before)| before);
        Self {
            code,
            edited,
            other_files: files.collect(),
            before_pr,
            is_left_to_gate: gated.is_some(),
        }
    }
}

/// A file name and the code of every example, as samples of each language.
pub fn operator_examples() -> Vec<(String, String)> {
    let examples = catalogue().into_iter().flat_map(|(_, (_, examples))| examples);
    examples
        .map(|(extension, code)| (format!("example.{extension}"), Example::read(code).code))
        .collect()
}

/// What the operator and the gate make of an example: each edited text, or why it was refused.
fn outcomes(
    operator: &Operator,
    extension: &str,
    code: &str,
    others: &[&str],
    old: Option<&str>,
) -> Vec<Result<String, Refusal>> {
    let parse = |path: String, code: &str| {
        SourceFile::parse(Language::of_path(&path).unwrap(), &path, code.to_owned()).unwrap()
    };
    let main = || parse(format!("main.{extension}"), code);
    let files: Vec<_> = others
        .iter()
        .enumerate()
        .map(|(n, code)| parse(format!("other{n}.{extension}"), code))
        .chain([main()])
        .collect();
    assert!(files.iter().all(|file| file.error_count() == 0), "does not parse:\n{code}");
    let before = old.map(|old| format!("{}\n", old.trim_start()).into_bytes());
    let added = before.as_ref().map(|it| crate::git::added_lines(it, code.as_bytes()).unwrap());
    let source =
        ChangedSource { file: main(), added: added.unwrap_or_else(LineSet::everything), before };
    let change = Change {
        merged: "0".repeat(40).parse().unwrap(),
        files: Vec::new(),
        sources: vec![source],
    };
    let (project, pr, source) =
        (Project::of_files(&files), PullRequest::new(&change, None), &change.sources[0]);
    let cx = Context { pr: old.map(|_| &pr), ..Context::new(&source.file, &project) };
    let proposals = search(cx, &source.added, &[operator], None);
    let rules = RuleSet::default();
    let gate = Gate::new(&change, &rules, Project::of_files(&files).into(), None);
    let outcome = |proposal: Proposal| {
        assert!(!proposal.evidence.is_empty(), "{} gave no evidence", operator.name);
        assert!(proposal.label.description.contains('`'), "{} names no identifier", operator.name);
        let admitted = gate.admit(proposal)?;
        Ok(crate::edit::apply(code, admitted.proposal.edit.splices()).unwrap())
    };
    proposals.into_iter().map(outcome).collect()
}

#[test]
fn operators_fire_where_marked_and_nowhere_in_unmarked_examples() {
    let mut faults = String::new();
    for (operator, (_, examples)) in catalogue() {
        let marked = examples.iter().filter(|(_, code)| code.contains('«')).count();
        assert!(
            0 < marked && marked < examples.len(),
            "{} needs both kinds of example",
            operator.name
        );
        for (extension, example) in examples {
            let Example { code, edited, other_files, before_pr, is_left_to_gate } =
                Example::read(example);
            for newline in ["\n", "\r\n"] {
                let saved = |text: &str| text.replace('\n', newline);
                let old = before_pr.map(saved);
                let found =
                    outcomes(operator, extension, &saved(&code), &other_files, old.as_deref());
                let made: BTreeSet<_> = found.iter().flatten().cloned().collect();
                let is_right = made == edited.iter().map(|text| saved(text)).collect()
                    && (!edited.is_empty() || found.is_empty() != is_left_to_gate);
                if !is_right {
                    writeln!(
                        faults,
                        "{} ({newline:?}):\n{example}\ngave {found:?}\n",
                        operator.name
                    )
                    .unwrap();
                    break;
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

fn reference() -> String {
    let mut page = String::from(
        "# Bug operators\n\nGenerated from the operators' own files: `UPDATE_DOCS=1 cargo test` rewrites it. \
         [bugs.md](bugs.md) explains how bugs are chosen, and how to add your own.\n",
    );
    for family in Family::VARIANTS.iter().filter(|&&family| family != Family::Compliance) {
        writeln!(page, "\n## {family}").unwrap();
        for (operator, (source, examples)) in
            catalogue().into_iter().filter(|(operator, _)| operator.family == *family)
        {
            writeln!(page, "\n### {}\n", operator.name).unwrap();
            source
                .lines()
                .map_while(|line| line.strip_prefix("//!"))
                .for_each(|line| writeln!(page, "{}", line.trim()).unwrap());
            let (category, impact, severity) = operator.class;
            let group =
                GROUPS.iter().find(|it| it.operators.iter().any(|it| it.name == operator.name));
            let (group, tier) = (group.unwrap().name(), operator.tier);
            writeln!(page, "\nGroup {group}, {tier}, weight {}. Category {category}, impact {impact}, severity {severity}.\n\n```diff", operator.weight).unwrap();
            let Example { code, edited, .. } = Example::read(examples[0].1);
            for change in similar::TextDiff::from_lines(&code, &edited[0]).iter_all_changes() {
                writeln!(page, "{}", format!("{}{change}", change.tag()).trim_end()).unwrap();
            }
            page += "```\n";
        }
    }
    page
}

#[test]
fn the_reference_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/operators.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, reference()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == reference(),
        "run `UPDATE_DOCS=1 cargo test`"
    );
}
