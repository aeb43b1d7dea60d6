//! The oracles and the revision of keys, on every case of the demo.

use std::fs;
use std::path::Path;

use super::{ShellCommand, oracle};
use crate::analysis::Change;
use crate::dataset::{AttachedTest, Case, Check, FailingTests, Issue, Shard, TestFile};
use crate::edit::{Edit, Splice, Text};
use crate::generate::{self, MeasuredSource};
use crate::git::Repo;
use crate::inject::{Injector, revised};
use crate::source::{self, demo};
use crate::support::seed::Seed;

fn with_demo(check: impl Fn(&MeasuredSource, &Case)) {
    let folder = tempfile::tempdir().unwrap();
    demo::build(folder.path()).unwrap();
    let settings = generate::Settings {
        source: Default::default(),
        select: Default::default(),
        rules: Default::default(),
        inject: Default::default(),
        assistant: Default::default(),
        seed: 0,
        clean: 0.0,
        cases: None,
        shard: Shard::WHOLE,
        jobs: 1,
    };
    let source = source::open(folder.path().to_str().unwrap(), &settings.source).unwrap();
    let measured = [MeasuredSource::new(source, &settings).unwrap()];
    let mut cases = Vec::new();
    generate::run(&measured, &settings, |considered| {
        cases.extend(considered.made.map(|made| made.case));
        Ok(())
    })
    .unwrap();
    assert!(cases.len() > 3);
    cases.iter().for_each(|case| check(&measured[0], case));
}

fn without(case: &Case, issue: &Issue) -> Vec<Issue> {
    case.issues.iter().filter(|other| other.id != issue.id).cloned().collect()
}

fn text(repo: &Repo, case: &Case, issues: &[Issue], path: &str) -> String {
    let file = case.with_issues(repo, issues, "").unwrap().file(path).unwrap();
    String::from_utf8(file.unwrap_or_default()).unwrap()
}

/// Each snippet stands at its lines, and each fix removes its own issue.
fn assert_true_key(repo: &Repo, case: &Case, issues: Vec<Issue>) {
    let case = Case { issues, ..case.clone() };
    for issue in &case.issues {
        let Some(lines) = issue.lines() else { continue };
        let reviewed = text(repo, &case, &case.issues, &issue.file_path);
        let fix = diffy::Patch::from_str(issue.fix.as_ref().unwrap()).unwrap();
        let fixed = text(repo, &case, &without(&case, issue), &issue.file_path);
        assert_eq!(diffy::apply(&reviewed, &fix).unwrap(), fixed);
        assert_eq!(Some(Text::new(reviewed).snippet(lines)), issue.problematic_code_snippet);
    }
}

#[test]
fn a_key_stays_true_when_an_issue_is_dropped_replaced_or_moved() {
    with_demo(|MeasuredSource { source, rules, .. }, case| {
        let (repo, settings) = (&source.repo, Default::default());
        let rekey = |case, issues| revised(repo, case, issues, Vec::new()).map(|it| it.issues);
        assert_eq!(rekey(case, case.issues.clone()).unwrap(), case.issues);
        let injector = Injector::new(repo, rules, &settings).unwrap();
        let [base, merged] = [&case.base_sha, &case.merged_sha].map(|sha| sha.parse().unwrap());
        let change = Change::between(repo, base, merged).unwrap();
        let issue = case.issues.iter().find(|issue| issue.lines().is_some()).unwrap();
        let rest = without(case, issue);
        let dropped = rekey(case, rest.clone()).unwrap();
        for (now, before) in dropped.iter().zip(&rest) {
            assert_eq!(now.problematic_code_snippet, before.problematic_code_snippet);
        }
        assert_true_key(repo, case, dropped);

        let (wanted, banned) = ([issue.label.kind], Vec::from_iter(issue.edit.clone()));
        let replaced = injector.replenish(case, &change, rest, &wanted, &banned, Seed::new(1));
        let replaced = replaced.unwrap();
        assert!(replaced.iter().all(|new| new.edit != issue.edit && new.id != issue.id));
        assert_true_key(repo, case, replaced);

        let edit = Edit::rewrite(&issue.file_path, vec![Splice::new(0..0, "moved\n")]);
        let moved = rekey(case, vec![Issue { edit: Some(edit), ..issue.clone() }]).unwrap();
        assert_eq!(moved[0].problematic_code_snippet.as_deref(), Some("moved"));
        assert_true_key(repo, case, moved);
    });
}

#[test]
fn the_structural_oracle_passes_only_the_issue_that_was_fixed() {
    with_demo(|MeasuredSource { source, rules, .. }, case| {
        let repo = &source.repo;
        for fixed in &case.issues {
            let folder = tempfile::tempdir().unwrap();
            let reviewed = case.with_issues(repo, &without(case, fixed), "").unwrap();
            reviewed.check_out(folder.path(), "Change").unwrap();
            let judge =
                |issue| oracle::structural(repo, rules, case, issue, folder.path()).unwrap();
            for issue in &case.issues {
                let expected = if issue.id == fixed.id { Check::Passed } else { Check::Failed };
                assert_eq!(judge(issue), expected, "{}", issue.label.title);
            }
            fs::remove_file(folder.path().join(&fixed.file_path)).unwrap();
            assert_ne!(judge(fixed), Check::Passed);
        }
    });
}

#[test]
fn the_behavioural_oracle_needs_its_own_tests_to_pass() {
    with_demo(|_, case| {
        let (mut issue, folder) = (case.issues[0].clone(), tempfile::tempdir().unwrap());
        let judge = |issue: &Issue, line: &str| {
            let (limits, environment) = Default::default();
            let command = ShellCommand { line: line.to_owned(), limits, environment };
            oracle::behavioural(issue, folder.path(), &command)
        };
        assert_eq!(judge(&issue, "true").unwrap(), Check::NotRun);
        let failing = FailingTests { tests: ["adds".to_owned()].into(), shared: false };
        let file = TestFile { path: "t/new.sh".into(), content: "echo ok 1 - adds".into() };
        issue.proof.attached_test =
            Some(AttachedTest { file, failing, model: None, failure: None });
        for (line, expected) in [
            ("sh $PRSMITH_TEST_FILE; echo not ok 2 - other; exit 1", Check::Passed),
            ("echo not ok 1 - $PRSMITH_TESTS", Check::Failed),
            ("echo ok 1 - other", Check::Inconclusive),
            ("true", Check::Inconclusive),
        ] {
            assert_eq!(judge(&issue, line).unwrap(), expected, "{line}");
        }
        assert!(!Path::exists(&folder.path().join("t")));
        issue.proof.attached_test.as_mut().unwrap().file.path = "../out".into();
        assert!(judge(&issue, "true").is_err());
    });
}
