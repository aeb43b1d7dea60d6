//! Which tests ran and which failed, from JUnit XML or from what the common runners print.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestReport {
    /// Empty where the runner names only failures.
    pub passed: BTreeSet<String>,
    pub failed: BTreeSet<String>,
    /// What a JUnit report says of each failure.
    pub reports: BTreeMap<String, String>,
    /// How many passed. `None` if the runner is unknown or never started.
    pub passes: Option<usize>,
}

/// Lines that name one test: `name`, with `pass` or `fail`. One without them only looks so.
const TEST_LINES: &[&str] = &[
    // cargo test. A doc test's line number moves with any edit above it.
    r"^test (?<name>.+?)(?: \(line \d+\))?(?: - (?:should panic|compile|compile fail))? \.\.\. (?:(?<pass>ok)|(?<fail>FAILED))",
    r"^---- (?<name>.+?)(?: \(line \d+\))? (?<fail>stdout) ----$",
    // cargo nextest
    r"^\s+(?:(?<pass>PASS)|(?<fail>FAIL|SIG[A-Z]+|TIMEOUT)) \[ *[\d.]+s\] (?:\([ \d/]+\) )?(?<name>.+)$",
    // pytest's summary, and its lines under -v
    r"^(?:(?<pass>PASSED)|(?<fail>FAILED|ERROR)) (?<name>\S+\.py(?:::[^\s\[]+(?:\[.*?\])?)?)(?: - .*)?$",
    r"^(?<name>\S+\.py::.+?) (?:(?<pass>PASSED)|(?<fail>FAILED|ERROR))(?: +\[ *\d+%\])?$",
    // unittest
    r"^(?<fail>FAIL|ERROR): (?<name>\w+ \([\w.]+\))",
    // vitest
    r"^ (?<fail>FAIL)  (?<name>.+?)(?: \[ .+ \])?$",
    // jest, which marks its own remarks in the same way
    r"^  ● (?:Console|Test suite failed to run|process\.exit called .*| .*|[A-Z][A-Z_]{3,})$",
    r"^  (?<fail>●) (?<name>.+)$",
    // go test
    r"^\s*--- (?:(?<pass>PASS)|(?<fail>FAIL)): (?<name>\S+)",
    // TAP, as from node --test
    r"^\s*(?:(?<pass>ok)|(?<fail>not ok)) \d+ (?:- )?(?<name>[^#]+)$",
];

/// Summaries. Without `count`, the line says that no test passed.
const COUNT_LINES: &[&str] = &[
    r"^test result: \w+\. (?<count>\d+) passed",
    r"^\s+Summary \[.*\] .*: (?<count>\d+) passed",
    r"^=* ?(?:\d+ \w+, )*(?<count>\d+) passed.* in [\d.]+s",
    r"^=* ?(?:no tests ran|\d+ (?:failed|skipped|deselected|errors?|warnings?)(?:, \d+ \w+)*) in [\d.]+s",
    r"^Ran (?<count>\d+) tests? in ",
    r"^\s*Tests:? +(?:.*[ |,])?(?<count>\d+) passed",
    r"^\s*Tests:? +(?:no tests|\d+ (?:failed|skipped|total))|^No tests? (?:files )?found",
    r"^(?:#|ℹ) pass (?<count>\d+)$|^1\.\.0\b",
    r"^\s+(?<count>\d+) passing\b",
];

fn compiled(patterns: &[&str]) -> Vec<Regex> {
    patterns.iter().map(|pattern| Regex::new(pattern).expect("the pattern is valid")).collect()
}

impl TestReport {
    pub fn from_output(output: &str) -> Self {
        static TESTS: LazyLock<Vec<Regex>> = LazyLock::new(|| compiled(TEST_LINES));
        static COUNTS: LazyLock<Vec<Regex>> = LazyLock::new(|| compiled(COUNT_LINES));
        let mut report = Self::default();
        for line in output.lines() {
            if let Some(found) = TESTS.iter().find_map(|pattern| pattern.captures(line)) {
                if let Some(name) = found.name("name") {
                    report.add(name.as_str().trim().to_owned(), found.name("fail").is_some());
                }
            } else if let Some(found) = COUNTS.iter().find_map(|pattern| pattern.captures(line)) {
                let count = found.name("count").and_then(|count| count.as_str().parse().ok());
                let so_far = report.passes.unwrap_or(0);
                report.passes = Some(so_far.saturating_add(count.unwrap_or(0)));
            }
        }
        if report.passes.is_none() && !report.passed.is_empty() {
            report.passes = Some(report.passed.len());
        }
        report
    }

    /// `None` unless there are documents and all of them parse.
    pub fn from_junit(documents: &[String]) -> Option<Self> {
        let (mut report, mut passes) = (Self::default(), 0);
        for xml in documents {
            let document = roxmltree::Document::parse(xml).ok()?;
            for case in document.descendants().filter(|node| node.has_tag_name("testcase")) {
                let has = |tag: &str| case.children().any(|child| child.has_tag_name(tag));
                let mut parts = Vec::from_iter(
                    ["classname", "name"].iter().filter_map(|&name| case.attribute(name)),
                );
                parts.retain(|part| !part.is_empty());
                parts.dedup();
                let has_failed = has("failure") || has("error");
                let mut faults = case
                    .children()
                    .filter(|it| ["failure", "error"].iter().any(|&tag| it.has_tag_name(tag)));
                let said = faults.next().and_then(|it| it.text().or(it.attribute("message")));
                report.reports.extend(said.map(|said| (parts.join("::"), said.to_owned())));
                if has_failed || !has("skipped") {
                    report.add(parts.join("::"), has_failed);
                    passes += usize::from(!has_failed);
                }
            }
        }
        (!documents.is_empty()).then_some(Self { passes: Some(passes), ..report })
    }

