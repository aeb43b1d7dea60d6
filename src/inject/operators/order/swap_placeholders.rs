//! Builds a path or address back to front: `"{base}/{name}"` becomes `"{name}/{base}"`.
//!
//! Fires where the first value is named as a base, folder or host, where the second is named as an
//! extension, port or tag, and where each follows a segment that is named after it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::inject::operators::prelude::*;
use crate::support::pattern;

pub const OPERATOR: Operator = Operator {
    name: "swap-placeholders",
    family: Family::Contract,
    class: (Category::Interface, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Swap],
    weight: 1.2,
    tier: Tier::Obvious,
    on: &[Role::String],
    propose,
};

const OUTER: &[&str] = &[
    "url",
    "base",
    "dir",
    "directory",
    "folder",
    "root",
    "prefix",
    "host",
    "origin",
    "registry",
    "namespace",
    "endpoint",
    "scheme",
    "module",
    "owner",
    "bucket",
];
const INNER: &[&str] = &["ext", "extension", "suffix", "port", "tag", "filename"];

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{([\w.]*)\}"));

fn propose<'a>(cx: Context<'a>, string: Node<'a>) -> Option<Bug> {
    let (text, start) = (string.text(), string.range().start);
    let list = string.parent()?;
    let is_format =
        list.held_as(Role::Macro, Part::Arguments).is_some_and(|it| it.callee_text() == "format");
    (is_format || string.find(Role::Interpolation).next().is_some()).then_some(())?;
    // A key that is spelled in one place works in any order.
    let names = [string.destination().map_or("", Node::text), string.function_name()];
    let is_key = names.iter().any(|name| {
        words::has_any(name, &["key", "id", "hash", "label"])
            || cx.tables.tuning_words.occur_in(name)
    });
    if is_key || text.contains([' ', '\n']) || text.contains("{{") || text.contains("{:") {
        return None;
    }
    let mut positional = macro_arguments(list).into_iter().skip(1);
    let slots = PLACEHOLDER.captures_iter(text).map(|found| {
        let inside = found.get(1)?.range();
        let value = if inside.is_empty() {
            positional.next()?
        } else {
            start + inside.start..start + inside.end
        };
        Some((found.get(0)?.range(), value))
    });
    let slots: Vec<_> = slots.collect::<Option<_>>()?;
    let source = |value: &Range<usize>| &cx.file.source()[value.clone()];
    let [(_, first), (_, second)] = slots.array_windows().find(|[(a, first), (b, second)]| {
        let (before, between) = (&text[..a.start], text[a.end..b.start].trim_end_matches('$'));
        let has = |value, list| {
            words::has_any(
                source(value).rsplit('.').find(|it| !it.contains('(')).unwrap_or_default(),
                list,
            )
        };
        let follows =
            |segment: &str, value| cx.tables.speaks_of(segment, &cx.tables.topics(source(value)));
        let is_ordered =
            has(first, OUTER) && !has(second, OUTER) || has(second, INNER) && !has(first, INNER);
        ["/", ":", ".", "://"].contains(&between) && is_ordered
            || between.starts_with('/')
                && between.len() > 3
                && follows(before, first)
                && !follows(before, second)
    })?;
    let splices = vec![
        Splice::new(first.clone(), source(second)),
        Splice::new(second.clone(), source(first)),
    ];
    let description = format!(
        "{} puts {} before {} in {}. The two belong the other way round, so the result names the wrong place.",
        owner(string),
        quote(source(second)),
        quote(source(first)),
        quote(&rewrite::preview(if is_format { list.parent()? } else { string }, &splices)),
    );
    let title = format!("{} and {} are swapped", quote(source(first)), quote(source(second)));
    Some(Bug::new(splices, title, description).because(string, "the names give the order"))
}

/// The bytes of each argument of a macro, which the grammar leaves as tokens.
fn macro_arguments(list: Node<'_>) -> Vec<Range<usize>> {
    let inner: Vec<_> = list.tokens().collect();
    let inner = inner.get(1..inner.len().saturating_sub(1)).unwrap_or_default();
    let pieces = inner.split(|token| token.text() == "," && token.parent() == Some(list));
    pieces
        .filter_map(|piece| Some(piece.first()?.range().start..piece.last()?.range().end))
        .collect()
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def address(base_url, name):
    return f"{«base_url→name»}/{«name→base_url»}" + SUFFIX"#,
    ),
    (
        "rs",
        r#"fn file(stem: &str, ext: &str) -> String {
    format!("{}.{}", «stem→ext», «ext→stem»)
}"#,
    ),
    (
        "ts",
        r"function route(poolName: string, name: string) {
  return `/pools/${«poolName→name»}/queues/${«name→poolName»}`
}",
    ),
    (
        "py",
        r#"def pair(a, b):
    return f"{a}/{b}" + SUFFIX"#,
    ),
];
