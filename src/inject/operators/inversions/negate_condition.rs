//! Negates a condition that its own branch contradicts: `if !items.is_empty()` loses its `!`.
//!
//! Fires where the branch uses, fills in or protects the very thing that the condition tests. It skips
//! conditions on which a type checker relies.

use super::clause::Clause;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "negate-condition",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Inversion],
    weight: 0.7,
    tier: Tier::Obvious,
    on: &[Role::If, Role::Ternary],
    propose,
};

fn propose<'a>(cx: Context<'a>, branch: Node<'a>) -> Option<Bug> {
    let then = branch.part(Part::Then).filter(|_| branch.guard_failure(cx.tables).is_none())?;
    // With alternatives, the branch does not depend on any one of them.
    branch.part(Part::Condition).filter(|condition| !condition.bare().is_or())?;
    Clause::all(cx, branch).find_map(|clause| {
        let (witness, consequence) = match cx.test(clause.test) {
            Some(Test::HasItems { collection, holds }) => {
                about_value(cx, branch, collection, holds, ("empty", "has content"))
            }
            Some(Test::IsSet { value, holds }) => {
                about_value(cx, branch, value, holds, ("unset", "has a value"))
            }
            Some(Test::Contains { collection, key, holds }) => {
                about_key(cx, branch, collection, key, holds)
            }
            None => about_affix(cx, then, clause.test)
                .or_else(|| about_position(cx, branch, clause.test))
                .or_else(|| about_input(clause)),
        }?;
        let bug = clause.inverted(&consequence)?;
        Some(bug.because(witness, "this only makes sense for the opposite condition"))
    })
}

type Contradiction<'a> = Option<(Node<'a>, String)>;

fn has_one_test(branch: Node<'_>) -> bool {
    branch.part(Part::Condition).is_some_and(|condition| condition.atoms().len() == 1)
}

/// The statement or expression of `region` that first reads the place.
fn first_use<'a>(cx: Context<'a>, region: Node<'a>, place: Node<'a>) -> Option<Node<'a>> {
    let is_read = |node: &Node<'a>| {
        node.is_place()
            && node.text() == place.text()
            && !node.is(Role::Binding)
            && node.held_as(Role::Assign, Part::Target).is_none()
            && !cx.is_quiet(*node)
    };
    Some(
        region
            .descendants()
            .find(is_read)?
            .statement()
            .filter(|&statement| region.contains(statement))
            .unwrap_or(region),
    )
}

fn about_value<'a>(
    cx: Context<'a>,
    branch: Node<'a>,
    value: Node<'a>,
    holds: bool,
    (absent, present): (&str, &str),
) -> Contradiction<'a> {
    let (then, name) = (branch.part(Part::Then)?, code(value));
    if cx.tables.tuning_words.occur_in(value.text()) && !then.text().contains('(') {
        return None;
    }
    if holds {
        let used = first_use(cx, then, value)?;
        return Some((
            used,
            format!(
                "When {name} {present}, {} is skipped, so that value is ignored. It runs when {name} is {absent} instead.",
                code(used)
            ),
        ));
    }
    if let Some(exit) = branch.guard_exit(cx.tables) {
        has_one_test(branch).then_some(())?;
        let used = branch.following().find_map(|later| first_use(cx, later, value))?;
        return Some((
            used,
            format!(
                "When {name} {present}, {} is taken and that value is never used. The work below runs only when it is {absent}.",
                code(exit)
            ),
        ));
    }
    let otherwise = branch.part(Part::Else).filter(|_| has_one_test(branch));
    if let Some(used) = otherwise
        .and_then(|it| first_use(cx, it, value))
        .filter(|_| first_use(cx, then, value).is_none())
    {
        return Some((
            used,
            format!(
                "When {name} {present}, {} is skipped, so that value is ignored. It runs when {name} is {absent} instead.",
                code(used)
            ),
        ));
    }
    let fill = branch.body(Part::Then).into_iter().map(Node::effect).find(|fill| {
        fill.is(Role::Assign) && fill.part(Part::Target).map(Node::text) == Some(value.text())
    })?;
    Some((
        fill,
        format!(
            "When {name} {present}, {} overwrites it, so the given value is lost. When it is {absent}, it stays so.",
            code(fill)
        ),
    ))
}

fn about_key<'a>(
    cx: Context<'a>,
    branch: Node<'a>,
    collection: Node<'a>,
    key: Node<'a>,
    holds: bool,
) -> Contradiction<'a> {
    let is_recorded =
        |it: &Node<'a>| cx.tables.inserters.has(it.last_name()) && it.mentions(key.text());
    let mut changes = branch.following().flat_map(|later| cx.changes_to(collection.text(), later));
    if let Some((exit, record)) =
        branch.guard_exit(cx.tables).zip(changes.find(is_recorded)).filter(|_| holds)
    {
        let consequence = format!(
            "{} is taken for every {} that is new, so {} never sees one.",
            code(exit),
            code(key),
            code(record)
        );
        return Some((record, consequence)).filter(|_| has_one_test(branch));
    }
    let is_access = |node: &Node<'a>| {
        node.part(Part::Object)
            .or(node.receiver())
            .is_some_and(|object| object.text() == collection.text())
            && node.mentions(key.text())
    };
    let access = branch.part(Part::Then)?.having(&[Role::Index, Role::Call]).find(is_access)?;
    let stores = access.held_as(Role::Assign, Part::Target).is_some()
        || cx.tables.inserters.has(access.last_name());
    let (now, never) =
        if holds { ("is missing from", "present") } else { ("is already in", "missing") };
    let action = if branch.is(Role::If) { access.statement()? } else { access };
    (stores != holds).then(|| {
        (
            action,
            format!(
                "{} runs only when {} {now} {}, and never when it is {never}.",
                code(action),
                code(key),
                code(collection)
            ),
        )
    })
}

