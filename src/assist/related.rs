//! What an author reads beside a PR's own lines: its tests, and the unchanged code one call away.

use std::collections::BTreeMap;

use super::listing::{File, whole_lines};
use crate::analysis::{Context, Project, PullRequest};
use crate::edit::LineSpan;
use crate::syntax::{Node, Role};

/// A longer caller is shown only around its call, and a longer callee only at its start.
const LONGEST_FUNCTION: u32 = 40;
const AROUND_CALL: u32 = 6;
const MOST_CALLERS: usize = 3;
/// Bounds the files that are parsed for one prompt.
const MOST_LOOKUPS: usize = 60;

/// The unchanged callers and callees, and then the tests, in about `bytes`.
pub fn listing(pr: &PullRequest<'_>, project: &Project<'_>, bytes: usize) -> String {
    let tests = pr.tests().iter().filter(|test| test.added.count() > 0);
    let tests: String = tests
        .map(|test| File::unchanged(&test.path, &test.text).show(test.added.spans().to_vec()))
        .collect();
    let neighbours = neighbours(pr, project, bytes - tests.len().min(bytes / 3));
    let tests = whole_lines(&tests, bytes.saturating_sub(neighbours.len()));
    let sections = [
        (
            "Unchanged code that calls it or that it calls. Cite it, but do not edit it:",
            &*neighbours,
        ),
        ("The lines that the pull request adds to tests. Cite them, but do not edit them:", tests),
    ];
    let shown = sections.iter().filter(|(_, code)| code.lines().count() > 2);
    shown.map(|(heading, code)| format!("\n{heading}\n{code}")).collect()
}

fn neighbours(pr: &PullRequest<'_>, project: &Project<'_>, bytes: usize) -> String {
    let mut found: Vec<(Node<'_>, LineSpan)> = Vec::new();
    let nodes = pr.change.sources.iter().flat_map(|source| {
        let cx = Context::new(&source.file, project);
        let touched = source.file.root().having(&[Role::Function, Role::Call]);
        let touched = touched.filter(|it| source.added.overlaps(it.lines()));
        touched.filter(move |&it| !cx.is_quiet(it)).map(move |node| (cx, node))
    });
    for (cx, node) in nodes {
        if found.len() >= MOST_LOOKUPS {
            break;
        } else if node.is(Role::Function) {
            let calls = cx.callers(node).into_iter().flat_map(|callers| callers.calls);
            let old = calls.filter(|&call| !pr.adds(call)).take(MOST_CALLERS);
            found.extend(old.map(|call| (call, around(call))));
        } else if let Some(callee) = cx.definition(node).filter(|&it| !pr.adds(it)) {
            let LineSpan { start, end } = callee.lines();
            let first = callee.comment_above().map_or(start, |comment| comment.start);
            let lines = LineSpan::new(first, end.min(start + LONGEST_FUNCTION));
            found.extend((!found.contains(&(callee, lines))).then_some((callee, lines)));
        }
    }
    let (mut by_file, mut room) = (BTreeMap::new(), bytes);
    for (node, lines) in found {
        let text = node.file().text();
        // The margin adds to each line.
        let size = text.bytes_of(lines).len() + 6 * lines.count() as usize;
        if let Some(left) = room.checked_sub(size) {
            by_file.entry(node.file().path()).or_insert((text, Vec::new())).1.push(lines);
            room = left;
        }
    }
    by_file
        .into_iter()
        .map(|(path, (text, spans))| File::unchanged(path, text).show(spans))
        .collect()
}

fn around(call: Node<'_>) -> LineSpan {
    let function = call.function().map(Node::lines).filter(|it| it.count() <= LONGEST_FUNCTION);
    let near = call.lines().widened(AROUND_CALL);
    function.unwrap_or(LineSpan::new(near.start, near.end.min(call.file().text().line_count())))
}
