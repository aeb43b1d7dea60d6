//! What a runner says of one failed test, and the code that led to it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::command::Run;
use super::hide::{is_statement, statement};
use crate::edit::LineSpan;
use crate::syntax::{Node, Role, SourceFile};

const MESSAGE_LINES: usize = 6;
const MESSAGE_CHARACTERS: usize = 400;
const CODE_CHARACTERS: usize = 400;

/// All that the runner printed about one test.
pub struct Failure(String);

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

impl Failure {
    pub fn of(run: &Run, test: &str) -> Self {
        match run.tests.reports.get(test) {
            Some(report) => Self(report.clone()),
            None => Self::in_output(&run.output, test),
        }
    }

    fn in_output(output: &str, test: &str) -> Self {
        static HEADING: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"^(?:-{4} (?<a>.+) stdout -{4}|=== (?:RUN|CONT|NAME) +(?<b>.+)|\s*--- \w+: (?<c>\S+).*|  ● (?<d>.+)| FAIL  (?<e>.+)|_+ (?<f>.*[^_ ].*?) _+|failures:|FAIL|={3,} .*|⎯+.*|Test Suites:.*)$",
            )
        });
        // pytest heads a failure with its class and function alone.
        let short = test.split_once(".py::").map(|(_, rest)| rest.replace("::", "."));
        let (mut lines, mut is_own) = (Vec::new(), false);
        for line in output.lines() {
            match HEADING.captures(line) {
                Some(found) => {
                    let name = found.iter().skip(1).flatten().next().map(|it| it.as_str());
                    is_own = name.is_some() && (name == Some(test) || name == short.as_deref());
                }
                None => lines.extend(is_own.then_some(line)),
            }
        }
        Self(lines.join("\n"))
    }

    /// What was expected and what came out, without anything that varies from run to run.
    pub fn message(&self) -> String {
        static TRACE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"^(stack backtrace|note: |goroutine |\[signal|at |❯ |>? *\d+ ?\||Full diff|Use -v)",
            )
        });
        static NOISE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"^thread '.*? panicked at ('|.*)|', \S+\.rs:\d+:\d+$|^\w+\.go:\d+: | at 0x[0-9a-f]+|\b0x[0-9a-f]{8,}|/tmp/[^\s'\x22]+| \[recovered.*\]",
            )
        });
        let marked: Vec<_> = self.0.lines().filter_map(|line| line.strip_prefix("E ")).collect();
        let panic = self.0.find("thread '").unwrap_or(0);
        let lines = if marked.is_empty() { self.0[panic..].lines().collect() } else { marked };
        let lines = lines.into_iter().map(str::trim).take_while(|line| !TRACE.is_match(line));
        let lines = lines.map(|line| NOISE.replace_all(line, "")).filter(|line| !line.is_empty());
        let mut lines: Vec<_> = lines.collect();
        lines.dedup();
        lines.truncate(MESSAGE_LINES);
        cut(&lines.join("\n"), MESSAGE_CHARACTERS)
    }

    /// The statement of `file` that failed, after those that give it its values.
    pub fn code(&self, file: &SourceFile) -> Option<String> {
        let name = regex::escape(file.path().rsplit('/').next()?);
        let place = Regex::new(&format!(r"\b{name}:(\d+)")).ok()?;
        let lines = place.captures_iter(&self.0).filter_map(|it| it[1].parse::<u32>().ok());
        let is_test = |node: &Node<'_>| {
            crate::syntax::Language::of_runtime_path(file.path()).is_none()
                || node.and_ancestors().any(|it| it.is(Role::Inert))
        };
        let at_line = |line: u32| {
            let text = file.text();
            (1..=text.line_count()).contains(&line).then_some(())?;
            let start = text.bytes_of(LineSpan::line(line)).start + text.indent(line).len();
            Some(statement(file.node_at(&(start..start + 1))))
        };
        let mut failed = lines.filter_map(at_line).find(is_test)?;
        // A Go test reports from inside the `if` that makes the comparison.
        let block = failed.and_ancestors().find(|it| it.is(Role::Block));
        let is_its_own = |it: &Node<'_>| it.children().find(|it| it.is(Role::Block)) == block;
        let check = block.and_then(|it| it.parent()).filter(|it| it.is(Role::If) && is_its_own(it));
        let last = match check {
            Some(check) => {
                failed = check;
                check.text().lines().next()?.trim_end_matches([' ', '{', ':'])
            }
            None => failed.text(),
        };
        let inner = failed.and_ancestors().take_while(|it| !it.is(Role::Function));
        let earlier = inner.filter(|it| is_statement(*it)).flat_map(|it| {
            std::iter::successors(it.previous_sibling(), |it| it.previous_sibling())
        });
        let is_in_test = failed.enclosing(Role::Function).is_some();
        let earlier: Vec<_> = earlier.filter(|it| is_in_test && !it.is(Role::Comment)).collect();
        let variables: BTreeSet<_> = earlier.iter().flat_map(|it| defined_by(*it)).collect();
        let used = |text| &words(text) & &variables;
        let (mut needed, mut shown) = (used(last), vec![flat(last)]);
        // Any statement that has a variable may change it, as `items.push(1)` does.
        for node in earlier {
            let (defined, code) = (defined_by(node), flat(node.text()));
            if used(node.text()).is_disjoint(&needed) {
                continue;
            }
            let value = node.text().split_once('=').filter(|_| !defined.is_empty());
            needed = &(&needed - &defined) | &used(value.map_or(node.text(), |(_, value)| value));
            if shown.join("; ").len() + code.len() + 5 <= CODE_CHARACTERS {
                shown.insert(0, code);
            } else if shown[0] != "…" {
                shown.insert(0, "…".to_owned());
            }
        }
        Some(cut(&shown.join("; "), CODE_CHARACTERS))
    }
}

