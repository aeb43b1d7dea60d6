//! Uses the raw value where the refined one belongs: `send(active)` becomes `send(users)`.
//!
//! Fires on a local that is derived from another place by a step that keeps the type, such as
//! filtering, trimming, slicing or joining a path. The derivation is the evidence, and the refined
//! variable must still be used elsewhere.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-variable",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Name],
    propose,
};

fn propose<'a>(cx: Context<'a>, used: Node<'a>) -> Option<Bug> {
    let holder = consumer(cx, used)?;
    let variable = Variable::of(used).filter(|variable| variable.is_local())?;
    let derivation = variable.value().filter(|value| value.precedes(used))?;
    let raw = cx.refined(derivation).or_else(|| joined_path(cx, derivation, used))?;
    let root = raw.descendants().find_map(Variable::of)?;
    let is_stable = cx
        .changes_to(raw.text(), variable.scope)
        .all(|change| change.precedes(derivation))
        && root.bindings().all(|binding| binding.precedes(derivation))
        && cx.changes_to(variable.name, variable.scope).all(|change| change.contains(derivation));
    let is_given_away = || {
        variable.scope.descendants().any(|other| {
            other.text() == raw.text()
                && other.is_place()
                && derivation.precedes(other)
                && cx.consumes(other)
        })
    };
    if !is_stable
        || holder.mentions(raw.text())
        || is_given_away()
        || cx.tables.incidental_words.occur_in(variable.name)
    {
        return None;
    }
    let (wrong, right) = (code(raw), code(used));
    let splices = rewrite::replace(used, raw.text());
    let title = format!("{wrong} used instead of {right} in {}", owner(used));
    let description = format!(
        "When {} changes {wrong}, {} still works on the unchanged value, so that step is lost here. It should use {right}.",
        code(derivation),
        quote(&rewrite::preview(holder, &splices))
    );
    // Such a step leaves most values as they are.
    let tidies =
        cx.tables.cleaners.iter().any(|it| it.call.matches(derivation.core().callee_text()));
    let filters = derivation.is(Role::Comprehension) || derivation.last_name() == "filter";
    let bug = Bug { is_obvious: !tidies && !filters, ..Bug::new(splices, title, description) };
    Some(bug.because(derivation, format!("{right} is derived here")))
}

/// The expression that takes this value whole, so that any difference in it matters.
fn consumer<'a>(cx: Context<'a>, used: Node<'a>) -> Option<Node<'a>> {
    let value = used.wrapped();
    let holders = [
        (Role::Return, Part::Value),
        (Role::Keyword, Part::Value),
        (Role::Pair, Part::Value),
        (Role::Index, Part::Index),
    ];
    let held = holders
        .iter()
        .find_map(|&(role, part)| value.held_as(role, part))
        .filter(|holder| holder.part(Part::Key) != Some(used));
    held.or(value.passed_to().filter(|&call| {
        cx.tables.length_of(call).is_none()
            && !cx.tables.narrowing_calls.matches(call.callee_text())
    }))
}

/// The folder in `let file = folder.join(name)`, where a borrow makes either one a path.
fn joined_path<'a>(cx: Context<'a>, derivation: Node<'a>, used: Node<'a>) -> Option<Node<'a>> {
    let folder = derivation
        .receiver()
        .filter(|folder| folder.is_place() && derivation.last_name() == "join")?;
    let is_path = cx.kind_of(folder) == Some(Kind::Path)
        || words::has_any(folder.last_name(), &["dir", "path", "root", "folder"]);
    let is_borrowed_already = cx.type_of(folder).is_some_and(|declared| declared.starts_with('&'));
    // Only a call that needs a file fails for certain on its folder.
    let needs_file = ["write", "read", "read_to_string", "open", "create", "copy", "remove_file"]
        .contains(&used.wrapped().passed_to()?.last_name());
    (cx.tables.has_ownership
        && needs_file
        && is_path
        && !is_borrowed_already
        && used.held_as(Role::Borrow, Part::Value).is_some())
    .then_some(folder)
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def notify(users: list[User]):
    active = [user for user in users if user.enabled]
    record(‹active→users›)
    send(«active→users»)",
    ),
    (
        "ts",
        r"function route(path: string) {
  const clean = path.replace(/\/+$/, '')
  seen.add(‹clean→path›)
  return match(«clean→path»)
}",
    ),
    (
        "rs",
        r#"fn save(dir: PathBuf) -> Result<PathBuf> {
    let file = dir.join("index");
    fs::write(&«file→dir», "")?;
    Ok(file)
}"#,
    ),
    (
        "py",
        r"def greet(name: str):
    short = name.strip()
    send(short)
--- left to the gate",
    ),
    (
        "py",
        r#"def count(text: str):
    parts = text.split(",")
    record(parts)
    send(parts)"#,
    ),
];