/// `if !text.ends_with("/") { text += "/" }`
fn about_affix<'a>(cx: Context<'a>, then: Node<'a>, condition: Node<'a>) -> Contradiction<'a> {
    let (test, false) = condition.unnegated() else { return None };
    let (text, affix) = (
        test.receiver()?,
        test.only_argument().filter(|affix| {
            affix.is(Role::String) && cx.tables.text_queries.has(test.last_name())
        })?,
    );
    let addition =
        cx.changes_to(text.text(), then).find(|change| change.text().contains(affix.text()))?;
    Some((
        addition,
        format!(
            "{} adds {} only where it is already there, and not where it is missing.",
            code(addition),
            code(affix)
        ),
    ))
}

/// `at !== -1 ? text.slice(at) : ""`
fn about_position<'a>(cx: Context<'a>, branch: Node<'a>, test: Node<'a>) -> Contradiction<'a> {
    let (position, operator, _) = test.sides().filter(|(_, _, none)| none.text() == "-1")?;
    cx.tables.position_finders.has(position.resolved().last_name()).then_some(())?;
    let is_alone = branch.part(Part::Condition)?.bare() == test;
    let when_found = branch.part(match operator {
        "!=" | "!==" => Part::Then,
        "==" | "===" if is_alone => Part::Else,
        _ => return None,
    });
    let used = first_use(cx, when_found?, position)?;
    Some((
        used,
        format!("{} runs only when nothing was found, and {} is -1.", code(used), code(position)),
    ))
}

/// `let n = file.read(&mut buffer)?; if n == 0 { break }`
fn about_input(clause: Clause<'_>) -> Contradiction<'_> {
    let (count, ..) = clause
        .test
        .sides()
        .filter(|&(_, operator, zero)| (operator, zero.text()) == ("==", "0"))?;
    let read = Some(count.resolved())
        .filter(|read| read.is(Role::Call) && read.last_name().starts_with("read"))?;
    let exit =
        clause.bare_exit().filter(|_| clause.branch.part(Part::Condition) == Some(clause.test))?;
    Some((
        read,
        format!(
            "{} is taken as soon as {} gives data, and not at the end of the input.",
            code(exit),
            code(read)
        ),
    ))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r#"fn flags(features: &[String], args: &mut Vec<String>) {
    if «!→»features.is_empty() {
        args.push(features.join(","));
    }
}"#,
    ),
    (
        "py",
        r#"def option(names=None):
    if names «is→is not» None:
        names = ["--help"]
    return make(names)"#,
    ),
    (
        "ts",
        r"function group(key: string) {
  if («!→»groups.has(key)) {
    groups.set(key, [])
  }
}",
    ),
    (
        "py",
        r#"def option(names: list[str] | None = None):
    if names is None:
        names = ["--help"]
    return names[0]"#,
    ),
    (
        "py",
        r#"def command(fast: bool):
    if fast:
        run("a")"#,
    ),
    (
        "ts",
        r"function join(parts: string[]) {
  if (parts.length === 0) {
    return ''
  }
  return parts.length === 1 ? parts[0] : parts.join('|')
}",
    ),
    (
        "java",
        r"class Cache {
  Item find(String key) {
    Item item = items.get(key);
    if (item «!=→==» null) {
      return item;
    }
    return load(key);
  }
}",
    ),
    (
        "cs",
        r"class Names {
    int Size(string? name) {
        if (name is not null) {
            return name.Length;
        }
        return 0;
    }
}",
    ),
    (
        "swift",
        r"func show(items: [Int], all: Bool) {
    if items == nil || all {
        draw(items)
    }
}",
    ),
    (
        "py",
        r#"def name(user: User | None) -> str:
    return user.name if user else """#,
    ),
    (
        "py",
        r#"def body(name: str, holder: str | None) -> dict[str, Any]:
    data: dict[str, Any] = {"name": name}
    if holder «is not→is» None:
        data["holder"] = holder
    return data"#,
    ),
    (
        "py",
        r#"def body(holder: str | None) -> dict[str, str]:
    data: dict[str, str] = {}
    if holder is not None:
        data["holder"] = holder
    return data"#,
    ),
    (
        "py",
        r"def visit(node, seen):
    if node «in→not in» seen:
        return
    seen.add(node)
    walk(node)",
    ),
    (
        "ts",
        r"function query(url: string) {
  const at = url.indexOf('?')
  return at «!==→===» -1 ? url.substring(at) : ''
}",
    ),
    (
        "rs",
        r"fn drain(file: &mut File, block: &mut [u8]) -> io::Result<()> {
    loop {
        let n = file.read(block)?;
        if n «==→!=» 0 {
            return Ok(());
        }
        send(&block[..n]);
    }
}",
    ),
    (
        "rs",
        r"fn pick(mut found: Match, path: &Path) -> Match {
    if found.is_none() {
        found = search(path);
    }
    found
}
---
impl Match {
    fn is_none(&self) -> bool {
        self.kind == 0
    }
}
--- left to the gate",
    ),
];