    /// Of two tests with one name, the failure counts.
    fn add(&mut self, name: String, has_failed: bool) {
        if has_failed {
            self.passed.remove(&name);
            self.failed.insert(name);
        } else if !self.failed.contains(&name) {
            self.passed.insert(name);
        }
    }

    /// Whether the runner says that it ran nothing.
    pub fn is_empty(&self) -> bool {
        self.passes == Some(0) && self.failed.is_empty()
    }

    /// Whether a test passed, as far as the report can say. A file that failed to load is named in
    /// place of its tests, and passes through them.
    pub fn has_passed(&self, name: &str) -> bool {
        let is_within = |test: &String| {
            test.strip_prefix(name)
                .is_some_and(|rest| ["::", ".", " > "].iter().any(|mark| rest.starts_with(mark)))
        };
        let is_unnamed = self.passed.is_empty() && self.passes.is_some_and(|count| count > 0);
        !self.failed.contains(name)
            && !self.failed.iter().any(is_within)
            && (is_unnamed || self.passed.contains(name) || self.passed.iter().any(is_within))
    }
}

#[cfg(test)]
mod tests {
    use super::TestReport;

    #[test]
    fn the_common_runners_are_read() {
        let samples = [
            (
                "test a::b ... ok\ntest src/lib.rs - c (line 9) ... FAILED\n\
                 test result: FAILED. 1 passed; 1 failed\ntest result: ok. 2 passed; 0 failed",
                "src/lib.rs - c",
                3,
            ),
            (
                "FAILED t/a.py::b[x - y] - assert [1] == 2\n1 failed, 7 passed in 0.1s",
                "t/a.py::b[x - y]",
                7,
            ),
            ("ERROR t/a.py - NameError\n=== 1 error in 0.10s ===", "t/a.py", 0),
            (
                " FAIL  src/a.test.ts > b > c\n      Tests  1 failed | 12 passed (13)",
                "src/a.test.ts > b > c",
                12,
            ),
            ("  ● cart › adds\nTests:       1 failed, 2 passed, 3 total", "cart › adds", 2),
            ("  ● Console\n  ● Adds up\nTests:       1 failed, 2 passed, 3 total", "Adds up", 2),
            ("--- PASS: TestA (0.00s)\n--- FAIL: TestB (0.00s)", "TestB", 1),
            ("ok 1 - a\nnot ok 2 - b\nok 3 - c # SKIP", "b", 1),
        ];
        for (output, failed, passes) in samples {
            let report = TestReport::from_output(output);
            assert_eq!(Vec::from_iter(&report.failed), [failed]);
            assert_eq!(report.passes, Some(passes), "{output}");
        }
    }

    #[test]
    fn a_run_without_tests_is_empty_and_an_unknown_runner_is_not() {
        let empty = ["no tests ran in 0.01s", "3 skipped in 0.01s", "No test files found, exiting"];
        for output in empty.into_iter().chain(["test result: ok. 0 passed; 0 failed", "1..0"]) {
            assert!(TestReport::from_output(output).is_empty(), "{output}");
        }
        assert_eq!(TestReport::from_output("all fine"), TestReport::default());
    }

    #[test]
    fn junit_names_passes_and_failures_but_not_skips() {
        let xml = r#"<testsuite><testcase classname="t.a" name="x"/>
            <testcase classname="t.b" name="y"><failure/></testcase>
            <testcase classname="t.c" name="z"><skipped/></testcase></testsuite>"#;
        let report = TestReport::from_junit(&[xml.to_owned()]).unwrap();
        assert_eq!(
            (report.passes, Vec::from_iter(&report.failed)[0].as_str()),
            (Some(1), "t.b::y")
        );
        assert!(report.has_passed("t.a::x") && report.has_passed("t.a"));
        assert!(!report.has_passed("t.b") && !report.has_passed("t.c::z"));
        assert_eq!(TestReport::from_junit(&["<testsuite>".to_owned()]), None);
    }
}

#[cfg(test)]
mod fuzz {
    use proptest::prelude::*;

    use super::TestReport;
    use crate::support::fuzz::{config, damaged};

    const SAMPLES: &[&str] = &[
        "test a ... ok\ntest a (line 9) ... FAILED\ntest result: FAILED. 1 passed; 1 failed",
        "PASSED t.py::b[x]\nFAILED t.py::b[x] - assert 1\n=== 1 failed, 7 passed in 0.1s ===",
        " FAIL  a.test.ts > b\n      Tests  1 failed | 12 passed (13)",
        "--- PASS: TestA (0.00s)\n--- FAIL: TestA (0.00s)\nok 1 - a\nnot ok 2 - a\n# pass 1",
        r#"<a><testcase name="x"/><testcase classname="x"><failure/></testcase></a>"#,
    ];
    const PIECES: &[&str] = &["::", "[", "]", " - ", "#", "<a>", "</a>", "&x;", "FAILED ", "ok "];

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn a_test_that_failed_never_counts_as_passed(text in damaged(SAMPLES, PIECES)) {
            let printed = TestReport::from_output(&text);
            for report in TestReport::from_junit(&[text]).into_iter().chain([printed]) {
                prop_assert!(report.passed.is_disjoint(&report.failed));
                prop_assert!(!report.failed.iter().any(|name| report.has_passed(name)));
            }
        }
    }
}
