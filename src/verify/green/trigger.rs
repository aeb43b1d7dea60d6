//! Gives a bug its proof, and its description the input that shows it.

use std::collections::BTreeSet;

use crate::dataset::{HiddenTest, Issue, Proof};
use crate::syntax::{Language, SourceFile};
use crate::verify::command::Run;
use crate::verify::failure::{Failure, flat};
use crate::verify::hide::{PrTests, Target};

/// Starts the sentence that is added to a description.
const LEAD: &str = " A test shows it: ";

/// Takes away what an earlier run recorded, but for a witness.
pub fn forget(issue: &mut Issue) {
    let description = &mut issue.label.description;
    description.truncate(description.find(LEAD).unwrap_or(description.len()));
    issue.proof = Proof { attached_test: issue.proof.attached_test.take(), ..Proof::default() };
}

/// `read` gives a file as it was in that run. Returns the row that seems to have failed, which is
/// for [`name_row`] once a run has borne that out.
pub fn record(
    issue: &mut Issue,
    failures: &[(String, Target)],
    run: &Run,
    tests: &PrTests,
    read: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let (name, target) = failures.first()?;
    let (failure, path) = (Failure::of(run, name), tests.path(*target));
    let file = || SourceFile::parse(Language::of_path(path)?, path, read(path)?);
    let code = file().and_then(|file| failure.code(&file)).unwrap_or_else(|| name.clone());
    issue.label.description += &format!("{LEAD}`{code}` {}", fails(&failure.message()));

    let sources: BTreeSet<_> =
        failures.iter().map(|(_, target)| tests.code(target.whole()).0).collect();
    let said =
        |(name, _): &(String, Target)| format!("{name}\n{}", Failure::of(run, name).message());
    issue.proof.hidden_test = Some(HiddenTest {
        tests: failures.iter().map(|(name, _)| name.clone()).collect(),
        code: Vec::from_iter(sources).join("\n\n"),
        failure: failures.iter().map(said).collect::<Vec<_>>().join("\n\n"),
    });
    tests.code(*target).1
}

pub fn name_row(issue: &mut Issue, row: &str) {
    let description = &mut issue.label.description;
    *description = description.replacen(LEAD, &format!("{LEAD}for `{}`, ", flat(row)), 1);
}

pub fn record_witness(issue: &mut Issue) {
    let Some(test) = &issue.proof.attached_test else { return };
    if let Some((name, message)) = test.failing.tests.first().zip(test.failure.as_ref()) {
        issue.label.description += &format!("{LEAD}`{name}` {}", fails(message));
    }
}

fn fails(message: &str) -> String {
    match message {
        "" => "fails.".to_owned(),
        _ => format!("fails with \"{}\".", flat(message)),
    }
}
