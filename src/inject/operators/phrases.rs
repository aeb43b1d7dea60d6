//! The phrases of a description: code as it is quoted, the input that a condition stands for, and
//! what a function then does.

use crate::analysis::{Context, Kind, Test, Variable, opposite};
use crate::syntax::{Node, Part, Role};

/// Longer code is quoted without what its brackets hold.
const MAX_QUOTE: usize = 80;

/// A node's code as a description quotes it. Of a compound statement that is its header.
pub fn code(node: Node<'_>) -> String {
    let inner = node.effect();
    let body = inner.part(Part::Then).or(inner.part(Part::Body));
    match body.filter(|_| inner.is_any(&[Role::If, Role::Loop, Role::With])) {
        Some(body) => {
            let header = inner.tokens().take_while(|it| it.precedes(body) && !it.is(Role::Comment));
            let end = header.last().map_or(node.range().end, |last| last.range().end);
            quote(node.file().source()[node.range().start..end].trim_end_matches(':'))
        }
        None => quote(node.text()),
    }
}

/// Code on one line and in backticks. It is never cut off in mid-expression.
pub fn quote(text: &str) -> String {
    let mut flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.contains('\n') {
        for (spread, joined) in [("( ", "("), (", )", ")"), (" )", ")"), (" .", ".")] {
            flat = flat.replace(spread, joined);
        }
    }
    let mut flat = flat.trim_end_matches(';').to_owned();
    while let Some(inside) = widest_brackets(&flat).filter(|_| flat.chars().count() > MAX_QUOTE) {
        flat.replace_range(inside, "…");
    }
    if flat.contains('`') { format!("`` {flat} ``") } else { format!("`{flat}`") }
}

/// What the widest pair of brackets holds, unless that is next to nothing or nearly everything.
fn widest_brackets(code: &str) -> Option<std::ops::Range<usize>> {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (at, mark) in code.char_indices() {
        match mark {
            '(' | '[' | '{' => open.push(at + 1),
            ')' | ']' | '}' => pairs.extend(open.pop().map(|start| start..at)),
            _ => {}
        }
    }
    pairs.into_iter().filter(|it| it.len() > 8 && it.start > 1).max_by_key(|it| it.len())
}

/// "`name`" for the function around a node, or a stand-in where it has no name.
pub fn owner(node: Node<'_>) -> String {
    match node.function_name() {
        "" => {
            let holder = node.and_ancestors().filter(|it| it.is(Role::Declare)).last();
            let name = holder.and_then(|it| it.part(Part::Target)?.as_a(Role::Name));
            name.map_or("this code".to_owned(), code)
        }
        name => quote(name),
    }
}

/// Where `other` is, for a reader who is at `here`.
pub fn elsewhere(other: Node<'_>, here: Node<'_>) -> String {
    let path = other.file().path();
    match (path == here.file().path(), other.function_name()) {
        (true, _) if other.unit() == here.unit() => format!("another path of {}", owner(other)),
        (true, "") => "other code in this file".to_owned(),
        (true, name) if name == here.function_name() => format!("the other `{name}` in this file"),
        (true, _) => owner(other),
        (false, "") => format!("`{path}`"),
        (false, name) => format!("`{name}` in `{path}`"),
    }
}

