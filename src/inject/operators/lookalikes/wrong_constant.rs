//! Maps a case to its neighbour's constant: `Kind::Dir => "dir"` becomes `Kind::Dir => "file"`.
//!
//! Fires in a `match`, `switch` or table in which two neighbouring cases each give a constant that
//! is named after the case. The neighbour is the evidence. Where the copy would leave a variant
//! unused, the two constants change places instead.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-constant",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 1.5,
    tier: Tier::Obvious,
    on: &[Role::Arm, Role::Pair],
    propose,
};

fn propose<'a>(cx: Context<'a>, case: Node<'a>) -> Option<Bug> {
    let (pattern, value) = mapping(case)?;
    let twin = case.previous_sibling()?;
    let (twin_pattern, twin_value) = mapping(twin)?;
    let family = |constant: Node<'a>| {
        (constant.is(Role::String), constant.part(Part::Object).map(Node::text))
    };
    if family(value) != family(twin_value)
        || value.text() == twin_value.text()
        || cx.tables.tuning_words.occur_in(case.destination().map_or("", Node::text))
    {
        return None;
    }
    // A table's values may each have a type of their own, unless they are strings or one enum's.
    if case.is(Role::Pair) && (value.is(Role::Name) || pattern.is(Role::Label)) {
        return None;
    }
    let copied = rewrite::replace(value, twin_value.text());
    // A copy would leave a variant that nothing constructs, which the compiler reports.
    if !cx.still_builds(case, &copied) {
        let description = format!(
            "The case {} gives {}, and {} gives {}. Each gets the result that belongs to the other.",
            code(twin_pattern),
            code(value),
            code(pattern),
            code(twin_value)
        );
        let title =
            format!("The results of {} and {} are swapped", code(twin_pattern), code(pattern));
        let bug = Bug::new(rewrite::swap(twin_value, value), title, description);
        return Some(bug.because(case.parent()?, "each case gives the constant of its own name"));
    }
    let title = format!("{} maps to {}", code(pattern), code(twin_value));
    let description = format!(
        "The case {} gives {}, which belongs to {}, instead of {}. The two cases can no longer be told apart, and {} gets the wrong result.",
        code(pattern),
        code(twin_value),
        code(twin_pattern),
        code(value),
        code(pattern),
    );
    Some(
        Bug::new(copied, title, description)
            .because(twin, "each case gives the constant of its own name"),
    )
}

/// A case and its constant, if they spell the same name in different ways.
fn mapping(case: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let (pattern, value) = match case.body(Part::Body)[..] {
        [only] => (case.part(Part::Pattern)?, only.effect()),
        _ => (case.part(Part::Key)?, case.part(Part::Value)?),
    };
    let value = value.as_a(Role::Return).map_or(Some(value), |exit| exit.part(Part::Value))?;
    let value = value
        .only_argument()
        .filter(|_| ["Ok", "Some"].contains(&value.callee_text()))
        .unwrap_or(value);
    let name = value
        .string_value()
        .or((value.is_constant() && value.is(Role::Member)).then(|| value.last_name()))?;
    (name.len() > 1
        && pattern != value
        && words::letters(pattern.text()).ends_with(&words::letters(name))
        && !words::letters(name).is_empty())
    .then_some((pattern, value))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r#"fn name(kind: Kind) -> &'static str {
    match kind {
        Kind::File => "file",
        Kind::Dir => «"dir"→"file"»,
    }
}"#,
    ),
    (
        "ts",
        r"function role(name: string) {
  switch (name) {
    case 'admin':
      return Role.ADMIN
    case 'member':
      return Role.«MEMBER→ADMIN»
  }
}",
    ),
    ("py", r#"SIZES = {"small": Box.A, "large": Box.B}"#),
    (
        "rs",
        r#"enum Kind { File, Dir }
fn parse(name: &str) -> Kind {
    match name {
        "file" => Kind::«File→Dir»,
        "dir" => Kind::«Dir→File»,
    }
}"#,
    ),
];
