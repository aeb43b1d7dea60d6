//! Captures `self` strongly in a closure that `self` keeps, so that neither is ever freed.
//!
//! Fires where the closure, or the subscription that holds it, is stored in a property, and each use of
//! `self` is a statement that reads the same without its `?`.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-weak-self",
    family: Family::ResourceLeak,
    class: (Category::Memory, Impact::Reliability, Severity::Low),
    mechanisms: &[Mechanism::Leak, Mechanism::RetainCycle],
    weight: 4.0,
    tier: Tier::Subtle,
    on: &[Role::Lambda],
    propose,
};

fn propose<'a>(cx: Context<'a>, closure: Node<'a>) -> Option<Bug> {
    let captures = closure
        .part(Part::Captures)
        .filter(|captures| ["[weak self]", "[unowned self]"].contains(&captures.text()))?;
    let call = closure.parent().filter(|call| cx.tables.keeps_closure.matches(call.callee_text()));
    let assigned = call
        .unwrap_or(closure)
        .held_as(Role::Assign, Part::Value)
        .and_then(|store| store.part(Part::Target));
    let is_own = |target: &Node<'a>| {
        target.descendants().any(|place| place.is_place() && cx.is_shared_state(place))
    };
    let property = assigned.filter(is_own).or_else(|| list_that_keeps(cx, closure))?;
    let rest = cx.file.source().get(captures.range().end..closure.range().end)?;
    let header =
        if rest.starts_with(" in\n") || rest.starts_with(" in\r") || rest.starts_with(" in ") {
            " in".len()
        } else {
            0
        };
    cx.file.source()[..captures.range().start].ends_with(' ').then_some(())?;
    let mut splices =
        vec![Splice::new(captures.range().start - 1..captures.range().end + header, "")];
    let body = closure.part(Part::Body)?;
    let uses: Vec<_> = body.find(Role::Name).filter(|name| name.text() == "self").collect();
    let first = uses.first().copied().unwrap_or(captures);
    // Without a `self` in the list, a closure may not leave `self.` out.
    if captures.mentions("unowned") {
        splices = rewrite::replace(captures, "[self]");
    }
    (!uses.is_empty() || captures.mentions("unowned")).then_some(())?;
    for used in uses.iter().filter(|_| captures.mentions("weak")) {
        let end = used.range().end;
        used.statement().filter(|statement| {
            statement.range().start == used.range().start
                && cx.file.source()[end..].starts_with("?.")
        })?;
        splices.push(Splice::new(end..end + 1, ""));
    }
    let title = format!("Retain cycle through {} in {}", code(property), owner(closure));
    let description = format!(
        "The closure kept by {} captures `self` strongly, without {}. The object holds the closure and the closure holds the object, so neither is freed while it stays set.",
        code(property),
        code(captures),
    );
    Some(
        Bug::new(splices, title, description)
            .because(property, "the object keeps the closure here")
            .felt_at(first),
    )
}

/// The collection to which a closure is appended, by way of a local variable.
fn list_that_keeps<'a>(cx: Context<'a>, closure: Node<'a>) -> Option<Node<'a>> {
    let variable = Variable::of(closure.held_as(Role::Declare, Part::Value)?.part(Part::Target)?)?;
    let mut calls = variable.reads().filter_map(Node::passed_to);
    let append = calls.find(|call| cx.tables.inserters.has(call.last_name()))?;
    // `list.write { $0.append(item) }` changes the list under its lock.
    let is_in_closure = append.text().starts_with("$0");
    let change =
        if is_in_closure { append.enclosing(Role::Lambda)?.enclosing(Role::Call)? } else { append };
    let list = change.receiver()?;
    // A bare name that the method does not bind is a property, perhaps an inherited one.
    let is_property = Variable::of(list).is_some_and(|it| !it.is_local() && !list.is_constant())
        && closure.enclosing(Role::Class).is_some();
    let emptied = format!("{}.removeAll", append.receiver()?.last_name());
    ((is_property || cx.is_shared_state(list)) && !cx.file.source().contains(&emptied))
        .then_some(list)
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "swift",
        r"class Player {
    var onEnd: ((Int) -> Void)?

    func start() {
        onEnd = {« [weak self]→» code in
            self«?→».finish(code)
        }
    }
}",
    ),
    (
        "swift",
        r"class Player {
    var checks: [() -> Void] = []

    func start() {
        let check = { [«unowned →»self] in finish() }
        checks.append(check)
    }
}",
    ),
    (
        "swift",
        r"class Player {
    func start() {
        queue.async { [weak self] in
            self?.finish()
        }
    }
}",
    ),
];
