//! Reads a flag the wrong way round: `if force { push("--force") }` gains a `!`.
//!
//! Fires where the code that a boolean switches on speaks of it, in a name, string or comment, and the
//! other branch does not; where a comment explains the flag; and on a flag whose name says what it
//! decides, such as `enabled`, `should_retry` or `stopped`.

use super::clause::Clause;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "invert-switch",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.5,
    tier: Tier::Obvious,
    on: &[Role::If, Role::Ternary],
    propose,
};

/// A flag with one of these says by itself what its branch is for.
const SWITCHES: &[&str] = &[
    "enabled",
    "enable",
    "disabled",
    "disable",
    "should",
    "already",
    "skip",
    "prevent",
    "auto",
    "allow",
    "force",
    "recursive",
    "overwrite",
    "needs",
];
/// States in which work must not go on.
const ENDS: &[&str] =
    &["stopped", "closed", "done", "finished", "cancelled", "aborted", "initialized"];

fn propose<'a>(cx: Context<'a>, branch: Node<'a>) -> Option<Bug> {
    branch.guard_failure(cx.tables).is_none().then_some(())?;
    Clause::all(cx, branch).find_map(|clause| {
        let (flag, holds) = clause.test.unnegated();
        let name = flag_name(cx, flag)?;
        let note = format!("this shows what `{name}` is for");
        if let Some(witness) = spoken_of(cx, clause, name) {
            return Some(clause.misleading()?.because(witness, note));
        }
        let is_switch = words::has_any(name, SWITCHES)
            || words::has_any(name, ENDS) && (!holds || clause.bare_exit().is_some());
        let lines = explained(cx, branch, flag, name).or(is_switch.then(|| flag.lines()))?;
        Some(clause.misleading()?.because_at(cx.file.path(), lines, note))
    })
}

/// The name of a variable, field or call that is tested as a yes or no.
fn flag_name<'a>(cx: Context<'a>, flag: Node<'a>) -> Option<&'a str> {
    // A setting is often read through a method such as `value()`.
    let holder = flag.receiver().filter(|_| ["value", "get", "load"].contains(&flag.last_name()));
    let name = holder.unwrap_or(flag).last_name();
    let is_named = flag.is_place() || flag.core().is(Role::Call);
    (is_named && !cx.tables.tuning_words.occur_in(name)).then_some(name)
}

/// Prose about a boolean: a comment above the branch, or the documentation of its field or parameter.
fn explained<'a>(
    cx: Context<'a>,
    branch: Node<'a>,
    flag: Node<'a>,
    name: &str,
) -> Option<LineSpan> {
    let is_boolean = !cx.tables.has_truthiness || cx.kind_of(flag) == Some(Kind::Bool);
    let topics = cx.tables.topics(name);
    let is_about_it =
        |lines: &LineSpan| cx.tables.speaks_of(&cx.file.text().snippet(*lines), &topics);
    let of_field = || {
        let mut fields = cx.file.root().find(Role::Field).filter(|it| it.name() == Some(name));
        fields.next().filter(|_| flag.is(Role::Member))?.comment_above()
    };
    let of_parameter = || {
        let variable = Variable::of(flag).filter(|it| it.parameter().is_some())?;
        variable.scope.documentation().filter(is_about_it)
    };
    let above = branch.statement()?.comment_above().filter(is_about_it);
    above.or_else(of_field).or_else(of_parameter).filter(|_| is_boolean)
}

/// The code that speaks of the flag.
fn spoken_of<'a>(cx: Context<'a>, clause: Clause<'a>, name: &str) -> Option<Node<'a>> {
    let (topics, branch) = (cx.tables.topics(name), clause.branch);
    let is_more_than_flag = |echo: &Node<'a>| {
        echo.text() != name
            || echo.parent().is_some_and(|it| {
                it.is(Role::String) || it.held_as(Role::Call, Part::Callee).is_some()
            })
    };
    let echo_in = |region: Node<'a>| cx.echoes(region, &topics).find(is_more_than_flag);
    if let Some(exit) = clause.bare_exit() {
        let function = branch.function().and_then(|it| it.part(Part::Name));
        let mut around = [exit].into_iter().chain(branch.following().take(3)).chain(function);
        return around.find_map(echo_in);
    }
    match (
        echo_in(branch.part(Part::Then)?),
        branch.parts(Part::Else).filter(|it| !it.is(Role::If)).find_map(echo_in),
    ) {
        (Some(echo), None) | (None, Some(echo)) => Some(echo),
        _ => None,
    }
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def command(force: bool):
    args = ["push"]
    if «→not »force:
        args.append("--force")
    return args"#,
    ),
    (
        "py",
        r"def start(settings):
    if «not →»settings.enabled:
        return
    observe(settings)",
    ),
    (
        "rs",
        r"fn ship(ready: bool, skip_upload: bool) {
    if ready && «!→»skip_upload {
        upload_all();
    }
}",
    ),
    (
        "py",
        r#"def command(fast: bool):
    if fast:
        run("a")"#,
    ),
    (
        "py",
        r#"def command(force: bool):
    if force:
        logger.info("forcing")"#,
    ),
    (
        "rs",
        r"struct Child {
    /// Whether to end the process with its handle.
    managed: bool,
}

fn finish(child: &Child) {
    if «→!»child.managed {
        kill(child);
    }
}",
    ),
    (
        "ts",
        r"const isKey = (key: unknown): key is Key => key instanceof Key

function load(key: string | Key) {
  if (isKey(key)) {
    return useKey(key.type)
  }
}",
    ),
    (
        "ts",
        r"async function drain(reader: Reader) {
  for (;;) {
    const { done, value } = await reader.read()
    if (done) {
      break
    }
    add(value.length)
  }
}",
    ),
    (
        "rs",
        r#"fn push(&self, force: bool) -> Result<()> {
    let mut args = try!(self.args());
    if «→!»force {
        args.push("--force");
    }
    run(args)
}"#,
    ),
    (
        "py",
        r#"def finish(future):
    if future.done():
        return
    logger.warning("The future was dropped before it was done")"#,
    ),
];
