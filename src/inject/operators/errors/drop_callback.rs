//! Leaves early without calling the completion callback, so that the caller waits for ever.
//!
//! Fires where a branch calls a callback parameter and returns, and the code below calls it too. That
//! other call is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-callback",
    family: Family::ErrorHandling,
    class: (Category::Structural, Impact::Reliability, Severity::High),
    mechanisms: &[Mechanism::LeftWaiting],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

const CALLBACKS: &[&str] = &["completion", "completionHandler", "callback", "cb", "done", "next"];

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let callback = call.part(Part::Callee).filter(|callee| CALLBACKS.contains(&callee.text()))?;
    let variable = Variable::of(callback).filter(|variable| variable.parameter().is_some())?;
    let statement = call.as_statement()?;
    let exit = statement
        .following()
        .next()
        .filter(|exit| exit.is(Role::Return) && exit.part(Part::Value).is_none())?;
    let branch = statement
        .parent()?
        .parent()
        .filter(|branch| branch.is_any(&[Role::If, Role::Guard]) && !cx.is_quiet(*branch))?;
    let is_later = |read: &Node<'a>| {
        branch.precedes(*read)
            && read
                .enclosing(Role::Function)
                .is_some_and(|function| variable.scope.contains(function))
    };
    let twin = variable
        .reads()
        .filter(is_later)
        .find_map(|read| read.held_as(Role::Call, Part::Callee))?;
    let splices = if exit.lines() == statement.lines() {
        vec![Splice::new(statement.range().start..exit.range().start, "")]
    } else {
        rewrite::delete_statement(statement)?
    };
    let holds = branch.part(Part::Then).is_some_and(|then| then.contains(call));
    let case =
        branch.part(Part::Condition).map_or("its guard fails".to_owned(), |it| when(cx, it, holds));
    let title = format!("{} is never called on one path of {}", code(callback), owner(call));
    let description = format!(
        "When {}, {} returns without {}, so its caller is never told the outcome, and whatever waits for it hangs. The other path does call {}.",
        case,
        owner(call),
        code(call),
        code(callback)
    );
    Some(Bug::new(splices, title, description).because(twin, "the other path calls it"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "js",
        r"function load(name, done) {
  if (!name) {
«    done(new Error('no name'))
→»    return
  }
  done(null, read(name))
}",
    ),
    (
        "swift",
        r"func load(name: String?, completion: (Bool) -> Void) {
    guard let name else { «completion(false); →»return }
    completion(read(name))
}",
    ),
    (
        "js",
        r"function load(name, done) {
  if (!name) {
    done()
    return
  }
  queue.push(name)
}",
    ),
];