/// The case in which a condition is true, or false: "`items` is empty".
pub fn when<'a>(cx: Context<'a>, condition: Node<'a>, holds: bool) -> String {
    let (test, positive) = condition.unnegated();
    let holds = holds == positive;
    if test.is_and() || test.is_or() {
        let cases: Vec<_> = test.clauses().into_iter().map(|it| when(cx, it, holds)).collect();
        return cases.join(if test.is_and() == holds { " and " } else { " or " });
    }
    let either = |is_so: bool, yes: &'static str, no: &'static str| if is_so { yes } else { no };
    match cx.test(test) {
        Some(Test::HasItems { collection, holds: has }) => {
            return format!(
                "{} {}",
                code(collection),
                either(has == holds, "has content", "is empty")
            );
        }
        Some(Test::Contains { collection, key, holds: has }) => {
            let verb = either(has == holds, "is in", "is not in");
            return format!("{} {verb} {}", code(key), code(collection));
        }
        Some(Test::IsSet { value, holds: is_set }) if is_set == holds || value != test => {
            let absent = test.part(Part::Right).map_or("`None`".to_owned(), code);
            let state = if is_set == holds { "set" } else { &absent };
            return format!("{} is {state}", code(value));
        }
        Some(Test::IsSet { .. }) if !cx.tables.flag_words.occur_in(test.last_name()) => {
            return format!("{} is unset or falsy", code(test));
        }
        _ => {}
    }
    if let Some((left, operator, right)) = test.sides().filter(|_| test.is_comparison()) {
        if ["\"\"", "''"].contains(&right.text()) {
            let is_empty = operator.starts_with('=') == holds;
            return format!("{} is {}", code(left), either(is_empty, "empty", "given"));
        }
        let relation = match if holds { operator } else { opposite(operator).unwrap_or(operator) } {
            "==" | "===" | "is" | "in" => "is",
            "<" => "is less than",
            "<=" => "is at most",
            ">" => "is greater than",
            ">=" => "is at least",
            _ => "differs from",
        };
        return format!("{} {relation} {}", code(left), code(right));
    }
    match (test.callee_text(), &test.arguments()[..], test.sides()) {
        ("isinstance", &[value, class], _) | (_, _, Some((value, "instanceof", class))) => {
            let verb = either(holds, "is an", "is no");
            format!("{} {verb} instance of {}", code(value), code(class))
        }
        _ => format!("{} is {}", code(test), either(holds, "true", "false")),
    }
}

/// The error of a statement that fails, by its message if it has one.
pub fn error(failure: Node<'_>) -> String {
    let message = failure.find(Role::String).find(|it| it.text().contains(' '));
    match message.filter(|it| it.text().len() < 2 * MAX_QUOTE) {
        Some(message) => format!("the error {}", code(message)),
        None if failure.effect().is(Role::Throw) => {
            code(failure.effect().part(Part::Value).unwrap_or(failure))
        }
        None => "an error".to_owned(),
    }
}

/// The first statement after a guard that does the work which the guard is there for.
pub fn guarded_work<'a>(cx: Context<'a>, guard: Node<'a>) -> Option<Node<'a>> {
    let is_work = |later: &Node<'a>| {
        let inner = later.effect();
        !cx.is_log(inner.core()) && inner.guard_exit(cx.tables).is_none() && !inner.is(Role::Defer)
    };
    let condition = guard.part(Part::Condition)?;
    let places = || condition.descendants().filter(|it| it.is_place() && !it.is(Role::Label));
    let subjects = || places().filter(|it| it.held_as(Role::Member, Part::Object).is_none());
    let works = || guard.following().filter(is_work);
    let work = (works().find(|later| subjects().any(|it| later.mentions(it.text()))))
        .or_else(|| works().find(|later| later.find(Role::Call).next().is_some()))
        .or_else(|| works().next())?;
    let inside = work.effect().as_a(Role::Try).and_then(|it| it.body(Part::Body).first().copied());
    Some(inside.unwrap_or(work))
}

