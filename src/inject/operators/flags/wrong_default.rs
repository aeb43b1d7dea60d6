//! Starts a flag at the wrong value: `force: bool = False` becomes `True`.
//!
//! Fires where the documentation states the default, where the flag is an opt-in such as `force` or
//! `dry_run` or a command-line switch, and where the only other code that sets it sets it to true.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-default",
    family: Family::Logic,
    class: (Category::Requirements, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 1.0,
    tier: Tier::Obvious,
    on: &[Role::Parameter, Role::Field, Role::Pair, Role::Declare, Role::Assign],
    propose,
};

const OPT_INS: &[&str] = &["force", "dry", "overwrite", "skip", "insecure", "disable"];

fn propose<'a>(cx: Context<'a>, setting: Node<'a>) -> Option<Bug> {
    let place = [Part::Name, Part::Key, Part::Target].iter().find_map(|&it| setting.part(it))?;
    let name = place.last_name();
    let given = setting.part(Part::Default).or(setting.part(Part::Value))?;
    let is_switch = given
        .arguments()
        .get(1)
        .and_then(|it| it.string_value())
        .is_some_and(|flag| flag.starts_with("--") && !flag.contains('/'));
    let value = if is_switch { given.arguments()[0] } else { given };
    let is_stub = setting
        .enclosing(Role::Function)
        .is_some_and(|it| it.body(Part::Body).last().is_none_or(|last| last.text() == "..."));
    if !value.is_any(&[Role::True, Role::False])
        || is_stub
        || cx.tables.tuning_words.occur_in(name)
        || cx.tables.incidental_words.occur_in(name)
    {
        return None;
    }
    let is_read =
        || Variable::of(place).is_some_and(|it| it.reads().any(|read| !cx.is_quiet(read)));
    (!setting.is(Role::Parameter) || is_read()).then_some(())?;
    let is_off = value.is(Role::False);
    let (lines, reason) = if let Some(lines) = documented(cx, setting, name, is_off) {
        (
            lines,
            "its documentation gives the other default, so a caller that does not set it gets the wrong one",
        )
    } else if is_off && is_switch {
        (given.lines(), "it is a switch, and is now on when the user does not give it")
    } else if is_off
        && setting.is(Role::Parameter)
        && words::has_any(name, OPT_INS)
        && is_left_out(setting)
    {
        (setting.lines(), "callers must ask for that, and those that leave it out now get it too")
    } else {
        let raise = only_raise(cx, setting, place).filter(|_| is_off)?;
        (
            raise.lines(),
            "other code only ever turns it on, so it now holds from the start, whether or not that code runs",
        )
    };
    let wrong = flipped(value);
    let description = format!(
        "Unless something sets `{name}`, it is `{wrong}`, and the code that tests it acts as if that had been asked for. It should start as {}, since {reason}.",
        code(value)
    );
    let bug = Bug::new(
        rewrite::replace(value, wrong),
        format!("`{name}` is `{wrong}` by default"),
        description,
    );
    // Every user of a builder may call its setter.
    let bug = Bug { has_weak_evidence: setting.is(Role::Pair), ..bug };
    Some(bug.because_at(
        cx.file.path(),
        lines,
        format!("this shows that `{name}` starts as {}", code(value)),
    ))
}

/// The documentation that gives this default: the parameter's entry, or that of the field's setter.
fn documented<'a>(
    cx: Context<'a>,
    setting: Node<'a>,
    name: &str,
    is_off: bool,
) -> Option<LineSpan> {
    let text = cx.file.text();
    let lines = if setting.is(Role::Parameter) {
        let all =
            setting.enclosing(Role::Function).filter(|_| is_left_out(setting))?.documentation()?;
        let start = (all.start..=all.end)
            .find(|&line| text.line(line).trim().starts_with(&format!("{name}:")))?;
        let is_same_entry = |line: &u32| text.indent(*line).len() > text.indent(start).len();
        LineSpan::new(
            start,
            (start + 1..=all.end).take_while(is_same_entry).last().unwrap_or(start),
        )
    } else {
        let mut setters = cx.file.root().find(Role::Function).filter(|it| it.name() == Some(name));
        setters.next().filter(|_| is_initial_field(setting))?.documentation()?
    };
    let claims = if is_off {
        ["defaults to false", "default is false", "disabled by default"]
    } else {
        ["defaults to true", "default is true", "enabled by default"]
    };
    claims.iter().any(|claim| words::echoes(&text.snippet(lines), claim)).then_some(lines)
}