fn words(code: &str) -> BTreeSet<&str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty()).collect()
}

/// The words before a statement's `=`, if it gives variables a whole new value.
fn defined_by(node: Node<'_>) -> BTreeSet<&str> {
    let is = |role: Role| node.find(role).any(|it| statement(it) == node);
    let left = node.text().split('=').next().unwrap_or_default();
    let is_whole =
        is(Role::Declare) || is(Role::Assign) && !left.contains(['[', '.', '+', '-', '*', '|']);
    let mut names = words(if is_whole { left } else { "" });
    names.retain(|name| !["let", "mut", "var", "const", "_"].contains(name));
    names
}

/// Code on one line.
pub fn flat(code: &str) -> String {
    let words = code.split_whitespace().collect::<Vec<_>>().join(" ");
    cut(words.trim_end_matches(';'), CODE_CHARACTERS)
}

fn cut(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Language;

    #[test]
    fn each_runners_words_for_one_test_are_found() {
        for (output, test, message) in [
            (
                "---- a stdout ----\nno\n---- b stdout ----\n\nthread 'b' (71) panicked at src/lib.rs:9:5:\n\
                 assertion failed\n  left: 1\nnote: run with\n\nfailures:\n    b",
                "b",
                "assertion failed\nleft: 1",
            ),
            (
                "---- b stdout ----\nthread 'b' panicked at 'assertion failed: f(1)', src/a.rs:9:5\n",
                "b",
                "assertion failed: f(1)",
            ),
            (
                "=== RUN   TestA\n    a_test.go:7: got 1, want 2\n--- FAIL: TestA (0.00s)\n=== RUN   TestB\n    b",
                "TestA",
                "got 1, want 2",
            ),
            (
                "___ Cart.test_a ___\n>   assert f() == 2\nE   assert <F at 0x7f00> == 2\n\n___ test_b ___\nE   no",
                "t.py::Cart::test_a",
                "assert <F> == 2",
            ),
            (
                "  ● cart › adds\n\n    Expected: 2\n    Received: 1\n\n    > 4 | x\n",
                "cart › adds",
                "Expected: 2\nReceived: 1",
            ),
            (
                " FAIL  a.ts > b\nError: expected 1 to be 2\n ❯ a.ts:3:1\n",
                "a.ts > b",
                "Error: expected 1 to be 2",
            ),
        ] {
            assert_eq!(Failure::in_output(output, test).message(), message);
        }
    }

    #[test]
    fn the_failed_statement_comes_with_what_went_into_it() {
        let code = "def test_a():\n    items = [1, 2]\n    other = 5\n    items[0] = 1\n    got = total(items)\n    assert got == 3\n";
        let file = SourceFile::parse(Language::named("python").unwrap(), "test_a.py", code.into());
        let shown = Failure("test_a.py:6: AssertionError".into()).code(&file.unwrap());
        assert_eq!(
            shown.unwrap(),
            "items = [1, 2]; items[0] = 1; got = total(items); assert got == 3"
        );
    }

    #[test]
    fn calls_that_change_the_input_and_the_branch_that_failed_are_shown() {
        let rust = "#[test]\nfn a() {\n    let mut q = new();\n    let other = 1;\n    q.push(7);\n    assert_eq!(q.pop(), 7);\n}\n";
        let go = "package a\nfunc TestA(t *T) {\n\terr := f(1)\n\tif err != nil {\n\t\tt.Fail()\n\t} else if bad {\n\t\tt.Fail()\n\t}\n}\n";
        for (path, code, place, shown) in [
            ("tests/a.rs", rust, "a.rs:6", "let mut q = new(); q.push(7); assert_eq!(q.pop(), 7)"),
            ("a_test.go", go, "a_test.go:5", "err := f(1); if err != nil"),
            ("a_test.go", go, "a_test.go:7", "if bad"),
        ] {
            let file = SourceFile::parse(Language::of_path(path).unwrap(), path, code.into());
            assert_eq!(Failure(place.into()).code(&file.unwrap()).unwrap(), shown);
        }
    }
}
