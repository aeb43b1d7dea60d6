//! Copies a helper's body to one of its calls.

use super::inlining::{are_neighbours, bracketed};
use super::shorthand::between;
use super::{Target, tokens};
use crate::analysis::{Wrapper, words};
use crate::edit::{self, Splice};
use crate::syntax::{Node, Part, Role};

/// Calls whose result takes its type from the signature around them, holds on to something until
/// the function ends, or depends on who calls.
const BOUND_TO_THE_FUNCTION: [&str; 17] = [
    "into",
    "collect",
    "parse",
    "default",
    "sum",
    "as_ref",
    "try_into",
    "lock",
    "borrow",
    "borrow_mut",
    "locals",
    "globals",
    "vars",
    "_getframe",
    "currentframe",
    "Caller",
    "recover",
];

pub fn written_out(target: &Target<'_>, wrapper: &Wrapper<'_>, call: Node<'_>) -> Option<Splice> {
    (keeps_types(target, wrapper, call) && is_visible(target, wrapper, call)).then_some(())?;
    let (body, last) = (wrapper.body, wrapper.body.statement());
    let unlike_a_value = [
        Role::If,
        Role::Loop,
        Role::Assign,
        Role::Update,
        Role::Declare,
        Role::Throw,
        Role::With,
        Role::Try,
        Role::Switch,
    ];
    let gives_value = last
        .is_none_or(|it| !wrapper.function.contains(it) || it.effect().is(Role::Return))
        || target.cx.tables.has_ownership && wrapper.function.part(Part::Returns).is_some();
    if gives_value && body.is_any(&unlike_a_value) {
        return None;
    }
    if gives_value && wrapper.steps.is_empty() && body.lines().count() == 1 {
        let is_unused = call.as_statement().is_some() && !body.is(Role::Call);
        // Nobody writes `!(a == b)`.
        let is_awkward = body.is_comparison() && call.parent().is_some_and(|it| it.is(Role::Not));
        return (!is_unused && !is_awkward)
            .then(|| Some(bracketed(call, body, wrapper.inlined(call)?)))?;
    }
    let statement =
        call.statement().filter(|it| it.parent().is_some_and(|block| block.lines().count() > 1))?;
    let is_whole_value = statement.effect().is_any(&[Role::Declare, Role::Assign, Role::Return])
        && statement.effect().part(Part::Value) == Some(call);
    let is_free = |name: Node<'_>| !words::mentions(call.unit().text(), name.text());
    let mut locals = wrapper.steps.iter().chain([&body]).flat_map(|part| part.own(Role::Binding));
    // Only its brackets let some languages spread an operation over lines.
    let is_spread_operation =
        gives_value && body.lines().count() > 1 && !body.is_any(&[Role::Call, Role::Macro]);
    if !(if gives_value { is_whole_value } else { statement.effect() == call })
        || !locals.all(is_free)
        || is_spread_operation
        || call.enclosing(Role::Function).is_none()
    {
        return None;
    }
    let (home, file) = (body.file(), call.file());
    let last = if gives_value { body } else { last? };
    let start = wrapper.steps.first().map_or(last, |first| *first);
    let offset = start.range().start;
    let mut splices = wrapper.substitutions(call)?;
    if gives_value {
        let head = &file.source()[statement.range().start..call.range().start];
        let from = body
            .statement()
            .filter(|it| it.range().start >= offset)
            .map_or(offset, |it| it.range().start);
        (!home.source()[from..body.range().start].contains('(')).then_some(())?;
        splices.insert(0, Splice::new(from..body.range().start, head));
    }
    let shifted: Vec<Splice> = splices
        .iter()
        .map(|it| Splice::new(it.start - offset..it.end - offset, &it.text))
        .collect();
    let code = edit::apply(&home.source()[offset..last.range().end], &shifted)?;
    let (old, new) =
        (home.text().indent(start.lines().start), file.text().indent(statement.lines().start));
    let mut lines = code
        .lines()
        .map(|line| line.strip_prefix(old).map_or(line.to_owned(), |rest| format!("{new}{rest}")));
    let first = code.lines().next()?.to_owned();
    lines.next();
    let text = [first].into_iter().chain(lines).collect::<Vec<_>>().join(file.text().newline());
    let end = if gives_value { call } else { statement }.range().end;
    Some(Splice::new(statement.range().start..end, text))
}

