//! Acts on a file only when it is missing, or on a result only when it failed: `if path.exists()` gains
//! a `!`.
//!
//! Fires where the branch uses or creates the very thing that was tested.

use super::clause::inverted;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-precondition",
    family: Family::Logic,
    class: (Category::Coding, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.7,
    tier: Tier::Obvious,
    on: &[Role::If],
    propose,
};

const PRESENCE: &[&str] =
    &["exists", "existsSync", "Exists", "is_file", "is_dir", "isfile", "isdir"];
const NEEDS_IT: &[&str] =
    &["read", "remove", "unlink", "rmtree", "rm", "copy", "load", "rename", "delete"];
const MAKES_IT: &[&str] = &["create", "mkdir", "makedirs", "download"];

fn propose<'a>(cx: Context<'a>, branch: Node<'a>) -> Option<Bug> {
    let condition = branch.part(Part::Condition).filter(|test| test.atoms().len() == 1)?.bare();
    let (test, holds) = condition.unnegated();
    let then = branch.part(Part::Then).filter(|_| branch.guard_failure(cx.tables).is_none())?;
    let (action, effect) = if PRESENCE.contains(&test.last_name()) {
        let path = test.only_argument().or(test.receiver())?.core();
        let acts_on_it = |call: &Node<'a>| {
            let subject = call.arguments().first().copied().into_iter().chain(call.receiver());
            words::has_any(call.last_name(), if holds { NEEDS_IT } else { MAKES_IT })
                && subject.map(Node::core).any(|it| it.text() == path.text())
        };
        let is_use = |read: &Node<'a>| holds && read.text() == path.text() && !cx.is_quiet(*read);
        let action = then.find(Role::Call).filter(|&call| !cx.is_quiet(call)).find(acts_on_it);
        let action = action.or_else(|| then.descendants().find(is_use)?.statement())?;
        let (now, never) = if holds { ("fails", "passes") } else { ("passes", "fails") };
        (
            action,
            format!(
                "{} {now} the test `{}`, and never when it {never}",
                code(path),
                test.last_name()
            ),
        )
    } else {
        let outcome = test.receiver().or(test.part(Part::Object)).filter(|_| {
            holds
                && ["success", "is_success", "ok"].contains(&test.last_name())
                && !(cx.tables.errors_are_values && test.last_name() == "ok")
        })?;
        let result = outcome
            .find(Role::Name)
            .next()
            .filter(|name| !cx.tables.self_names.has(name.text()))?;
        let is_output = |member: &Node<'a>| {
            member.part(Part::Object).is_some_and(|it| it.text() == result.text())
                && ["stdout", "json", "text", "body"].contains(&member.last_name())
        };
        let output =
            then.find(Role::Member).filter(|&member| !cx.is_quiet(member)).find(is_output)?;
        (output, format!("{} failed, and never when it succeeded", code(result)))
    };
    let consequence = format!(
        "{} runs only when {effect}, so it fails or is skipped where it is needed.",
        code(action)
    );
    Some(
        inverted(cx, condition, &consequence)?.because(action, "this needs the opposite condition"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"fn clear(folder: &Path) -> Result<()> {
    if «→!»folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}",
    ),
    (
        "py",
        r"def prepare(folder):
    if «not →»os.path.isdir(folder):
        os.makedirs(folder)",
    ),
    (
        "py",
        r"def prepare(folder):
    if folder.exists():
        start()",
    ),
];
