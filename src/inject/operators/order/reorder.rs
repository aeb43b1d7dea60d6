//! Reads a value before the statement that updates it.
//!
//! Swaps a statement that changes a variable with the next one, which takes a snapshot of it: it
//! serialises, sends, measures or copies it. Neither statement may define anything else that the other
//! uses. The update, now too late, is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "reorder",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Sequence],
    weight: 2.0,
    tier: Tier::Obvious,
    on: &[Role::Effect, Role::If, Role::Loop],
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let first = node.statement().filter(|&statement| statement == node)?;
    let second = first.following().next().filter(|&second| {
        second.effect().core().is_any(&[Role::Call, Role::Declare, Role::Assign])
    })?;
    let is_tail = cx.tables.tail_is_value && !second.text().ends_with(';');
    if is_tail
        || second.lines().end - first.lines().start > 10
        || first
            .having(&[
                Role::Return,
                Role::Throw,
                Role::Break,
                Role::Continue,
                Role::Jump,
                Role::Yield,
                Role::Defer,
            ])
            .next()
            .is_some()
    {
        return None;
    }
    let changes: Vec<_> =
        first.descendants().filter_map(|node| Some((node, cx.changed_by(node)?))).collect();
    let &(change, place) = changes.first().filter(|(_, place)| {
        place.is_place() && changes.iter().all(|(_, other)| other.text() == place.text())
    })?;
    let is_in_place = cx.is_in_place(change);
    let keeps_type = is_in_place
        || change.is(Role::Update)
        || cx
            .refined(change.part(Part::Value)?)
            .is_some_and(|source| source.text() == place.text());
    let read = second.descendants().find(|node| {
        node.is_place() && node.text() == place.text() && is_snapshot(cx, *node, is_in_place)
    })?;
    let depends = |a: Node<'a>, b: Node<'a>| {
        a.find(Role::Binding).any(|name| name.text() != place.text() && b.mentions(name.text()))
    };
    let gives_away = second.descendants().any(|node| {
        node.is_place()
            && first.mentions(node.text())
            && node.is(Role::Name)
            && Variable::of(node).is_some_and(Variable::is_local)
            && cx.consumes(node)
    });
    let is_changed_again = second
        .descendants()
        .filter_map(|node| cx.changed_by(node))
        .any(|changed| first.mentions(changed.text()));
    // The compiler would report an assignment that nothing reads.
    let is_dead = cx.tables.warns_of_dead_code
        && !is_in_place
        && place.is(Role::Name)
        && !second.following().any(|later| later.mentions(place.text()));
    // Storing back what was taken from the same entry, or a default, often changes nothing.
    let is_idle = change.last_name() == "setdefault"
        || change.part(Part::Value).and_then(Variable::of).and_then(Variable::origin).is_some_and(
            |origin| {
                origin.part(Part::Value).is_some_and(|it| is_in_place && it.mentions(place.text()))
            },
        );
    if !keeps_type
        || is_idle
        || is_dead
        || depends(first, second)
        || depends(second, first)
        || gives_away
        || is_changed_again
        || second.find(Role::Binding).any(|name| name.text() == place.text())
    {
        return None;
    }
    let title = format!("{} is read before it is updated in {}", code(place), owner(first));
    let description = format!(
        "Whenever {1} changes {2}, {0} has already run, and so has used the old {2} without that change. The two belong the other way round.",
        code(second),
        code(change),
        code(place)
    );
    let bug = Bug::new(rewrite::swap_statements(first, second)?, title, description);
    Some(bug.because(change, format!("this update of {} now follows its use", code(read))))
}

/// Whether this read cannot see a later change to the place.
fn is_snapshot<'a>(cx: Context<'a>, read: Node<'a>, is_in_place: bool) -> bool {
    if cx.is_quiet(read)
        || read.enclosing(Role::Function)
            != read.statement().and_then(|statement| statement.enclosing(Role::Function))
    {
        return false;
    }
    let value = read.wrapped();
    let call = value
        .held_as(Role::Keyword, Part::Value)
        .unwrap_or(value)
        .passed_to()
        .or(read.method_called());
    let is_copied =
        read.parent().is_some_and(|parent| parent.is_any(&[Role::Spread, Role::Interpolation]));
    !is_in_place && read.held_as(Role::Assign, Part::Target).is_none()
        || is_copied
        || call.is_some_and(|call| {
            cx.tables.snapshots.has(call.last_name())
                || (call.wrapped().is(Role::Await) && read.method_called().is_none())
        })
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def request(body, token):
    headers = {}
«    headers["token"] = token
    text = json.dumps(headers)→    text = json.dumps(headers)
    headers["token"] = token»
    return send(text, body)"#,
    ),
    (
        "rs",
        r#"fn build(mut command: Command, release: bool) -> Result<()> {
«    if release {
        command.arg("--release");
    }
    command.status()?;→    command.status()?;
    if release {
        command.arg("--release");
    }»
    Ok(())
}"#,
    ),
    (
        "ts",
        r"function make(options: Options) {
  options.plugins.push(auth)
  const app = new App(options.plugins)
  return app
}",
    ),
    (
        "rs",
        r"fn trim(line: &mut Line, mut end: usize) {
    end -= 1;
    *line = line.with_end(end);
}",
    ),
    (
        "py",
        r#"def load(document):
    data = document["data"]
    data["seen"] = True
    document["data"] = data
    return_value = Document(**document)
    return return_value"#,
    ),
];
