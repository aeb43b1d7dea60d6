//! Hides a failed read behind an empty value: `read(path)?` becomes `read(path).unwrap_or_default()`.
//!
//! Fires where the value's type is known to have a default and the function reports its other errors.

use super::lost_error::lost_error;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "default-on-error",
    family: Family::ErrorHandling,
    class: (Category::Structural, Impact::Reliability, Severity::Medium),
    mechanisms: &[Mechanism::SwallowedError],
    weight: 1.0,
    tier: Tier::Retired,
    on: &[Role::Propagate],
    propose,
};

fn propose<'a>(cx: Context<'a>, propagation: Node<'a>) -> Option<Bug> {
    let template = cx.tables.default_on_error.as_ref()?;
    let attempt = propagation.part(Part::Value).filter(|attempt| attempt.lines().count() == 1)?;
    let call = attempt.as_a(Role::Call)?;
    let name = propagation.held_as(Role::Declare, Part::Value)?.part(Part::Target)?;
    let is_collection = |declared: String| {
        !declared.starts_with('&')
            && !cx.tables.is_optional(&declared)
            && matches!(cx.tables.kind(&declared), Kind::Text | Kind::List | Kind::Map)
    };
    let has_default = cx.tables.defaultable_calls.has(call.last_name())
        && call.receiver().is_none()
        || cx.type_of(propagation).is_some_and(is_collection);
    cx.callee(call).is_none_or(|callee| callee.item.can_fail).then_some(())?;
    // A step that cannot use an empty value would report the failure anyway.
    let is_parsed = |read: Node<'a>| read.enclosing(Role::Propagate).is_some();
    (!Variable::of(name)?.reads().any(is_parsed)).then_some(())?;
    let returns = propagation
        .enclosing(Role::Function)?
        .part(Part::Returns)
        .filter(|returns| has_default && returns.text().contains("Result"))?;
    let splices = rewrite::replace(propagation, template.replace("{}", attempt.text()));
    Some(
        lost_error(splices, call, &format!("goes on with an empty {}", code(name)))
            .because(returns, "the function reports failures to its caller"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"fn append(path: &Path, line: &str) -> io::Result<()> {
    let text = fs::read_to_string(path)«?→.unwrap_or_default()»;
    fs::write(path, text + line)
}",
    ),
    (
        "rs",
        r"fn open(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    Ok(file)
}",
    ),
    (
        "rs",
        r"fn version(path: &Path) -> Result<Version> {
    let text = fs::read_to_string(path)?;
    Ok(Version::parse(&text)?)
}",
    ),
];
