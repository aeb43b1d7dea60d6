//! Writes what a shorthand stands for in place of one use, where that cannot change behaviour.

use super::shorthand::{Definition, Sort, between, is_table};
use super::{Departure, MAX_SITES, Target, copying, helpers, imports, tokens};
use crate::analysis::{Variable, Wrapper, words};
use crate::edit::Splice;
use crate::rules::rule::folder_of;
use crate::syntax::{Node, Part, Role, SourceFile};

pub fn departures(target: &Target<'_>, definition: &Definition<'_>) -> Vec<Departure> {
    let (shorthand, file) = (&definition.shorthand, target.cx.file);
    let uses = shorthand.uses(file);
    let is_at_home = shorthand.home == file.path();
    let added: Vec<_> = uses.iter().filter(|token| target.adds(**token)).take(MAX_SITES).collect();
    // Without another use the definition would be dead; and a test may patch what it names.
    let is_used_elsewhere = || {
        let mut holders = target.cx.project.paths_holding(file.language(), &shorthand.name);
        holders.retain(|path| *path != file.path());
        let uses_it = |path: &&str| {
            let other = target.cx.project.source(path);
            other.is_some_and(|it| imports::brings(it, &shorthand.name))
        };
        holders.first().is_some_and(uses_it)
    };
    let live = uses.iter().filter(|it| it.enclosing(Role::Inert).is_none());
    if added.is_empty()
        || is_at_home && live.count() < 2 && !is_used_elsewhere()
        || target.other_files().iter().any(|(_, text)| is_patched_in(text, &shorthand.name))
    {
        return Vec::new();
    }
    let departure = |token: &Node<'_>| {
        let reference = reference(target, *token, definition)?;
        let splice = written_out(target, reference, definition)?;
        let found = shorthand.site(splice.range(), &splice.text);
        let mut splices = vec![splice];
        if uses.len() == 1 && reference == *token {
            splices.extend(imports::removal(file, &shorthand.name)?);
        }
        let note = format!("`{}` is defined here", shorthand.name);
        Some(Departure::new(splices, found).citing(definition.node, note))
    };
    let copy = (!is_at_home).then(|| copying::departure(target, definition)).flatten();
    added.into_iter().filter_map(departure).chain(copy).collect()
}

fn is_patched_in(test: &str, name: &str) -> bool {
    let patches = |line: &str| words::has_any(line, &["patch", "setattr", "mock", "spy"]);
    test.lines().any(|line| line.contains(name) && patches(line))
}

/// The name with whatever qualifies it, if it surely means the definition.
fn reference<'a>(
    target: &Target<'_>,
    token: Node<'a>,
    definition: &Definition<'_>,
) -> Option<Node<'a>> {
    let (file, home) = (token.file(), definition.node.file());
    let unlike_code = [Role::Macro, Role::Decorator, Role::Pattern, Role::Opaque];
    if definition.may_be_overridden()
        || token.is(Role::Pair)
        || token.and_ancestors().any(|it| it.is_any(&unlike_code))
    {
        return None;
    }
    let Some(member) = token.held_as(Role::Member, Part::Property) else {
        let is_in_reach = file.path() == home.path()
            || imports::brings(file, token.text())
            || target.cx.tables.global_functions && are_neighbours(file, home);
        let needs_object = definition.is_method() && !target.cx.tables.implicit_self;
        return token.as_a(Role::Name).filter(|_| is_in_reach && !needs_object);
    };
    let object = member.part(Part::Object)?;
    if definition.is_method() {
        let call = member.held_as(Role::Call, Part::Callee)?;
        let own = token.function().and_then(|it| it.find(Role::Receiver).next()).map(Node::text);
        let owner = |it: Node<'_>| {
            let class = it.enclosing(Role::Class).and_then(Node::name);
            class.or(it.function()?.part(Part::Owner).map(Node::text)).map(str::to_owned)
        };
        let is_own = (target.cx.tables.self_names.has(object.text()) || own == Some(object.text()))
            && owner(token) == owner(definition.node);
        // With a second one, a subclass may stand in.
        let is_only = target.cx.project.functions(file.language(), token.text()).len() == 1;
        return (is_only && (is_own || target.cx.definition(call).is_some())).then_some(member);
    }
    let is_its_module = home.path().split(['/', '.']).any(|name| name == object.last_name());
    let keeps_import = tokens(file, object.text()).iter().filter(|it| is_code(**it)).count() > 1;
    (is_its_module && keeps_import && !Variable::of(object).is_some_and(Variable::is_local))
        .then_some(member)
}

