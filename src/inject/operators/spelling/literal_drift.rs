//! Spells a key differently from the code that must agree with it: `"run_id"` becomes `"runId"`.
//!
//! Fires on a key that is read here and used elsewhere, or stored here and read elsewhere, in the same
//! container or under a name of several words. The other use, best in another file, is the evidence.
//! Failing that, it is the variable that receives the value and is named after the key.

use super::misspelt::misspelt;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "literal-drift",
    family: Family::Contract,
    class: (Category::Interface, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 1.2,
    tier: Tier::Obvious,
    on: &[Role::String],
    propose,
};

fn propose<'a>(cx: Context<'a>, string: Node<'a>) -> Option<Bug> {
    let own = crate::analysis::KeyUse::of(string, cx.tables)
        .filter(|own| !own.container.is_empty() || !own.stores)?;
    let container = string
        .within(Role::Index)
        .filter(|index| index.part(Part::Index) == Some(string))
        .and_then(|index| index.part(Part::Object))
        .or_else(|| string.passed_to()?.receiver());
    // A declared type may list its keys, and then the type checker would object.
    if cx.tables.tuning_words.occur_in(&own.key)
        || container.is_some_and(|container| {
            cx.tables.narrows && cx.tables.loose_keys && cx.kind_of(container) == Some(Kind::Other)
        })
    {
        return None;
    }
    // An entry that is only thrown away may as well be overwritten or ignored later.
    string
        .passed_to()
        .is_none_or(|call| call.as_statement().is_none() || own.stores)
        .then_some(())?;
    let language = cx.file.language();
    let mut others = cx.project.keys(language, &own.key);
    let word_count = words::split(&own.key).len();
    let is_here = |path: &str| path == cx.file.path();
    let rivals = others
        .iter()
        .filter(|other| {
            is_here(other.path) && other.item.stores && other.item.container == own.container
        })
        .count();
    others.retain(|other| {
        let shares_container = !own.container.is_empty() && other.item.container == own.container;
        let is_itself = is_here(other.path) && other.item.line == own.line;
        (other.item.stores != own.stores || !own.stores && !is_itself)
            && if is_here(other.path) {
                shares_container || word_count > 1
            } else {
                word_count > 2 || shares_container && word_count > 1
            }
    });
    let other = others
        .iter()
        .min_by_key(|other| {
            (
                other.item.stores == own.stores,
                other.item.container != own.container,
                is_here(other.path),
            )
        })
        .filter(|_| !own.stores || rivals == 1);
    let has_weak_evidence = other.is_none_or(|other| other.item.stores == own.stores);
    let (path, line, place) = match other {
        Some(other) if is_here(other.path) => {
            (other.path, other.item.line, "as elsewhere in this file".to_owned())
        }
        Some(other) => (other.path, other.item.line, format!("as in `{}`", other.path)),
        None => {
            let receiver = namesake(string, &own.key).filter(|_| !own.stores)?;
            (
                cx.file.path(),
                receiver.lines().start,
                format!("like {}, which receives it", code(receiver)),
            )
        }
    };
    let drifted =
        drift(&own.key).filter(|drifted| cx.project.keys(language, drifted).is_empty())?;
    let consequence = match own.stores {
        true => format!(
            "stores its value where the code that looks for `{}`, {place}, never finds it",
            own.key
        ),
        false => format!(
            "never finds a value that is stored under `{}`, {place}, and acts as if there were none",
            own.key
        ),
    };
    let bug = misspelt(string, &own.key, &drifted, &consequence);
    Some(Bug { has_weak_evidence, ..bug }.because_at(
        path,
        LineSpan::line(line),
        format!("the key is `{}` here", own.key),
    ))
}

/// The variable or field that receives the value of this key, if it is named after the key.
fn namesake<'a>(key: Node<'a>, spelling: &str) -> Option<Node<'a>> {
    let bound = key.within(Role::Match).and_then(|it| it.find(Role::Binding).next_back());
    let receiver = bound
        .or(key.destination())
        .filter(|it| words::letters(it.last_name()) == words::letters(spelling));
    receiver.filter(|_| key.held_as(Role::Binary, Part::Left).is_none())
}

/// A spelling that someone might misremember. It differs in more than case, which headers ignore.
fn drift(key: &str) -> Option<String> {
    let is_lower = !key.contains(char::is_uppercase);
    if key.contains('-') {
        Some(key.replace('-', "_"))
    } else if key.contains('_') && is_lower && !key.starts_with('_') {
        Some(key.replace('_', "-"))
    } else {
        words::other_number(key)
    }
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def run_of(labels):
    return labels.get("«flow_run_id→flow-run-id»")
---
def label(labels, run):
    labels["flow_run_id"] = run.id"#,
    ),
    (
        "rs",
        r#"fn target() -> Option<String> {
    env::var("«APP_BUILD_TARGET→APP_BUILD_TARGETS»").ok()
}
---
fn spawn(command: &mut Command) {
    command.env("APP_BUILD_TARGET", "x");
}"#,
    ),
    (
        "py",
        r#"def name_of(row):
    return row["name"]
---
def make():
    return {"name": "x"}"#,
    ),
    (
        "ts",
        r"function watch(el: Element) {
  el.addEventListener('click', run)
  return () => el.removeEventListener('click', run)
}",
    ),
    (
        "py",
        r#"def holder(data):
    if "«holder→holders»" in data:
        return data["‹holder→holders›"]"#,
    ),
    (
        "py",
        r#"Reader = Callable[Concatenate["OrderStore", P], R]
Writer = Callable[Concatenate["OrderStore", P], None]"#,
    ),
    (
        "py",
        r#"def schedule(config):
    slug = config.get("«slug→slugs»")
    return Schedule(slug)"#,
    ),
    (
        "rs",
        r#"fn check(mut headers: HeaderMap) -> HeaderMap {
    headers.remove("Accept");
    send(&mut headers);
    headers.remove("Accept");
    headers
}"#,
    ),
];
