//! Treats 0 or false as missing: `n is None` becomes `not n`, and `??` becomes `||`.
//!
//! Fires only where the declared type, the default beside `??` or a name such as `max_retries` shows that
//! the value is a boolean or a number for which 0 makes sense.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "null-to-falsy",
    family: Family::EdgeCase,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Falsy],
    weight: 2.5,
    tier: Tier::Subtle,
    on: &[Role::Binary],
    propose,
};

/// Names of numbers for which 0 is an ordinary value.
const ZERO_IS_VALID: &[&str] = &[
    "index",
    "idx",
    "code",
    "returncode",
    "position",
    "pos",
    "retries",
    "age",
    "priority",
    "min",
    "minimum",
    "seed",
    "indent",
    "precision",
    "fd",
    "offset",
    "timeout",
    "delay",
    "port",
    "depth",
    "x",
    "y",
];

/// A name that ends in one of these holds such a number, whether or not its type is written.
const ALWAYS_NUMBERS: &[&str] = &["index", "idx", "offset", "retries", "precision", "delay", "age"];

fn propose<'a>(cx: Context<'a>, test: Node<'a>) -> Option<Bug> {
    let (value, operator, other) =
        test.sides().filter(|(value, ..)| cx.tables.has_truthiness && value.is_place())?;
    let declared = cx.type_of(value).filter(|declared| cx.tables.is_optional(declared));
    let last_word = words::split(value.last_name()).pop().unwrap_or_default();
    let is_number = ALWAYS_NUMBERS.contains(&&*last_word);
    let by_name = (is_number && cx.type_of(value).is_none()).then_some(Kind::Number);
    let kind = declared.as_ref().map(|declared| cx.tables.kind(declared)).or(by_name);
    let is_counted = words::has_any(value.last_name(), ZERO_IS_VALID);
    let (splices, lost, instead) = if operator == "??" {
        let lost = if other.is(Role::True) {
            "false"
        } else {
            let has_default = other.is(Role::Number) && other.text() != "0" && is_counted;
            (has_default || is_number && other.is_place()).then_some("0")?
        };
        test.parent().filter(|outer| !outer.is(Role::Binary))?;
        (rewrite::set_operator(test, "||")?, lost, format!("is replaced by {}", code(other)))
    } else {
        let lost = match kind.filter(|_| other.is(Role::Null))? {
            Kind::Bool => "false",
            Kind::Number if is_counted => "0",
            _ => return None,
        };
        let is_condition =
            test.tested_by().is_some() || test.held_as(Role::Ternary, Part::Condition).is_some();
        let is_tested_again = test
            .statement()?
            .own(Role::Name)
            .any(|name| name.text() == value.text() && name.tested_by().is_some());
        let prefix = if ["is", "==", "==="].contains(&operator) { &cx.tables.not } else { "" };
        // A default that is that very value leaves it as it was.
        let is_default = |it: Node<'a>| it.text().eq_ignore_ascii_case(lost) || it.text() == "0.0";
        let choice = test.tested_by().or(test.parent())?;
        let is_same = choice.having(&[Role::False, Role::Number]).any(is_default);
        (is_condition && !is_tested_again && !is_same).then(|| {
            (
                rewrite::replace(test, format!("{prefix}{}", value.text())),
                lost,
                "is handled as if none had been given".to_owned(),
            )
        })?
    };
    let title = format!("{} treats {lost} as missing", quote(&rewrite::preview(test, &splices)));
    let description = format!(
        "When {} is an explicit {lost}, it {instead} in {}: {} tests whether it is truthy, not whether it is set. It should be {}.",
        code(value),
        owner(test),
        quote(&rewrite::preview(test, &splices)),
        code(test)
    );
    let witness = Variable::of(value).and_then(Variable::origin).unwrap_or(test);
    Some(Bug::new(splices, title, description).because(witness, format!("{lost} is a valid value")))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def page(index: int | None = None):
    if «index is None→not index»:
        index = saved_index()
    return index",
    ),
    ("ts", r"const isStrict = (options: Options) => options.strict «??→||» true"),
    (
        "py",
        r"def page(client: Client | None = None):
    if client is None:
        client = Client()
    return client",
    ),
    (
        "py",
        r#"def show(text: str, wrap: bool | None = None):
    if wrap is None:
        wrap = False
    write(text, wrap)"#,
    ),
    (
        "py",
        r#"def retry(job, max_retries=None):
    if «max_retries is None→not max_retries»:
        max_retries = job.max_retries
    return job.run(max_retries)"#,
    ),
];