/// Whether the body does all that the signature did for the compiler.
fn keeps_types(target: &Target<'_>, wrapper: &Wrapper<'_>, call: Node<'_>) -> bool {
    let (function, body, tables) = (wrapper.function, wrapper.body, target.cx.tables);
    let returns = function.part(Part::Returns).map_or("", Node::text);
    // A type predicate is no type to the grammar, so it is sought in the text.
    let list_and_body = function.part(Part::Parameters).zip(function.part(Part::Body));
    let promise = list_and_body.map_or(returns, |(list, body)| between(list, body));
    let is_guard = words::has_any(promise, &["guard", "is", "asserts", "never"]);
    let narrows_alike = body.is_comparison() && body.text().starts_with("typeof ")
        || body.sides().is_some_and(|(_, operator, _)| operator == "instanceof")
        || body.callee_text() == "isinstance";
    let name_and_list = function.part(Part::Name).zip(function.part(Part::Parameters));
    let is_generic = name_and_list.is_some_and(|(name, list)| {
        between(name, list).contains(['<', '[']) || list.text().contains("impl ")
    });
    let inside = |roles: &'static [Role]| wrapper.code().flat_map(move |part| part.having(roles));
    // A value that is passed is a copy, and the caller would now see it change.
    let header = function.file().text().line(function.lines().start);
    let changes_a_copy = !tables.narrows
        && inside(&[Role::Assign, Role::Update]).next().is_some()
        && !header.contains("&mut self")
        && !header.split(')').next().is_some_and(|receiver| receiver.contains('*'));
    // A format string may name a parameter, and a cast may rest on the parameter's declared type.
    let renames = wrapper
        .parameters
        .iter()
        .zip(call.arguments())
        .any(|(it, given)| it.name() != Some(given.text()));
    let hides_names = inside(&[Role::Macro])
        .any(|it| it.find(Role::String).any(|text| text.text().contains('{')));
    let has_odd_result =
        returns.starts_with('(') && tables.global_functions || body.kind() == "expression_list";
    let changes_meaning = is_guard && !narrows_alike || renames && hides_names || changes_a_copy;
    let is_bound = inside(&[Role::Call]).any(|it| BOUND_TO_THE_FUNCTION.contains(&it.last_name()))
        || inside(&[Role::Name]).any(|it| it.text() == "arguments" || it.text().starts_with("__"))
        || wrapper.code().any(|part| part.mentions("stacklevel"));
    let is_opaque = words::has_any(returns, &["dyn", "impl"]);
    !(changes_meaning || is_generic || has_odd_result || is_bound || is_opaque)
}

/// Whether the place of the call may name every field and method that the body does.
fn is_visible(target: &Target<'_>, wrapper: &Wrapper<'_>, call: Node<'_>) -> bool {
    let (home, file, tables) = (wrapper.function.file(), call.file(), target.cx.tables);
    let class = |it: Node<'_>| it.enclosing(Role::Class).map(Node::range);
    let is_inside = match home.path() == file.path() {
        true => {
            tables.has_ownership
                || tables.global_functions
                || class(call) == class(wrapper.function)
                || class(wrapper.function).is_none()
        }
        false => tables.global_functions && are_neighbours(home, file),
    };
    let is_open = |property: Node<'_>| {
        let name = property.text();
        let mut declared = tokens(home, name)
            .into_iter()
            .filter(|it| {
                it.parent().is_some_and(|outer| outer.part(Part::Name) == Some(*it))
                    || it.is(Role::Field)
            })
            .peekable();
        let is_public = |token: Node<'_>| {
            let line = home.text().line(token.lines().start);
            tables.exported.matches(line) && !words::has_any(line, &["private", "protected"])
        };
        if name.starts_with(['#', '_'])
            || tables.global_functions && !name.starts_with(char::is_uppercase)
        {
            false
        } else if declared.peek().is_some() {
            declared.all(is_public)
        } else {
            // A method of a trait needs the trait in scope, which its use here shows.
            !tables.has_ownership
                || property.parent().is_some_and(|it| it.is(Role::Path))
                || !tokens(file, name).is_empty()
        }
    };
    let members = || wrapper.code().flat_map(|part| part.find(Role::Member));
    let builds_record = !tables.narrows
        && wrapper.code().any(|part| part.having(&[Role::Record, Role::Macro]).next().is_some());
    is_inside || !builds_record && members().filter_map(|it| it.part(Part::Property)).all(is_open)
}
