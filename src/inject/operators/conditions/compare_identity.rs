//! Compares strings with `==`, which tests identity, instead of `equals`.
//!
//! Fires where one side is known to be a string and the other is no constant, nor a name from reflection,
//! which the runtime may intern.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "compare-identity",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Comparison],
    weight: 3.0,
    tier: Tier::Obvious,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let (left, right) = (
        call.receiver().filter(|_| call.last_name() == cx.tables.value_equality)?,
        call.only_argument()?,
    );
    let is_fixed = |side: Node<'a>| side.is_literal() || side.is_constant();
    let is_simple = |side: Node<'a>| {
        side.is_any(&[Role::Name, Role::Member, Role::Call, Role::String, Role::Index])
            && !side.resolved().last_name().ends_with("Name")
    };
    let is_text = |side: Node<'a>| cx.kind_of(side) == Some(Kind::Text);
    let (whole, operator) =
        call.held_as(Role::Not, Part::Value).map_or((call, "=="), |negation| (negation, "!="));
    let holder = whole.parent()?;
    let binds_looser = holder.is_and()
        || holder.is_or()
        || holder.is_any(&[Role::Paren, Role::Return, Role::Declare, Role::Ternary]);
    if !binds_looser
        || !is_simple(left)
        || !is_simple(right)
        || (is_fixed(left) && is_fixed(right))
        || !(is_text(left) || is_text(right))
        || whole.lines().count() > 1
    {
        return None;
    }
    let wrong = format!("{} {operator} {}", left.text(), right.text());
    let title = format!("Strings are compared with `{operator}` in {}", owner(call));
    let description = format!(
        "{} tests whether both are the same object, not whether they hold the same text. Equal strings that were built separately count as different. It should be {}.",
        quote(&wrong),
        code(whole)
    );
    Some(
        Bug::new(rewrite::replace(whole, wrong), title, description)
            .because(call, "these are strings"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "java",
        r#"class Roles {
  boolean isAdmin(String role) {
    return «role.equals("admin")→role == "admin"»;
  }
}"#,
    ),
    (
        "java",
        r"class Roles {
  boolean isAdmin(Role role) {
    return role.equals(Role.ADMIN);
  }
}",
    ),
];