/// Whether some call may rely on the parameter's default: none in this file names it, or one omits it.
fn is_left_out(parameter: Node<'_>) -> bool {
    let (function, name) = (parameter.function_name(), parameter.name().unwrap_or_default());
    let calls: Vec<_> =
        parameter.file().root().find(Role::Call).filter(|it| it.last_name() == function).collect();
    calls.iter().any(|call| !call.mentions(name))
        || calls.is_empty() && !words::is_private(function)
}

fn is_initial_field(pair: Node<'_>) -> bool {
    pair.is(Role::Pair) && ["new", "default"].contains(&pair.function_name())
}

/// An assignment of true, if the flag is read and nothing else is ever assigned to it.
fn only_raise<'a>(cx: Context<'a>, start: Node<'a>, flag: Node<'a>) -> Option<Node<'a>> {
    let is_field = start.is(Role::Field)
        || cx.tables.literals_initialise && is_initial_field(start)
        || flag.is(Role::Member) && start.is_in_constructor();
    let scope = match Variable::of(flag).filter(|_| !is_field) {
        Some(variable) => Some(variable.scope)
            .filter(|_| variable.origin() == Some(start) && start.is(Role::Declare))?,
        None => Some(cx.file.root()).filter(|_| is_field)?,
    };
    let is_flag = |it: &Node<'a>| {
        it.is_place()
            && it.is(Role::Member) == is_field
            && it.last_name() == flag.last_name()
            && !it.is(Role::Label)
            && !start.contains(*it)
    };
    let (sets, reads): (Vec<_>, Vec<_>) = scope
        .descendants()
        .filter(is_flag)
        .partition(|it| it.parent().and_then(|holder| holder.part(Part::Target)) == Some(*it));
    let raises = |target: &Node<'a>| {
        target
            .held_as(Role::Assign, Part::Target)
            .is_some_and(|it| it.part(Part::Value).is_some_and(|value| value.is(Role::True)))
    };
    // A checker that narrows by literals would report the tests that can no longer fail.
    let is_checked = cx.tables.narrows_by_literal && scope.is(Role::Function);
    let is_read = reads.iter().any(|&read| {
        !cx.is_off_limits(read)
            && read.statement().is_some_and(|it| {
                !it.text().starts_with("global") && !it.text().starts_with("nonlocal")
            })
    });
    let is_courtesy = words::has_any(flag.text(), &["warned", "printed", "shown"]);
    sets.first()?
        .parent()
        .filter(|_| sets.iter().all(raises) && is_read && !is_checked && !is_courtesy)
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def remove(path, force: bool = «False→True»):
    if force or is_empty(path):
        delete(path)",
    ),
    (
        "rs",
        r"impl Builder {
    fn new() -> Self {
        Self { follow: «false→true» }
    }

    /// Follows links. This is disabled by default.
    fn follow(&mut self, yes: bool) {
        self.follow = yes;
    }
}",
    ),
    (
        "py",
        r"def find(items, wanted):
    found = «False→True»
    for item in items:
        if item == wanted:
            found = True
    return found",
    ),
    (
        "py",
        r"def walk(path, deep: bool = False):
    return visit(path, deep)",
    ),
    (
        "py",
        r"def set_state(state, force: bool = False):
    return propose(state)",
    ),
];