/// What a function does if this whole condition comes out as `holds` when it should not.
pub fn outcome<'a>(cx: Context<'a>, condition: Node<'a>, holds: bool) -> Option<String> {
    let whole = condition.and_ancestors().take_while(|it| it.bare() == condition.bare()).last()?;
    let holder = whole.parent()?;
    if let Some(branch) = condition.tested_by() {
        return branch_outcome(cx, branch, holds);
    }
    if whole.held_as(Role::Ternary, Part::Condition).is_some() {
        let (yes, no) = (code(holder.part(Part::Then)?), code(holder.part(Part::Else)?));
        let (wrong, right) = if holds { (yes, no) } else { (no, yes) };
        return Some(format!("uses {wrong} instead of {right}"));
    }
    let is_filter = holder
        .as_a(Role::Lambda)
        .and_then(Node::passed_to)
        .is_some_and(|call| ["filter", "retain"].contains(&call.last_name()));
    if is_filter || holder.parent()?.part(Part::Condition) == Some(whole) {
        let verb = if holds { "keeps an item that it should leave out" } else { "loses that item" };
        return Some(verb.to_owned());
    }
    // Elsewhere `a or b` may be a value with a fallback.
    let is_test = |it: &Node<'a>| it.is_comparison() || cx.kind_of(*it) == Some(Kind::Bool);
    let is_boolean = !cx.tables.has_truthiness
        || condition.atoms().iter().all(|it| is_test(it) || it.callee_text() == "isinstance");
    let is_answer = holder.is(Role::Return)
        || cx.tables.tail_is_value && holder.held_as(Role::Function, Part::Body).is_some();
    let function = whole.enclosing(Role::Function).filter(|_| is_boolean)?;
    if is_answer && function.name().is_some() {
        return Some(format!(
            "wrongly returns {holds}, so its callers treat that value as if it {}",
            if holds { "qualified" } else { "did not qualify" }
        ));
    }
    let name = whole.held_as(Role::Declare, Part::Value)?.part(Part::Target)?;
    let reads = Variable::of(name)?.reads();
    let tests = reads.filter_map(|read| {
        let (test, holds) =
            read.held_as(Role::Not, Part::Value).map_or((read, holds), |it| (it, !holds));
        branch_outcome(cx, test.tested_by()?, holds)
    });
    tests.map(|then| format!("takes {} to be {holds}, and so {then}", code(name))).next()
}

fn branch_outcome<'a>(cx: Context<'a>, branch: Node<'a>, holds: bool) -> Option<String> {
    let first = |part: Part| {
        let statements = branch.body(part).into_iter().flat_map(|it| match it.is(Role::If) {
            true => vec![it],
            false => it
                .children()
                .find(|it| it.is(Role::Block))
                .filter(|_| part == Part::Else)
                .map_or(vec![it], |block| block.children().collect()),
        });
        let mut statements = statements.filter(|it| !cx.is_log(it.effect().core())).peekable();
        let head = statements.peek().copied();
        statements
            .find(|it| {
                !it.effect().is(Role::Declare) && it.effect().guard_exit(cx.tables).is_none()
            })
            .or(head)
    };
    let action = first(Part::Then)?;
    let exit = branch.guard_exit(cx.tables);
    if let Some(failure) = exit.filter(|exit| cx.tables.is_failure(exit.effect())) {
        return Some(match holds {
            true => format!("fails with {}, although that case is valid", error(failure)),
            false => format!("carries on instead of failing with {}", error(failure)),
        });
    }
    let other = match exit {
        Some(_) => guarded_work(cx, branch),
        None => first(Part::Else).filter(|it| !it.is(Role::If)),
    };
    let skips_item = action.effect().is(Role::Continue);
    Some(match (holds, other.map(code)) {
        (true, Some(work)) if skips_item => format!("skips that item, which never gets to {work}"),
        (false, Some(work)) if skips_item => {
            format!("fails to skip that item, and runs {work} for it")
        }
        (true, Some(other)) => format!("runs {} instead of {other}", code(action)),
        (false, Some(other)) => format!("runs {other} instead of {}", code(action)),
        (true, None) if skips_item => "skips that item, which it should handle".to_owned(),
        (true, None) => format!("runs {}, which is wrong for that case", code(action)),
        (false, None) => format!("skips {}, which that case needs", code(action)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_code_loses_what_its_brackets_hold_and_never_its_end() {
        let long = format!("send(make({}), to).wait()", "argument, ".repeat(9));
        assert_eq!(quote(&long), "`send(…).wait()`");
        assert_eq!(quote("f(\n    a,\n    b,\n);"), "`f(a, b)`");
    }
}
