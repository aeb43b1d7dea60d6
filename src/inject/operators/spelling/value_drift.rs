//! Looks for a value or file under a spelling that it never has: `mode == "strict"` becomes `"Strict"`.
//!
//! Fires on a word that is compared for equality, and on a file's name that is joined to a path,
//! where other code in the file has the right spelling. That other use is the evidence.

use super::misspelt::misspelt;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "value-drift",
    family: Family::Contract,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 0.8,
    tier: Tier::Retired,
    on: &[Role::String],
    propose,
};

fn propose<'a>(cx: Context<'a>, string: Node<'a>) -> Option<Bug> {
    let value = string.string_value().filter(|it| {
        it.len() > 2
            && it.starts_with(char::is_alphabetic)
            && it.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
    })?;
    let operand = string.passed_to().filter(|it| it.callee_text() == "Some").unwrap_or(string);
    let (wrong, effect) = match operand.held_as(Role::Binary, Part::Right).and_then(Node::sides) {
        Some((subject, "==", _)) => {
            // A checker may know the values that the subject can have.
            let is_listed = cx.tables.narrows
                && (cx.file.source().contains("Literal[")
                    || cx.kind_of(subject) == Some(Kind::Other));
            let test = operand.parent()?;
            if is_listed
                || cx.tables.static_tests.matches(subject.text())
                || test.tested_by().is_some_and(|it| cx.only_logs(it))
            {
                return None;
            }
            (other_case(value), format!("{} is never found equal to it", code(subject)))
        }
        Some((_, "/", _)) => {
            (other_file(value)?, "it names another file than the one that is meant".to_owned())
        }
        None if string.passed_to()?.last_name() == "join" => {
            (other_file(value)?, "it names another file than the one that is meant".to_owned())
        }
        _ => return None,
    };
    let mut strings = cx.file.root().find(Role::String);
    let is_twin = |it: &Node<'a>| {
        *it != string
            && it.text() == string.text()
            && !it.and_ancestors().any(|it| it.is(Role::Inert))
    };
    let twin = strings.find(is_twin).filter(|_| {
        !cx.file.source().contains(&format!("\"{wrong}\""))
            && !cx.tables.tuning_words.occur_in(operand.parent().map_or("", Node::text))
    })?;
    Some(
        misspelt(
            string,
            value,
            &wrong,
            &format!("uses a spelling that no other line has, so {effect}"),
        )
        .because(twin, format!("it is `{value}` here")),
    )
}

fn other_case(word: &str) -> String {
    let (first, rest) = word.split_at(1);
    if word.contains(char::is_uppercase) {
        word.to_lowercase()
    } else {
        first.to_uppercase() + rest
    }
}

/// Some file systems ignore case, so a file's name changes in number.
fn other_file(name: &str) -> Option<String> {
    let (stem, extension) = name.split_once('.')?;
    Some(format!("{}.{extension}", words::other_number(stem)?))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def check(text, mode="strict"):
    if mode == "«strict→Strict»":
        validate(text)"#,
    ),
    (
        "rs",
        r#"fn write(dir: &Path) {
    save(dir.join("‹package→packages›.json"));
}

fn read(dir: &Path) -> Manifest {
    load(dir.join("«package→packages».json"))
}"#,
    ),
    (
        "py",
        r#"def check(text, mode):
    if mode == "strict":
        validate(text)"#,
    ),
];