fn is_code(token: Node<'_>) -> bool {
    !token.and_ancestors().any(|it| it.is_any(&[Role::Import, Role::Inert, Role::String]))
}

pub fn are_neighbours(a: &SourceFile, b: &SourceFile) -> bool {
    folder_of(a.path()) == folder_of(b.path())
}

fn written_out(
    target: &Target<'_>,
    reference: Node<'_>,
    definition: &Definition<'_>,
) -> Option<Splice> {
    let value = definition.value;
    let free = (definition.wrapper.as_ref())
        .map_or_else(|| value.find(Role::Name).collect(), Wrapper::free_names);
    free.iter().all(|name| means_the_same(target, *name, reference)).then_some(())?;
    let call = reference.held_as(Role::Call, Part::Callee);
    match (&definition.wrapper, definition.shorthand.sort) {
        (Some(wrapper), _) => helpers::written_out(target, wrapper, call?),
        (None, Sort::Alias) => stands_alone_as_type(reference, value)
            .then(|| Splice::new(reference.range(), value.text())),
        (None, Sort::Helper) => call.map(|_| Splice::new(reference.range(), value.text())),
        (None, Sort::Constant) if is_table(value) => {
            is_searched(reference).then(|| Splice::new(reference.range(), value.text()))
        }
        (None, Sort::Constant) => takes_a_literal(target, reference, definition)
            .then(|| bracketed(reference, value, value.text().to_owned())),
    }
}

/// Puts the text of an operation in a place, with brackets if it needs them there.
pub fn bracketed(place: Node<'_>, operation: Node<'_>, text: String) -> Splice {
    let is_loose = !operation.is_any(&[Role::Binary, Role::Not, Role::Ternary])
        || is_delimited(place, operation);
    Splice::new(place.range(), if is_loose { text } else { format!("({text})") })
}

/// Whether a name of the definition's file means the same at `place`.
pub fn means_the_same(target: &Target<'_>, name: Node<'_>, place: Node<'_>) -> bool {
    let (file, home, tables, word) = (place.file(), name.file(), target.cx.tables, name.text());
    if Variable::seen_from(place, word).is_local() || word == "super" {
        return false;
    }
    if tables.self_names.has(word) {
        let class =
            |it: Node<'_>| it.enclosing(Role::Class).and_then(Node::name).map(str::to_owned);
        return class(place) == class(name);
    }
    if file.path() == home.path() {
        return true;
    }
    let defines = |file: &SourceFile| {
        tokens(file, word).into_iter().any(|it| {
            let is_named = it.parent().is_some_and(|outer| outer.part(Part::Name) == Some(it));
            (it.is(Role::Binding) || is_named) && !Variable::of(it).is_some_and(Variable::is_local)
        })
    };
    if imports::brings(home, word) {
        imports::brings(file, word)
    } else if tables.global_functions {
        are_neighbours(file, home) || !defines(home) && !tokens(file, word).is_empty()
    } else if defines(home) {
        imports::brings(file, word)
    } else {
        // An import for the type checker alone brings it too.
        let may_be_imported = home
            .root()
            .find(Role::Import)
            .any(|it| it.text().contains("::*") || it.text().ends_with('*') || it.mentions(word));
        !imports::brings(file, word) && !defines(file) && !may_be_imported
    }
}

