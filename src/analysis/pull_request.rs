//! What a PR's own change shows of its author's intent: the lines that it adds, removes and tests.

use std::sync::OnceLock;

use super::Change;
use crate::edit::{LineSet, LineSpan, Text};
use crate::git::{self, Repo};
use crate::syntax::{Language, Node, Role};

/// Fewer letters could be in a test by chance.
const SHORTEST_PHRASE: usize = 14;

pub struct PullRequest<'a> {
    pub change: &'a Change,
    repo: Option<&'a Repo>,
    /// For each of the change's sources, without white space.
    removed: OnceLock<Vec<String>>,
    tests: OnceLock<Vec<TestFile>>,
}

pub struct TestFile {
    pub path: String,
    pub text: Text,
    /// The lines of test code that the PR added.
    pub added: LineSet,
}

impl<'a> PullRequest<'a> {
    /// Without `repo`, only the tests inside the change's sources are known.
    pub fn new(change: &'a Change, repo: Option<&'a Repo>) -> Self {
        Self { change, repo, removed: OnceLock::new(), tests: OnceLock::new() }
    }

    pub fn adds(&self, node: Node<'_>) -> bool {
        let source = self.change.source(node.file().path());
        source.is_some_and(|source| source.added.covers(node.lines()))
    }

    /// Whether the PR removes all these pieces of code in one place, however laid out.
    pub fn removes(&self, pieces: &[&str]) -> bool {
        let removed = self.removed.get_or_init(|| {
            let sources = self.change.sources.iter();
            sources.map(|it| removed_code(it.before.as_deref(), it.file.source())).collect()
        });
        let pieces: Vec<_> = pieces.iter().map(|piece| squeezed(piece)).collect();
        let holds_all = |run: &str| pieces.iter().all(|piece| run.contains(piece));
        removed.iter().any(|runs| runs.lines().any(holds_all))
    }

    /// A line of the PR's tests that quotes words which only this message has.
    pub fn expects(&self, message: Node<'_>) -> Option<(&str, LineSpan)> {
        let words: Vec<_> = message.text().split([' ', '"', '\'', '`']).collect();
        let is_plain = |word: &&str| !word.is_empty() && word.chars().all(char::is_alphabetic);
        let phrases =
            words.windows(3).filter(|run| run.iter().all(is_plain)).map(|run| run.join(" "));
        phrases.filter(|phrase| phrase.len() >= SHORTEST_PHRASE).find_map(|phrase| {
            let found = self.test_using(&phrase)?;
            let strings =
                self.change.sources.iter().flat_map(|it| it.file.root().find(Role::String));
            let others = strings.filter(|it| *it != message && it.text().contains(&phrase));
            let mut live =
                others.filter(|it| !it.and_ancestors().any(|outer| outer.is(Role::Inert)));
            live.next().is_none().then_some(found)
        })
    }

    /// A line that the PR adds to a test, and that has this text other than in a comment or import.
    pub fn test_using(&self, text: &str) -> Option<(&str, LineSpan)> {
        self.tests().iter().find_map(|test| {
            let starts = test.text.as_str().match_indices(text).map(|(at, _)| at);
            let is_use = |line: &LineSpan| {
                let code = test.text.line(line.start).trim();
                let idle = ["#", "/", "*", "\"\"\"", "import", "from"];
                test.added.covers(*line)
                    && code.len() > text.len() + 1
                    && !idle.iter().any(|it| code.starts_with(it))
            };
            Some((
                test.path.as_str(),
                starts.map(|at| LineSpan::line(test.text.line_of(at))).find(is_use)?,
            ))
        })
    }

    pub fn tests(&self) -> &[TestFile] {
        self.tests.get_or_init(|| self.test_files().chain(self.inline_tests()).collect())
    }

    fn test_files(&self) -> impl Iterator<Item = TestFile> {
        let files = self.change.files.iter().filter(|file| {
            let words = ["test", "tests", "spec", "testing"];
            Language::of_path(&file.path).is_some()
                && Language::of_runtime_path(&file.path).is_none()
                && super::words::has_any(&file.path, &words)
        });
        files.filter_map(|file| {
            let text = Text::new(self.repo?.text(file.new_blob?).ok()??);
            Some(TestFile { path: file.path.clone(), text, added: file.added.clone() })
        })
    }

    fn inline_tests(&self) -> impl Iterator<Item = TestFile> {
        self.change.sources.iter().filter_map(|source| {
            let mut added = LineSet::default();
            let inert = source.file.root().find(Role::Inert).map(Node::lines);
            let lines = inert.filter(|it| it.count() > 2).flat_map(|it| it.start..=it.end);
            let mut last = 0;
            for line in lines.filter(|&line| source.added.covers(LineSpan::line(line))) {
                if line > last {
                    added.push(LineSpan::line(line));
                    last = line;
                }
            }
            let text = (last > 0).then(|| Text::new(source.file.source().to_owned()))?;
            Some(TestFile { path: source.file.path().to_owned(), text, added })
        })
    }
}

fn removed_code(before: Option<&[u8]>, now: &str) -> String {
    let Some(before) = before else { return String::new() };
    let gone = git::added_lines(now.as_bytes(), before).unwrap_or_default();
    let before = Text::new(String::from_utf8_lossy(before).into_owned());
    let runs: Vec<_> = gone.spans().iter().map(|&run| squeezed(&before.snippet(run))).collect();
    runs.join("\n")
}

fn squeezed(code: &str) -> String {
    code.split_whitespace().collect()
}
