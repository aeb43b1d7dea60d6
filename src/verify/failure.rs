//! What a runner says of one failed test, and the code that led to it.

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
        let check = failed.parent().map(statement).filter(|it| it.is(Role::If));
        let last = match check {
            Some(check) => {
                failed = check;
                check.text().lines().next()?.trim_end_matches([' ', '{', ':'])
            }
            None => failed.text(),
        };
        let names = |node: Node<'_>| -> Vec<String> {
            node.find(Role::Name)
                .chain(node.find(Role::Binding))
                .map(|it| it.text().to_owned())
                .collect()
        };
        let (mut needed, mut shown) = (names(failed), vec![flat(last)]);
        let inner = failed.and_ancestors().take_while(|it| !it.is(Role::Function));
        let earlier = inner.filter(|it| is_statement(*it)).flat_map(|it| {
            std::iter::successors(it.previous_sibling(), |it| it.previous_sibling())
        });
        for node in earlier.filter(|_| failed.enclosing(Role::Function).is_some()) {
            let is_setting =
                node.having(&[Role::Declare, Role::Assign]).any(|it| statement(it) == node);
            let left = node.text().split('=').next().unwrap_or_default();
            let set = |name: &String| {
                left.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == name)
            };
            let fits = shown.concat().len() + flat(node.text()).len() <= CODE_CHARACTERS;
            if is_setting && fits && needed.iter().any(set) {
                // What sets an item or a field leaves the rest of the value to be told.
                let is_whole =
                    !left.contains(['[', '.']) || node.find(Role::Declare).next().is_some();
                let settled: Vec<_> =
                    needed.iter().filter(|it| is_whole && set(it)).cloned().collect();
                needed.extend(names(node));
                needed.retain(|name| !settled.contains(name));
                shown.insert(0, flat(node.text()));
            }
        }
        Some(cut(&shown.join("; "), CODE_CHARACTERS))
    }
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
}