/// Whether a literal has the constant's type and meaning here.
fn takes_a_literal(target: &Target<'_>, reference: Node<'_>, definition: &Definition<'_>) -> bool {
    let (tables, value) = (target.cx.tables, definition.value);
    let Some(parent) = reference.parent() else { return false };
    let is_object = reference.held_as(Role::Member, Part::Object).is_some();
    if reference.and_ancestors().any(|it| it.is_any(&[Role::Type, Role::Interpolation]))
        || is_object && !value.is_any(&[Role::Regex, Role::Call])
        || parent.is_any(&[Role::Borrow, Role::Assign])
            && parent.part(Part::Target) == Some(reference)
        || parent.sides().is_some_and(|(_, operator, _)| operator.starts_with("is"))
    {
        return false;
    }
    let written = definition.node.part(Part::Target).map_or("", |name| between(name, value));
    let written =
        definition.node.part(Part::Type).map_or(written.trim_matches([' ', '=']), Node::text);
    let is_untyped = tables.narrows
        || written.is_empty()
        || value.is(Role::Call)
        || value.is(Role::String) && words::has_any(written, &["str", "string"]);
    let is_given_a_type = parent.is_any(&[Role::Pair, Role::Arm, Role::Return])
        || parent.is(Role::Assign) && !parent.is(Role::Declare)
        || tables.has_ownership && reference.passed_to().is_some();
    is_untyped || parent.is_comparison() || is_given_a_type
}

/// Whether code only asks if a table holds something.
fn is_searched(table: Node<'_>) -> bool {
    let is_after_in = (table.parent().and_then(Node::sides))
        .is_some_and(|(_, operator, right)| right == table && ["in", "not in"].contains(&operator));
    let is_asked = (table.method_called())
        .is_some_and(|call| ["contains", "has", "includes"].contains(&call.last_name()));
    // A bracket that opens a statement would go on from the line before.
    let opens = table.statement().is_some_and(|it| it.range().start == table.range().start);
    (is_after_in || is_asked) && !opens
}

/// Whether the type could be written here without brackets.
fn stands_alone_as_type(name: Node<'_>, written: Node<'_>) -> bool {
    // A function's type or a conditional one would swallow the rest of a union.
    let joins = !["=>", " extends "].iter().any(|it| written.text().contains(it));
    let source = name.file().source();
    let before = source[..name.range().start].trim_end();
    let after = source[name.range().end..].trim_start_matches(' ');
    name.and_ancestors().any(|it| it.is(Role::Type))
        && name.later_siblings().next().is_none_or(|it| !it.is(Role::Record))
        && (before.ends_with([':', '<', '[']) && !before.ends_with("::")
            || before.ends_with("->")
            || joins && before.ends_with('|'))
        && (after.starts_with([',', ')', ']', '>', ';', '=', '{', ':', '\r', '\n'])
            || joins && after.starts_with("| "))
        && !after.starts_with("::")
        && !after.starts_with("=>")
}

/// Whether an operation keeps its extent in this place without brackets.
fn is_delimited(place: Node<'_>, operation: Node<'_>) -> bool {
    let Some(parent) = place.parent() else { return false };
    if parent.is_and() || parent.is_or() {
        return operation.is_comparison() || operation.is(Role::Not);
    }
    let is_arithmetic = operation.descendants().all(|it| it.is_any(&[Role::Number, Role::Binary]));
    let holders = [Role::Binary, Role::Member, Role::Index, Role::Not, Role::Await, Role::Borrow];
    let is_held = parent.is_any(&holders)
        || parent.kind().contains("unary")
        || parent.kind().starts_with("as_")
        || parent.kind().contains("cast")
        || parent.is(Role::Propagate);
    parent.is_comparison() && is_arithmetic && !operation.text().contains(['|', '&', '^'])
        || parent.is_any(&[Role::Assign, Role::Declare])
        || !(is_held || parent.is(Role::Ternary) && operation.is(Role::Ternary))
}
