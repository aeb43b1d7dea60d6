//! Passes two arguments in each other's place: `move(source, target)` becomes `move(target, source)`.
//!
//! Fires where the callee is found, the two parameters have one type, and each argument is named after
//! its own parameter. Library calls such as `rename` count when the arguments' names are opposites.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "swap-arguments",
    family: Family::Contract,
    class: (Category::Interface, Impact::FunctionalSuitability, Severity::High),
    mechanisms: &[Mechanism::Swap],
    weight: 2.5,
    tier: Tier::Obvious,
    on: &[Role::Call],
    propose,
};

/// Parameter names that say nothing about which is which.
const SYMMETRIC: &[&str] = &["a", "b", "lhs", "rhs", "left", "right", "other", "first", "second"];

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let arguments: Vec<_> = call
        .arguments()
        .into_iter()
        .take_while(|argument| !argument.is_any(&[Role::Keyword, Role::Spread]))
        .collect();
    let is_plain = |argument: Node<'a>| argument.core().is_place() && argument.lines().count() == 1;
    let pairs = || {
        arguments.windows(2).enumerate().filter(|(_, pair)| is_plain(pair[0]) && is_plain(pair[1]))
    };
    let title = format!("Swapped arguments to `{}` in {}", call.last_name(), owner(call));
    let (_, first) = pairs().next()?;
    if cx.tables.directed_calls.matches(call.callee_text()) && first[0] == arguments[0] {
        let is_origin =
            words::has_any(first[0].last_name(), &["src", "source", "from", "old", "tmp", "temp"]);
        let is_goal = words::has_any(
            first[1].last_name(),
            &["dst", "dest", "destination", "target", "to", "new", "out"],
        );
        let description = format!(
            "{} takes the origin first and the destination second, but gets {} and then {}. It works in the wrong direction, or fails if the destination does not exist yet.",
            quote(call.callee_text()),
            code(first[1]),
            code(first[0])
        );
        return (is_origin || is_goal).then(|| {
            Bug::new(rewrite::swap(first[0], first[1]), title, description)
                .because(call, "the names give the direction")
        });
    }
    let callee =
        cx.callee(call).filter(|_| !words::has_any(call.last_name(), &["cache", "key", "hash"]))?;
    // `Type::method(value, ..)` may pass the receiver as its first argument.
    let slots = Some(&callee.item.slots).filter(|slots| {
        arguments.len() <= slots.len()
            && slots[..arguments.len()].iter().all(|slot| !slot.is_variadic)
    })?;
    let (at, pair) = pairs().find(|&(at, pair)| {
        let (a, b) = (&slots[at], &slots[at + 1]);
        let names = |argument: Node<'a>, own: &str, other: &str| {
            words::echoes(argument.last_name(), own) && !words::echoes(argument.last_name(), other)
        };
        a.declared.is_some()
            && a.declared == b.declared
            && !SYMMETRIC.contains(&a.name.as_str())
            && !a.name.ends_with('1')
            && names(pair[0], &a.name, &b.name)
            && names(pair[1], &b.name, &a.name)
    })?;
    let (a, b) = (&slots[at].name, &slots[at + 1].name);
    let description = format!(
        "Whenever the two differ, `{0}` uses {1} as its `{a}` and {2} as its `{b}`, so it works on the wrong values. The arguments are swapped, and as they have one type nothing complains.",
        call.last_name(),
        code(pair[1]),
        code(pair[0])
    );
    Some(Bug::new(rewrite::swap(pair[0], pair[1]), title, description).because_at(
        callee.path,
        callee.item.header,
        format!("`{a}` comes before `{b}`"),
    ))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"from grants import grant

def share(user_id: str, team_id: str):
    grant(«user_id, team_id→team_id, user_id»)
---
def grant(user_id: str, team_id: str): ...",
    ),
    (
        "rs",
        r"fn publish(temp: &Path, target: &Path) -> io::Result<()> {
    fs::rename(«temp, target→target, temp»)
}",
    ),
    (
        "ts",
        r"function pad(text: string, width: number) {}
function show(text: string, width: number) {
  pad(text, width)
}",
    ),
    (
        "go",
        r"func share(userID, teamID string) {
	grant(«userID, teamID→teamID, userID»)
}
---
func grant(userID, teamID string) {}",
    ),
    (
        "c",
        r"void put(char *target, const char *source) {}
void copy(char *target, const char *source) {
    put(target, source);
}",
    ),
    (
        "java",
        r"class Link {
  Type owner;
  Type raw;

  Link(Type owner, Class<?> raw) {}

  static Link of(Type owner, Class<?> raw) {
    return new Link(owner, raw);
  }
}",
    ),
    (
        "c",
        r"void exchange(int id1, int id2) {}
void run(int id1, int id2) {
    exchange(id1, id2);
}",
    ),
];
