//! Leaves `synchronized` off a method that changes a field.
//!
//! Fires where the method is not private, reads and changes the field, and another synchronized method
//! uses it. That method is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-synchronized",
    family: Family::Race,
    class: (Category::Concurrency, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::Race],
    weight: 4.0,
    tier: Tier::Subtle,
    on: &[Role::Function],
    propose,
};

fn propose<'a>(cx: Context<'a>, method: Node<'a>) -> Option<Bug> {
    let keyword = method.part(Part::Lock).filter(|keyword| {
        keyword.parent().is_some_and(|modifiers| !modifiers.mentions("private"))
    })?;
    let body = method.part(Part::Body)?;
    let (change, state) = cx.compound_change(body)?;
    let twin = method.parent()?.children().find(|&other| {
        other != method && other.part(Part::Lock).is_some() && other.mentions(state.text())
    })?;
    let end = keyword.range().end;
    cx.file.source()[end..].starts_with(' ').then_some(())?;
    let title = format!("{} is not synchronized", owner(method));
    let description = format!(
        "When two threads call {0} and {3} at once, they interleave on {1}, and one acts on stale state or loses an update: {2} runs without the monitor. The method has to be `synchronized`.",
        owner(method),
        code(state),
        code(change),
        owner(twin)
    );
    Some(
        Bug::new(vec![Splice::new(keyword.range().start..end + 1, "")], title, description)
            .because(twin, "this method is synchronized for the same field")
            .felt_at(change),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "java",
        r"class Counter {
  private int count;

  public «synchronized →»void add() {
    count++;
  }

  public synchronized int read() {
    return count;
  }
}",
    ),
    (
        "java",
        r"class Counter {
  private int count;

  public synchronized void add() {
    count++;
  }
}",
    ),
];
