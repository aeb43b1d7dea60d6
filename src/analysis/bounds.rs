//! Positions and files that are only there because a test has said so.

use super::{Context, opposite, words};
use crate::syntax::{Node, Part, Role};

const EXISTENCE_TESTS: &[&str] = &["exists", "existsSync", "is_file", "isfile"];
const NEED_A_FILE: &[&str] = &[
    "read_text",
    "read_bytes",
    "read_to_string",
    "readFile",
    "readFileSync",
    "readdirSync",
    "listdir",
    "unlinkSync",
    "remove_file",
    "remove_dir_all",
    "rmtree",
];

impl<'a> Context<'a> {
    /// How `node`, which runs when `condition` is `known`, goes wrong otherwise.
    pub(super) fn oversteps(
        &self,
        condition: Node<'a>,
        known: bool,
        node: Node<'a>,
    ) -> Option<String> {
        let (test, positive) = condition.unnegated();
        let holds = known == positive;
        if test.is(Role::Call) {
            return missing_file(test, node).filter(|_| holds);
        }
        let (left, operator, right) = test.sides().filter(|_| test.is_comparison())?;
        let operator = if holds { operator } else { opposite(operator)? };
        let (object, index) = node.part(Part::Object).zip(node.part(Part::Index))?;
        let is_measured = |length: Node<'a>| {
            self.tables.length_of(length).is_some_and(|it| it.text() == object.text())
        };
        let is_past_end = if is_measured(left) {
            let position = index.text().parse::<i64>().ok();
            let needed = position.map(|at| if at < 0 { -at } else { at + 1 });
            match (operator, needed.zip(right.text().parse::<i64>().ok())) {
                (">" | ">=" | "==" | "===", Some((needed, length))) => {
                    // Splitting gives one part at least.
                    needed > 1 && needed <= length + i64::from(operator == ">")
                }
                (">", None) => index.text() == right.text(),
                _ => false,
            }
        } else {
            is_measured(right) && operator == "<" && index.text() == left.text()
        };
        if is_past_end {
            return Some(format!("reads past the end of `{}` and fails", object.text()));
        }
        // A negative index counts from the end in some languages.
        let is_found = matches!((operator, right.text()), ("!=", "-1") | (">=", "0"))
            && self.tables.position_finders.has(left.resolved().last_name())
            && index.text() == left.text();
        let has_previous = matches!((operator, right.text()), (">" | "!=" | "!==", "0"))
            && index.text().split_whitespace().eq([left.text(), "-", "1"]);
        (is_found || has_previous).then(|| match self.tables.empty_is_false {
            true => format!("reads position -1, which is the last item of `{}`", object.text()),
            false => format!("reads before the start of `{}` and fails", object.text()),
        })
    }
}

fn missing_file(test: Node<'_>, call: Node<'_>) -> Option<String> {
    let path = test.only_argument().or(test.receiver())?.core();
    let given = call.arguments().first().copied().into_iter().chain(call.receiver());
    (EXISTENCE_TESTS.contains(&test.last_name())
        && call.is(Role::Call)
        && NEED_A_FILE.contains(&call.last_name())
        && given.map(Node::core).any(|it| it.text() == path.text())
        && !words::has_any(call.statement()?.text(), &["ok", "ignore", "force", "unwrap", "let"]))
    .then(|| "fails because there is no such file".to_owned())
}
