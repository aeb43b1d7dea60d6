//! What is new in a run against the same command's run on the clean PR.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::Regex;

use super::command::Run;
use crate::dataset::Step;

/// Whether a line of a compiler or linter points at a place in a file.
fn is_diagnostic(line: &str) -> bool {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\.[A-Za-z]+(:[0-9]+|\([0-9]+,[0-9]+\))|^ +[0-9]+:[0-9]+ +(error|warning) ")
            .expect("the pattern is valid")
    });
    PLACE.is_match(line)
}

fn diagnostics(run: &Run) -> usize {
    run.output.lines().filter(|line| is_diagnostic(line)).count()
}

/// The lines that the baseline lacks. Numbers are left aside, as an edit moves the lines below it.
pub fn new_lines<'a>(baseline: &Run, run: &'a Run) -> Vec<&'a str> {
    let shape = |line: &str| line.replace(|c: char| c.is_ascii_digit() || c == ' ', "");
    let mut known: HashMap<String, usize> = HashMap::new();
    baseline.output.lines().for_each(|line| *known.entry(shape(line)).or_default() += 1);
    let is_new = |line: &&str| match known.get_mut(&shape(line)) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    };
    run.output.lines().filter(is_new).collect()
}

pub fn new_failures(baseline: &Run, run: &Run) -> BTreeSet<String> {
    &run.tests.failed - &baseline.tests.failed
}

/// Whether anything goes wrong that did not on the clean PR.
pub fn is_worse(step: Step, baseline: &Run, run: &Run) -> bool {
    if !run.has_exited() || (baseline.ending.is_success() && !run.ending.is_success()) {
        return true;
    }
    match step {
        Step::Tests => !new_failures(baseline, run).is_empty(),
        _ => !run.ending.is_success() && new_lines(baseline, run).into_iter().any(is_diagnostic),
    }
}

/// Whether a tool that already complains has more to say, rather than the same in other words.
pub fn has_more_diagnostics(baseline: &Run, run: &Run) -> bool {
    diagnostics(run) > diagnostics(baseline)
}

/// Why nothing can be learned by comparing with this run of the clean PR.
pub fn unusable(step: Step, baseline: &Run) -> Option<String> {
    let is_informative = match step {
        Step::Tests if baseline.tests.is_empty() => {
            return Some("no test ran on the clean PR".to_owned());
        }
        Step::Tests => !baseline.tests.failed.is_empty() && baseline.tests.passes > Some(0),
        Step::Build | Step::Lint => diagnostics(baseline) > 0 && !baseline.is_cut,
    };
    let is_usable = baseline.is_green() || (baseline.has_exited() && is_informative);
    (!is_usable).then(|| format!("on the clean PR, the command {}", baseline.ending))
}

/// The line that best says what went wrong.
pub fn first_complaint(baseline: &Run, run: &Run) -> String {
    let lines = new_lines(baseline, run);
    let is_error = |line: &&&str| line.to_lowercase().contains("error");
    let best = lines.iter().find(is_error).or_else(|| lines.iter().find(|it| is_diagnostic(it)));
    best.or(lines.first()).map_or_else(String::new, |line| line.trim().chars().take(200).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::process::Ending;

    fn red(output: &str) -> Run {
        let (tests, elapsed) = Default::default();
        Run { ending: Ending::Exited(1), output: output.to_owned(), is_cut: false, tests, elapsed }
    }

    #[test]
    fn a_complaint_that_only_moved_is_not_new() {
        let baseline = red("a.py:9:1: E1 old\nFound 1 error in 0.3s");
        assert_eq!(unusable(Step::Lint, &baseline), None);
        assert!(!is_worse(Step::Lint, &baseline, &red("a.py:10:1: E1 old\nFound 1 error in 2s")));
        let twice = red("a.py:9:1: E1 old\na.py:12:1: E1 old\nFound 2 errors");
        assert!(is_worse(Step::Lint, &baseline, &twice) && has_more_diagnostics(&baseline, &twice));
    }

    #[test]
    fn a_baseline_that_fails_outright_is_unusable() {
        for step in [Step::Build, Step::Lint, Step::Tests] {
            assert!(unusable(step, &red("sh: ruff: not found")).is_some());
        }
    }
}
