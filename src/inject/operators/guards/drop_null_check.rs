//! Uses a result that can be null without checking it.
//!
//! Fires where a guard straight after a call leaves on null, the result is then dereferenced on every
//! path, and the call is known to give null: it is a library call that does, or a function of the project
//! with such a `return`.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-null-check",
    family: Family::EdgeCase,
    class: (Category::Memory, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::AbsentValue, Mechanism::MissingGuard],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::If],
    propose,
};

fn propose<'a>(cx: Context<'a>, guard: Node<'a>) -> Option<Bug> {
    guard.guard_exit(cx.tables).filter(|_| guard.part(Part::Setup).is_none())?;
    let Test::IsSet { value, holds: false } = cx.test(guard.part(Part::Condition)?)? else {
        return None;
    };
    let source = guard.previous_sibling()?.effect();
    source
        .part(Part::Target)
        .filter(|target| target.text() == value.text() && value.is(Role::Name))?;
    let call = source.part(Part::Value)?.core().as_a(Role::Call)?;
    let witness = match cx.callee(call) {
        Some(callee) => (callee.path, LineSpan::line(callee.item.returns_null?)),
        None => cx
            .tables
            .null_givers
            .matches(call.callee_text())
            .then(|| (cx.file.path(), call.lines()))?,
    };
    let user = guard
        .following()
        .take(3)
        .take_while(|later| later.mentions(value.text()) || !later.is(Role::If))
        .find(|later| later.mentions(value.text()))?;
    let first = user.find(Role::Name).find(|name| name.text() == value.text())?;
    let access =
        [Role::Member, Role::Index].iter().find_map(|&role| first.held_as(role, Part::Object))?;
    // A method may allow for a null receiver where it is a plain function underneath.
    let may_be_safe = access.text().contains("?.")
        || (cx.tables.global_functions && first.method_called().is_some());
    let is_conditional = |outer: Node<'a>| {
        outer.is_any(&[Role::Block, Role::Ternary, Role::Function, Role::Size, Role::Borrow])
            || outer
                .part(Part::Right)
                .is_some_and(|right| right.contains(access) && (outer.is_and() || outer.is_or()))
    };
    let in_branch = user.part(Part::Then).is_some_and(|then| !access.precedes(then));
    if may_be_safe
        || in_branch
        || access.and_ancestors().take_while(|&outer| user.contains(outer)).any(is_conditional)
    {
        return None;
    }
    let title = format!("{} is used without a null check in {}", code(value), owner(guard));
    let description = format!(
        "When {} gives no result, {} crashes at {}, as {} is not checked for null first.",
        code(call),
        owner(guard),
        code(access),
        code(value)
    );
    Some(
        Bug::new(rewrite::delete_statement(guard.as_statement()?)?, title, description)
            .because_at(witness.0, witness.1, "the result can be null")
            .felt_at(access),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "c",
        r"struct user *find_user(int id) {
    if (id < 0) return NULL;
    return &users[id];
}

int age_of(int id) {
    struct user *user = find_user(id);
«    if (user == NULL) return -1;
→»    return user->age;
}",
    ),
    (
        "js",
        r"function major(text) {
  const parts = /^(\d+)/.exec(text)
«  if (!parts) return 0
→»  return Number(parts[1])
}",
    ),
    (
        "java",
        r"class Names {
  String of(Field field) {
    Named named = field.getAnnotation(Named.class);
«    if (named == null) {
      return field.getName();
    }
→»    return named.value();
  }
}",
    ),
    (
        "c",
        r"int age_of(int id) {
    struct user *user = make_user(id);
    if (user == NULL) return -1;
    return user->age;
}",
    ),
];
