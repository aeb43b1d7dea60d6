//! Sets a piece of view state to the value that it has already: `onClose` calls `setOpen(true)`.
//!
//! Fires on the only call that turns on a state which starts off, and on a call that turns one off
//! in a handler named for closing, or in a `finally`.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-state",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 1.0,
    tier: Tier::Obvious,
    on: &[Role::True, Role::False],
    propose,
};

const CLOSES: &[&str] = &["close", "cancel", "dismiss", "hide", "success"];

fn propose<'a>(cx: Context<'a>, value: Node<'a>) -> Option<Bug> {
    let call = value.passed_to().filter(|call| call.only_argument().is_some())?;
    let setter = call.callee_text();
    let state = setter.strip_prefix("set").filter(|it| it.starts_with(char::is_uppercase));
    let (witness, reason) = if value.is(Role::True) {
        let variable = Variable::of(call.part(Part::Callee).filter(|_| state.is_some())?)?;
        let start = variable.bindings().next()?.enclosing(Role::Declare)?;
        start
            .part(Part::Value)
            .filter(|it| it.last_name() == "useState")?
            .only_argument()?
            .as_a(Role::False)?;
        let raises = |read: Node<'a>| {
            read.parent().and_then(Node::only_argument).is_some_and(|it| it.is(Role::True))
        };
        (variable.reads().filter(|&read| raises(read)).count() == 1).then_some(())?;
        (start, "The state starts as `false`, and this is the call that should turn it on")
    } else {
        (setter == "onOpenChange"
            || words::has_any(
                state?,
                &["open", "show", "visible", "loading", "submitting", "editing"],
            ))
        .then_some(())?;
        let names =
            call.and_ancestors().filter_map(|it| it.part(Part::Key).or(it.part(Part::Name)));
        let closer = names.take(1).find(|name| words::has_any(name.text(), CLOSES));
        (
            closer.or(call.within(Role::Finally))?,
            "This is the point at which the state should be turned off, so it stays on",
        )
    };
    (!cx.tables.tuning_words.occur_in(setter)).then_some(())?;
    let wrong = format!("`{setter}({})`", flipped(value));
    let description =
        format!("{} calls {wrong} where it needs {}. {reason}.", owner(call), code(call));
    Some(
        Bug::new(
            rewrite::replace(value, flipped(value)),
            format!("{wrong} instead of {}", code(call)),
            description,
        )
        .because(witness, "this shows which value is meant"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "tsx",
        r"function Page() {
  const [open, setOpen] = useState(false)
  return <Dialog open={open} onClose={() => setOpen(«false→true»)} />
}",
    ),
    (
        "tsx",
        r"function Page() {
  const [wide, setWide] = useState(true)
  return <Panel wide={wide} onClick={() => setWide(false)} />
}",
    ),
];
